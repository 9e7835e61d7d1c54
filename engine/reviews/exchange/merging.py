"""What an imported row does to a person's judgement of a photo. Only what is new in the row changes anything."""

from collections.abc import Mapping, Sequence
from typing import Any

from engine.reviews.answers import QUESTIONS, tasks_asked
from engine.reviews.records import Answers, Judgement

Cells = dict[str, Any]  # answers, extras, evidence and the note, side by side. None is an empty cell


def cells_of(judgement: Judgement | None) -> Cells:
    if not judgement:
        return {}
    return filled({**judgement.answers, **judgement.extras, **judgement.evidence, "note": judgement.note or None})


def filled(cells: Mapping[str, Any]) -> Cells:
    return {key: value for key, value in cells.items() if value is not None}


def answers_in(cells: Mapping[str, Any]) -> Answers:
    return {key: value for key, value in filled(cells).items() if key in QUESTIONS}


def news_in(row: Cells, file: str, imports: Sequence[Judgement], current: Cells) -> Cells:
    """The cells that differ from what this file said last time or, if it said nothing, from what any file did.

    `imports` are the person's earlier ones of this photo. An empty cell takes back only what this same file gave.
    """
    any_file: Cells = {}
    this_file: Cells = {}
    for judgement in imports:
        any_file |= judgement.origin.cells if judgement.origin else cells_of(judgement)
        if judgement.origin and judgement.origin.file == file:
            this_file = judgement.origin.cells
    known = any_file | this_file
    news = {key: value for key, value in row.items() if value != (this_file if value is None else known).get(key)}
    another_place = any(row.get(key) not in (None, current.get(key)) for key in ("main", "sub"))
    return news | answers_in(row) if another_place and answers_in(news) else news


def updated(current: Cells, changes: Cells) -> Cells:
    """Earlier answers stay while the facility does, and as far as they still apply."""
    same_facility = changes.get("main") in (None, current.get("main"))
    asked = tasks_asked(filled(current | changes)) if same_facility else ()
    kept = {key: value for key, value in current.items() if key not in QUESTIONS or QUESTIONS[key].task in asked}
    return filled(kept | changes)
