"""Phrases to wishes: the conditions that each one sets, its other readings, and its label."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf

from engine.homes.vocabulary.tables import BATHROOMS, BEDROOMS, LIVING_ROOMS
from engine.wishes.lexicon import Choice
from engine.wishes.phrases import Phrase
from engine.wishes.tokens import Kind
from engine.wishes.wish import NONE, SOME, Area, Condition, Look, Pieces, Place, Price, Rooms, Span, Wish

# "Two bedrooms" means two, whereas a third balcony disappoints nobody.
COUNTED_EXACTLY = (BEDROOMS, BATHROOMS)
# Any home with two bedrooms has a second one, whatever its plan calls it.
SECOND = {"SecondBedroom": BEDROOMS, "SecondBathroom": BATHROOMS}
# "Nordic" alone is met by one piece, but the more the better.
PLENTY = (Span(2), Span(4), Span(7), Span(11))
STRICT_WEIGHT = 4
FIELD_ORDER = ("style", "theme", "colour", "material", "category")


def wishes_from(phrases: Sequence[Phrase]) -> list[Wish]:
    _split_room_list(phrases)
    wishes: list[Wish] = []
    for phrase in phrases:
        found = [replace(wish, must=phrase.must and wish.kind != "look") for wish in _wishes(phrase)]
        if found and wishes and phrase.alternative and (found[0].kind == "look") == (wishes[-1].kind == "look"):
            found[0] = _either(wishes.pop(), found[0])
        wishes += found
    distinct: dict[tuple[Condition, ...], Wish] = {}
    for wish in wishes:
        first = distinct.setdefault(wish.options, wish)
        distinct[wish.options] = replace(first, must=first.must or wish.must)
    return [replace(wish, index=index) for index, wish in enumerate(distinct.values())]


def _split_room_list(phrases: Sequence[Phrase]) -> None:
    """In "three rooms: a master bedroom and two bedrooms", which adds up, "bedrooms" are the other ones."""
    total = next((phrase for phrase in phrases if phrase.kind is Kind.ROOMS), None)
    if total is None or total.amount is None:
        return
    listed: list[tuple[Phrase, Choice]] = []
    left = total.amount.low
    for phrase in phrases[phrases.index(total) + 1 :]:
        if left > 0 and phrase.kind is Kind.ROOM and phrase.head:
            listed.append((phrase, phrase.head))
            left -= phrase.amount.low if phrase.amount else 1
    for phrase, head in listed if left == 0 else ():
        others = head.core.difference(*(other.core for _, other in listed if other.core < head.core))
        phrase.head = replace(head, core=others, accepted=others | head.accepted - head.core)


def _either(first: Wish, second: Wish) -> Wish:
    return replace(
        first,
        label=f"{first.label} or {second.label}",
        options=first.options + second.options,
        preferred=first.preferred + second.preferred,
        picture=" or ".join(filter(None, (first.picture, second.picture))),
        must=first.must or second.must,
    )


def _wishes(phrase: Phrase) -> Iterator[Wish]:
    # "No small balcony" objects to the size alone.
    if phrase.kind is Kind.LOOK or (phrase.negated and phrase.vivid and not phrase.qualities):
        yield _look(phrase)
        return
    if phrase.kind in (Kind.ROOM, Kind.ROOMS):
        yield from _room_wishes(phrase)
    elif phrase.kind in (Kind.PIECE, Kind.FURNITURE):
        yield from _piece_wishes(phrase)
    elif phrase.kind is Kind.STUDIO:
        if not phrase.negated:  # "A Japanese studio" is also about its furniture.
            yield from _piece_wishes(replace(phrase, kind=Kind.FURNITURE, head=None, amount=None, plural=False))
        studio = Rooms(BEDROOMS, SOME if phrase.negated else NONE)
        yield Wish("no studio" if phrase.negated else "studio (no bedroom)", (studio,), (Rooms(LIVING_ROOMS),))
    elif phrase.kind is Kind.PLACE:
        yield Wish(f"{'not ' * phrase.negated}in {phrase.text}", (Place(phrase.text, not phrase.negated),))
    elif amount := phrase.amount:
        bare = "about" if phrase.kind is Kind.AREA else "most"
        span = amount.measured(bare)
        flips = phrase.negated and (span.low == 0 or span.high == inf)
        span = (Span(span.high) if span.low == 0 else Span(0, span.low)) if flips else span
        condition = Area(span) if phrase.kind is Kind.AREA else Price(span, amount.unit)
        yield Wish(amount.label(bare, flips), (condition,))
    if phrase.look and not phrase.negated:
        yield _look(phrase)


def _look(phrase: Phrase) -> Wish:
    look = Look(phrase.look, not phrase.negated)
    negation = "" if look.wanted else "no " if phrase.plural or not phrase.vivid else "not "
    return Wish(negation + phrase.look, (look,), picture=phrase.look, wanted=look.wanted)


def _counts(phrase: Phrase, exact: bool) -> tuple[Span, list[Span]]:
    """The count that meets the phrase, and those that fit it more closely."""
    if not phrase.amount:
        closer = [Span(2)] if phrase.plural else [Span(1, 1)] if exact and phrase.article == Kind.A else []
        return (NONE, []) if phrase.negated else (SOME, closer)
    count = phrase.amount.counted(exact)
    if phrase.negated:
        above = (count.low == 0 and count.high < inf) or (exact and count == Span(1, 1))
        count = Span(count.high + 1) if above else Span(0, max(count.low - 1, 0))
    if count.low == 0:
        return count, [Span(1, count.high)] if count.high else []
    return count, [] if phrase.negated else [phrase.amount.counted(exact=True)]


def _counted(count: Span, one: str, many: str, plural: bool = False) -> str:
    low, high = int(count.low), count.high
    if count in (SOME, NONE):
        return f"{'no ' * (count == NONE)}{many if plural else one}"
    if high == inf:
        return f"{low}+ {many}"
    figure = f"{low}" if low == high else f"{low}–{high:.0f}" if low else f"at most {high:.0f}"
    return f"{figure} {one if high == 1 else many}"


def _room_wishes(phrase: Phrase) -> Iterator[Wish]:
    head = phrase.head
    if head is None:
        count, _ = _counts(phrase, exact=True)
        yield Wish(_counted(count, "room", "rooms"), (Rooms(None, count),))
        return
    if phrase.qualities or phrase.unwanted:
        # "A Nordic living room" is about its furniture.
        furniture = replace(phrase, kind=Kind.FURNITURE, head=None, amount=None, plural=False, room=head)
        yield from _piece_wishes(furniture)
        if phrase.negated or head.core == LIVING_ROOMS:
            return
    # Every home has the rooms that "a bedroom with a desk" and "one bedroom has a desk" speak of.
    commonplace = head.core in (BEDROOMS, BATHROOMS, LIVING_ROOMS) or phrase.article == "t"
    if phrase.only_a_location and commonplace and not phrase.area and (not phrase.amount or phrase.amount.high == 1):
        return
    count, closer = _counts(phrase, exact=head.core in COUNTED_EXACTLY)
    if phrase.area and not phrase.negated:
        rooms = Rooms(head.accepted, Span(count.low), phrase.area.measured("about"))
        yield Wish(f"{_counted(rooms.count, head.name, head.plural)} of {phrase.area.label('about')}", (rooms,))
        return
    options: tuple[Condition, ...] = (Rooms(head.accepted, count),)
    preferred = [Rooms(head.core, span) for span in (count, *closer)]
    if len(head.core) == 1 and (group := SECOND.get(min(head.core))):
        options = (Rooms(head.core, count), *([Rooms(group, Span(count.low + 1))] if count.high == inf else []))
        preferred += options
    picture = head.name if count.low and head.core not in COUNTED_EXACTLY else ""
    yield _wish(_counted(count, head.name, head.plural), options, preferred, picture, count)


def _piece_wishes(phrase: Phrase) -> Iterator[Wish]:
    if phrase.negated and phrase.head is None and len(phrase.qualities) > 1:
        # "No leather or marble" rules out each.
        for quality in phrase.qualities:
            yield from _piece_wishes(replace(phrase, qualities=[quality]))
        return
    if phrase.negated and phrase.head and phrase.qualities and phrase.article == "t":
        yield _pieces(replace(phrase, negated=False, qualities=[]))
    if phrase.head or phrase.qualities:
        yield _pieces(phrase)
    for quality in phrase.unwanted if not phrase.negated else ():
        yield _pieces(replace(phrase, negated=True, qualities=[quality], amount=None))


def _pieces(phrase: Phrase) -> Wish:
    choices = _by_field([*phrase.qualities, *([phrase.head] if phrase.head else [])])
    count, closer = _counts(phrase, exact=False)
    room = phrase.room
    lenient = Pieces(
        _traits(choices, strict=False), count, room.accepted if room else None, phrase.every and count.low > 0
    )
    strict = replace(lenient, traits=_traits(choices, strict=True), rooms=room.core if room else None)
    anywhere = replace(strict, rooms=None, every=False)
    preferred = [strict, anywhere, *(replace(strict, count=span) for span in closer)]
    if phrase.likely_room:
        preferred.append(replace(anywhere, rooms=phrase.likely_room.core))
    if phrase.likely_qualities:
        preferred.append(replace(strict, traits=_traits(_by_field(choices + phrase.likely_qualities), strict=True)))
    if phrase.head is None and count.low:
        preferred += [replace(strict, count=span) for span in PLENTY]
    adjectives = [each.name for each in choices if each.field != "category"]
    nouns = (phrase.head.name, phrase.head.plural) if phrase.head else ("furniture", "pieces")
    one, many = (" ".join([*adjectives, noun]) for noun in nouns)
    where = f" in {'every' if lenient.every else 'the'} {room.name}" if room else ""
    return _wish(_counted(count, one, many, phrase.plural) + where, (lenient,), preferred, one + where, count)


def _wish(
    label: str, options: tuple[Condition, ...], preferred: Sequence[Condition], picture: str, count: Span
) -> Wish:
    """The first of `preferred` is the words' strict meaning."""
    readings = [*dict.fromkeys(preferred), *[preferred[0]] * (STRICT_WEIGHT - 1)]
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
