"""One home of a catalogue."""

from dataclasses import dataclass, field

from engine.homes.facts import Facts
from engine.homes.listing import Listing
from engine.homes.reading import Reading
from engine.homes.views import View


@dataclass(frozen=True)
class Home:
    """`facts` is None for GLB files and photo listings. The first view is the cover.

    `revision` is a digest of everything the home was built from, and names the folder of its files.
    `source` is a digest of the path that it was indexed from. `generator` is set on generated homes.
    `other_files` are its plans and its model. `missing_files` counts the photos, models and textures that it was built
    without, because they were absent or unreadable. It is None where a catalogue of format 1 did not count them.
    """

    id: str
    description: str = ""
    facts: Facts | None = None
    views: tuple[View, ...] = ()
    listing: Listing = field(default_factory=Listing)
    revision: str = ""
    source: str = ""
    generator: str | None = None
    other_files: tuple[str, ...] = ()
    missing_files: int | None = 0
    reading: Reading | None = None

    @property
    def files(self) -> tuple[str, ...]:
        """All that indexing may have written into its folder."""
        return (*(view.file for view in self.views), *self.other_files)
