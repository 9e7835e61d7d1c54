"""A home's facts as English, in the manner of FArMARe: the rooms, then a paragraph for each, a sentence to a group.

Texts are split at full stops, so none may occur inside a sentence; that is why areas are whole numbers.
"""

import re
from collections import Counter
from itertools import cycle

from engine.homes.facts import Facts, Item, RoomFacts
from engine.homes.vocabulary.tables import (
    BATHROOMS,
    BEDROOMS,
    COLOURS,
    FURNITURE,
    LIVING_ROOMS,
    MATERIALS,
    ROOMS,
    STYLES,
    THEMES,
    UNNAMED,
    component,
)

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_OPENERS = ("It also has", "There {be}", "It includes", "You will also find", "There {be} also")
_LEADING = ("bed", "bath", "shower", "cooking", "seating")  # the kinds of piece that a room is for
_OPENING = re.compile(r"This home has \w+ rooms?: ")
_VOWEL_SOUND = re.compile(r"(?!eu|uni|uti)[aeiou]|l-", re.IGNORECASE)


def describe(facts: Facts) -> str:
    """Rooms whose contents are unknown are listed, and nothing more is said of them."""
    if not facts.rooms:
        return ""
    rooms = sorted(facts.rooms, key=room_order)
    types = Counter(room.type for room in rooms)
    named = listed([f"{_number(count)} {ROOMS.display(name, count)}" for name, count in types.items()])
    sentences = [f"This home has {_number(len(rooms))} room{'s' * (len(rooms) > 1)}: {named}"]
    if facts.area:
        sentences.append(f"It covers {facts.area:.0f} m²")
    paragraphs = [sentences]
    described: set[str] = set()
    for room in rooms:
        if room.furniture:
            first = "Another" if room.type in described else "One" if types[room.type] > 1 else "The"
            paragraphs.append(_room_sentences(room, first))
            described.add(room.type)
    return "\n\n".join(" ".join(map(_closed, paragraph)) for paragraph in paragraphs)


def is_ours(description: str) -> bool:
    """Whether `describe` wrote it, in this version or an earlier one."""
    return _OPENING.match(description) is not None


def _closed(sentence: str) -> str:
    return " ".join(sentence.replace(".", " ").split()) + "."


def room_order(room: RoomFacts) -> tuple[bool, bool, bool, float]:
    return room.type not in LIVING_ROOMS, room.type not in BEDROOMS, room.type in BATHROOMS, -(room.area or 0)


def _room_sentences(room: RoomFacts, first: str) -> list[str]:
    leading, *rest = sorted(Counter(room.furniture).items(), key=lambda group: piece_order(group[0]))
    size = f" ({room.area:.0f} m²)" if room.area else ""
    more = [
        f"{opener.format(be='are' if count > 1 else 'is')} {pieces(item, count)}"
        for opener, (item, count) in zip(cycle(_OPENERS), rest)
    ]
    return [f"{first} {ROOMS.display(room.type)}{size} has {pieces(*leading)}", *more]


def piece_order(item: Item) -> tuple[int, bool]:
    kind = component(item.category)
    return _LEADING.index(kind) if kind in _LEADING else len(_LEADING), kind is None


def pieces(item: Item, count: int) -> str:
    stated = ((STYLES, item.style), (THEMES, item.theme), (COLOURS, item.colour), (MATERIALS, item.material))
    words = [table.display(key) for table, key in stated if key and key != UNNAMED]
    phrase = " ".join([*words, FURNITURE.display(item.category, count)])
    return counted(count, phrase)


def counted(count: float, phrase: str) -> str:
    """Such as "an armchair" or "two armchairs": `phrase` is singular or plural already."""
    return f"{_number(count) if count != 1 else 'an' if _VOWEL_SOUND.match(phrase) else 'a'} {phrase}"


def _number(count: float) -> str:
    return _NUMBERS[int(count)] if count in range(len(_NUMBERS)) else f"{count:g}"


def listed(phrases: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(phrases[:-1]), phrases[-1])))
