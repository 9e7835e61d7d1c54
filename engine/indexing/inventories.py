"""Homes known only by their rooms and furniture, one JSON object a line."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError, model_validator

from engine.homes.description import describe
from engine.homes.facts import Facts, Item, RoomFacts
from engine.homes.home import Home
from engine.homes.vocabulary.tables import COLOURS, FURNITURE, MATERIALS, ROOMS, STYLES, THEMES, Table
from engine.indexing.names import everyday_name
from engine.indexing.report import some_of
from engine.storage.files import digest
from engine.storage.jsonl import lines_of, problem_in

MAX_ALIKE = 100  # pieces in one entry


class _Record(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, extra="allow", str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _in_any_form(cls, record: Any) -> Any:
        """A bare name stands for a room or a piece, and keys may be in any letter case."""
        if isinstance(record, str):
            return {"type": record}
        return {key.lower(): value for key, value in record.items()} if isinstance(record, dict) else record


class _Piece(_Record):
    category: str = Field(validation_alias=AliasChoices("category", "type", "name"))
    style: str | None = None
    theme: str | None = None
    material: str | None = None
    colour: str | None = Field(None, validation_alias=AliasChoices("colour", "color"))
    count: int = Field(1, ge=0, le=MAX_ALIKE, validation_alias=AliasChoices("count", "quantity", "qty"))


class _Room(_Record):
    type: str = Field(validation_alias=AliasChoices("type", "name"))
    area: float | None = Field(None, gt=0, allow_inf_nan=False)
    furniture: list[_Piece] | None = None


class _Inventory(_Record):
    """`room_types` names every room; `rooms` adds what is known about some or all of them."""

    id: str = Field(min_length=1)
    description: str | None = None
    room_types: list[str] = []
    rooms: list[_Room] = []


def read_inventories(path: Path, warn: Callable[[str], None]) -> tuple[list[Home], dict[str, str]]:
    """The homes, and the cause for each line that is none."""
    reader, homes, broken = _Reader(), [], {}
    for number, line in lines_of(path):
        try:
            inventory = _Inventory.model_validate_json(line)
        except ValidationError as error:
            broken[f"{path.name}, line {number}"] = problem_in(error)
            continue
        facts = reader.facts(inventory)
        if facts.rooms:
            homes.append(Home(inventory.id, inventory.description or describe(facts), facts, revision=digest(line)))
        else:
            broken[f"{path.name}, line {number}"] = "it has neither `room_types` nor `rooms`"
    for what, names in (("names, which search treats as unknown", reader.unknown), ("keys", reader.unread_keys)):
        if names:
            warn(f"{path.name}: could not read these {what}: {some_of([name for name, _ in names.most_common()])}.")
    return homes, broken


class _Reader:
    """Turns an inventory's words into the vocabulary's, and counts those that it could not."""

    def __init__(self) -> None:
        self.unknown: Counter[str] = Counter()
        self.unread_keys: Counter[str] = Counter()

    def facts(self, inventory: _Inventory) -> Facts:
        undescribed = [self._name(ROOMS, name) for name in inventory.room_types]
        rooms = []
        for room in inventory.rooms:
            kind = self._name(ROOMS, room.type)
            if kind in undescribed:
                undescribed.remove(kind)
            pieces = room.furniture or ()
            items = tuple(item for piece in pieces for item in [self._item(piece)] * piece.count)
            rooms.append(RoomFacts("", kind, room.area, items or None))  # an empty list: nobody listed the furniture
            self.unread_keys.update(key for record in (room, *pieces) for key in record.model_extra or ())
        self.unread_keys.update(list(inventory.model_extra or ()))
        rooms += [RoomFacts("", kind) for kind in undescribed]
        return Facts(tuple(replace(room, id=str(number)) for number, room in enumerate(rooms)))

    def _item(self, piece: _Piece) -> Item:
        traits = ((STYLES, piece.style), (THEMES, piece.theme), (MATERIALS, piece.material), (COLOURS, piece.colour))
        return Item(
            self._name(FURNITURE, piece.category), *(self._name(table, raw) if raw else None for table, raw in traits)
        )

    def _name(self, table: Table, raw: str) -> str:
        name = everyday_name(table, raw)
        if name is None:
            self.unknown[raw] += 1
        return name or raw
