"""A listing as HTML. Each top-level element has a `data-key`, so that the page redraws only those that change."""

from functools import partial

from app.tabs.frontend import Frontend
from app.tabs.photos.listing import Listing
from engine.photos.labels import TASKS, readable
from engine.photos.report.axes import rate
from engine.photos.report.changes import most_useful_changes
from engine.photos.report.gallery import ORDER_RULE
from engine.photos.report.pointing import parts_to_point_at
from engine.photos.report.score import SCORE_RULE, SERIOUS_FLAWS, appeal_merit, overall_score
from engine.photos.traits import FEATURES, FLAWS

GOOD, FAIR = 70, 50  # of 100

FRONTEND = Frontend("photos")
FRONTEND.templates.globals.update(
    TASKS=TASKS,
    FLAWS=FLAWS,
    SERIOUS_FLAWS=SERIOUS_FLAWS,
    FEATURES=FEATURES,
    readable=readable,
    rate=rate,
    appeal_merit=appeal_merit,
    overall_score=overall_score,
    grade=lambda points: "photo-good" if points >= GOOD else "photo-fair" if points >= FAIR else "photo-poor",
)


def status(listing: Listing, ahead: int) -> str:
    return FRONTEND.render("status.html", listing=listing, waiting=listing.waiting, ahead=ahead)


def report(listing: Listing, finished: bool, can_review: bool) -> str:
    gallery = listing.gallery()
    return FRONTEND.render(
        "report.html",
        gallery=gallery,
        finished=finished,
        changes=most_useful_changes(gallery),
        rules=[SCORE_RULE, ORDER_RULE],
        edited=bool(listing.choices),
        expired=listing.expired,
        can_review=can_review,
        parts_to_point_at=partial(parts_to_point_at, model=listing.model),
    )
