"""A listing's photos as a whole: which to lead with, in what order, which to drop, and what is missing."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from engine.photos.report.advice import overall_score
from engine.photos.results import PhotoResult

DUPLICATE_COSINE = 0.95
# The order in which guests want to see a place. The cover is the best photo of one of the first COVER_AREAS.
TOUR = (
    *("bedroom", "accommodation_exterior", "living_room", "outdoor_pool_spa", "bathroom", "kitchen", "indoor_pool"),
    *("outdoor_lounge_bbq", "restaurant_cafe", "guest_lounge", "reception_desk", "camping_area", "other_amenities"),
    *("sports_recreation", "hallway", "outdoor_parking", "indoor_parking"),
)
COVER_AREAS = 4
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
    photo: PhotoResult
    reason: str


@dataclass(frozen=True)
class Gallery:
    ordered: list[PhotoResult]  # the first is the cover
    left_out: list[LeftOut]
    unreadable: list[PhotoResult]
    missing: list[str]  # keys of EXPECTED


def arrange(photos: Iterable[PhotoResult]) -> Gallery:
    """By ORDER_RULE."""
    photos = list(photos)
    best_first = sorted((photo for photo in photos if not photo.error), key=overall_score, reverse=True)
    kept: list[PhotoResult] = []
    left_out = []
    for photo in best_first:
        if _area(photo) == "irrelevant":
            left_out.append(LeftOut(photo, "irrelevant"))
        elif twin := next((other for other in kept if _alike(photo, other)), None):
            left_out.append(LeftOut(photo, f"near-duplicate of {twin.name}"))
        else:
            kept.append(photo)
    shown = {_area(photo) for photo in kept}
    missing = [name for name, areas in EXPECTED.items() if not areas & shown]
    return Gallery(_as_tour(kept), left_out, [photo for photo in photos if photo.error], missing)


def _as_tour(best_first: list[PhotoResult]) -> list[PhotoResult]:
    seen: Counter[str] = Counter()
    stops = []
    for photo in best_first:
        stops.append((seen[_area(photo)], TOUR.index(_area(photo)), photo))
        seen[_area(photo)] += 1
    tour = [photo for *_, photo in sorted(stops, key=lambda stop: stop[:2])]
    covers = [photo for photo in tour if _area(photo) in TOUR[:COVER_AREAS]] or tour
    cover = max(covers, key=overall_score, default=None)
    return sorted(tour, key=lambda photo: photo is not cover)


def _area(photo: PhotoResult) -> str:
    return photo.labels["sub"] or photo.labels["main"]


def _alike(one: PhotoResult, other: PhotoResult) -> bool:
    if one.embedding is None or other.embedding is None:
        return False
    return float(np.dot(one.embedding, other.embedding)) >= DUPLICATE_COSINE
