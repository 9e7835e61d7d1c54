"""A listing's photos as a whole: which to lead with, in what order, which to drop, and what is missing."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from engine.photos.labels import readable
from engine.photos.places import EXTERIOR, IRRELEVANT, PLACES
from engine.photos.report.advice import tip
from engine.photos.report.duplicates import find_duplicates
from engine.photos.report.score import caveats, overall_score, serious_flaws
from engine.photos.results import FailedPhoto, PhotoResult, ScoredPhoto

EXPECTED = {
    "a bedroom": {"bedroom"},
    "a bathroom": {"bathroom"},
    "the building from outside": {EXTERIOR},
    "somewhere to sit": {"living_room", "guest_lounge", "outdoor_lounge_bbq"},
    "somewhere to cook or eat": {"kitchen", "restaurant_cafe"},
}
ORDER_RULE = (
    "The cover is the best photo with no serious flaw, after a head start for exteriors and pools, which hosts lead "
    "with most. Then comes the best photo of each other area, then each area's second best, and so on. Left out are "
    "duplicates, photos of no part of the property, and seriously flawed photos of an area that a better one shows."
)
BY_CHOICE = "your choice"


@dataclass(frozen=True)
class Choices:
    """What the owner has decided, which overrules the suggestions. Photos are known by their paths."""

    leading: tuple[Path, ...] = ()  # the cover, and any that follow it in a chosen order
    put_back: frozenset[Path] = frozenset()
    left_out: frozenset[Path] = frozenset()

    def __bool__(self) -> bool:
        return self != Choices()

    def keeping(self, path: Path) -> "Choices":
        return replace(self, put_back=self.put_back | {path}, left_out=self.left_out - {path})

    def dropping(self, path: Path) -> "Choices":
        return replace(self, put_back=self.put_back - {path}, left_out=self.left_out | {path})

    def forgetting(self, path: Path) -> "Choices":
        return replace(self, put_back=self.put_back - {path}, left_out=self.left_out - {path})

    def moving(self, path: Path, position: int, ordered: Sequence[ScoredPhoto]) -> "Choices":
        """To `position`, from 1, among photos that now stand in this order."""
        order = [photo.path for photo in ordered if photo.path != path]
        order.insert(position - 1, path)
        return replace(self.keeping(path), leading=tuple(order))


@dataclass(frozen=True)
class LeftOut:
    reason: str
    tip: str


@dataclass(frozen=True)
class Gallery:
    ordered: list[ScoredPhoto]
    cover: ScoredPhoto | None  # the first in order, unless it is unfit and nobody chose it
    left_out: dict[ScoredPhoto, LeftOut]
    unreadable: list[FailedPhoto]
    missing: list[str]  # keys of EXPECTED

    @property
    def caveats(self) -> list[str]:
        return next((caveats(photo) for photo in (*self.ordered, *self.left_out)), [])

    def tip(self, photo: ScoredPhoto) -> str:
        return self.left_out[photo].tip if photo in self.left_out else tip(photo)


def arrange(photos: Iterable[PhotoResult], choices: Choices | None = None) -> Gallery:
    """By ORDER_RULE, as far as `choices` leave it open."""
    photos, choices = list(photos), choices or Choices()
    scored = [photo for photo in photos if isinstance(photo, ScoredPhoto)]
    offered = [photo for photo in scored if photo.path not in choices.left_out]
    left_out = {photo: why for photo, why in _unwanted(offered).items() if photo.path not in choices.put_back}
    places = {path: place for place, path in enumerate(choices.leading)}
    tour = _as_tour([photo for photo in offered if photo not in left_out])
    ordered = sorted(tour, key=lambda photo: places.get(photo.path, len(places)))
    cover = next((photo for photo in ordered if places.get(photo.path) == 0 or _may_lead(photo)), None)
    ordered.sort(key=lambda photo: photo is not cover)
    shown = {photo.labels.place for photo in ordered}
    return Gallery(
        ordered,
        cover,
        left_out | {photo: LeftOut(BY_CHOICE, tip(photo)) for photo in scored if photo.path in choices.left_out},
        [photo for photo in photos if isinstance(photo, FailedPhoto)],
        [name for name, areas in EXPECTED.items() if not areas & shown],
    )


def _unwanted(photos: Sequence[ScoredPhoto]) -> dict[ScoredPhoto, LeftOut]:
    originals, unwanted = find_duplicates(photos), {}
    best: dict[str, ScoredPhoto] = {}
    for photo in sorted(photos, key=lambda photo: (bool(serious_flaws(photo)), -overall_score(photo))):
        place, flaws = photo.labels.place, serious_flaws(photo)
        if original := originals.get(photo):
            unwanted[photo] = LeftOut(
                f"near-duplicate of {original.name}", f"Leave it out: it repeats {original.name}."
            )
        elif place == IRRELEVANT:
            unwanted[photo] = LeftOut(IRRELEVANT, tip(photo))
        elif (better := best.setdefault(place, photo)) is not photo and flaws:
            rival = f"{better.name} shows the {readable(place)} better"
            unwanted[photo] = LeftOut(f"{', '.join(flaws)}; {rival}", f"{tip(photo)} Until then, {rival}.")
    return unwanted


def _as_tour(photos: Sequence[ScoredPhoto]) -> list[ScoredPhoto]:
    """The best cover, then rounds of each area's next best. Photos with serious flaws come last."""
    seen: Counter[str] = Counter()
    stops = {}
    for photo in sorted(photos, key=overall_score, reverse=True):
        stops[photo] = (not _may_lead(photo), seen[photo.labels.place], PLACES[photo.labels.place].stop)
        seen[photo.labels.place] += 1
    cover = max(filter(_may_lead, photos), key=_worth_as_cover, default=None)
    return sorted(photos, key=lambda photo: (photo is not cover, stops[photo]))


def _may_lead(photo: ScoredPhoto) -> bool:
    return not serious_flaws(photo) and photo.labels.main != IRRELEVANT


def _worth_as_cover(photo: ScoredPhoto) -> tuple[bool, int]:
    """A cover is shown large, so any photo of full size beats a tiny one."""
    return "tiny" not in photo.flaws, overall_score(photo) + PLACES[photo.labels.place].head_start
