"""What an update did, and what it tells the user on the way."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice

from engine.homes.home import Home

NAMED = 10  # in one message; `--json` has them all
# The fields whose loss is worth a word. The parts of an address count as its location.
WATCHED = ("title", "price", "location", "link", "type", "bedrooms", "beds", "guests", "bathrooms", "area", "amenities")


@dataclass
class Report:
    """`updated` homes kept their pictures and got a new listing. A `broken` one keeps its last good version.

    `broken` gives the cause for each name, `columns` how each spreadsheet's headings were read, and `lost` the ids of
    the homes that had each field and no longer do. `sharing_photos` has, for a listing that was built, the others
    with one of its photos.
    """

    built: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    homes: int = 0
    trained_retriever: bool = False
    broken: dict[str, str] = field(default_factory=dict)
    columns: dict[str, dict[str, str]] = field(default_factory=dict)
    lost: dict[str, list[str]] = field(default_factory=dict)
    sharing_photos: dict[str, list[str]] = field(default_factory=dict)


def some_of(names: Collection[str]) -> str:
    more = f" and {len(names) - NAMED:,} more" if len(names) > NAMED else ""
    return ", ".join(islice(names, NAMED)) + more


def given_fields(home: Home) -> set[str]:
    given = {name for name in WATCHED if getattr(home.listing, name) not in (None, ())}
    return given | {"description"} if home.description and not home.facts else given


def lost_fields(before: Iterable[Home], after: Mapping[str, Home]) -> dict[str, list[str]]:
    """A home that is gone may be back under another id, so it has lost what no home has any more."""
    anywhere = set().union(*map(given_fields, after.values()))
    lost: dict[str, list[str]] = {}
    for home in before:
        for name in sorted(given_fields(home) - (given_fields(after[home.id]) if home.id in after else anywhere)):
            lost.setdefault(name, []).append(home.id)
    return lost
