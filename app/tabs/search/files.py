"""The files of a catalogue that visitors may fetch: its homes' pictures, plans and 3D models, and nothing else."""

import tempfile
import threading
from pathlib import Path
from urllib.parse import quote

from natsort import natsorted

from app.tabs.frontend import ROUTES_PREFIX
from engine.catalog.store import Catalog
from engine.generator.marker import GENERATOR
from engine.homes.home import Home
from engine.homes.views import GLB_FILE
from engine.storage.files import write_atomically

PATH = f"{ROUTES_PREFIX}/search"


class HomeFiles:
    """Addresses are relative, so that they work under a proxy's prefix. They change when the home does."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._by_revision = {home.revision: home for home in catalog.homes if home.files}
        self._rebuilt = tempfile.TemporaryDirectory(prefix="roomlens-")
        self._rebuilding = threading.Lock()

    def picture(self, home: Home, view: int | None = 0) -> str:
        return _url(home, home.views[view or 0].file)

    def plans(self, home: Home) -> dict[str, str]:
        """Each storey's address, by its caption."""
        names = [name for name in home.other_files if name.endswith(".webp") and self._stored(home, name)]
        urls = [_url(home, name) for name in natsorted(names, key=lambda name: Path(name).stem)]
        return {f"Floor plan{f', storey {storey}' * (len(urls) > 1)}": url for storey, url in enumerate(urls, 1)}

    def model(self, home: Home) -> str | None:
        return _url(home, GLB_FILE) if home.generator == GENERATOR or self._stored(home, GLB_FILE) else None

    def find(self, revision: str, name: str) -> Path | None:
        """The file behind one of those addresses."""
        home = self._by_revision.get(revision)
        if home is None:
            return None
        if name == GLB_FILE and home.generator == GENERATOR:
            return self._rebuild(home)
        return self._stored(home, name)

    def _stored(self, home: Home, name: str) -> Path | None:
        file = self._catalog.folder(home) / name
        return file if name in home.files and file.is_file() else None

    def _rebuild(self, home: Home) -> Path:
        from engine.generator.rebuild import glb_of

        file = Path(self._rebuilt.name) / f"{home.revision}.glb"
        with self._rebuilding:
            if not file.exists():
                write_atomically(file, glb_of(home.id))
        return file


def _url(home: Home, name: str) -> str:
    return f".{PATH}/homes/{home.revision}/{quote(name)}"
