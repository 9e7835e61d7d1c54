"""The vocabulary tables, read from the TOML files beside this module.

A file lists `terms`, keyed by the canonical name that facts carry, and `groups` of them. Their fields:

- `name`, `plural`: what people read. The plural defaults to the name with an s.
- `raw`: other spellings in data files. Case, spaces and punctuation never matter.
- `words`: what people type, besides the name. Plurals and hyphens need no entry of their own.
- `narrower`: words for a special sort of it, which facts do not tell apart: a chandelier is a pendant lamp, but a
  pendant lamp proves no chandelier.
- `members`: the terms that a group stands for.
- `also`: terms that will do, though the words do not strictly mean them.
- `component`: the kind that the photo scorer reports for such a piece.
- `extra`: many inventories leave such pieces out, so their silence proves nothing.
"""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any


@dataclass(frozen=True)
class Term:
    name: str
    members: Sequence[str]
    plural: str = ""
    raw: Sequence[str] = ()
    words: Sequence[str] = ()
    narrower: Sequence[str] = ()
    also: Sequence[str] = ()
    component: str | None = None
    extra: bool = False

    def called(self, count: float = 1) -> str:
        return self.name if count == 1 else self.plural or f"{self.name}s"


def read_table(topic: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"{topic}.toml").read_text(encoding="utf-8"))


class Table:
    def __init__(self, topic: str) -> None:
        data = read_table(topic)
        self.terms = {key: Term(members=[key], **fields) for key, fields in data["terms"].items()}
        self.groups = {key: Term(**fields) for key, fields in data.get("groups", {}).items()}
        self._spellings = {
            _squash(spelling): key
            for key, entry in self.terms.items()
            for spelling in (*key.split("/"), entry.name, *entry.raw)
        } | {_squash(key): key for key in self.terms}

    def canonical(self, raw: str) -> str:
        """The canonical name for one from a data file, or for a title like `table/night table`.

        An unknown name is kept as it is.
        """
        return self._spellings.get(_squash(raw)) or self._spellings.get(_squash(raw.rpartition("/")[2]), raw)

    def display(self, key: str, count: float = 1) -> str:
        """The everyday words for `count` of a canonical name."""
        return self.terms[key].called(count) if key in self.terms else key

    def group(self, name: str) -> frozenset[str]:
        return frozenset(self.groups[name].members)


def _squash(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


ROOMS = Table("rooms")
FURNITURE = Table("furniture")
STYLES = Table("styles")
THEMES = Table("themes")
MATERIALS = Table("materials")
COLOURS = Table("colours")

BEDROOMS = ROOMS.group("bedrooms")
BATHROOMS = ROOMS.group("bathrooms")
LIVING_ROOMS = ROOMS.group("living")
OUTDOOR_ROOMS = ROOMS.group("outdoors")
EXTRAS = frozenset(category for category, entry in FURNITURE.terms.items() if entry.extra)

# 3D-FUTURE's word for a style or material that it has no name for. It tells a reader nothing.
UNNAMED = "Others"


def component(category: str | None) -> str | None:
    """The photo scorer's kind of component for a canonical category; None for decoration and unknown pieces."""
    return FURNITURE.terms[category].component if category in FURNITURE.terms else None
