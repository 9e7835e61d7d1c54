"""What the Review tab is told, as JSON. The page only ever shows these strings as text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from statistics import fmean
from typing import Any

from engine.homes.home import Home
from engine.photos.labels import COMPONENTS, FACES, FACILITIES, GC, TASKS, readable
from engine.reviews.agreement import compare_models, confusion, reliability
from engine.reviews.answers import QUESTIONS, tasks_asked
from engine.reviews.dossier import Dossier
from engine.reviews.judging import Judging
from engine.reviews.queue import BLIND_STATUSES
from engine.reviews.records import MAX_NAME, MAX_NOTE
from engine.reviews.relevance import DEPTH, Marks, WishQuality, wish_key
from engine.reviews.store import Store

Json = dict[str, Any]


def vocabulary() -> Json:
    """The form's questions, and `asked[main][sub]`: the tasks that apply, with "" for no sub-facility."""
    questions = [
        {
            "key": key,
            "task": question.task,
            "title": question.title,
            "options": [
                {"value": value, "label": TASKS[GC].values[value] if key in FACES else readable(value), "meaning": text}
                for value, text in TASKS[question.task].values.items()
            ],
        }
        for key, question in QUESTIONS.items()
    ]
    return {
        "questions": questions,
        "tasks": {key: {"title": task.title, "definition": task.definition} for key, task in TASKS.items()},
        "asked": {
            main: {sub: tasks_asked({"main": main, "sub": sub}) for sub in ("", *facility.subs)}
            for main, facility in FACILITIES.items()
        },
        "components": COMPONENTS,
        "blindStatuses": BLIND_STATUSES,
        "limits": {"name": MAX_NAME, "note": MAX_NOTE},
    }


def photo_card(judging: Judging, photo: str, annotator: str, blind: bool) -> Json:
    """A blind card has nothing but the annotator's own answers. Even a file's name can give the facility away."""
    dossier, who = judging.store.dossier(photo), annotator.casefold()
    mine = dossier.votes.get(who)
    card = {"id": photo, "mine": mine and mine.model_dump(include={"answers", "note"})}
    if blind:
        return card | {"blind": True, "seen": not judging.is_unseen(dossier, annotator)}
    judging.reveal(dossier, annotator)
    prediction, settlement = dossier.prediction(judging.model), dossier.settlement
    shown = {"annotator", "answers", "note"}
    return card | {
        "name": dossier.name,
        "model": prediction and prediction.model_dump(include={"model", "answers", "confidence"}),
        "votes": [vote.model_dump(include=shown) for vote in dossier.votes.values()],
        "settlement": settlement and settlement.model_dump(include=shown),
        **asdict(dossier.consensus),
    }


def overview(store: Store, served: str, model: str | None, against: str | None) -> Json:
    """`model` is the one in the confusion matrices, and is compared with `against`."""
    dossiers = store.dossiers()
    scored = Counter(name for dossier in dossiers for name in dossier.predictions)
    models = sorted(scored, key=lambda name: (name != served, -scored[name]))
    model = model if model in models else next(iter(models), served)
    others = [name for name in models if name != model]
    compared = [model, *([against] if against in others else others[:1])]
    return {
        "photos": len(dossiers),
        "statuses": Counter(dossier.consensus.status for dossier in dossiers),
        "annotators": len({who for dossier in dossiers for who in dossier.votes}),
        "damaged": store.journal.damaged,
        "unscored": len(dossiers) - scored[served],
        "served": served,
        "models": models,
        "compared": compared,
        "questions": {key: _question_summary(dossiers, key, model) for key in QUESTIONS},
        "accuracy": {task: asdict(row) for task, row in compare_models(dossiers, compared, held_out=True).items()},
    }


def _question_summary(dossiers: Sequence[Dossier], key: str, model: str) -> Json:
    cells = [[truth, answer, len(photos)] for (truth, answer), photos in confusion(dossiers, key, model).items()]
    disputed = sum(QUESTIONS[key].task in dossier.consensus.disputed for dossier in dossiers)
    return asdict(reliability(dossiers, key)) | {"disputed": disputed, "cells": cells}


def result_card(home: Home, marks: Marks, annotator: str) -> Json:
    """Without the ranker's own verdicts or other people's marks, which would sway the judge."""
    mine = marks.get(home.id, {}).get(annotator.casefold())
    return {
        "id": home.id,
        "title": home.listing.title or home.id,
        "description": home.description,
        "views": len(home.views),
        "relevant": mine.relevant if mine else None,
        "note": mine.note if mine else "",
    }


def search_report(qualities: Sequence[WishQuality], marks: dict[str, Marks]) -> Json:
    def notes(wish: str, home: str) -> list[str]:
        return [f"{mark.annotator}: {mark.note}" for mark in marks[wish_key(wish)][home].values() if mark.note]

    return {
        "depth": DEPTH,
        "precision": fmean(quality.precision for quality in qualities) if qualities else None,
        "ndcg": fmean(quality.ndcg for quality in qualities) if qualities else None,
        "wishes": [
            asdict(quality)
            | {"wrong": [{"rank": at, "notes": notes(quality.wish, home)} for at, home in quality.wrong]}
            for quality in qualities
        ],
    }
