"""Homes known only by their rooms and furniture, one JSON object a line."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from engine.homes.description import describe
from engine.homes.facts import Facts, Item, RoomFacts
from engine.homes.home import Home
from engine.homes.vocabulary.tables import COLOURS, FURNITURE, MATERIALS, ROOMS, STYLES, THEMES
from engine.storage.files import digest
from engine.storage.jsonl import lines_of, problem_in


class _Room(BaseModel):
    type: str
    area: float | None = Field(None, gt=0, allow_inf_nan=False)
    furniture: list[Item] | None = None


class _Inventory(BaseModel):
    """`room_types` names every room; `rooms` adds what is known about some or all of them."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str = Field(min_length=1)
    description: str | None = None
    room_types: list[str] = []
    rooms: list[_Room] = []


def read_inventories(path: Path, report_broken: Callable[[str, str], None]) -> Iterator[Home]:
    for number, line in lines_of(path):
        try:
            inventory = _Inventory.model_validate_json(line)
        except ValidationError as error:
            report_broken(f"{path.name}, line {number}", problem_in(error))
            continue
        facts = _facts(inventory)
        if facts.rooms:
            yield Home(inventory.id, inventory.description or describe(facts), facts, revision=digest(line))
        else:
            report_broken(f"{path.name}, line {number}", "it has neither `room_types` nor `rooms`")


def _facts(inventory: _Inventory) -> Facts:
    undescribed = [ROOMS.canonical(name) for name in inventory.room_types]
    rooms = []
    for room in inventory.rooms:
        kind = ROOMS.canonical(room.type)
        if kind in undescribed:
            undescribed.remove(kind)
        # An empty list means that nobody listed the furniture.
        rooms.append(RoomFacts("", kind, room.area, tuple(map(_canonical, room.furniture or ())) or None))
    rooms += [RoomFacts("", kind) for kind in undescribed]
    return Facts(tuple(replace(room, id=str(number)) for number, room in enumerate(rooms)))


def _canonical(item: Item) -> Item:
    return Item(
        FURNITURE.canonical(item.category),
        STYLES.canonical(item.style) if item.style else None,
        THEMES.canonical(item.theme) if item.theme else None,
        MATERIALS.canonical(item.material) if item.material else None,
        COLOURS.canonical(item.colour) if item.colour else None,
    )
