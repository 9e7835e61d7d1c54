"""The stuff that the parser works on. `grammar.toml` lists the words of most kinds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Any


class Kind(IntEnum):
    # Names of things. Once `phrases` has run, the value of each such token is a `Phrase`.
    ROOM = auto()
    PIECE = auto()
    AMENITY = auto()
    HOME = auto()  # a kind of home
    PLACE = auto()
    ROOMS = auto()  # rooms of any type
    FURNITURE = auto()
    FREE = auto()  # a phrase that stays in the user's words
    AREA = auto()
    PRICE = auto()
    FIGURE = auto()

    # What phrases are made of
    QUALITY = auto()  # a style, theme, material or colour
    SUFFIX = auto()  # "style" in "Nordic style"
    LOOK = auto()  # airy, big
    SURFACE = auto()  # floor, view: they show in pictures but are no furniture
    WORD = auto()  # in no table
    ANYWHERE = auto()  # place, property: a home of any kind
    NUMBER = auto()
    ORDINAL = auto()
    COUNT = auto()
    BOUND = auto()
    BUDGET = auto()
    PERIOD = auto()
    SEATS = auto()
    SORT = auto()

    # The writer's story
    SUBJECT = auto()
    PERSON = auto()
    WHO = auto()  # dogs, students: those whom a policy admits
    TOPIC = auto()
    PAST = auto()
    CURRENT = auto()  # already have, leaving
    INDIFFERENT = auto()
    STORY = auto()  # stands for words that were set aside

    # Attitudes
    WANT = auto()
    MUST = auto()
    HEDGE = auto()  # ideally
    OPTIONAL = auto()  # a bonus
    FALLBACK = auto()  # would also do
    APPROVAL = auto()
    ALLOW = auto()
    CARE = auto()
    NO = auto()
    NOT = auto()
    WITHOUT = auto()
    AVOID = auto()
    NEEDLESS = auto()
    REJECTED = auto()  # follows what it negates

    # Small words
    A = auto()
    THE = auto()
    MY = auto()
    EACH = auto()
    BOTH = auto()
    IT = auto()
    BE = auto()
    HAS = auto()
    VERB = auto()
    WITH = auto()
    IN = auto()
    FOR = auto()
    OF = auto()
    TO = auto()
    NEAR = auto()
    SPACE = auto()  # room for
    PREPOSITION = auto()
    FILLER = auto()

    # Joints
    AND = auto()
    OR = auto()
    BUT = auto()
    SO = auto()
    BECAUSE = auto()
    IF = auto()
    COMMA = auto()
    COLON = auto()
    OPEN = auto()
    CLOSE = auto()
    QUESTION = auto()
    STOP = auto()
    LINE = auto()
    START = auto()  # only in patterns, as is END
    END = auto()


@dataclass(frozen=True, slots=True)
class Token:
    """`word` is in lower case and mended. The token stands for `source[start:end]`, or for nothing if it is implied."""

    kind: Kind
    word: str = ""
    value: Any = None
    start: int = 0
    end: int = 0
    source: str = ""

    @property
    def text(self) -> str:
        """As typed."""
        return self.source[self.start : self.end]


def merged(run: Sequence[Token], kind: Kind, value: Any = None, word: str = "") -> Token:
    """One token that stands for the whole run."""
    typed = [token for token in run if token.source]
    if not typed:
        return Token(kind, word, value)
    return Token(kind, word, value, min(t.start for t in typed), max(t.end for t in typed), typed[0].source)


def values(run: Iterable[Token], kind: Kind) -> list[Any]:
    return [token.value for token in run if token.kind is kind]


def has(run: Iterable[Token], *kinds: Kind) -> bool:
    return any(token.kind in kinds for token in run)
