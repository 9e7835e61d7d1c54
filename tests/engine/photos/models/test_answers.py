import itertools
import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from engine.photos.answer import Answer
from engine.photos.labels import CO, GC, SL, TASKS, Labels, value_from_evidence
from engine.photos.models.answers import calibrated, read_answers
from engine.photos.models.priors import DESCRIBED, DESCRIPTIONS, Priors
from engine.photos.models.slots import PLANES, SLOTS, TASK_SLOTS, TRAIT_SLOTS, Slots, task_probabilities
from engine.photos.traits import FEATURES, LEARNT_FLAWS
from tests.pictures import BEDROOM, EXTERIOR, IRRELEVANT, changed
from train.scorer.calibration import fit_calibration, openness_tilt, pooled_error
from train.scorer.metrics import task_scores

EVERY = Slots(SLOTS)


def random_logits(seed, scale=2):
    return scale * torch.randn(4, EVERY.logits, generator=torch.Generator().manual_seed(seed))


@given(st.integers(0, 10**6), st.sampled_from([0, 1, 5, 200]))
def test_any_logits_give_valid_labels_whose_evidence_adds_up(seed, scale):
    for answer in read_answers(random_logits(seed, scale), EVERY):
        assert Labels.parse(answer.labels.to_json()) == answer.labels
        assert tuple(answer.confidence) == answer.labels.tasks
        assert all(0 <= chance <= 1.001 for chance in answer.confidence.values())


def test_no_two_slots_share_a_name():
    assert len(SLOTS) == len(TASK_SLOTS) + len(TRAIT_SLOTS) == len(TASK_SLOTS) + 1 + len(LEARNT_FLAWS) + len(FEATURES)


def test_what_a_model_has_not_learnt_is_unknown_and_not_absent():
    slots = Slots([*TASK_SLOTS, "dark", "text"])
    logits = torch.zeros(1, slots.logits)
    slots.split(logits)["dark"][0, 1] = slots.split(logits)["text"][0, 0] = 3
    [answer] = read_answers(logits, slots)
    assert (answer.labels.flaws, answer.labels.features, answer.labels.appeal) == (("dark",), None, None)
    assert answer.chances == pytest.approx({"dark": 0.953, "text": 0.047}, abs=1e-3)


def test_a_count_has_the_distribution_of_its_slots_sum():
    slots = EVERY.probabilities(random_logits(0))
    expected = np.zeros(6)
    for counts in itertools.product(range(2), range(2), range(4)):
        expected[sum(counts)] += math.prod(slots[plane][0, n] for plane, n in zip(PLANES, counts, strict=True))
    tasks = task_probabilities(slots)
    assert np.allclose(tasks[SL][0], expected, atol=1e-6)
    assert all(np.allclose(chances.sum(1), 1) for chances in tasks.values())


def test_a_description_can_win_only_for_a_rare_answer():
    assert all(tuple(values) == SLOTS[slot].values for slot, values in DESCRIPTIONS.items())
    priors = Priors(EVERY, len(DESCRIBED))
    priors.texts = torch.eye(len(DESCRIBED))
    priors.rare[:] = 0
    priors.rare[SLOTS["place"].values.index("indoor_pool")] = 1
    logits = torch.zeros(2, EVERY.logits)
    logits[:, SLOTS["place"].values.index("outdoor_pool_spa")] = 20
    texts = [text for *_, text in DESCRIBED]
    looks = priors.texts[[texts.index("a photo of an indoor swimming pool"), texts.index("a photo of a kitchen")]]
    found = read_answers(priors(logits, looks / 10), EVERY)
    assert [answer.labels.sub for answer in found] == ["indoor_pool", "outdoor_pool_spa"]


def test_an_axis_lost_to_a_wrong_facility_is_wrong_and_faces_count_together():
    nearly = changed(EXTERIOR, {GC: EXTERIOR[GC] | {"roof": 1}})
    answers = [labels.to_json() for labels in (EXTERIOR, nearly, IRRELEVANT, IRRELEVANT)]
    scores = task_scores(answers, [EXTERIOR] * 3 + [IRRELEVANT])
    assert list(scores) == ["main", CO, GC]
    assert [round(score.accuracy) for score in scores.values()] == [75, 67, 33]
    assert round(scores["main"].balanced) == 83


def test_calibration_corrects_overconfidence():
    outcomes = [(Answer(IRRELEVANT, {"main": 0.99}), IRRELEVANT if n % 7 < 4 else BEDROOM) for n in range(350)]
    assert pooled_error(outcomes) == pytest.approx(0.99 - 4 / 7)
    calibration = fit_calibration(outcomes[:175])
    assert pooled_error([(calibrated(answer, calibration), truth) for answer, truth in outcomes[175:]]) < 0.03
    assert calibration.keys() == TASKS.keys()
    assert calibrated(outcomes[0][0], calibration).confidence["main"] == pytest.approx(4 / 7, abs=0.03)


def test_openness_that_is_underrated_is_tilted_up():
    slots, rng = Slots(), torch.Generator().manual_seed(0)
    scale = SLOTS["surroundings"].basis[0]
    logits = torch.zeros(400, slots.logits)
    slots.split(logits)["surroundings"].copy_(-((scale - 2 * torch.randn(400, 1, generator=rng)) ** 2) / 4)
    true_chances = (slots.split(logits)["surroundings"] + 0.5 * scale).softmax(1)
    shares = (10 * torch.multinomial(true_chances, 1, generator=rng)[:, 0]).tolist()
    truths = [changed(EXTERIOR, {CO: value_from_evidence(CO, share), "openness_percent": share}) for share in shares]
    tilt = slots.split(openness_tilt(logits, slots, truths))
    assert tilt.pop("surroundings").diff().tolist() == pytest.approx([0.5] * 10, abs=0.15)
    assert not any(other.any() for other in tilt.values())
    assert openness_tilt(logits, slots, [BEDROOM] * 400).abs().max() < 1e-3
