"""A listing's photos as a whole: which to lead with, in what order, which to drop, and what is missing."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from engine.photos.places import IRRELEVANT, PLACES
from engine.photos.report.advice import overall_score
from engine.photos.results import FailedPhoto, PhotoResult, ScoredPhoto

DUPLICATE_COSINE = 0.95
COVER_STOPS = 4  # the cover is the best photo of a place this early in the tour
EXPECTED = {
    "a bedroom": {"bedroom"},
    "a bathroom": {"bathroom"},
    "the building from outside": {"accommodation_exterior"},
    "somewhere to sit": {"living_room", "guest_lounge", "outdoor_lounge_bbq"},
    "somewhere to cook or eat": {"kitchen", "restaurant_cafe"},
}
ORDER_RULE = (
    "The cover is the best bedroom, exterior, living room or pool. Then comes the best photo of each other area, "
    "then each area's second best, and so on. Near-duplicates of a better photo and irrelevant photos are left out."
)


@dataclass(frozen=True)
class LeftOut:
    photo: ScoredPhoto
    reason: str


@dataclass(frozen=True)
class Gallery:
    ordered: list[ScoredPhoto]  # the first is the cover
    left_out: list[LeftOut]
    unreadable: list[FailedPhoto]
    missing: list[str]  # keys of EXPECTED


def arrange(photos: Iterable[PhotoResult]) -> Gallery:
    """By ORDER_RULE."""
    photos = list(photos)
    best_first = sorted((photo for photo in photos if isinstance(photo, ScoredPhoto)), key=overall_score, reverse=True)
    kept: list[ScoredPhoto] = []
    left_out = []
    for photo in best_first:
        if photo.labels.main == IRRELEVANT:
            left_out.append(LeftOut(photo, "irrelevant"))
        elif twin := next((other for other in kept if _alike(photo, other)), None):
            left_out.append(LeftOut(photo, f"near-duplicate of {twin.name}"))
        else:
            kept.append(photo)
    shown = {photo.labels.place for photo in kept}
    missing = [name for name, areas in EXPECTED.items() if not areas & shown]
    return Gallery(_as_tour(kept), left_out, [photo for photo in photos if isinstance(photo, FailedPhoto)], missing)


def _as_tour(best_first: list[ScoredPhoto]) -> list[ScoredPhoto]:
    seen: Counter[str] = Counter()
    stops = []
    for photo in best_first:
        stops.append((seen[photo.labels.place], PLACES[photo.labels.place].stop, photo))
        seen[photo.labels.place] += 1
    tour = [photo for *_, photo in sorted(stops, key=lambda stop: stop[:2])]
    covers = [photo for photo in tour if PLACES[photo.labels.place].stop <= COVER_STOPS] or tour
    cover = max(covers, key=overall_score, default=None)
    return sorted(tour, key=lambda photo: photo is not cover)


def _alike(one: ScoredPhoto, other: ScoredPhoto) -> bool:
    if one.embedding is None or other.embedding is None:
        return False
    return float(np.dot(one.embedding, other.embedding)) >= DUPLICATE_COSINE
