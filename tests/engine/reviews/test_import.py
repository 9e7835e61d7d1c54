import csv
import io
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.photos.labels import GC, TASKS, readable
from engine.reviews.answers import QUESTIONS, labels_of
from engine.reviews.exchange.importing import import_file
from engine.reviews.exchange.label_file import LabelRow
from engine.reviews.store import Store
from engine.storage.errors import RoomlensError
from tests.engine.reviews.stores import BEDROOM, EXTERIOR, IRRELEVANT, POOL, draw
from tests.pictures import labelled_folder

EXPECTED = {"décran.png": BEDROOM, 'room, "A".jpg': EXTERIOR, "pool.jpg": POOL, "cat.jpg": IRRELEVANT}
HEADER = ["file", *QUESTIONS]
ROWS = [[f"images/{name}", *(answers.get(key, "") for key in QUESTIONS)] for name, answers in EXPECTED.items()]


def table(header=HEADER, rows=ROWS, above=(), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([*above, header, *rows])
    return text.getvalue()


def cells(change):
    return [[row[0], *map(change, row[1:])] for row in ROWS]


def tasks_of(answers):
    return labels_of(answers).model_dump(include=set(TASKS))


def faces_together(write):
    labels = [tasks_of(answers) for answers in EXPECTED.values()]
    rows = [
        [row[0], *(each | {GC: each[GC] and write(each[GC])}).values()] for row, each in zip(ROWS, labels, strict=True)
    ]
    return table(["file", *TASKS], rows)


FORMS = {
    "plain": table().encode(),
    "semicolons": table(delimiter=";").encode(),
    "byte-order mark": table().encode("utf-8-sig"),
    "utf-16 with tabs": table(delimiter="\t").encode("utf-16"),
    "windows-1252": table(delimiter=";").encode("cp1252"),
    "old mac line ends": table(lineterminator="\r").encode(),
    "upper case": table().upper().encode(),
    "titles as headings": table(["File name", *(question.title for question in QUESTIONS.values())]).encode(),
    "readable values": table(rows=cells(lambda cell: readable(cell).title())).encode(),
    "empty rows": table(rows=[[], ROWS[0], [""] * len(HEADER), *ROWS[1:], [], []]).encode(),
    "a title above": table(above=[["Photo labels, main file"], []], delimiter=";").encode("utf-8-sig"),
    "sep line": ("sep=;\r\n" + table(delimiter=";")).encode(),
    "columns reversed": table(HEADER[::-1], [row[::-1] for row in ROWS]).encode(),
    "decimal commas": table(rows=cells(lambda cell: f"{cell},0" if isinstance(cell, int) else cell)).encode(),
    "padded": table(rows=cells(lambda cell: f" {cell} ")).encode(),
    "None for empty": table(rows=cells(lambda cell: cell or "None")).encode(),
    "n/a for empty": table(rows=cells(lambda cell: cell or "N/A")).encode(),
    "backslashes": table().replace("images/", "images\\").encode(),
    "faces as json": faces_together(json.dumps).encode(),
    "faces as python": faces_together(str).encode(),
    "faces in words": faces_together(readable).encode(),
    "faces by name": faces_together(lambda faces: "roof={roof} front={front} side={side}".format(**faces)).encode(),
    "faces in order": faces_together(lambda faces: "{front}/{side}/{roof}".format(**faces)).encode(),
}


@pytest.fixture
def labels(tmp_path):
    for seed, name in enumerate(EXPECTED):
        draw(tmp_path / "images" / name, seed)
    return tmp_path / "labels.csv"


def imported(store):
    return {dossier.name: dossier.votes["ana"].answers for dossier in Store(store.root).dossiers()}


@pytest.mark.parametrize("form", FORMS)
def test_every_ordinary_form_reads_the_same(store, labels, form):
    labels.write_bytes(FORMS[form])
    import_file(store, labels, "Ana")
    assert imported(store) == EXPECTED


def test_json_lines_as_windows_saves_them(store, labels):
    lines = [json.dumps({"File": f"images/{name}"} | tasks_of(answers)) for name, answers in EXPECTED.items()]
    labels.with_suffix(".jsonl").write_bytes("\r\n\r\n".join(lines).encode("utf-8-sig"))
    import_file(store, labels.with_suffix(".jsonl"), "Ana")
    assert imported(store) == EXPECTED


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("images/pool.jpg,garage,,,", "main is 'garage'"),
        ("images/pool.jpg,outdoor_facility,kitchen,,", "kitchen is no kind of outdoor_facility"),
        ("images/pool.jpg,irrelevant,,3,", "spatial_legibility does not apply"),
        ("images/pool.jpg,indoor_facility,hallway,-1,", "spatial_legibility is '-1'"),
        ("images/pool.jpg,indoor_facility,hallway,2.5,", "spatial_legibility is '2.5'"),
        ("images/pool.jpg,exterior,,,04/01/2002", "turns into a date"),
        ("images/pool.jpg,,hallway,,", "(main) is missing"),
        ("images/gone.jpg,irrelevant,,,", "there is no images/gone.jpg"),
        ("labels.csv,irrelevant,,,", "labels.csv: not a photo"),
        ("images/cat.jpg,exterior,,,", "same photo as on line 2"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_imported(store, labels, row, message):
    labels.write_text(f"file,main,sub,SL,GC\nimages/cat.jpg,irrelevant,,,\n{row}\n")
    with pytest.raises(RoomlensError, match=f"line 3: .*{re.escape(message)}"):
        import_file(store, labels, "Ana")
    assert not Store(store.root).dossiers()
    assert not list(store.root.glob("photos/*"))


def test_importing_twice_records_once(store, tmp_path):
    labels = labelled_folder(tmp_path / "photos") / "labels.jsonl"
    assert import_file(store, labels, "Ana").judgements == 12
    again = import_file(store, labels, "ana")
    assert (again.judgements, again.unchanged, len(list(store.journal.folder.iterdir()))) == (0, 12, 1)


def test_a_file_with_some_columns_keeps_the_other_answers(store, labels, tmp_path):
    labels.write_bytes(FORMS["plain"])
    import_file(store, labels, "Ana")
    (tmp_path / "views.csv").write_text("file,main,view,veiw\ndécran.png,room_interior,water,x\npool.jpg,,,\n", "utf-8")
    counts = import_file(store, tmp_path / "views.csv", "Ana")
    assert imported(store) == EXPECTED | {"décran.png": BEDROOM | {"view_type": "water"}}
    assert (counts.unlabelled, counts.ignored_columns) == (1, ["veiw"])


def test_a_name_that_two_stored_photos_share_is_not_guessed(store, tmp_path):
    for seed, folder in enumerate("ab"):
        draw(tmp_path / folder / "room.jpg", seed)
    (tmp_path / "labels.csv").write_text("file,main\na/room.jpg,irrelevant\nb/room.jpg,irrelevant\n")
    import_file(store, tmp_path / "labels.csv", "Ana")
    (tmp_path / "labels.csv").write_text("file,main\nroom.jpg,irrelevant\n")
    with pytest.raises(RoomlensError, match="2 photos named"):
        import_file(store, tmp_path / "labels.csv", "Ben")


def test_evidence_that_no_longer_adds_up_gives_way_to_the_label(store, labels):
    rows = (
        "file;main;sub;AA;CO;components;openness_percent\nimages/pool.jpg;outdoor_facility;camping_area;2;60+;tent;70%"
    )
    labels.write_text(rows)
    assert import_file(store, labels, "Ana").evidence_dropped == 1
    vote = store.dossiers()[0].votes["ana"]
    assert (vote.answers["activity_affordance"], vote.evidence) == (2, {"openness_percent": 70})


@pytest.mark.parametrize(
    ("cells", "extras"),
    [
        ("4,dark text,hot_tub", {"appeal": 4, "flaws": ["dark", "text"], "features": ["hot_tub"]}),
        ('3.72,"Text, Dark",Hot tub; Sea', {"appeal": 4, "flaws": ["dark", "text"], "features": ["sea", "hot_tub"]}),
        (",none,[]", {"flaws": [], "features": []}),
        ("None,None,", {}),
    ],
)
def test_appeal_flaws_and_features_as_people_write_them(store, labels, cells, extras):
    labels.write_text(f"file,main,appeal,flaws,features\nimages/cat.jpg,irrelevant,{cells}\n")
    import_file(store, labels, "Ana")
    assert store.dossiers()[0].votes["ana"].extras == extras


@pytest.mark.parametrize(("column", "cell"), [("appeal", "6"), ("flaws", "ugly"), ("note", "x" * 2001)])
def test_a_cell_that_cannot_be_kept_is_refused(store, labels, column, cell):
    labels.write_text(f"file,main,{column}\nimages/cat.jpg,irrelevant,{cell}\n")
    with pytest.raises(RoomlensError, match=f"line 2: .*{column.rstrip('s')}"):
        import_file(store, labels, "Ana")


@given(
    st.sampled_from([*QUESTIONS, GC, "planes", "appeal", "flaws"]),
    st.text("0124 ,./{}':=-frontsideroof\0é", max_size=24) | st.text(),
)
def test_any_cell_gives_a_valid_answer_or_a_message(column, text):
    row = LabelRow("line 1", {column: text})
    row.evidence("planes")
    try:
        row.extras()
        answers = row.answers()
    except RoomlensError as error:
        assert "must be one of" in str(error) or GC in str(error)
    else:
        assert all(answer is None or answer in QUESTIONS[key].values for key, answer in answers.items())
