"""Phrases to wishes: the conditions that each one sets, its other readings, and its label."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil, floor, inf

from engine.homes.vocabulary.amenities import subject_of
from engine.homes.vocabulary.tables import BATHROOMS, BEDROOMS, LIVING_ROOMS
from engine.wishes.lexicon import Choice
from engine.wishes.measures import area_of, area_wish, counted, figure_wish, price_wish, write_count
from engine.wishes.rules.alternatives import Group
from engine.wishes.rules.phrases import Phrase
from engine.wishes.tokens import Kind
from engine.wishes.wish import NONE, SOME, AllOf, Condition, Has, Look, OfKind, Pieces, Place, Rooms, Span, Wish

# "Two bedrooms" means two, whereas a third balcony disappoints nobody.
COUNTED_EXACTLY = (BEDROOMS, BATHROOMS)
# Any home with two bedrooms has a second one, whatever its plan calls it.
SECOND = {"SecondBedroom": BEDROOMS, "SecondBathroom": BATHROOMS}
HABITABLE = BEDROOMS | LIVING_ROOMS | {"DiningRoom", "Library", "Lounge"}  # what "a three-room flat" counts
# "Nordic" alone is met by one piece, but the more the better.
PLENTY = (Span(2), Span(4), Span(7), Span(11))
STRICT_WEIGHT = 4
FIELD_ORDER = ("style", "theme", "colour", "material", "category")
BED_SIZES = ("King-size Bed", "Single bed")  # an inventory has two sizes, but a listing tells a queen from a king
MOST_OF_A_BATHROOM = 0.75  # "2 baths" is met by 2.5, as by 2


def wishes_from(groups: Sequence[Group]) -> tuple[list[Wish], set[Phrase]]:
    """The wishes, and the phrases that went into them."""
    _split_room_list([phrase for group in groups for side in group for phrase in side])
    has_firm = any(not (side[0].hedged or side[0].optional or side[0].kind is Kind.HOME) for [side, *_] in groups)
    distinct: dict[tuple[Condition, ...], Wish] = {}
    used: set[Phrase] = set()
    for group in groups:
        phrases = [phrase for side in group for phrase in side]
        if all(phrase.negated and phrase.optional and phrase.kind not in (Kind.ROOM, Kind.PIECE) for phrase in phrases):
            continue  # "I don't need wifi": a home is no better for lacking it
        used.update(phrases)
        must = any(phrase.must for phrase in phrases)
        optional = not must and all(phrase.optional or (phrase.hedged and has_firm) for phrase in phrases)
        for wish in _group_wishes(group):
            first = distinct.setdefault(wish.options, replace(wish, optional=optional))
            distinct[wish.options] = replace(first, must=first.must or must, optional=first.optional and optional)
    return [replace(wish, index=index) for index, wish in enumerate(distinct.values())], used


def _split_room_list(phrases: Sequence[Phrase]) -> None:
    """In "three rooms: a master bedroom and two bedrooms", which adds up, all count, and "bedrooms" are the others."""
    total = next((phrase for phrase in phrases if phrase.kind is Kind.ROOMS), None)
    if total is None or total.amount is None:
        return
    listed: list[tuple[Phrase, Choice]] = []
    left = total.amount.low
    for phrase in phrases[phrases.index(total) + 1 :]:
        if left > 0 and phrase.kind is Kind.ROOM:
            listed.append((phrase, phrase.head))
            left -= phrase.amount.low if phrase.amount else 1
    total.every = left == 0
    for phrase, head in listed if total.every else ():
        others = head.core.difference(*(other.core for _, other in listed if other.core < head.core))
        phrase.head = replace(head, core=others, accepted=others | head.accepted - head.core)


def _group_wishes(group: Group) -> list[Wish]:
    sides = [[wish for phrase in side for wish in _wishes(phrase)] for side in group]
    if len(sides) == 1:
        return sides[0]
    choices = [_all_of(side) for side in sides if side]
    if not choices:
        return []
    return [
        replace(
            choices[0],
            label=" or ".join(dict.fromkeys(wish.label for wish in choices)),
            options=tuple(option for wish in choices for option in wish.options),
            preferred=tuple(reading for wish in choices for reading in wish.preferred),
            picture=" or ".join(wish.picture for wish in choices if wish.picture),
        )
    ]


def _all_of(wishes: list[Wish]) -> Wish:
    if len(wishes) == 1:
        return wishes[0]
    label = f"({', '.join(wish.label for wish in wishes)})"
    return Wish(label, (AllOf(tuple(wish.options for wish in wishes)),))


def _wishes(phrase: Phrase) -> list[Wish]:
    wanted = not phrase.negated
    match phrase.kind:
        case Kind.FREE:
            return [_look(phrase)]
        case Kind.HOME:
            return [Wish("no " * phrase.negated + phrase.head.name, (OfKind(phrase.head.key, wanted),), wanted=wanted)]
        case Kind.PLACE:
            label = f"{'not ' * phrase.negated}{'near' if phrase.near else 'in'} {phrase.head}"
            return [Wish(label, (Place(phrase.head, wanted, phrase.near),), wanted=wanted)]
        case Kind.AREA if phrase.negated and not phrase.head.bound:  # too large or too small?
            return [_look(phrase)]
        case Kind.AREA | Kind.PRICE | Kind.FIGURE:
            write = {Kind.AREA: area_wish, Kind.PRICE: price_wish, Kind.FIGURE: figure_wish}[phrase.kind]
            return [write(phrase.head, phrase.negated)]
        case Kind.AMENITY:
            facts = [_amenity(phrase)]
        case Kind.ROOM | Kind.ROOMS:
            facts = list(_room_wishes(phrase))
        case _:
            facts = list(_piece_wishes(phrase))
    return _kept_whole(phrase, facts) if _stays_whole(phrase) else facts


def _stays_whole(phrase: Phrase) -> bool:
    """A "Nordic living room" is about its furniture, but a "white kitchen" is not."""
    if phrase.kind is Kind.ROOM and any(quality.field != "style" for quality in phrase.qualities):
        return phrase.whole or not phrase.qualities_follow
    return phrase.whole or (phrase.kind is Kind.AMENITY and phrase.room is not None)


def _kept_whole(phrase: Phrase, facts: list[Wish]) -> list[Wish]:
    """The facts within a phrase are its base. Only a count of rooms stands by itself: "three sunny bedrooms"."""
    if not facts:
        return [_look(phrase)]
    base = facts[-1] if phrase.kind is Kind.ROOM else facts[0]
    closer = (*base.preferred, *(option for wish in facts for option in wish.options))
    is_counted = phrase.kind is Kind.ROOM and phrase.amount is not None and not phrase.negated
    is_limited = phrase.amount is not None and (phrase.negated or phrase.amount.bound in ("most", "under"))
    look = _look(phrase, None if phrase.modifier or is_counted or is_limited else base.options[0])
    others = facts[1:] if phrase.unwanted else []
    return [*([base] if is_counted else []), replace(look, preferred=closer), *others]


def _look(phrase: Phrase, base: Condition | None = None) -> Wish:
    text = phrase.text + _where(phrase)
    look = Look(text, not phrase.negated, base, phrase.describes)
    negation = "" if look.wanted else "not " if phrase.describes else "no "
    return Wish(negation + text, (look,), picture=text, wanted=look.wanted)


def _where(phrase: Phrase) -> str:
    return f" in {'every' if phrase.every else 'the'} {phrase.room.name}" if phrase.room else ""


def _amenity(phrase: Phrase) -> Wish:
    amenity = phrase.head.amenity
    wanted = phrase.head.present != phrase.negated
    if wanted:
        label = amenity.name
    elif amenity.opposite:
        label = amenity.opposite[0]
    else:
        is_state = amenity.name.startswith(("on ", "in ", "by ", "above ")) or amenity.name.endswith(("facing", "free"))
        label = f"{'not' if is_state else 'no'} {amenity.name}"
    picture = amenity.name if amenity.feature or amenity.visible else ""
    return Wish(label, (Has(amenity.key, wanted),), picture=picture, wanted=wanted)


def _counts(phrase: Phrase, exact: bool) -> tuple[Span, list[Span]]:
    """The count that meets the phrase, and those that fit it more closely."""
    if not phrase.amount:
        closer = [Span(2)] if phrase.plural else [Span(1, 1)] if exact and phrase.article is Kind.A else []
        return (NONE, []) if phrase.negated else (SOME, closer)
    count = counted(phrase.amount, exact)
    if phrase.negated:
        above = (count.low == 0 and count.high < inf) or (exact and count == Span(1, 1))
        count = Span(count.high + 1) if above else Span(0, max(count.low - 1, 0))
    if count.low == 0:
        return count, [Span(1, count.high)] if count.high else []
    return count, [] if phrase.negated else [counted(phrase.amount, exact=True)]


def _said(head: Choice | None, text: str, count: Span, is_plain: bool) -> Has | Look | None:
    """What a listing's text has to say for a room or piece. It can tell of some or of none, but of no limit."""
    if count.low == 0 and count != NONE:
        return None
    named = Has(subject_of(head.key), count != NONE) if head else None
    if named and is_plain and count in (SOME, NONE):
        return named
    return Look(text, count != NONE, named)


def _room_wishes(phrase: Phrase) -> Iterator[Wish]:
    head = phrase.head
    if head is None:
        count, _ = _counts(phrase, exact=True)
        yield Wish(write_count(count, "room", "rooms"), (Rooms(None if phrase.every else HABITABLE, count),))
        return
    if (phrase.qualities or phrase.unwanted) and not _stays_whole(phrase):
        yield from _piece_wishes(replace(phrase, kind=Kind.FURNITURE, head=None, amount=None, word="", room=head))
        if phrase.negated or head.core == LIVING_ROOMS:
            return
    # Every home has the rooms that "a bedroom with a desk" and "one bedroom has a desk" speak of.
    commonplace = head.core in (BEDROOMS, BATHROOMS, LIVING_ROOMS) or phrase.article is Kind.THE
    if phrase.only_a_location and commonplace and not phrase.area and (not phrase.amount or phrase.amount.high == 1):
        return
    count, closer = _counts(phrase, exact=head.core in COUNTED_EXACTLY)
    if phrase.area and not phrase.negated:
        area, written = area_of(phrase.area)
        rooms = Rooms(head.accepted, Span(count.low), area)
        yield Wish(f"{write_count(rooms.count, head.name, head.plural)} of {written}", (rooms,))
        return
    label = write_count(count, head.name, head.plural)
    if count == SOME and phrase.amount and head.core in COUNTED_EXACTLY:
        label = f"1+ {head.plural}"
    spans = [count]
    if phrase.amount and phrase.amount.ends_only and not (phrase.negated or phrase.amount.bound):
        label, spans = label.replace("–", " or "), [Span(end, end) for end in (count.low, count.high)]
    if head.core == BATHROOMS and phrase.amount and not phrase.amount.bound and count.low:
        spans = [
            Span(span.low, max(ceil(span.high), floor(span.high) + MOST_OF_A_BATHROOM)) if span.high < inf else span
            for span in spans
        ]
    is_listed = head.core in COUNTED_EXACTLY and count not in (SOME, NONE)  # such counts are figures
    said = None if is_listed else _said(head, phrase.text or label, count, is_plain=True)
    options: tuple[Condition, ...] = tuple(Rooms(head.accepted, span, said=said) for span in spans)
    preferred = [Rooms(head.core, span) for span in (spans[0], *closer)] if len(spans) == 1 else []
    if len(head.core) == 1 and (group := SECOND.get(min(head.core))):
        options = (
            Rooms(head.core, count, said=said),
            *([Rooms(group, Span(count.low + 1))] if count.high == inf else []),
        )
        preferred += options
    picture = head.name if count.low and head.core not in COUNTED_EXACTLY else ""
    yield _wish(label, options, preferred, picture, count)


def _piece_wishes(phrase: Phrase) -> Iterator[Wish]:
    if phrase.negated and phrase.head is None and len(phrase.qualities) > 1 and not phrase.whole:
        # "No leather or marble" rules out each.
        for quality in phrase.qualities:
            yield from _piece_wishes(replace(phrase, qualities=[quality]))
        return
    if phrase.head or phrase.qualities:
        yield _pieces(phrase)
    for quality in phrase.unwanted if not phrase.negated else ():
        yield _pieces(replace(phrase, negated=True, qualities=[quality], amount=None))


def _pieces(phrase: Phrase) -> Wish:
    head, room = phrase.head, phrase.room
    choices = _by_field([*phrase.qualities, *([head] if head else [])])
    count, closer = _counts(phrase, exact=False)
    adjectives = [each.name for each in choices if each.field != "category"]
    nouns = (head.name, head.plural) if head else ("furniture", "pieces")
    one, many = (" ".join([*adjectives, noun]) for noun in nouns)
    label = write_count(count, one, many, phrase.plural) + _where(phrase)
    text = (phrase.text or label if phrase.amount else one if head else " ".join(adjectives)) + _where(phrase)
    is_a_size = bool(head and head.key in BED_SIZES)
    if is_a_size and not room:  # "a king", "a twin room"
        text = (
            phrase.text if "bed" in phrase.text.casefold() else f"{re.sub(r'(?i) (room|rm)s?$', '', phrase.text)} bed"
        )
    said = _said(head, text, count, not (adjectives or room or is_a_size))
    every = phrase.every and count.low > 0
    lenient = Pieces(_traits(choices, strict=False), count, room.accepted if room else None, every, said)
    strict = replace(lenient, traits=_traits(choices, strict=True), rooms=room.core if room else None, said=None)
    anywhere = replace(strict, rooms=None, every=False)
    preferred = [strict, anywhere, *(replace(strict, count=span) for span in closer)]
    if phrase.likely_room:
        preferred.append(replace(anywhere, rooms=phrase.likely_room.core))
    if phrase.likely_qualities:
        preferred.append(replace(strict, traits=_traits(_by_field(choices + phrase.likely_qualities), strict=True)))
    if head is None and count.low:
        preferred += [replace(strict, count=span) for span in PLENTY]
    return _wish(label, (lenient,), preferred, one + _where(phrase), count)


def _wish(
    label: str, options: tuple[Condition, ...], preferred: Sequence[Condition], picture: str, count: Span
) -> Wish:
    """The first of `preferred` is the words' strict meaning."""
    readings = [*dict.fromkeys(preferred), *list(preferred[:1]) * (STRICT_WEIGHT - 1)]
    others = tuple(reading for reading in readings if (reading,) != options)
    return Wish(label, options, others, picture, wanted=count != NONE)


def _by_field(choices: Sequence[Choice]) -> list[Choice]:
    """A piece has one value in each field, so two words for the same field are alternatives."""
    merged: dict[str, Choice] = {}
    for each in choices:
        merged[each.field] = merged[each.field] | each if each.field in merged else each
    return [merged[field] for field in FIELD_ORDER if field in merged]


def _traits(choices: Sequence[Choice], strict: bool) -> tuple[tuple[str, frozenset[str]], ...]:
    return tuple((each.field, each.core if strict else each.accepted) for each in choices)
