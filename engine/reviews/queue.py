"""Which photos an annotator is shown, and in what order."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from engine.reviews.answers import KEYS_OF, answer_to, differing_tasks, tasks_asked
from engine.reviews.dossier import Dossier
from engine.reviews.records import Prediction

Show = Literal["todo", "untouched", "skipped", "mine", "disputed", "agreed", "settled", "incomplete", "all"]
BLIND_STATUSES = ("todo", "untouched", "skipped", "mine", "all")  # the others tell what people answered
UNSCORED = 2.0  # above any confidence, so photos that no model has seen come last


@dataclass(frozen=True)
class Selection:
    """`axis` is a task: it keeps the photos that it applies to, and narrows the order and `disagreement` to it."""

    status: Show = "todo"
    facility: str | None = None
    axis: str | None = None
    disagreement: Literal["people", "model", "models"] | None = None
    blind: bool = False


def queue(dossiers: Iterable[Dossier], selection: Selection, annotator: str, model: str) -> list[str]:
    """Photo ids: first where models differ on most tasks, then the least confident.

    A blind queue is ordered by id, and ignores filters that would leak answers.
    """
    who = annotator.casefold()
    if selection.blind:
        status = selection.status if selection.status in BLIND_STATUSES else "todo"
        return sorted(dossier.id for dossier in dossiers if _has_status(dossier, status, who))
    ranked = [
        (-_tasks_models_differ_on(dossier, selection.axis), _confidence(prediction, selection.axis), dossier.id)
        for dossier in dossiers
        if _has_status(dossier, selection.status, who)
        and _passes(dossier, prediction := dossier.prediction(model), selection)
    ]
    return [photo for *_, photo in sorted(ranked)]


def _has_status(dossier: Dossier, status: Show, who: str) -> bool:
    match status:
        case "all":
            return True
        case "todo":
            return who not in dossier.votes and who not in dossier.skipped_by and not dossier.settlement
        case "skipped":
            return who in dossier.skipped_by
        case "mine":
            return who in dossier.votes
    return dossier.consensus.status == status


def _passes(dossier: Dossier, prediction: Prediction | None, selection: Selection) -> bool:
    if not (selection.facility or selection.axis or selection.disagreement):
        return True
    standing, predicted = dossier.consensus.standing, prediction.answers if prediction else {}
    # Until the facility stands, a photo is found under any that the model or a person gave it.
    candidates = [standing] if standing else [predicted, *(vote.answers for vote in dossier.votes.values())]
    if selection.facility and not any(answers.get("main") == selection.facility for answers in candidates):
        return False
    if selection.axis and not any(selection.axis in tasks_asked(answers) for answers in candidates):
        return False
    tasks = [selection.axis] if selection.axis else list(KEYS_OF)
    if selection.disagreement == "people":
        return any(task in dossier.consensus.contested for task in tasks)
    if selection.disagreement == "model":
        differs = (answer_to(task, standing) not in ((), answer_to(task, predicted)) for task in tasks)
        return bool(predicted) and any(differs)
    return selection.disagreement != "models" or _tasks_models_differ_on(dossier, selection.axis) > 0


def _tasks_models_differ_on(dossier: Dossier, axis: str | None) -> int:
    pairs = combinations(dossier.predictions.values(), 2)
    tasks = {task for one, other in pairs for task in differing_tasks(one.answers, other.answers)}
    return len(tasks & {axis} if axis else tasks)


def _confidence(prediction: Prediction | None, axis: str | None) -> float:
    if not prediction:
        return UNSCORED
    return prediction.confidence.get(axis, 0.0) if axis else min(prediction.confidence.values(), default=0.0)
