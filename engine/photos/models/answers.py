"""From the slots' logits to valid labels, the evidence that adds up to them, and calibrated confidences."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from scipy.special import expit, logit
from torch import Tensor

from engine.photos.answer import Answer
from engine.photos.labels import (
    AA,
    CO,
    COMPONENTS,
    EVIDENCE_OF,
    FACES,
    FACILITIES,
    GC,
    MOST_COMPONENTS,
    ROOM,
    SL,
    TASKS,
    VIEW,
    Labels,
    tasks_for,
    value_from_evidence,
)
from engine.photos.models.slots import PLANES, SLOTS, Slots, task_probabilities
from engine.photos.places import PLACES
from engine.photos.traits import FEATURES, LEARNT_FLAWS

Chances = dict[Any, float]  # value: probability
Calibration = Mapping[str, Sequence[float]]  # task: slope and shift of its confidence's log-odds
# A wrong claim costs more than a missed one, and people act on a feature before they have seen the photo.
FLAW_NAMED_FROM = 0.5
FEATURE_NAMED_FROM = 0.7


def read_answers(logits: Tensor, slots: Slots) -> list[Answer]:
    """Uncalibrated answers for (photos, logits)."""
    found = slots.probabilities(logits.cpu())
    tables = {name: (SLOTS[name].values, rows.tolist()) for name, rows in found.items()}
    tables |= {task: (tuple(TASKS[task].values), rows.tolist()) for task, rows in task_probabilities(found).items()}
    return [
        _answer({name: dict(zip(values, rows[photo], strict=True)) for name, (values, rows) in tables.items()})
        for photo in range(len(logits))
    ]


def log_odds(confidence: float) -> float:
    return float(logit(min(max(confidence, 1e-4), 1 - 1e-4)))


def calibrated(answer: Answer, calibration: Calibration) -> Answer:
    confidence = {}
    for task, raw in answer.confidence.items():
        slope, shift = calibration.get(task, (1, 0))
        confidence[task] = float(expit(slope * log_odds(raw) + shift))
    return replace(answer, confidence=confidence)


def _answer(chances: dict[str, Chances]) -> Answer:
    places = chances["place"]
    main = _likeliest(chances["main"])
    sub = max(FACILITIES[main].subs, key=places.__getitem__, default=None)
    labels: dict[str, Any] = {"main": main, "sub": sub}
    confidence = {"main": chances["main"][main]}
    for task in tasks_for(main, sub)[1:]:
        if task == "sub":
            confidence[task] = places[sub]
            continue
        labels[task], chance = _axis(task, chances)
        applies = sum(p for place, p in places.items() if task in tasks_for(PLACES[place].main, place))
        confidence[task] = chance * applies
        if task in EVIDENCE_OF:
            labels[EVIDENCE_OF[task]] = _evidence(task, labels[task], chances)
    appeal = sum(value * chance for value, chance in chances["appeal"].items()) if "appeal" in chances else None
    traits = {name: chances[name][True] for name in (*LEARNT_FLAWS, *FEATURES) if name in chances}
    labels["appeal"] = None if appeal is None else round(appeal)
    labels["flaws"] = _named(LEARNT_FLAWS, traits, FLAW_NAMED_FROM)
    labels["features"] = _named(FEATURES, traits, FEATURE_NAMED_FROM)
    return Answer(Labels.parse(labels), confidence, appeal, traits)


def _named(names: Iterable[str], chances: Mapping[str, float], threshold: float) -> list[str] | None:
    """None if the model has learnt none of `names`."""
    learnt = [name for name in names if name in chances]
    return [name for name in learnt if chances[name] >= threshold] if learnt else None


def _axis(axis: str, chances: dict[str, Chances]) -> tuple[Any, float]:
    if axis == GC:
        faces = {face: _likeliest(chances[face]) for face in FACES}
        return faces, _joint(faces, chances)
    options = chances[{VIEW: "view", ROOM: "beds"}.get(axis, axis)]
    return _likeliest(options), max(options.values())


def _evidence(axis: str, value: Any, chances: dict[str, Chances]) -> Any:
    """The likeliest evidence among all that adds up to `value`."""
    if axis == AA:
        ranked = sorted(COMPONENTS, key=lambda kind: -chances[kind][True])
        more = [kind for kind in ranked[value:] if value == MOST_COMPONENTS and chances[kind][True] > 0.5]
        return [kind for kind in COMPONENTS if kind in ranked[:value] + more]
    if axis == SL:
        layouts = [dict(zip(PLANES, found, strict=True)) for found in itertools.product(*(chances[p] for p in PLANES))]
        fitting = [planes for planes in layouts if value_from_evidence(SL, planes) == value]
        return max(fitting, key=lambda planes: _joint(planes, chances))
    return _likeliest(
        {share: p for share, p in chances["surroundings"].items() if value_from_evidence(CO, share) == value}
    )


def _likeliest(chances: Chances) -> Any:
    return max(chances, key=chances.__getitem__)


def _joint(values: dict[str, Any], chances: dict[str, Chances]) -> float:
    return math.prod(chances[slot][value] for slot, value in values.items())
