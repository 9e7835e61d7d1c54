"""`Labels` as the form and the journal spell them: flat, with a key for each task, but one for each face."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from engine.photos.labels import (
    AA,
    CO,
    EVIDENCE_OF,
    FACES,
    FACILITIES,
    GC,
    SL,
    TASKS,
    Labels,
    tasks_for,
    value_from_evidence,
)
from engine.reviews.records import Answers, Extras
from engine.storage.errors import RoomlensError


@dataclass(frozen=True)
class Question:
    task: str
    title: str
    values: tuple[int | str, ...]

    @property
    def ordered(self) -> bool:
        return self.task in (SL, AA, CO)


KEYS_OF = {task: FACES if task == GC else (task,) for task in TASKS}
QUESTIONS = {
    key: Question(task, f"{TASKS[GC].title}: {key}" if task == GC else TASKS[task].title, tuple(TASKS[task].values))
    for task, keys in KEYS_OF.items()
    for key in keys
}
EXTRA_KEYS = ("appeal", "flaws", "features")  # optional, and asked of any facility


def answers_of(labels: Labels) -> Answers:
    flat = labels.to_json() | (labels[GC] or {})
    return {key: flat[key] for key in QUESTIONS if flat.get(key) is not None}


def labels_of(answers: Answers, complete: bool = True) -> Labels:
    """As `Labels.parse`, whose errors it raises."""
    if unknown := sorted(answers.keys() - QUESTIONS.keys()):
        raise RoomlensError(f"{answers[unknown[0]]!r} is no answer to {unknown[0]}")
    faces = {face: answers[face] for face in FACES if face in answers}
    return Labels.parse({**answers, GC: faces or None}, complete)


def extras_of(labels: Labels) -> Extras:
    return labels.model_dump(mode="json", include=set(EXTRA_KEYS), exclude_none=True)


def checked_extras(extras: Mapping[str, Any]) -> Extras:
    """In the vocabulary's order, or an error as from `Labels.parse`."""
    return extras_of(Labels.parse({**extras, "main": "irrelevant"}))


def evidence_that_holds(evidence: Mapping[str, Any], answers: Answers) -> dict[str, Any]:
    return {
        key: evidence[key]
        for axis, key in EVIDENCE_OF.items()
        if key in evidence and value_from_evidence(axis, evidence[key]) == answers.get(axis)
    }


def answer_to(task: str, answers: Answers) -> tuple[int | str, ...]:
    """The task's whole answer, or () if there is none. The three faces are compared as one."""
    return tuple(answers[key] for key in KEYS_OF[task] if key in answers)


def tasks_asked(answers: Mapping[str, Any]) -> tuple[str, ...]:
    """The tasks that apply, as far as the facility is known."""
    return tasks_for(answers["main"], answers.get("sub")) if answers.get("main") in FACILITIES else ("main",)


def differing_tasks(one: Answers, other: Answers) -> list[str]:
    """Where the two differ, also because only one of them has the task."""
    return [task for task in KEYS_OF if answer_to(task, one) != answer_to(task, other)]
