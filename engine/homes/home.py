"""One home of a catalogue."""

from dataclasses import dataclass, field

from engine.homes.facts import Facts
from engine.homes.listing import Listing
from engine.homes.views import View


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
