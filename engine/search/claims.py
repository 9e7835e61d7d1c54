"""What is known of a home without an inventory: its owner's fields and words, and what was seen in its photos.

A photo shows that something is there. It never shows how many there are, nor that there are none.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

from engine.homes.home import Home
from engine.homes.vocabulary.tables import BATHROOMS, BEDROOMS, FURNITURE, LIVING_ROOMS, ROOMS, component
from engine.wishes.lexicon import Lexicon
from engine.wishes.parser import parse
from engine.wishes.spelling import singular
from engine.wishes.wish import NONE, SOME, Condition, Look, Pieces, Rooms, Span

# The scorer cannot tell a master bedroom from another one.
FAMILIES = (BEDROOMS, BATHROOMS, LIVING_ROOMS)
COMPONENTS = {
    kind: frozenset(category for category in FURNITURE.terms if component(category) == kind)
    for kind in map(component, FURNITURE.terms)
    if kind
}
# Most of what the scorer calls a desk is one. Not so for "seating" and sofas.
COMPONENTS["desk"] = frozenset(["Desk"])


@dataclass(frozen=True)
class Claim:
    holds: Condition
    note: str
    view: int | None = None


def claims_of(home: Home, lexicon: Lexicon) -> list[Claim]:
    listed = ((home.listing.bedrooms, BEDROOMS, "bedrooms"), (home.listing.bathrooms, BATHROOMS, "bathrooms"))
    fields = [
        Claim(Rooms(types, Span(count, count)), f"listed with {count} {ROOMS.groups[group].called(count)}")
        for count, types, group in listed
        if count is not None
    ]
    overruled = [claim.holds.types for claim in fields if isinstance(claim.holds, Rooms)]
    said = [
        Claim(wish.options[0], f"the description says “{wish.label}”")
        for wish in parse(f"{home.listing.title or ''}.\n{home.description}", lexicon)
        if not (isinstance(first := wish.options[0], Rooms) and first.types in overruled) and " or " not in wish.label
    ]
    return [*fields, *_seen(home), *said]


def _seen(home: Home) -> Iterator[Claim]:
    for view, photo in enumerate(home.views):
        note = f"seen in photo {view + 1}"
        room = ROOMS.canonical(photo.room_type or "")
        types = next((family for family in FAMILIES if room in family), frozenset([room])) if room else None
        if types:
            yield Claim(Rooms(types), note, view)
        for kind in photo.components:
            if kind in COMPONENTS:
                yield Claim(Pieces((("category", COMPONENTS[kind]),), SOME, types), note, view)


def bounds_from(claims: list[Claim], condition: Rooms | Pieces | Look) -> tuple[float, float, Claim | None]:
    """The least and the most that the claims allow of what `condition` counts, and the claim that says most."""
    low, high, telling = 0.0, inf, None
    for claim in claims:
        if type(claim.holds) is type(condition):
            count = count_of(claim.holds)
            if count.low > low and _within(claim.holds, condition):
                low, telling = count.low, claim
            if count.high < high and _within(condition, claim.holds):
                high, telling = count.high, claim if count.high <= low or not telling else telling
    return low, max(low, high), telling


def count_of(condition: Condition) -> Span:
    if isinstance(condition, Rooms | Pieces):
        return condition.count
    return SOME if isinstance(condition, Look) and condition.wanted else NONE


def _within(narrow: Condition, wide: Condition) -> bool:
    """Whatever `narrow` counts, `wide` counts too."""
    match narrow, wide:
        case Rooms(), Rooms():
            return _subset(narrow.types, wide.types) and wide.area in (None, narrow.area)
        case Pieces(), Pieces():
            traits = dict(narrow.traits)
            alike = all(_subset(traits.get(name), values) for name, values in wide.traits)
            return alike and _subset(narrow.rooms, wide.rooms) and narrow.every >= wide.every
        case Look(), Look():
            return _words(wide) <= _words(narrow)
    return False


def _subset(narrow: frozenset[str] | None, wide: frozenset[str] | None) -> bool:
    return wide is None or (narrow is not None and narrow <= wide)


def _words(look: Look) -> set[str]:
    return set(map(singular, look.text.casefold().split()))
