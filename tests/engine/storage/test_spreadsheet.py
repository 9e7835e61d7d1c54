import csv
import gzip
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.storage.errors import RoomlensError
from engine.storage.spreadsheet import read_table, write_csv

CLEAN = "id,title\na,Café d’Or\nb,Loft\n"
EXPECTED = [{"id": "a", "title": "Café d’Or"}, {"id": "b", "title": "Loft"}]


def read(folder, content):
    (folder / "table.csv").write_bytes(content)
    return [row.cells for row in read_table(folder / "table.csv", ["id"], ["title"])]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        ("sep=;\n" + CLEAN.replace(",", ";")).encode(),
        ("My flats, 2026\n,\n" + CLEAN.replace("\nb", "\n,\n\nb")).encode(),
        CLEAN.replace("id,title", " ID , Title ").encode(),
    ],
)
def test_every_way_of_saving_reads_alike(tmp_path, content):
    assert read(tmp_path, content) == EXPECTED


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no column named id"),
        (b"title\nLoft", "no column named id"),
        (b"id,title,Title\na,b,c", "two columns for title"),
        (b"id,title\na,big, bright", "line 2: more cells"),
        (b'id,title\na,"Loft\nb,Flat', "unclosed quote"),
    ],
)
def test_an_ambiguous_table_names_its_cause(tmp_path, content, cause):
    with pytest.raises(RoomlensError, match=cause):
        read(tmp_path, content)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("title", ["€950", "Bills are €50 a month", "é", "85 m²"])
def test_a_short_text_is_not_garbled(tmp_path, title, encoding):
    assert read(tmp_path, f"id,title\na,{title}\n".encode(encoding)) == [{"id": "a", "title": title}]


def test_a_compressed_download_reads_alike(tmp_path):
    (tmp_path / "table.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    assert [row.cells for row in read_table(tmp_path / "table.csv.gz", ["id"])] == EXPECTED


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (1200, "General", "1200"),
        (85.125, "General", "85.1250"),
        (950, '"£"#,##0;[Red]-"£"#,##0', "£950"),
        (950.5, "#,##0.00\\ [$€-407]", "950.5 €"),
        (950, '_("$"* #,##0_)', "$950"),
        (85, '0" m²"', "85 m²"),
        (2126, "00000", "02126"),
        (0.07, "0%", "7%"),
    ],
)
def test_a_workbook_s_numbers_keep_what_their_format_shows(tmp_path, value, number_format, text):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me first"])
    sheet = workbook.create_sheet("Homes")
    sheet["B3"], sheet["B4"] = "ID", value
    sheet["B4"].number_format = number_format
    workbook.save(tmp_path / "table.xlsx")
    (row,) = read_table(tmp_path / "table.xlsx", ["id"])
    assert (row.line, row.cells["id"]) == (4, text)


@pytest.mark.parametrize(("name", "cause"), [("table.xlsx", "as an Excel workbook"), ("table.xls", "Save it as")])
def test_a_workbook_that_cannot_be_read_says_why(tmp_path, name, cause):
    (tmp_path / name).write_text(CLEAN)
    with pytest.raises(RoomlensError, match=cause):
        read_table(tmp_path / name, ["id"])


def test_formulas_stay_text():
    written = write_csv([["=1+1", "@x", -2, "plain"]]).decode("utf-8-sig")
    assert next(csv.reader(io.StringIO(written))) == ["'=1+1", "'@x", "-2", "plain"]


@given(st.lists(st.text("a1é객 ,;\"'=+-@\n").map(str.strip), max_size=5))
def test_reading_undoes_writing(tmp_path_factory, titles):
    content = write_csv([["id", "title"], *enumerate(titles)])
    assert [row["title"] for row in read(tmp_path_factory.mktemp("csv"), content)] == titles
