"""Labels as a flat form: one question per task, except geometric completeness, which has one per face."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from engine.photos.labels import AA, CO, FACES, FACILITIES, GC, SL, TASKS, Labels, tasks_for
from engine.reviews.records import Answers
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


def answers_of(labels: Mapping[str, Any]) -> Answers:
    flat = {**labels, **(labels.get(GC) or {})}
    return {key: flat[key] for key in QUESTIONS if flat.get(key) is not None}


def labels_of(answers: Answers) -> Labels:
    labels: Labels = {task: answers.get(task) for task in TASKS}
    return labels | {GC: {face: answers[face] for face in FACES} if FACES[0] in answers else None}


def answer_to(task: str, answers: Answers) -> tuple[int | str, ...]:
    """The task's whole answer, or () if there is none. The three faces are compared as one."""
    return tuple(answers[key] for key in KEYS_OF[task] if key in answers)


def tasks_asked(answers: Mapping[str, Any]) -> tuple[str, ...]:
    """The tasks that apply, as far as the facility is known."""
    return tasks_for(answers["main"], answers.get("sub")) if answers.get("main") in FACILITIES else ("main",)


def check_answers(answers: Answers, complete: bool) -> None:
    """Unless `complete`, any task but the facility may be left out."""
    main, asked = str(answers.get("main")), tasks_asked(answers)
    if "main" not in answers:
        raise RoomlensError("the facility (main) is missing")
    for key, value in answers.items():
        if key not in QUESTIONS or value not in QUESTIONS[key].values:
            raise RoomlensError(f"{value!r} is no answer to {key}")
    for task, keys in KEYS_OF.items():
        given = answer_to(task, answers)
        if given and task not in asked:
            raise RoomlensError(f"{task} does not apply to {answers.get('sub', main)}, so it must be empty")
        if task in asked and (given or complete) and len(given) < len(keys):
            raise RoomlensError(f"{' and '.join(key for key in keys if key not in answers)} must be answered")
    if "sub" in answers and answers["sub"] not in FACILITIES[main].subs:
        raise RoomlensError(f"{answers['sub']} is no kind of {main}")
