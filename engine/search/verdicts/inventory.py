"""The rooms and furniture of every home, in columns, so that a condition is counted in all homes at once."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import fields
from functools import lru_cache
from math import inf
from operator import attrgetter

import numpy as np

from engine.homes.facts import Facts, Item
from engine.homes.vocabulary.tables import EXTRAS, FURNITURE, ROOMS, UNNAMED
from engine.wishes.lexicon import TABLES
from engine.wishes.wish import Pieces, Rooms

FIELDS = [field.name for field in fields(Item)]
# A piece of unstated kind, like "bed", has the name of its group.
GROUPS = {group.name: frozenset(group.members) for group in FURNITURE.groups.values()}

# The least and the most that each home can have of something.
Bounds = tuple[np.ndarray, np.ndarray]


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Each `arange(start, start + size)`, end to end."""
    return np.repeat(starts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())


class Column:
    """Values that repeat, as codes."""

    def __init__(self, values: Iterable[Hashable]) -> None:
        numbers: dict[Hashable, int] = {}
        self.codes = np.array([numbers.setdefault(value, len(numbers)) for value in values], dtype=np.intp)
        self.values: list = list(numbers)

    def chosen(self, wanted: frozenset | None) -> np.ndarray:
        """(distinct values,) bool. None chooses all."""
        return np.array([wanted is None or value in wanted for value in self.values], dtype=bool)

    def among(self, wanted: frozenset | None) -> np.ndarray:
        """(rows,) bool."""
        return self.chosen(wanted)[self.codes]


class Inventory:
    """Pieces alike in every field and in their room's type are one kind. Kinds are few, however many the homes.

    A name that the vocabulary lacks may mean anything of its sort, so it never proves an absence.
    """

    def __init__(self, homes: Sequence[Facts | None]) -> None:
        self.size = len(homes)
        rooms = [room for facts in homes if facts for room in facts.rooms]
        self._room_home = np.repeat(np.arange(self.size), [len(facts.rooms) if facts else 0 for facts in homes])
        self._room_type = Column(room.type for room in rooms)
        self._room_area = np.array([room.area for room in rooms], dtype=np.float32)
        self._room_listed = np.array([room.furniture is not None for room in rooms], dtype=bool)
        self._rooms_by_type = self._by_type(np.ones(len(rooms), dtype=bool))
        self._listed_by_type = self._by_type(self._room_listed)

        self._is_listed = np.array([facts is not None for facts in homes], dtype=bool)
        self._unread_rooms = frozenset(self._room_type.values) - ROOMS.terms.keys()
        self._unread_count = self._of_types(self._unread_rooms) + np.where(self._is_listed, 0, np.float32(inf))
        self._having = lru_cache(self._having_rooms)

        describe = attrgetter(*FIELDS)
        kinds = Column((room.type, *describe(item)) for room in rooms for item in room.furniture or ())
        self._traits = {name: Column(kind[at] for kind in kinds.values) for at, name in enumerate(["room", *FIELDS])}
        piece_room = np.repeat(np.arange(len(rooms)), [len(room.furniture or ()) for room in rooms])
        by_kind = np.argsort(kinds.codes, kind="stable")
        self._piece_room = piece_room[by_kind]
        self._piece_home = self._room_home[self._piece_room]
        self._kind_sizes = np.bincount(kinds.codes, minlength=len(kinds.values))
        self._kind_starts = np.cumsum(self._kind_sizes) - self._kind_sizes

        self.piece_counts = np.bincount(self._piece_home, minlength=self.size)
        self.categories = frozenset(self._traits["category"].values)
        self._vague = {name: frozenset(self._traits[name].values) - {*TABLES[name].terms, UNNAMED} for name in FIELDS}
        self._stating = {name: self._count(~self._traits[name].among(frozenset([None]))) > 0 for name in FIELDS}
        self._lists_extras = self._count(self._traits["category"].among(EXTRAS)) > 0

    def rooms(self, condition: Rooms) -> Bounds:
        if condition.area is None:
            count = self._of_types(condition.types)
            return count, count + (self._unread_count if condition.types else np.where(self._is_listed, 0, inf))
        typed = self._room_type.among(condition.types)
        inside = typed & (self._room_area >= condition.area.low) & (self._room_area <= condition.area.high)
        return self._per_home(inside), self._per_home(inside | (typed & np.isnan(self._room_area))) + self._unread_count

    def pieces(self, condition: Pieces) -> Bounds:
        """Over the rooms that have an inventory. With `every`, the count is that of the poorest such room."""
        sure = self._traits["room"].among(condition.rooms)
        possible = sure | self._traits["room"].among(self._unread_rooms) if self._unread_rooms else sure.copy()
        for name, wanted in condition.traits:
            vague = self._vague[name]
            if name == "category":
                vague = frozenset(each for each in vague if each not in GROUPS or GROUPS[each] & wanted)
                wanted |= {each for each in vague if each in GROUPS and GROUPS[each] <= wanted}
            sure &= self._traits[name].among(wanted)
            possible &= self._traits[name].among(wanted | vague)
        count = (lambda kinds: self._poorest(kinds, condition.rooms)) if condition.every else self._count
        low = count(sure)
        # A sofa of unstated material may be the leather sofa, but an unlabelled lamp is not "something in leather".
        high = count(possible) if condition.categories and (possible != sure).any() else low
        return low, np.where(self._blind(condition), inf, high)

    def _of_types(self, types: frozenset[str] | None) -> np.ndarray:
        return self._rooms_by_type[self._room_type.chosen(types)].sum(axis=0, dtype=np.uint16).astype(np.float32)

    def _blind(self, condition: Pieces) -> np.ndarray:
        """(homes,) bool: the inventory could not show such a piece even if the home had one."""
        has_rooms, has_listed = self._having(condition.rooms)
        blind = ~has_listed
        if not condition.categories:
            for name, _ in condition.traits:
                blind |= ~self._stating[name]
        elif condition.categories <= EXTRAS:
            blind |= ~self._lists_extras if condition.categories & self.categories else True
        return blind & (has_rooms | (self._unread_count > 0))

    def _having_rooms(self, types: frozenset[str] | None) -> tuple[np.ndarray, np.ndarray]:
        """Which homes have a room of those types, and which have one with an inventory."""
        chosen = self._room_type.chosen(types)
        return self._rooms_by_type[chosen].any(axis=0), self._listed_by_type[chosen].any(axis=0)

    def _places(self, kinds: np.ndarray) -> np.ndarray:
        """Where the pieces of the marked kinds lie in the arrays sorted by kind."""
        return ranges(self._kind_starts[kinds], self._kind_sizes[kinds])

    def _count(self, kinds: np.ndarray) -> np.ndarray:
        return np.bincount(self._piece_home[self._places(kinds)], minlength=self.size).astype(np.float32)

    def _poorest(self, kinds: np.ndarray, types: frozenset[str] | None) -> np.ndarray:
        counts = np.bincount(self._piece_room[self._places(kinds)], minlength=len(self._room_home))
        judged = self._room_type.among(types) & self._room_listed
        poorest = np.full(self.size, inf, dtype=np.float32)
        np.minimum.at(poorest, self._room_home[judged], counts[judged].astype(np.float32))
        return np.where(poorest == inf, 0, poorest)

    def _per_home(self, rooms: np.ndarray) -> np.ndarray:
        return np.bincount(self._room_home[rooms], minlength=self.size).astype(np.float32)

    def _by_type(self, rooms: np.ndarray) -> np.ndarray:
        """(types, homes) counts of the marked rooms."""
        table = np.zeros((len(self._room_type.values), self.size), dtype=np.uint16)
        np.add.at(table, (self._room_type.codes[rooms], self._room_home[rooms]), 1)
        return table
