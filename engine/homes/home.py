"""One entry of a catalogue."""

from dataclasses import dataclass, field

from engine.homes.facts import Facts
from engine.homes.views import View


@dataclass(frozen=True)
class Listing:
    """What the owner says about a home. `area` is in square metres; `price` has no currency of its own."""

    title: str | None = None
    price: float | None = None
    currency: str | None = None
    location: str | None = None
    link: str | None = None
    bedrooms: int | None = None
    bathrooms: int | None = None
    area: float | None = None


@dataclass(frozen=True)
class Home:
    """`facts` is None for GLB files and photo listings. The first view is the cover.

    `revision` is a digest of everything the home was built from, and names the folder of its files.
    `source` is a digest of the path that it was indexed from. `generator` is set on generated homes.
    """

    id: str
    description: str = ""
    facts: Facts | None = None
    views: tuple[View, ...] = ()
    listing: Listing = field(default_factory=Listing)
    revision: str = ""
    source: str = ""
    generator: str | None = None
