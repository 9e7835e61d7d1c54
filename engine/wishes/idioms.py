"""Turns of phrase, put into the plain order that `phrases` reads. The patterns are strings of `Kind`s."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from engine.homes.vocabulary.tables import EXTRAS
from engine.wishes.spelling import DASH
from engine.wishes.tokens import Kind, Token, rewrite, shape, words_of


def _one_name(run: list[Token]) -> list[Token]:
    first, *between, last = run
    same = last.kind is Kind.ROOMS or first.value.core <= last.value.core
    return [*between, replace(first, text=f"{first.text} {last.text}")] if same else run


def _story_begins(run: list[Token]) -> list[Token]:
    return [Token(Kind.SUBJECT), Token(Kind.TOPIC)] if run[0].text in ("my", "our") else run


def _still_wanted(run: list[Token]) -> list[Token]:
    """Negating a quality of "the" sofa still asks for a sofa."""
    return [*run, Token(Kind.THE)] if run[0].text == "non" else run


def _qualities_first(run: list[Token]) -> list[Token]:
    *qualities, _, article, piece = run
    return [article, *qualities, piece]


def _part_of_the_bed(run: list[Token]) -> list[Token]:
    return [*run[:-1], Token(Kind.SUFFIX)] if run[-1].text == "headboard" else run


def _seats_last(run: list[Token]) -> list[Token]:
    count, _, *piece = run
    return [*piece, Token(Kind.SEATS), count] if "Dining Table" in piece[-1].value.core else piece


def _dash_as_colon(run: list[Token]) -> list[Token]:
    return [run[0], Token(Kind.COLON)] if run[1].text == DASH else run


def _neighbourhood(run: list[Token]) -> list[Token]:
    furniture = run[-1].kind is Kind.PIECE and not run[-1].value.core <= EXTRAS
    return run if furniture else [Token(Kind.LOOK, words_of(run))]


def _ones_named(tokens: Sequence[Token]) -> list[Token]:
    """In "a stone table or a glass one", "one" is the last piece named."""
    ones = {match.end() - 1 for match in re.finditer("(?:QS?|L)C(?![QLRIr])", shape(tokens))}
    named, piece = [], None
    for place, token in enumerate(tokens):
        piece = token if token.kind is Kind.PIECE else None if token.kind in (Kind.ROOM, Kind.HOME) else piece
        named.append(piece if piece and place in ones and token.text in ("one", "ones") else token)
    return named


IDIOMS: list[tuple[str, Callable[[list[Token]], Iterable[Token]]]] = [
    ("I[QLS]{0,4}I|R[Rr]", _one_name),  # L-shaped leather sofa; en suite bathroom
    ("t(?:P|R(?==))", _story_begins),  # my son; my office is
    ("0(?=QS?I)", _still_wanted),  # non-leather sofa
    ("(?<=s)[RI]|(?<=s=)Q(?!S)|Q(?=P)", lambda _: ()),  # I study; we are Korean; my Korean wife
    ("(?<=[0-3])Q(?:/?Q)?S?[fi]tI", _qualities_first),  # no leather for the sofa
    ("Cot(?=R)", lambda _: [Token(Kind.A)]),  # one of the bedrooms
    ("(?<=I)wa?Q{1,3}I", _part_of_the_bed),  # bed with a leather headboard
    ("C[kP][QL]{0,3}I", _seats_last),  # six-seater table
    ("[IR],(?=QS?(?:[,!l]|$)|0(?:[,!l]|$))", _dash_as_colon),  # sofa - leather; balcony - no
    ("(?<![RI])n[at]?[QLWRIU]{1,4}|n[at]?[LWU]{1,4}", _neighbourhood),  # near a library, but not next to a bookcase
]


def plain_order(tokens: Sequence[Token]) -> list[Token]:
    tokens = _ones_named(tokens)
    for pattern, change in IDIOMS:
        tokens = rewrite(tokens, pattern, change)
    return list(tokens)
