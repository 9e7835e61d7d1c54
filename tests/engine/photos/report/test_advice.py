import json
from dataclasses import replace
from statistics import median

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.photos.answer import Answer
from engine.photos.labels import AA, CO, COMPONENTS, CUT, EVIDENCE_KEYS, FACES, GC, SL, TASKS, value_from_evidence
from engine.photos.places import PLACES
from engine.photos.report.advice import CURES, fixes, tip
from engine.photos.report.axes import rate
from engine.photos.report.export import record_of
from engine.photos.report.score import SCORE_RULE, SERIOUS_FLAWS, caveats, overall_score
from engine.photos.traits import FLAWS
from tests.pictures import BEDROOM, CLOSE_UP, EXTERIOR, IRRELEVANT, POOL, changed, scored

SPARSE = changed(BEDROOM, {AA: 2, "components": ["bed", "lamp"]})
FURNISHED_POOL = changed(POOL, {AA: 2, "components": ["seating", "pool"]})


def open_to(percent, labels=EXTERIOR):
    return changed(labels, {CO: value_from_evidence(CO, percent), "openness_percent": percent})


def facing(*codes):
    return changed(EXTERIOR, {GC: dict(zip(FACES, codes, strict=True))})


@pytest.mark.parametrize(
    ("labels", "advice"),
    [
        (BEDROOM, "keep it as it is"),
        (CLOSE_UP, "step back to a corner"),
        (changed(BEDROOM, {SL: 3, "planes": {"floor": True, "ceiling": False, "walls": 2}}), "take in the ceiling"),
        (SPARSE, "bring any table or storage into the frame"),
        (FURNISHED_POOL, "keep it as it is"),
        (open_to(90, FURNISHED_POOL), "lost in the scenery"),
        (open_to(10), "step back to show more of the setting"),
        *((open_to(percent), "keep it as it is") for percent in (50, 60, 70, 80)),
        (open_to(90), "move closer"),
        (facing(2, 1, 1), "cuts off the front"),
        (facing(4, 1, 3), "hides the roof"),
        (facing(4, 1, 1), "side does not show"),
        (IRRELEVANT, "no room, facility or building"),
    ],
)
def test_the_tip_is_for_the_weakest_axis(labels, advice):
    assert advice in tip(scored(labels, appeal=3.6))


@given(st.tuples(*[st.integers(1, 4)] * 3), st.integers(0, 100), st.sets(st.sampled_from(list(FLAWS))))
def test_tips_never_pull_against_each_other(codes, percent, flaws):
    said = tip(scored(open_to(percent, facing(*codes)), flaws=tuple(flaws), appeal=3.6))
    assert not ("closer" in said and ("step back" in said or CUT in codes))
    assert not (flaws and "keep it" in said)


def test_a_cluttered_room_is_not_told_to_show_more_things():
    assert [fix.advice for fix in fixes(scored(SPARSE, flaws=("cluttered",)))] == [CURES["cluttered"]]


def test_only_a_plain_photo_is_told_of_a_small_weakness_or_of_its_looks():
    assert "keep it" in tip(scored(facing(4, 1, 1), appeal=4.4))
    assert "looks plain" in tip(scored(BEDROOM, appeal=2.8))


def test_an_unsure_answer_earns_a_tip_only_for_a_grave_fault_and_says_so():
    assert "keep it" in tip(scored(facing(4, 1, 1), appeal=3.6, confidence={"main": 1, GC: 0.4}))
    assert tip(scored(CLOSE_UP, confidence={"main": 1, SL: 0.4})).startswith("It seems that")


def test_the_score_follows_its_rule():
    assert [overall_score(scored(BEDROOM, appeal=appeal)) for appeal in (1, 3, 5)] == [20, 60, 100]
    assert overall_score(scored(CLOSE_UP, appeal=4)) == pytest.approx(60 + 12.5, abs=0.5)
    assert all(flaw in SCORE_RULE for flaw in SERIOUS_FLAWS)


@pytest.mark.parametrize("flaw", FLAWS)
def test_a_flaw_costs_points_and_gets_its_cure(flaw):
    photo = scored(BEDROOM, flaws=(flaw,), appeal=5)
    assert overall_score(photo) == (50 if flaw in SERIOUS_FLAWS else 90)
    assert CURES[flaw].action in tip(photo)


@pytest.mark.parametrize("labels", [BEDROOM, CLOSE_UP, SPARSE, POOL, EXTERIOR])
def test_a_model_without_appeal_flaws_or_evidence_claims_none(labels):
    photo = replace(scored(labels), answer=Answer(changed(labels, dict.fromkeys(EVIDENCE_KEYS)), {}))
    assert [rating.merit for rating in rate(photo.labels)] == [rating.merit for rating in rate(labels)]
    assert len(caveats(photo)) == 2
    assert "keep it" not in tip(photo)
    assert record_of(photo)["appeal"] is None


@pytest.mark.parametrize(("chance", "unsure"), [(0.45, True), (0.55, False)])
def test_unsure_has_one_rule(chance, unsure):
    photo = scored(BEDROOM, confidence={"main": 0.9, "sub": chance})
    assert record_of(photo)["unsure"] == ("sub" in photo.doubtful) == unsure


def test_the_table_of_places_is_whole():
    assert sorted(place.stop for place in PLACES.values()) == list(range(1, len(PLACES) + 1))
    assert all(set(place.worth_showing) <= COMPONENTS.keys() for place in PLACES.values())


@pytest.mark.shared
@pytest.mark.parametrize("sub", TASKS["sub"].values)
def test_the_usual_count_is_the_training_photos_median(shared, sub):
    def counts(*folders):
        lines = [line for folder in folders for line in (shared / folder / "labels.jsonl").open() if sub in line]
        return [row[AA] for row in map(json.loads, lines) if row["split"] == "train" and row["sub"] == sub]

    groups = filter(None, [counts("hotels", "lets"), counts("hotels", "lets", "photos")])
    assert PLACES[sub].usual == min(map(median, groups))
