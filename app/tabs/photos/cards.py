"""The Photos tab's HTML. Whatever comes from a user or a file goes through `escape`."""

import base64
from collections.abc import Mapping
from html import escape
from pathlib import Path

from engine.photos.decode import as_jpeg, decode
from engine.photos.flaws import FLAWS
from engine.photos.labels import AA, CO, GC, ROOM, SL, TASKS, VIEW, readable
from engine.photos.report.advice import SCORE_RULE, Rating, overall_score, rate, tip
from engine.photos.report.gallery import ORDER_RULE, Gallery
from engine.photos.results import FailedPhoto, PhotoResult, ScoredPhoto

PREVIEW_SIDE = 480
GOOD, FAIR = 85, 60
QUESTIONS = {
    SL: "Can a guest see the shape of the room?",
    AA: "Does it show what there is to use?",
    CO: "Is there some of the setting, but not too much?",
    GC: "Is the whole building in view?",
}


def preview(path: Path) -> str:
    """A data address, so that a visitor's photo has no link that someone else could open."""
    return f"data:image/jpeg;base64,{base64.b64encode(as_jpeg(decode(path, PREVIEW_SIDE), 75)).decode()}"


def introduction() -> str:
    items = "".join(f"<li><b>{TASKS[axis].title}</b>{question}</li>" for axis, question in QUESTIONS.items())
    return f'<ul class="photo-axes">{items}</ul>'


def progress(done: int, total: int) -> str:
    return (
        f'<div class="photo-progress" role="status">Scoring photo {min(done + 1, total)} of {total}…'
        f'<progress value="{done}" max="{total}"></progress></div>'
    )


def summary(gallery: Gallery) -> str:
    scores = [overall_score(photo) for photo in gallery.ordered]
    figures = {"to publish": len(scores), "to leave out": len(gallery.left_out)}
    if scores:
        figures["average score"] = round(sum(scores) / len(scores))
    tiles = "".join(f"<p><b>{figure}</b>{label}</p>" for label, figure in figures.items())
    missing = "".join(f'<span class="photo-chip photo-fair">{area}</span>' for area in gallery.missing)
    coverage = f"No photo shows {missing}" if missing else "Every area that guests look for has a photo."
    return (
        f'<section class="photo-summary" role="status">{tiles}<div>{coverage}</div></section>'
        + "".join(map(_failure, gallery.unreadable))
        + f'<details class="photo-rules"><summary>How scores and order are decided</summary><p>{SCORE_RULE}</p>'
        f"<p>{ORDER_RULE}</p><p>An answer marked “unsure” is more likely wrong than exactly right.</p></details>"
    )


def arranged(gallery: Gallery, previews: Mapping[Path, str]) -> str:
    kept = [
        card(photo, previews, str(position) if position > 1 else "1 · Cover")
        for position, photo in enumerate(gallery.ordered, 1)
    ]
    dropped = [card(entry.photo, previews, left_out=entry.reason) for entry in gallery.left_out]
    sections = {"Suggested order": kept, "Better left out": dropped}
    return "".join(f"<h3>{title}</h3>{''.join(cards)}" for title, cards in sections.items() if cards)


def card(photo: PhotoResult, previews: Mapping[Path, str], position: str = "", left_out: str = "") -> str:
    if isinstance(photo, FailedPhoto):
        return _failure(photo)
    labels, name, score = photo.labels, escape(photo.name), overall_score(photo)
    place = "sub" if labels["sub"] else "main"
    facts = [_chip(readable(labels["main"]), photo, "main")] if labels["sub"] else []
    facts += [_chip(f"{TASKS[task].short}: {labels[task]}", photo, task) for task in (ROOM, VIEW) if labels[task]]
    facts += [f'<span class="photo-chip photo-poor" title="{FLAWS[flaw]}">{flaw}</span>' for flaw in photo.flaws]
    advice = f"Leave out: {left_out}." if left_out and labels["main"] != "irrelevant" else tip(photo)
    badge = f'<span class="photo-position">{position}</span>' if position else ""
    return (
        f'<article class="photo-card"><figure><img src="{previews[photo.path]}" alt="{name}">{badge}</figure>'
        f"<header><div><h4>{readable(labels[place]).capitalize()}{_doubt(photo, place)}</h4>"
        f'<p class="photo-name" title="{name}">{name}</p></div>'
        f'<b class="photo-score {_grade(score)}" title="Score out of 100">{score}</b></header>'
        f'<div class="photo-facts">{"".join(facts)}</div>{"".join(_bar(rating, photo) for rating in rate(labels))}'
        f'<p class="photo-tip">{escape(advice)}</p></article>'
    )


def _bar(rating: Rating, photo: ScoredPhoto) -> str:
    percent, title = round(100 * rating.merit), TASKS[rating.axis].title
    return (
        f'<div class="photo-axis" title="{_sureness(photo, rating.axis)}">'
        f"<span>{title}{_doubt(photo, rating.axis)}</span><b>{rating.value}</b>"
        f'<div class="photo-bar {_grade(percent)}" role="meter" aria-label="{title}" aria-valuenow="{percent}">'
        f'<i style="width:{max(percent, 3)}%"></i></div><small>{rating.evidence}</small></div>'
    )


def _chip(text: str, photo: ScoredPhoto, task: str) -> str:
    return f'<span class="photo-chip" title="{_sureness(photo, task)}">{text}{_doubt(photo, task)}</span>'


def _doubt(photo: ScoredPhoto, task: str) -> str:
    return f'<em class="photo-doubt" title="{_sureness(photo, task)}">unsure</em>' if task in photo.doubtful else ""


def _sureness(photo: ScoredPhoto, task: str) -> str:
    return f"{photo.confidence[task]:.0%} sure"


def _failure(photo: FailedPhoto) -> str:
    return f'<p class="photo-failure"><b>{escape(photo.name)}</b> was not scored: {escape(photo.error)}.</p>'


def _grade(score: int) -> str:
    return "photo-good" if score >= GOOD else "photo-fair" if score >= FAIR else "photo-poor"
