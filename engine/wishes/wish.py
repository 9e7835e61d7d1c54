"""A wish as understood: what a home must hold to meet it."""

from dataclasses import dataclass, field
from enum import IntEnum
from math import inf
from typing import Literal

from engine.homes.units import AreaUnit, Period

SORTS = {
    "cheapest": "Cheapest first",
    "dearest": "Most expensive first",
    "largest": "Largest first",
    "smallest": "Smallest first",
}


class Verdict(IntEnum):
    MISSED = 0
    UNKNOWN = 1
    MET = 2


@dataclass(frozen=True)
class Span:
    """Both ends are included."""

    low: float = 1
    high: float = inf


SOME, NONE = Span(), Span(0, 0)


@dataclass(frozen=True)
class Has:
    """An amenity, or a room, piece or kind of home as a listing names it. See `amenities.subject_of`."""

    subject: str
    wanted: bool = True


@dataclass(frozen=True)
class Look:
    """A phrase that is no fact, in the user's words. It is judged by the listing's text and matched to the pictures.

    `base` is the fact within it, as the bed is in "four-poster bed": a home without that lacks the whole.
    `describes` tells that it says what the home is ("quiet"), and not what it has.
    """

    text: str
    wanted: bool = True
    base: "Condition | None" = None
    describes: bool = False


@dataclass(frozen=True)
class Rooms:
    """So many rooms of these types (None: of any), counting only those within `area` if given.

    `said` is what a listing would have to say, which decides where facts do not.
    """

    types: frozenset[str] | None
    count: Span = SOME
    area: Span | None = None
    said: Has | Look | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Pieces:
    """So many pieces of furniture, in all or in `every` one of the `rooms` (None: anywhere).

    `traits` pairs fields of `Item` with the values that will do. `said` is as in `Rooms`.
    """

    traits: tuple[tuple[str, frozenset[str]], ...]
    count: Span = SOME
    rooms: frozenset[str] | None = None
    every: bool = False
    said: Has | Look | None = field(default=None, compare=False)

    @property
    def categories(self) -> frozenset[str] | None:
        return dict(self.traits).get("category")


@dataclass(frozen=True)
class Area:
    """Square metres of the whole home. `unit` is the one that was typed."""

    span: Span
    unit: AreaUnit | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Price:
    """For each `period` if one is given, and for each unit of area or person if `per` is."""

    span: Span
    currency: str | None = None
    period: Period | None = None
    per: AreaUnit | Literal["person"] | None = None


@dataclass(frozen=True)
class Figure:
    """`name` is a key of `engine.homes.reading.FIGURES`, which gives its unit."""

    name: str
    span: Span


@dataclass(frozen=True)
class Place:
    """A home elsewhere misses it, unless being `near` is enough: how far apart two places lie is not known."""

    name: str
    wanted: bool = True
    near: bool = False


@dataclass(frozen=True)
class OfKind:
    """`key` is one of `HOME_KINDS`."""

    key: str
    wanted: bool = True


@dataclass(frozen=True)
class AllOf:
    """One side of "three bedrooms, or two with a study". Each of the `parts` is met by any of its options."""

    parts: tuple[tuple["Condition", ...], ...]


Condition = Rooms | Pieces | Area | Price | Figure | Place | OfKind | Has | Look | AllOf
KINDS = {
    Rooms: "room",
    Pieces: "furniture",
    Area: "area",
    Price: "price",
    Figure: "figure",
    Place: "place",
    OfKind: "type",
    Has: "amenity",
    Look: "look",
    AllOf: "room",
}
UNPROVEN = ("look", "amenity")  # the kinds that an inventory does not settle


@dataclass(frozen=True)
class Wish:
    """Met by any one of its `options`, which read the words leniently.

    `preferred` are other readings, such as exactly six for "six chairs". They only order homes of equal verdicts,
    and one that is listed several times counts as often.
    `picture` says what to look for in the pictures, or to shun if `wanted` is False.
    An `optional` wish is an extra, which a full match may lack. `index` is the wish's place among those of its text.
    """

    label: str
    options: tuple[Condition, ...]
    preferred: tuple[Condition, ...] = ()
    picture: str = ""
    wanted: bool = True
    must: bool = False
    index: int = 0
    optional: bool = False

    @property
    def kind(self) -> str:
        return KINDS[type(self.options[0])]


@dataclass(frozen=True)
class Request:
    """All that a text asks for. `ignored` has the stretches of it that became nothing; `sort` is a key of `SORTS`."""

    wishes: tuple[Wish, ...] = ()
    ignored: tuple[str, ...] = ()
    sort: str | None = None
