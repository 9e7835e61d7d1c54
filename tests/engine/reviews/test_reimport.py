"""Imports over a person's earlier judgements."""

import pytest

from engine.reviews.exchange.importing import import_file
from engine.reviews.records import Judgement
from engine.reviews.store import Store
from tests.engine.reviews.stores import BEDROOM, POOL, add_photos

ROW = BEDROOM | {"note": "sunny", "planes": "floor=true ceiling=true walls=1", "spatial_legibility": 3, "appeal": 4}
IMPORTED = BEDROOM | {"spatial_legibility": 3}
CORRECTED = IMPORTED | {"room_type": "twin"}


@pytest.fixture
def photo(store):
    return add_photos(store, [BEDROOM])[0]


@pytest.fixture
def load(store, photo, tmp_path):
    def load(cells, name="labels.csv", blind=False):
        (tmp_path / name).write_text(f"file,{','.join(cells)}\n0.jpg,{','.join(map(str, cells.values()))}\n")
        return import_file(store, tmp_path / name, "Ana", blind=blind)

    return load


def vote(store):
    return Store(store.root).dossiers()[0].votes["ana"]


@pytest.mark.parametrize("name", ["labels.csv", "labels (1).csv"])
@pytest.mark.parametrize("correction", [CORRECTED, POOL])
def test_importing_again_adds_nothing_after_a_correction(store, judging, photo, load, correction, name):
    load(ROW)
    judging.judge(photo, "Ana", correction)
    again = load(ROW, name)
    assert (again.judgements, again.superseded, vote(store).answers) == (0, 1, correction)


def test_nor_if_the_first_import_only_repeated_the_page(store, judging, photo, load):
    judging.judge(photo, "Ana", IMPORTED)
    load(IMPORTED)
    judging.judge(photo, "Ana", CORRECTED)
    assert (load(IMPORTED).judgements, vote(store).answers) == (0, CORRECTED)


def test_nor_if_version_1_made_the_first_import(store, judging, photo, load):
    store.append([Judgement(photo=photo, annotator="Ana", answers=IMPORTED, source="import")])
    judging.judge(photo, "Ana", CORRECTED)
    assert (load(IMPORTED).judgements, vote(store).answers) == (0, CORRECTED)


def test_nor_after_another_file(store, load):
    load(ROW)
    load({"room_type": "twin"}, "beds.csv")
    assert (load(ROW).judgements, vote(store).answers) == (0, CORRECTED)


def test_an_edited_cell_counts_and_leaves_a_correction_of_another(store, judging, photo, load):
    load(ROW)
    judging.judge(photo, "Ana", CORRECTED)
    for view in ("city", "none"):
        load(ROW | {"view_type": view})
        assert vote(store).answers == CORRECTED | {"view_type": view}
    assert "planes" in vote(store).evidence


def test_an_edited_row_of_another_facility_counts_whole(store, judging, photo, load):
    load(ROW)
    judging.judge(photo, "Ana", POOL)
    load(ROW | {"view_type": "city"})
    assert vote(store).answers == IMPORTED | {"view_type": "city"}


@pytest.mark.parametrize("more", [{}, {"main": "room_interior"}, {"main": "room_interior", "note": "", "sub": ""}])
def test_some_columns_change_only_their_answers(store, load, more):
    load(ROW)
    before = vote(store)
    load({"view_type": "city"} | more, "views.csv")
    after = vote(store)
    assert after.answers == IMPORTED | {"view_type": "city"}
    assert (after.note, after.extras, after.evidence) == ("sunny", {"appeal": 4}, before.evidence)
    assert before.evidence


def test_evidence_goes_with_the_answer_that_it_was_for(store, load):
    load(ROW)
    load({"spatial_legibility": 5}, "planes.csv")
    assert vote(store).evidence == {}


def test_emptying_a_cell_takes_back_what_that_file_said(store, load):
    load(ROW)
    load(ROW | {"view_type": "", "note": ""})
    assert ("view_type" in vote(store).answers, vote(store).note) == (False, "")


def test_only_the_answers_in_a_blind_file_are_blind(store, photo, load):
    load(ROW)
    load({"view_type": "city"}, "views.csv", blind=True)
    load({"room_type": "twin"}, "beds.csv", blind=True)
    assert store.dossier(photo).blind_votes == {"ana": {"view_type": "city", "room_type": "twin"}}


def test_a_forgotten_blind_option_can_be_made_up_for(store, photo, load):
    load(ROW)
    assert [load(ROW, blind=True).judgements for _ in range(2)] == [1, 0]
    assert store.dossier(photo).blind_votes == {"ana": IMPORTED}
