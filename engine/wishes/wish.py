"""A wish as understood: what a home must hold to meet it."""

from dataclasses import dataclass
from enum import IntEnum
from math import inf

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
class Rooms:
    """So many rooms of these types (None: of any), counting only those within `area` if given."""

    types: frozenset[str] | None
    count: Span = SOME
    area: Span | None = None


@dataclass(frozen=True)
class Pieces:
    """So many pieces of furniture, in all or in `every` one of the `rooms` (None: anywhere).

    `traits` pairs fields of `Item` with the values that will do.
    """

    traits: tuple[tuple[str, frozenset[str]], ...]
    count: Span = SOME
    rooms: frozenset[str] | None = None
    every: bool = False

    @property
    def categories(self) -> frozenset[str] | None:
        return dict(self.traits).get("category")


@dataclass(frozen=True)
class Area:
    """Square metres of the whole home."""

    span: Span


@dataclass(frozen=True)
class Price:
    span: Span
    currency: str | None = None


@dataclass(frozen=True)
class Place:
    name: str
    wanted: bool = True


@dataclass(frozen=True)
class Look:
    """Whatever is not a fact. It is matched against the pictures."""

    text: str
    wanted: bool = True


Condition = Rooms | Pieces | Area | Price | Place | Look
KINDS = {Rooms: "room", Pieces: "furniture", Area: "area", Price: "price", Place: "place", Look: "look"}


@dataclass(frozen=True)
class Wish:
    """Met by any one of its `options`, which read the words leniently.

    `preferred` are other readings, such as exactly six for "six chairs". They only order homes of equal verdicts,
    and one that is listed several times counts as often.
    `picture` says what to look for in the pictures, or to shun if `wanted` is False.
    `index` is the wish's place among all those of its text.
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
