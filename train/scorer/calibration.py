"""What is fitted on `val` after training: each slot's trust in each probe, a tilt of openness, and Platt scaling."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.optimize import minimize, minimize_scalar
from torch import Tensor

from engine.photos.answer import Answer
from engine.photos.labels import CO, TASKS, Labels
from engine.photos.models.answers import Calibration, log_odds
from engine.photos.models.probes import Probes
from engine.photos.models.slots import SLOTS, Slots, task_probabilities
from train.scorer.metrics import calibration_error, is_right
from train.scorer.targets import Targets

Outcome = tuple[Answer, Labels]  # an uncalibrated answer, and the truth
MIN_PHOTOS_TO_CALIBRATE = 50
TRUST_PULL = 20.0  # towards a plain average, for slots with few examples
PULL = 2.0  # towards no correction, for tasks with few examples


@torch.enable_grad()
def fit_trust(probes: Probes, logits: Tensor, targets: Targets) -> None:
    """Set `probes.trust` to what best explains `targets`, given each head's (heads, photos, logits)."""
    start = probes.trust.clone()
    optimizer = torch.optim.LBFGS([probes.trust.requires_grad_()], max_iter=50, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        total = (
            targets.loss(probes.blend(logits)) * logits.shape[1] + TRUST_PULL * (probes.trust - start).square().sum()
        )
        total.backward()
        return total

    optimizer.step(loss)
    probes.trust = probes.trust.detach()


def openness_tilt(logits: Tensor, slots: Slots, truths: Sequence[Labels]) -> Tensor:
    """What to add to each photo's logits so that their openness best explains `truths`.

    Weight decay pulls the share of surroundings towards a half, and most outdoor photos have more.
    """
    bands = list(TASKS[CO].values)
    rows = [row for row, truth in enumerate(truths) if truth[CO] is not None]
    columns = [bands.index(truths[row][CO]) for row in rows]
    direction = torch.zeros(slots.logits).to(logits)
    slots.split(direction)["surroundings"].copy_(SLOTS["surroundings"].basis[0])

    def loss(tilt: float) -> float:
        chances = task_probabilities(slots.probabilities(logits + tilt * direction))[CO]
        return -(chances[rows, columns] + 1e-9).log().sum().item() + PULL * tilt**2

    return direction * minimize_scalar(loss, bounds=(-2, 2)).x


def fit_calibration(outcomes: Sequence[Outcome]) -> Calibration:
    fitted = {}
    for task in TASKS:
        given = [(answer, truth) for answer, truth in outcomes if task in answer.confidence]
        odds = np.array([log_odds(answer.confidence[task]) for answer, _ in given])
        right = np.array([is_right(answer.labels[task], truth[task]) for answer, truth in given])
        fitted[task] = minimize(_loss, [1.0, 0.0], args=(odds, right), bounds=[(0.05, None), (None, None)]).x.tolist()
    return fitted


def pooled_error(outcomes: Sequence[Outcome]) -> float:
    """Expected calibration error over every answer given; one to a task that does not apply is wrong."""
    pairs = [
        (confidence, is_right(answer.labels[task], truth[task]))
        for answer, truth in outcomes
        for task, confidence in answer.confidence.items()
    ]
    return calibration_error(*np.array(pairs).T)


def _loss(line: np.ndarray, odds: np.ndarray, right: np.ndarray) -> float:
    slope, shift = line
    scaled = slope * odds + shift
    return float((np.logaddexp(0, scaled) - right * scaled).sum() + PULL * ((slope - 1) ** 2 + shift**2))
