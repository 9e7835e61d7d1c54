"""The Photos tab's HTML, from its templates."""

import base64
from collections.abc import Mapping
from pathlib import Path

from app.tabs.frontend import Frontend
from engine.photos.decode import as_jpeg, decode
from engine.photos.flaws import FLAWS
from engine.photos.labels import AA, CO, GC, SL, TASKS, readable
from engine.photos.report.advice import SCORE_RULE, overall_score, rate, tip
from engine.photos.report.gallery import ORDER_RULE, Gallery
from engine.photos.results import PhotoResult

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
    return FRONTEND.render("introduction.html", questions=QUESTIONS)


def progress(done: int, total: int) -> str:
    return FRONTEND.render("progress.html", done=done, total=total)


def summary(gallery: Gallery) -> str:
    scores = [overall_score(photo) for photo in gallery.ordered]
    return FRONTEND.render("summary.html", gallery=gallery, scores=scores, rules=(SCORE_RULE, ORDER_RULE))


def arranged(gallery: Gallery, previews: Mapping[Path, str]) -> str:
    return FRONTEND.render("cards.html", gallery=gallery, previews=previews)


def card(photo: PhotoResult, previews: Mapping[Path, str]) -> str:
    return FRONTEND.render("card.html", photo=photo, previews=previews)


def _grade(score: int) -> str:
    return "photo-good" if score >= GOOD else "photo-fair" if score >= FAIR else "photo-poor"


FRONTEND = Frontend("photos")
FRONTEND.templates.globals.update(
    TASKS=TASKS, FLAWS=FLAWS, readable=readable, rate=rate, overall_score=overall_score, tip=tip, grade=_grade
)
