"""Tells what kind of homes a path holds, and lists them."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from engine.catalog.store import MANIFEST
from engine.homes.home import Home, Listing
from engine.indexing.builders import Entry, FrontEntry, GlbEntry, PhotosEntry
from engine.indexing.inventories import read_inventories
from engine.indexing.listings import read_listings
from engine.photos.decode import find_photos
from engine.scenes.formats.front.files import folders_beside
from engine.storage.errors import RoomlensError
from engine.storage.files import digest

LISTINGS = "listings.csv"
MAX_PHOTOS_PER_LISTING = 200
KINDS = "a 3D-FRONT root, a folder of GLB files, a folder with a subfolder of photos per listing, or a JSON Lines file"


@dataclass(frozen=True)
class Source:
    """`entries` still need pictures; `ready` homes have none to make. `said` is what `listings.csv` adds, by id."""

    key: str
    entries: list[Entry] = field(default_factory=list)
    ready: list[Home] = field(default_factory=list)
    said: dict[str, tuple[str, Listing]] = field(default_factory=dict)


def open_source(path: Path, out: Path, warn: Callable[[str], None], broken: Callable[[str, str], None]) -> Source:
    path = path.resolve()
    if path == out.resolve():
        raise RoomlensError(f"{out} is the source. Give the catalogue a folder of its own.")
    source = Source(digest(str(path)))
    if path.is_file() and path.suffix.lower() not in {".glb", ".json"}:
        return replace(source, ready=list(read_inventories(path, broken)))
    folder = path / "3D-FRONT" if (path / "3D-FRONT").is_dir() else path
    visible = [path] if path.is_file() else _visible(folder)
    entries = _scenes(visible) if folder != path else _photo_folders(visible, out, broken) or _scenes(visible)
    if not entries or (path / MANIFEST).exists():
        raise RoomlensError(f"Found no homes in {path}. A source is {KINDS}.")
    table = next((file for file in _visible(path) if file.name.casefold() == LISTINGS), None)
    return replace(source, entries=entries, said=read_listings(table, {e.id for e in entries}, warn) if table else {})


def _visible(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if not path.name.startswith((".", "__MACOSX")))


def _scenes(paths: list[Path]) -> list[Entry]:
    entries: list[Entry] = [GlbEntry(path.stem, path) for path in paths if path.suffix.lower() == ".glb"]
    return entries or [
        FrontEntry(path.stem, path, *folders_beside(path), _generator(path))
        for path in paths
        if path.suffix.lower() == ".json"
    ]


def _generator(scene: Path) -> str | None:
    """By name too, since a real scene may have been copied in among generated ones."""
    marker = scene.parent.parent / "generated.json"
    if marker.is_file() and re.fullmatch(r"demo-\d+", scene.stem):
        return f"generated-{json.loads(marker.read_bytes())['version']}"
    return None


def _photo_folders(paths: list[Path], out: Path, broken: Callable[[str, str], None]) -> list[Entry]:
    if any(path.suffix.lower() == ".glb" for path in paths):
        return []  # pictures beside GLB files are their textures or previews
    entries: list[Entry] = []
    for folder in paths:
        if folder.is_dir() and folder != out.resolve() and not (folder / MANIFEST).exists():
            photos = tuple(sorted(find_photos([folder]), key=_as_numbered))
            if 0 < len(photos) <= MAX_PHOTOS_PER_LISTING:
                entries.append(PhotosEntry(folder.name, photos))
            else:
                broken(folder.name, f"it has {len(photos)} photos, and a listing has 1 to {MAX_PHOTOS_PER_LISTING}")
    return entries


def _as_numbered(photo: Path) -> str:
    """Sorts 2.jpg before 10.jpg, as file managers do."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), str(photo).casefold())
