"""Tokens to phrases: each thing that a sentence names, with its count and its qualities."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from engine.wishes.amounts import Amount
from engine.wishes.lexicon import Choice, choice, token_for
from engine.wishes.tokens import Kind, Token, drop, recast, shape, words_of

LARGEST_ROOM = 45  # square metres; a larger area beside a room is the home's

BEFORE = r"(?P<article>[atde]?)(?P<ordinal>O?)(?P<count>C{0,2})(?P<area>A(?=[QL]{0,3}R))?"
# Commas and "and" also separate wishes, so they join adjectives only where those have begun a phrase.
ADJECTIVES = r"(?P<adjectives>(?:[QLWS]|(?<=[QS])/(?=Q)|(?<![0-3].)(?<=[QSL])&(?=[QL])|(?<=[atC][QL]),(?=[QL])){0,12})"
PHRASE = re.compile(rf"{BEFORE}{ADJECTIVES}(?P<head>[RIrDFHUG]?)")
# "in leather", "with a marble top", ", preferably Nordic", "(wooden)", "that is not leather"
LATER_QUALITY = re.compile(
    r"(?:,(?=[wy1]|[Bb]1)|<|)(?P<words>[Bby1Tvmj=:woihat]{0,6})(?P<qualities>L?Q(?:S{0,2}/?[io]?Q){0,4}S{0,2})"
    r"(?![QS/&]{0,9}[LW]{0,3}[RIUFH]|[WPQS])(?:C(?![QLRIr]))?>?"
)
NEXT_QUALITY = re.compile(r",?&?(?P<qualities>QS)(?![QS]{0,9}[LW]{0,3}[RIUFH])")  # "with X style, and Y material"
LATER_COUNT = re.compile(r"[:=<]?C(?=[RI]:|(?![AQLWS]{0,5}[RIrPwik]))>?|,Co?(?=[,!l]|$)")
LATER_BOUND = re.compile(r"[,<]?b(?![vhatQRI])>?")
OTHER_COUNT = re.compile(r",?[/yB&]{1,2}C(?![QLWS]{0,5}[RIrPk])")
LATER_AREA = re.compile(r"[<ovmj=T]{0,4}A>?")
TABLE_SEATS = re.compile(r"(?:[Tjw]{0,2}kC|L?fC|[TwhL]{1,2}C(?=P)|[Tjwf]{0,2}Ck)(?![QLWS]{0,5}[RI])P?")


@dataclass
class Phrase:
    """`kind` is that of its main word. The fields from `negated` on are set once the whole sentence is read."""

    kind: Kind
    text: str = ""
    head: Choice | None = None
    article: str = ""
    plural: bool = False
    amount: Amount | None = None
    area: Amount | None = None
    qualities: list[Choice] = field(default_factory=list)
    qualities_follow: bool = False  # as in "a bed in oak"
    unwanted: list[Choice] = field(default_factory=list)
    look: str = ""
    vivid: bool = False  # the look has a word that is known to describe looks

    negated: bool = False
    must: bool = False
    alternative: bool = False  # to the phrase before
    room: Choice | None = None
    likely_room: Choice | None = None
    likely_qualities: list[Choice] = field(default_factory=list)
    every: bool = False
    only_a_location: bool = False  # a room named just to say where something else is


def phrases_of(tokens: Sequence[Token]) -> list[Phrase]:
    return [token.value for token in tokens if token.kind is Kind.PHRASE]


def gaps_of(tokens: Sequence[Token]) -> list[str]:
    """The kinds before each phrase, and after the last."""
    return shape(tokens).split(Kind.PHRASE)


def fold_phrases(tokens: Sequence[Token]) -> list[Token]:
    kinds = shape(tokens)
    result: list[Token] = []
    place = 0
    while place < len(tokens):
        match = PHRASE.match(kinds, place)
        assert match
        of_a_room = match["area"] and match["head"] == Kind.ROOM and _fits_room(tokens[match.start("area")].value)
        if tokens[place].kind in (Kind.AREA, Kind.PRICE) and not of_a_room:
            phrases, end = [Phrase(tokens[place].kind, amount=tokens[place].value)], place + 1
        elif match["head"] in ("R", "I", "D", "G", "U") or match["adjectives"].strip("S"):
            phrases, end = _phrases(tokens, kinds, match)
        elif match["head"] == "r" and match["count"]:
            phrases, end = [Phrase(Kind.ROOMS, amount=tokens[match.start("count")].value)], match.end()
        elif kinds.startswith("kC", place) and not (result and result[-1].kind in (Kind.PHRASE, Kind.IT)):
            phrases, end = [_dining_chairs(tokens[place + 1].value)], place + 2
        else:
            result.append(tokens[place])
            place += 1
            continue
        result += [Token(Kind.PHRASE, phrase.text, phrase) for phrase in phrases]
        place = end
    return recast(drop(result, "[bkSFrO]"), "[<>]", Kind.COMMA)


def _fits_room(area: Amount) -> bool:
    return area.measured("least").low <= LARGEST_ROOM


def _phrases(tokens: Sequence[Token], kinds: str, match: re.Match[str]) -> tuple[list[Phrase], int]:
    """The phrase that `match` begins, any that it implies, and where they end."""

    def part(name: str) -> Sequence[Token]:
        return tokens[match.start(name) : match.end(name)]

    adjectives, head = part("adjectives"), part("head")
    phrase = Phrase(head[0].kind if head else Kind.FURNITURE, words_of(head), article=match["article"])
    phrase.qualities = [token.value for token in adjectives if token.kind is Kind.QUALITY]
    phrase.amount = next((token.value for token in part("count")), None)
    phrase.area = next((token.value for token in part("area")), None)
    phrase.vivid = bool(re.search("[LU]", match[0]))
    if phrase.vivid or "W" in match["adjectives"]:
        phrase.look = words_of([*adjectives, *(token for token in head if token.kind in "RIU")]).replace(" ,", ",")
    if phrase.kind not in (Kind.ROOM, Kind.PIECE, Kind.STUDIO, Kind.PLACE):
        # "wooden floors" and "green hills" say nothing of the furniture
        colours_something = match[0].endswith("W") and any(each.field == "colour" for each in phrase.qualities)
        if phrase.kind is Kind.SURFACE or colours_something:
            phrase.qualities, phrase.vivid = [], True
        phrase.kind = Kind.FURNITURE if phrase.qualities else Kind.LOOK
        phrase.plural = match["head"] == Kind.SURFACE
        return [phrase], match.end() - (match["head"] == "H")
    if phrase.kind is Kind.PLACE:
        phrase.text = head[0].value
    if phrase.kind in (Kind.STUDIO, Kind.PLACE):
        return [phrase], match.end()
    phrase.head, phrase.plural = head[0].value, head[0].text.split(" of ")[0].endswith("s")
    if match["ordinal"] and phrase.kind is Kind.ROOM and (ordinal := part("ordinal")[0].value) > 1:
        phrase.amount = Amount(ordinal, ordinal, "least")
    return _read_on(phrase, tokens, kinds, match.end())


def _read_on(phrase: Phrase, tokens: Sequence[Token], kinds: str, end: int) -> tuple[list[Phrase], int]:
    """Take in what follows the name of a room or a piece and still describes it."""

    def values(match: re.Match[str], kind: Kind) -> list:
        return [token.value for token in tokens[match.start() : match.end()] if token.kind is kind]

    assert phrase.head
    if "Dining Table" in phrase.head.core and (match := TABLE_SEATS.match(kinds, end)):
        return [phrase, _dining_chairs(values(match, Kind.COUNT)[0])], match.end()
    if not phrase.amount and (match := LATER_COUNT.match(kinds, end)):
        phrase.amount, end = values(match, Kind.COUNT)[0], match.end()
    if phrase.amount and (match := OTHER_COUNT.match(kinds, end)):
        [other] = values(match, Kind.COUNT)
        if re.search("[/y]", match[0]) or phrase.amount.opposes(other):
            phrase.amount, end = phrase.amount | other, match.end()
    if phrase.amount and not phrase.amount.bound and (match := LATER_BOUND.match(kinds, end)):
        phrase.amount, end = replace(phrase.amount, bound=values(match, Kind.BOUND)[0]), match.end()
    is_room = phrase.kind is Kind.ROOM
    if is_room and (match := LATER_AREA.match(kinds, end)):
        [area] = values(match, Kind.AREA)
        attached = not phrase.amount or match[0][0] in "<o"  # unlike "2 bed 40 m²"
        if match[0] == "<A>" or (attached and _fits_room(area)):
            phrase.area, end = area, match.end()
    match = LATER_QUALITY.match(kinds, end)
    while match:
        words = match.groupdict().get("words", "")
        if is_room and (phrase.amount or not words):
            break
        (phrase.unwanted if "1" in words else phrase.qualities).extend(values(match, Kind.QUALITY))
        phrase.must |= "m" in words
        end, phrase.qualities_follow = match.end(), True
        match = LATER_QUALITY.match(kinds, end) or NEXT_QUALITY.match(kinds, end)
    return [_resolved(phrase)], end


def _dining_chairs(seats: Amount) -> Phrase:
    return Phrase(Kind.PIECE, head=choice("category", "Dining Chair"), amount=seats)


def _resolved(phrase: Phrase) -> Phrase:
    """Thus "two bed" counts bedrooms, "a bed" is furniture; "two baths" are rooms, "a bath" is a tub."""
    if phrase.text in ("bed", "beds") and phrase.amount and not phrase.qualities:
        meaning = choice("room", "bedrooms")
    elif phrase.text == "bath" and not phrase.amount and phrase.article:
        meaning = choice("category", "Bathtub")
    else:
        return phrase
    return replace(phrase, kind=token_for(meaning, "").kind, head=meaning)
