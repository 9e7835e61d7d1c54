"""Which room each piece of furniture is wanted in."""

import re
from collections.abc import Sequence
from dataclasses import replace

from engine.wishes.lexicon import Choice, choice
from engine.wishes.phrases import Phrase, gaps_of, phrases_of
from engine.wishes.tokens import Kind, Token, rewrite, shape

FURNISHING = (Kind.PIECE, Kind.FURNITURE)
BED = ("bed", "beds")
# Between a room and what it holds: "with", "that should have", "without", a colon.
HOLDS = re.compile("d?(?:,?T)?[vmjy=1]{0,4}[whv2:][:whvmyd02]{0,3}")
# "two bedrooms, one with", "each with"
SOME_OF_THEM = re.compile("[,&]?[Ced][wh]")


def place_pieces(tokens: Sequence[Token]) -> list[Token]:
    """The rooms of "a desk in the bedroom or the study" become part of the desk's phrase."""
    tokens = rewrite(tokens, "X(?:iX)?[,B&]{0,2}(?:[01]|(?<=[B&])C)iX", _piece_repeated)
    return rewrite(tokens, "X[vmy=jT]{0,4}[if]X(?:/i?X(?![if]X))?", _placed)


def _piece_repeated(run: list[Token]) -> list[Token]:
    """The second piece goes unsaid in "a desk, but not in the bedroom"."""
    *before, negation, preposition, room = run
    piece = replace(run[0].value, amount=None, article="")
    if piece.kind not in FURNISHING or room.value.kind is not Kind.ROOM or negation.text == "nothing":
        return run
    return [*before, Token(Kind.COMMA), negation, Token(Kind.PHRASE, value=piece), preposition, room]


def _placed(run: list[Token]) -> list[Token]:
    piece, room, *others = phrases_of(run)
    is_the_home = room.text in BED or (room.amount and room.article == "a")  # "a desk in a 2 bed"
    if (piece.kind not in FURNISHING and piece.text != "beds") or room.kind is not Kind.ROOM or is_the_home:
        return run
    _beds_as_furniture(piece)
    piece.room, piece.every = room.head, room.article in (Kind.EACH, Kind.BOTH)
    if others and others[0].kind is Kind.ROOM and room.head and others[0].head:
        piece.room = room.head | others[0].head
        return run[:1]
    return run[:1] + run[shape(run).index(Kind.PHRASE, 1) + 1 :]


def _beds_as_furniture(phrase: Phrase) -> None:
    """Inside a room, "two beds" are no bedrooms."""
    if phrase.text == "beds":
        phrase.kind, phrase.head = Kind.PIECE, choice("category", "beds")


def furnish_rooms(tokens: Sequence[Token], previous: Choice | None) -> Choice | None:
    """Place the pieces of "a bedroom with a desk and a lamp". Where the room's reach is in doubt, it is only likely.

    "It" stands for the `previous` sentence's room. Returns this sentence's.
    """
    phrases, gaps = phrases_of(tokens), gaps_of(tokens)
    room = previous if re.fullmatch(",?T[vmhw0-2]+", gaps[0]) else None
    certain, whole_list, every = True, False, False
    for place, phrase in enumerate(phrases):
        before, after = gaps[place], gaps[place + 1]
        if room and certain and before in ("w", "h"):
            _beds_as_furniture(phrase)
        if phrase.kind is Kind.ROOM and not phrase.negated:
            fronted = before.endswith(("i", "f")) and phrase.article == Kind.THE  # "In the bedroom I want"
            some, holds = bool(SOME_OF_THEM.fullmatch(after)), bool(HOLDS.fullmatch(after))
            # "Two bedrooms with a sofa" describes the home.
            one_room = phrase.text not in BED and (not phrase.amount or after == "h" or phrase.article == Kind.THE)
            room = phrase.head if fronted or some or holds or not after else None
            certain = fronted or some or (holds and one_room)
            whole_list, every = (
                fronted or ":" in after,
                phrase.article in ("e", "d") or after[:2].strip(",&")[:1] == "e",
            )
            furnished = place + 1 < len(phrases) and phrases[place + 1].kind in FURNISHING
            phrase.only_a_location = fronted or (certain and furnished and not some)
        elif phrase.kind in FURNISHING and room and not phrase.room:
            if place and phrases[place - 1].kind is not Kind.ROOM and not whole_list and re.search("[,BsvH]", before):
                certain = False
            phrase.room, phrase.likely_room = (room, None) if certain else (None, room)
            phrase.every = every and certain
        elif phrase.room and after == "w":
            room, certain = phrase.room, False  # "a cot in a bedroom with a desk"
        elif phrase.kind is not Kind.LOOK:
            room = None
    if len(phrases) == 1 and phrases[0].kind is Kind.ROOM:
        return None if phrases[0].amount or phrases[0].negated or Kind.HOME in gaps[0] else phrases[0].head
    return room if certain else None
