"""The stuff that the parser works on. Each kind is one character, so that grammar is written as regular expressions."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any


class Kind(StrEnum):
    ROOM = "R"
    PIECE = "I"
    QUALITY = "Q"  # a style, theme, material or colour
    SUFFIX = "S"  # "style" in "Nordic style"
    ROOMS = "r"  # rooms of any type
    STUDIO = "D"
    FURNITURE = "F"
    HOME = "H"
    PLACE = "G"
    LOOK = "L"
    SURFACE = "U"  # floors, walls: they show in pictures but are no furniture
    WORD = "W"  # in no table
    TOPIC = "P"  # people, dates and the like: the writer's story
    FILLER = "z"

    NUMBER = "N"
    ORDINAL = "O"
    BOUND = "b"
    UNIT = "u"
    BUDGET = "g"
    SEATS = "k"
    COUNT = "C"
    AREA = "A"
    PRICE = "M"
    PHRASE = "X"

    NO = "0"
    NOT = "1"
    WITHOUT = "2"
    AVOID = "3"
    REJECTED = "4"  # follows what it negates
    ASIDE = "5"  # what follows is no wish
    MUST = "m"
    HEDGE = "y"
    WANT = "v"

    HAS = "h"
    WITH = "w"
    IN = "i"
    FOR = "f"
    OF = "o"
    TO = "j"
    NEAR = "n"
    BE = "="
    A = "a"
    THE = "t"
    EACH = "e"
    BOTH = "d"
    SUBJECT = "s"
    IT = "T"

    AND = "&"
    OR = "/"
    BREAK = "B"
    COMMA = ","
    COLON = ":"
    OPEN = "<"
    CLOSE = ">"
    QUESTION = "q"
    STOP = "!"
    LINE = "l"


@dataclass(frozen=True)
class Token:
    kind: Kind
    text: str = ""
    value: Any = None


def shape(tokens: Iterable[Token]) -> str:
    """The kinds as a string, whose indices are those of the tokens."""
    return "".join(token.kind for token in tokens)


def words_of(tokens: Iterable[Token]) -> str:
    return " ".join(token.text for token in tokens)


def rewrite(tokens: Sequence[Token], pattern: str, change: Callable[[list[Token]], Iterable[Token]]) -> list[Token]:
    """Like `re.sub`: each run of tokens whose shape matches gives way to `change(run)`."""
    result: list[Token] = []
    done = 0
    for match in re.finditer(pattern, shape(tokens)):
        result += [*tokens[done : match.start()], *change(list(tokens[match.start() : match.end()]))]
        done = match.end()
    return [*result, *tokens[done:]]


def drop(tokens: Sequence[Token], pattern: str) -> list[Token]:
    return rewrite(tokens, pattern, lambda _: ())


def recast(tokens: Sequence[Token], pattern: str, kind: Kind) -> list[Token]:
    """Each matching run becomes one token of `kind`."""
    return rewrite(tokens, pattern, lambda run: [Token(kind, words_of(run))])
