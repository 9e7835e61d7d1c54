"""Tells what kind of homes a path holds, and lists them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from natsort import natsorted, ns

from engine.catalog.store import MANIFEST
from engine.generator.marker import generator_of
from engine.homes.home import Home
from engine.homes.listing import Listing
from engine.indexing.builders import FrontScene, GlbScene, Original, PhotoFolder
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
    """`originals` still need pictures; `ready` homes have none to make. `said` is what `listings.csv` adds, by id."""

    key: str
    originals: list[Original] = field(default_factory=list)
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
    originals = _scenes(visible) if folder != path else _photo_folders(visible, out, broken) or _scenes(visible)
    if not originals or (path / MANIFEST).exists():
        raise RoomlensError(f"Found no homes in {path}. A source is {KINDS}.")
    table = next((file for file in _visible(path) if file.name.casefold() == LISTINGS), None)
    said = read_listings(table, {original.id for original in originals}, warn) if table else {}
    return replace(source, originals=originals, said=said)


def _visible(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if not path.name.startswith((".", "__MACOSX")))


def _scenes(paths: list[Path]) -> list[Original]:
    originals: list[Original] = [GlbScene(path.stem, path) for path in paths if path.suffix.lower() == ".glb"]
    return originals or [
        FrontScene(path.stem, path, *folders_beside(path), generator_of(path))
        for path in paths
        if path.suffix.lower() == ".json"
    ]


def _photo_folders(paths: list[Path], out: Path, broken: Callable[[str, str], None]) -> list[Original]:
    if any(path.suffix.lower() == ".glb" for path in paths):
        return []  # pictures beside GLB files are their textures or previews
    originals: list[Original] = []
    for folder in paths:
        if folder.is_dir() and folder != out.resolve() and not (folder / MANIFEST).exists():
            photos = tuple(natsorted(find_photos([folder]), key=str, alg=ns.IGNORECASE))
            if 0 < len(photos) <= MAX_PHOTOS_PER_LISTING:
                originals.append(PhotoFolder(folder.name, photos))
            else:
                broken(folder.name, f"it has {len(photos)} photos, and a listing has 1 to {MAX_PHOTOS_PER_LISTING}")
    return originals
