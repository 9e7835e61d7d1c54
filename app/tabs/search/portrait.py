"""A home as a listing would put it: a few sentences, its rooms, and its details."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from app import wording
from app.wording import Units
from engine.homes.description import counted, is_ours, listed, piece_order, pieces, room_order
from engine.homes.facts import Item, RoomFacts
from engine.homes.home import Home
from engine.homes.units import AreaUnit, write_area
from engine.homes.vocabulary.tables import BATHROOMS, BEDROOMS, FURNITURE, LIVING_ROOMS, ROOMS

MAIN_PIECES, PIECES_IN_SUMMARY = 4, 2
# What nearly every home has, so that saying so tells nothing.
PLAIN_ROOMS = (
    BEDROOMS | BATHROOMS | LIVING_ROOMS | {"Kitchen", "Aisle", "Corridor", "Hallway", "Stairwell", "OtherRoom"}
)
TRIMMINGS = FURNITURE.group("lamps") | {"Plant", "Rug", "Mirror", "Picture", "Curtain", "Ornament", "Toy", "Towel Rail"}
# Named last, if there is space.
SMALL_PIECES = {
    *("Nightstand", "Corner/Side Table", "Round End Table", "TV", "TV Stand", "Kitchen Cabinet", "Sink"),
    *("Dining Chair", "Dressing Chair", "Barstool", "Footstool / Sofastool / Bed End Stool / Stool"),
}


@dataclass(frozen=True)
class Room:
    """`view` is its first picture. `area` and `pieces` are empty where unknown."""

    name: str
    area: str
    pieces: str
    view: int | None


def rooms(home: Home, unit: AreaUnit | None = None) -> list[Room]:
    return [
        Room(
            wording.room_name(room.type),
            write_area(room.area, unit or home.listing.area_unit) if room.area else "",
            wording.capitalised(", ".join(_main_pieces(room))),
            next((number for number, view in enumerate(home.views) if view.room_id == room.id), None),
        )
        for room in _in_order(home)
    ]


def summary(home: Home, unit: AreaUnit | None = None) -> str:
    """Up to three sentences from the home's facts: what it has, then its living room and its main bedroom."""
    everything = _in_order(home)
    if not everything:
        return ""
    sentences = [_opening(home, everything, unit)]
    for types, verb in ((LIVING_ROOMS, "is furnished with"), (BEDROOMS, "has")):
        alike = [room for room in everything if room.type in types]
        if room := next(filter(_main_pieces, alike), None):
            article = "One" if sum(other.type == room.type for other in alike) > 1 else "The"
            furniture = listed(_main_pieces(room)[:PIECES_IN_SUMMARY])
            sentences.append(f"{article} {ROOMS.display(room.type)} {verb} {furniture}.")
    return " ".join(sentences)


def introduction(home: Home, unit: AreaUnit | None = None) -> str:
    """For a card that has no picture."""
    return summary(home, unit) or home.description or ", ".join(home.listing.amenities)


def own_description(home: Home) -> str:
    """Empty if we wrote it from the facts: that one is for the retriever."""
    return "" if home.facts and is_ours(home.description) else home.description


def details(home: Home, units: Units) -> list[tuple[str, str]]:
    """What is known, by label, ending with the listing's other columns."""
    listing = home.listing
    known = {
        "Price": wording.price(home),
        "Type": listing.type,
        **{name.capitalize(): count for name, count in wording.counts(home).items()},
        "Area": wording.area(home, units.area),
        "Location": listing.location,
    }
    return [(label, value) for label, value in known.items() if value] + list(listing.other)


def side_by_side(homes: Sequence[Home], units: Units) -> dict[str, dict[str, str]]:
    """For each label, the value of each home that has one, by its id."""
    table: dict[str, dict[str, str]] = defaultdict(dict)
    known = {home.id: details(home, units) for home in homes}
    for home_id in sorted(known, key=lambda home_id: -len(known[home_id])):  # the fullest gives the rows their order
        for label, value in known[home_id]:
            table[label].setdefault(home_id, value)
    return table


def _in_order(home: Home) -> list[RoomFacts]:
    return sorted(home.facts.rooms, key=room_order) if home.facts else []


def _opening(home: Home, everything: Sequence[RoomFacts], unit: AreaUnit | None) -> str:
    basics = {"bedroom": wording.bedrooms(home), "bathroom": wording.bathrooms(home)}
    extras = Counter(room.type for room in everything if room.type not in PLAIN_ROOMS)
    has = [counted(count, noun + "s" * (count != 1)) for noun, count in basics.items() if count]
    has += [counted(count, ROOMS.display(name, count)) for name, count in extras.items()]
    size = wording.area(home, unit)
    subject = " ".join(filter(None, ["This", wording.style(home), "home", size and f"of {size}"]))
    return f"{subject} has {listed(has or [counted(len(everything), 'room' + 's' * (len(everything) > 1))])}."


def _main_pieces(room: RoomFacts) -> list[str]:
    """The first, which the room is for, also has its colour and material."""
    furniture = [item for item in room.furniture or () if item.category not in TRIMMINGS]
    furniture.sort(key=lambda item: (item.category in SMALL_PIECES, piece_order(item)))
    phrases: list[str] = []
    for category, count in list(Counter(item.category for item in furniture).items())[:MAIN_PIECES]:
        looks = {(item.colour, item.material) for item in furniture if item.category == category}
        colour, material = looks.pop() if len(looks) == 1 and not phrases else (None, None)
        phrases.append(pieces(Item(category, colour=colour, material=material), count))
    return phrases
