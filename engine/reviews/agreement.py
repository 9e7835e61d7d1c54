"""How far annotators agree with each other, and models with them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import krippendorff
import numpy as np

from engine.reviews.answers import KEYS_OF, QUESTIONS, answer_to
from engine.reviews.dossier import Dossier

Value = int | str


@dataclass(frozen=True)
class Reliability:
    """`photos` counts those with two or more blind answers. `alpha` is None without any, or if all are the same."""

    alpha: float | None
    photos: int


@dataclass(frozen=True)
class Accuracy:
    """`right` has, for each model compared, how many of the `photos` it labelled as the consensus does."""

    photos: int
    right: tuple[int, ...]


def krippendorff_alpha(units: Iterable[Sequence[Value]], values: Sequence[Value], ordinal: bool) -> float | None:
    """Each unit holds the answers that one photo got. `values` lists the possible ones, in order if `ordinal`."""
    counts = np.array([[unit.count(value) for value in values] for unit in units if len(unit) > 1])
    if np.count_nonzero(counts.sum(axis=0)) < 2:  # with one answer throughout, chance would agree as well
        return None
    return float(krippendorff.alpha(value_counts=counts, level_of_measurement="ordinal" if ordinal else "nominal"))


def reliability(dossiers: Iterable[Dossier], key: str) -> Reliability:
    """Over blind judgements only: people who confirm the same prefilled answer agree for free."""
    units = [[vote[key] for vote in each.blind_votes.values() if key in vote] for each in dossiers]
    question = QUESTIONS[key]
    alpha = krippendorff_alpha(units, question.values, question.ordered)
    return Reliability(alpha, sum(len(unit) > 1 for unit in units))


def confusion(dossiers: Iterable[Dossier], key: str, model: str) -> dict[tuple[Value, Value | None], list[str]]:
    """Photo ids by (consensus, model's answer). The model has none where its facility has no such question."""
    cells = defaultdict(list)
    for dossier in dossiers:
        if key in dossier.consensus.standing and model in dossier.predictions:
            cells[dossier.consensus.standing[key], dossier.predictions[model].answers.get(key)].append(dossier.id)
    return dict(cells)


def compare_models(dossiers: Iterable[Dossier], models: Sequence[str], held_out: bool) -> dict[str, Accuracy]:
    """Exact match per task, on the photos that every model scored. `held_out` leaves out the training split."""
    common = [
        dossier
        for dossier in dossiers
        if all(model in dossier.predictions for model in models) and not (held_out and dossier.split == "train")
    ]
    return {task: _accuracy(common, task, models) for task in KEYS_OF}


def _accuracy(dossiers: Sequence[Dossier], task: str, models: Sequence[str]) -> Accuracy:
    judged = [(each, truth) for each in dossiers if (truth := answer_to(task, each.consensus.standing))]
    right = (
        sum(answer_to(task, each.predictions[model].answers) == truth for each, truth in judged) for model in models
    )
    return Accuracy(len(judged), tuple(right))
