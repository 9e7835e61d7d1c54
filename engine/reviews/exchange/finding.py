"""Which photo a person means: a file under a folder, or else a photo in the store."""

import functools
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path, PurePosixPath

from engine.photos.decode import find_photos
from engine.reviews.dossier import Dossier
from engine.reviews.exchange import label_studio
from engine.reviews.intake import Copy
from engine.reviews.store import Store
from engine.storage.errors import RoomlensError
from engine.storage.files import file_digest


class Finder:
    """Finds a file's path, or the id of a stored photo. It never guesses between two."""

    def __init__(self, store: Store, folder: Path) -> None:
        self.store, self.folder = store, folder
        self._listing = functools.cache(lambda path: _grouped(path.glob("*"), lambda each: _folded(each.name)))
        self._stored = _grouped(store.dossiers(), lambda dossier: _folded(dossier.name))

    def by_path(self, written: str) -> Path | str:
        if path := self._on_disk(written):
            return path
        return self._only(written, [dossier.id for dossier in self._stored.get(_folded(written), [])], "the store")

    def by_address(self, address: str) -> Path | str:
        """For Label Studio, which names a photo by where it serves it."""
        paths = label_studio.paths_in(address)
        if path := next(filter(None, map(self._on_disk, [address, *paths])), None):
            return path
        name = _upload_name(paths[-1])
        if name in self._uploaded_files:
            return self._only(paths[-1], self._uploaded_files[name], str(self.folder))
        return self._only(paths[-1], self._uploaded_photos.get(name, []), "the store")

    @functools.cached_property
    def _uploaded_files(self) -> dict[str, list[Path]]:
        return _grouped(find_photos([self.folder]), lambda path: _upload_name(path.name))

    @functools.cached_property
    def _uploaded_photos(self) -> dict[str, list[str]]:
        names = {dossier.id: dossier.name for dossier in self.store.dossiers()}
        return _grouped(names, lambda photo: _upload_name(names[photo]))

    def _only[Item](self, written: str, found: list[Item], where: str) -> Item:
        if len(found) > 1:
            raise RoomlensError(f"{where} has {len(found)} photos named {written}. Give the path of the one meant")
        if not found:
            raise RoomlensError(f"there is no {written[:200]} in {self.folder}. If it is elsewhere, use --photos")
        return found[0]

    def _on_disk(self, written: str) -> Path | None:
        """As Windows and macOS would find it: either slash, any letter case, either form of an accent."""
        path = self.folder
        for part in PurePosixPath(written.replace("\\", "/")).parts:
            matches = [path / part] if part in ("/", "..") else self._listing(path).get(_folded(part), [])
            if path / part not in matches and len(matches) != 1:
                return None
            path = path / part if path / part in matches else matches[0]
        return path if path.is_file() else None


def stored_photo(store: Store, written: str) -> Dossier:
    """By its file, or else by its id or its name in the store."""
    path = Path(written)
    if path.is_file():
        known = store.find(file_digest(path)) or store.find((copy := Copy.of(path)).pixels) or store.find(copy.stored)
        found = [known] if known else []
    else:
        found = [each for each in store.dossiers() if _folded(written) in (each.id, _folded(each.name))]
    if len(found) > 1:
        ids = "".join(f"\n  {dossier.id}" for dossier in found)
        raise RoomlensError(
            f"The store has {len(found)} photos named {written}. Give the file, or one of the ids:{ids}"
        )
    if not found:
        raise RoomlensError(f"{written} is not in the review store {store.root}.")
    return found[0]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _upload_name(name: str) -> str:
    return label_studio.upload_name(_folded(name))


def _grouped[Item](items: Iterable[Item], key: Callable[[Item], str]) -> dict[str, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)
