import math

import pytest

from engine.reviews.agreement import compare_models, confusion, krippendorff_alpha, reliability
from engine.reviews.consensus import consensus_of
from engine.reviews.records import Relevance, SplitChoice
from engine.reviews.relevance import marks_by_wish, search_quality
from tests.engine.reviews.stores import BEDROOM, EXTERIOR, IRRELEVANT, MODEL, POOL, add_photos

TWIN = BEDROOM | {"room_type": "twin"}


@pytest.mark.parametrize(
    ("agreeing", "others", "stands"),
    [(1, 0, True), (1, 1, False), (3, 1, False), (4, 1, True), (3, 2, False), (8, 2, True), (7, 2, False)],
)
def test_a_label_stands_at_four_in_five(agreeing, others, stands):
    consensus = consensus_of([BEDROOM] * agreeing + [TWIN] * others)
    assert consensus.complete == stands
    assert consensus.standing.get("room_type") == ("double" if stands else None)
    assert consensus.standing["view_type"] == "none"
    assert consensus.contested == (("room_type",) if others else ())


def test_each_axis_is_decided_on_its_own():
    votes = [BEDROOM] * 3 + [TWIN, BEDROOM | {"view_type": "city"}]
    assert consensus_of(votes).standing == BEDROOM


def test_the_three_faces_stand_together():
    votes = [EXTERIOR] * 3 + [EXTERIOR | {"front": 2}, EXTERIOR | {"roof": 2}]
    assert consensus_of(votes).disputed == ("geometric_completeness",)


def test_an_outvoted_facility_brings_no_axes_of_its_own():
    assert consensus_of([BEDROOM] * 4 + [EXTERIOR]).standing == BEDROOM
    assert "sub" not in consensus_of([{"main": "room_interior"}] * 4 + [POOL]).standing


def test_nothing_stands_while_the_facility_is_disputed():
    consensus = consensus_of([POOL, EXTERIOR | {"contextual_openness": POOL["contextual_openness"]}])
    assert (consensus.status, consensus.standing) == ("disputed", {})


def test_an_unanswered_axis_keeps_a_photo_open():
    assert consensus_of([{"main": "accommodation_exterior"}]).status == "incomplete"
    assert consensus_of([{"main": "accommodation_exterior"}, EXTERIOR]).status == "agreed"


@pytest.mark.parametrize(("ordinal", "published"), [(False, 0.743), (True, 0.815)])
def test_alpha_matches_krippendorffs_worked_example(ordinal, published):
    units = ["111", "2232", "3333", "3333", "2222", "1234", "4444", "1121", "2222", "555", "11", "3"]
    assert krippendorff_alpha(units, "12345", ordinal) == pytest.approx(published, abs=5e-4)


@pytest.mark.parametrize("units", [[], ["1", "2"], ["11", "111"]])
def test_alpha_is_undefined_without_pairs_or_variety(units):
    assert krippendorff_alpha(units, "12", ordinal=False) is None


def test_alpha_counts_blind_judgements_even_after_a_change_of_mind(store, judging):
    first, second, prefilled = add_photos(store, [BEDROOM] * 3)
    for photo, ana, ben in [(first, BEDROOM, TWIN), (second, TWIN, BEDROOM)]:
        judging.judge(photo, "Ana", ana, blind=True)
        judging.judge(photo, "Ben", ben, blind=True)
        judging.judge(photo, "Ben", ana)
    for name in ("Ana", "Ben"):
        judging.judge(prefilled, name, BEDROOM)
    found = reliability(store.dossiers(), "room_type")
    assert (found.photos, found.alpha) == (2, pytest.approx(-0.5))


def test_a_judgement_is_not_blind_once_other_answers_were_seen(store, judging):
    looked_at, undone = add_photos(store, [BEDROOM] * 2)
    judging.reveal(store.dossier(looked_at), "Ana")
    judging.undo(undone, "Ana", judging.judge(undone, "Ana", BEDROOM))
    for photo in (looked_at, undone):
        judging.judge(photo, "ana", BEDROOM, blind=True)
        judging.judge(photo, "Ben", BEDROOM, blind=True)
        assert list(store.dossier(photo).blind_votes) == ["ben"]


def test_confusion_cells_name_their_photos(store, judging):
    right, wrong, elsewhere, _ = add_photos(store, [BEDROOM, TWIN, POOL, BEDROOM])
    for photo in (right, wrong, elsewhere):
        judging.judge(photo, "Ana", BEDROOM)
    assert confusion(store.dossiers(), "room_type", MODEL) == {
        ("double", "double"): [right],
        ("double", "twin"): [wrong],
        ("double", None): [elsewhere],
    }


def test_adapters_are_compared_on_the_same_held_out_photos(store, judging):
    photos = add_photos(store, [IRRELEVANT] * 4)
    add_photos(store, [POOL, POOL, IRRELEVANT], model="new@2")
    for photo in photos:
        judging.judge(photo, "Ana", POOL)
    store.append([SplitChoice(photo=photos[0], split="train")])
    facility = compare_models(store.dossiers(), [MODEL, "new@2"], held_out=True)["main"]
    assert (facility.photos, facility.right) == (2, (0, 1))


def test_search_quality_is_over_judged_results_and_worst_first(store):
    marks = [("Ana", "sofa", "a", False), ("Ana", "Sofa ", "b", True), ("Ana", "sofa", "d", True)]
    marks += [("Ben", "sofa", "d", False), ("Ana", "bath", "a", False), ("Ana", "bath", "a", True)]
    marks += [("Ana", "desk", "a", True), ("Ana", "desk", "a", None), ("Ana", "piano", "gone", True)]
    for name, wish, home, relevant in marks:
        store.append([Relevance(annotator=name, wish=wish, home=home, relevant=relevant)])
    sofa, bath = search_quality(marks_by_wish(store), lambda wish: list("abcd"))
    assert (bath.wish, bath.precision, bath.ndcg) == ("bath", 1, 1)
    assert (sofa.judged, sofa.precision, sofa.wrong) == (3, 0.5, ((1, "a"),))
    assert sofa.ndcg == pytest.approx((1 / math.log2(3) + 0.5 / 2) / (1 + 0.5 / math.log2(3)))
