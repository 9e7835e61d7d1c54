"""Tells what kind of homes a path holds, and lists them."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from natsort import natsorted, ns

from engine.catalog.store import HOMES_FOLDER, MANIFEST
from engine.generator.marker import generator_of
from engine.homes.home import Home
from engine.homes.listing import Listing
from engine.indexing.inventories import read_inventories
from engine.indexing.listings.headings import Meaning
from engine.indexing.listings.identity import names_any, rows_by_id, rows_by_name
from engine.indexing.listings.sheet import Sheet, read_sheet
from engine.indexing.originals import FrontScene, GlbScene, Original, PhotoFolder
from engine.photos.decode import find_photos, is_photo_name
from engine.scenes.formats.front.files import folders_beside
from engine.scenes.formats.glb import GLTF_SUFFIXES
from engine.storage.errors import RoomlensError
from engine.storage.files import digest
from engine.storage.spreadsheet import is_spreadsheet

MAX_PHOTOS_PER_LISTING = 200
KINDS = (
    "a .csv or .xlsx file, a folder with a subfolder of photos per listing, a 3D-FRONT root, a folder of GLB files, "
    "or inventories as JSON Lines"
)


@dataclass(frozen=True)
class Source:
    """`originals` still need pictures; `ready` homes have none to make. `broken` gives the cause for each name.

    `said` is the description and listing that a spreadsheet adds to each id, or None if there is none that names any.
    Unless `is_whole`, a part could not be read, and may be the very home that seems gone.
    """

    path: Path
    originals: list[Original] = field(default_factory=list)
    ready: list[Home] = field(default_factory=list)
    broken: dict[str, str] = field(default_factory=dict)
    said: dict[str, tuple[str, Listing]] | None = None
    sheet: Sheet | None = None
    is_whole: bool = True

    @cached_property
    def key(self) -> str:
        return digest(str(self.path))

    @property
    def ids(self) -> set[str]:
        return {*(home.id for home in self.ready), *(original.id for original in self.originals), *self.broken}


@dataclass(frozen=True)
class SourceReader:
    """`listings` is the spreadsheet that the user named, and `columns` are the meanings that they chose."""

    out: Path
    warn: Callable[[str], None]
    listings: Path | None
    columns: Mapping[str, Meaning]

    def open(self, path: Path) -> Source:
        if path.is_dir():
            return self._folder(path)
        if is_spreadsheet(path):
            return self._spreadsheet(path)
        source = (
            Source(path, _scenes([path]))
            if path.suffix.lower() in (*GLTF_SUFFIXES, ".json")
            else self._inventories(path)
        )
        return self._with_listings(source, self._sheet([]))

    def _spreadsheet(self, path: Path) -> Source:
        if self.listings:
            raise RoomlensError(f"{path.name} is itself a spreadsheet. --listings adds one to photos or scenes.")
        sheet = read_sheet(path, self.columns, self.warn)
        if not sheet.rows:
            raise RoomlensError(f"{path.name} has no listings under its header.")
        homes = []
        for home_id, row in rows_by_id(sheet, self.warn).items():
            home = Home(home_id, row["description"] or "", listing=row.listing(sheet.area_unit))
            homes.append(replace(home, revision=digest(home_id, home.description, repr(home.listing))))
        return Source(path, ready=homes, sheet=sheet, is_whole=sheet.is_whole)

    def _inventories(self, path: Path) -> Source:
        homes, broken = read_inventories(path, self.warn)
        if not homes:
            raise _no_homes(path, broken or {path.name: "it is empty"})
        return Source(path, ready=homes, broken=broken, is_whole=not broken)

    def _folder(self, path: Path) -> Source:
        if (path / MANIFEST).exists():
            raise _no_homes(path, {path.name: "it is a catalogue"})
        contents = _visible(path)
        sheet = self._sheet(contents)
        if any(each.name in ("3D-FRONT", "3D-FUTURE-model") for each in contents):
            source = Source(path, _scenes(_visible(path / "3D-FRONT")))
        elif any(map(_is_gltf, contents)):
            source = Source(path, _scenes(contents))  # pictures beside GLB files are their textures or previews
        else:
            source = self._subfolders(path, _listing_folders(contents, sheet))
            source = source if source.originals else replace(source, originals=_scenes(contents))
        if not source.originals:
            hint = f"To index {sheet.path.name} without pictures, name it as the source. " if sheet else ""
            raise _no_homes(path, source.broken, hint)
        return self._with_listings(source, sheet)

    def _subfolders(self, path: Path, folders: Collection[Path]) -> Source:
        source = Source(path)
        for folder in folders:
            if _is_dangling(folder):
                source.broken[folder.name] = f"it links to {folder.readlink()}, which cannot be reached"
            elif self.out.resolve().is_relative_to(folder.resolve()) or (folder / MANIFEST).exists():
                continue
            elif scene := _downloaded_scene(folder):
                source.originals.append(GlbScene(folder.name, scene))
            elif 0 < len(photos := _photos(folder)) <= MAX_PHOTOS_PER_LISTING:
                source.originals.append(PhotoFolder(folder.name, photos))
            else:
                cause = f"it has {len(photos)} photos, and a listing has 1 to {MAX_PHOTOS_PER_LISTING}"
                source.broken[folder.name] = cause
        return source

    def _sheet(self, beside: Collection[Path]) -> Sheet | None:
        """The named one, else the one called `listings`, else the only one, which may be about something else."""
        found = [path for path in beside if is_spreadsheet(path)]
        called_so = [path for path in found if path.name.casefold().partition(".")[0] == "listings"]
        meant = self.listings or min(called_so, key=lambda path: path.suffix.lower() != ".csv", default=None)
        if len(found) > 1 and not self.listings:
            unread = ", ".join(path.name for path in found if path != meant)
            self.warn(f"Not read: {unread}. If one of them holds the listings, name it with --listings.")
        if meant:
            return read_sheet(meant, self.columns, self.warn)
        try:
            return read_sheet(found[0], self.columns, self.warn) if len(found) == 1 else None
        except RoomlensError as error:
            self.warn(str(error))
            return None

    def _with_listings(self, source: Source, sheet: Sheet | None) -> Source:
        if not sheet:
            return source
        rows = rows_by_name(sheet, source.ids, self.warn)
        said = {name: (row["description"] or "", row.listing(sheet.area_unit)) for name, row in rows.items()}
        return replace(source, said=said or None, sheet=sheet)


def check_apart(source: Path, out: Path) -> None:
    """Refuse a catalogue that would hold its source, or lie among a listing's photos and be taken for more of them."""
    if not source.is_dir():
        return
    source, out = source.resolve(), out.resolve()
    if source.is_relative_to(out):
        raise RoomlensError(
            f"{out} {'is' if source == out else 'holds'} the source. Give the catalogue a folder of its own."
        )
    if out.is_relative_to(source):
        listing = source / out.relative_to(source).parts[0]
        if listing.is_dir() and any(not photo.is_relative_to(out / HOMES_FOLDER) for photo in find_photos([listing])):
            raise RoomlensError(f"{listing} holds photos of the source. Give the catalogue a folder of its own.")


def _no_homes(path: Path, broken: Mapping[str, str], hint: str = "") -> RoomlensError:
    causes = "".join(f"{name}: {cause}. " for name, cause in islice(broken.items(), 3))
    return RoomlensError(f"Found no homes in {path}. {causes}{hint}A source is {KINDS}.")


def _visible(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if not path.name.startswith((".", "__MACOSX")))


def _is_dangling(path: Path) -> bool:
    return path.is_symlink() and not path.exists()


def _is_gltf(path: Path) -> bool:
    return path.suffix.lower() in GLTF_SUFFIXES


def _downloaded_scene(folder: Path) -> Path | None:
    """Sites give a model as FOLDER/scene.gltf with its textures. A GLB needs none, so one among photos is an extra."""
    contents = _visible(folder)
    models = [path for path in contents if _is_gltf(path)]
    if len(models) != 1:
        return None
    has_photos = any(is_photo_name(path.relative_to(folder)) for path in contents)
    return None if has_photos and models[0].suffix.lower() == ".glb" else models[0]


def _scenes(paths: list[Path]) -> list[Original]:
    originals: list[Original] = [GlbScene(path.stem, path) for path in paths if _is_gltf(path)]
    return originals or [
        FrontScene(path.stem, path, *folders_beside(path), generator_of(path))
        for path in paths
        if path.suffix.lower() == ".json"
    ]


def _listing_folders(contents: Collection[Path], sheet: Sheet | None) -> list[Path]:
    """One level further down where the spreadsheet says so: `listings.csv` beside `photos/ID/`."""
    folders = [path for path in contents if path.is_dir() or (_is_dangling(path) and not is_spreadsheet(path))]
    if sheet and not names_any(sheet, [folder.name for folder in folders]):
        for folder in folders:
            inner = _listing_folders(_visible(folder), None)
            if names_any(sheet, [each.name for each in inner]):
                return inner
    return folders


def _photos(folder: Path) -> tuple[Path, ...]:
    """In a file manager's order. A link that leads nowhere is among them, so that it is missed."""
    dangling = [path for path in folder.rglob("*") if _is_dangling(path) and is_photo_name(path.relative_to(folder))]
    return tuple(natsorted([*find_photos([folder]), *dangling], key=str, alg=ns.IGNORECASE))
