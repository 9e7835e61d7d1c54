import csv
import io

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


def test_formulas_stay_text():
    written = write_csv([["=1+1", "@x", -2, "plain"]]).decode("utf-8-sig")
    assert next(csv.reader(io.StringIO(written))) == ["'=1+1", "'@x", "-2", "plain"]


@given(st.lists(st.text("a1é객 ,;\"'=+-@\n").map(str.strip), max_size=5))
def test_reading_undoes_writing(tmp_path_factory, titles):
    content = write_csv([["id", "title"], *enumerate(titles)])
    assert [row["title"] for row in read(tmp_path_factory.mktemp("csv"), content)] == titles
