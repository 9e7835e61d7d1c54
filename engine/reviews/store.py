"""A review store: `journal/` has the records and `photos/` the pictures. The state is rebuilt from them in memory."""

import contextlib
import threading
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path

from engine.reviews.dossier import Dossier
from engine.reviews.journal import Journal
from engine.reviews.records import AnyRecord, Photo, Relevance, Removal, Transaction
from engine.storage.errors import RoomlensError
from engine.storage.files import write_atomically


class Store:
    """Safe to share between threads, and to open from several processes. Nothing is created until the first write."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.journal = Journal(root / "journal")
        self._dossiers: dict[str, Dossier] = {}
        self._aliases: dict[str, str] = {}  # the digest of a stored copy, or of its pixels: the photo's id
        self._relevance: list[tuple[datetime, Relevance]] = []
        self._lock = threading.Lock()
        self._refreshing = threading.Lock()
        self.refresh()

    def refresh(self) -> None:
        """Take in what other processes have written. This lists the journal, so it is not done for every photo."""
        with self._refreshing, self._explained("read"):
            for entry in self.journal.read_new():
                self._apply(entry)

    def append(self, records: Sequence[AnyRecord]) -> None:
        """Save all of the records or none. They are on disk when this returns."""
        if records:
            with self._explained("write to"):
                self._apply(self.journal.write(records))

    def remove(self, photo: str) -> None:
        """Erase a photo from the disk, with its name and all that models and people said of it."""
        self.refresh()
        copies = {record.stored for record in self.dossier(photo).live(Photo)}
        # Version 1 could hold one picture twice, from files that differed in metadata.
        twins = {each.id for each in self.dossiers() if any(record.stored in copies for record in each.live(Photo))}
        for twin in {photo, *twins}:
            with self._refreshing, self._explained("write to"):
                self.picture(twin).unlink(missing_ok=True)
                self.journal.erase(twin)
                self.append([Removal(photo=twin)])

    def dossiers(self) -> list[Dossier]:
        with self._lock:
            return [dossier for dossier in self._dossiers.values() if not dossier.removed]

    def find(self, digest: str) -> Dossier | None:
        """By the digest of the original file, of the stored copy or of the pixels."""
        found = (self._dossiers.get(photo) for photo in (digest, self._aliases.get(digest, "")))
        return next((dossier for dossier in found if dossier and not dossier.removed), None)

    def dossier(self, photo: str) -> Dossier:
        dossier = self._dossiers.get(photo)
        if not dossier or dossier.removed:
            raise NoSuchPhotoError("This photo is not in the review store. Someone may have removed it.")
        return dossier

    def relevance(self) -> list[tuple[datetime, Relevance]]:
        """Every mark on a search result, oldest first."""
        with self._lock:
            return sorted(self._relevance, key=lambda event: event[0])

    def picture(self, photo: str) -> Path:
        return self.root / "photos" / f"{photo}.jpg"

    def save_picture(self, photo: str, jpeg: bytes) -> None:
        with self._explained("write to"):
            write_atomically(self.picture(photo), jpeg)

    def _apply(self, entry: Transaction) -> None:
        with self._lock:
            for record in entry.records:
                if isinstance(record, Relevance):
                    self._relevance.append((entry.time, record))
                    continue
                if isinstance(record, Photo):
                    self._aliases |= {digest: record.photo for digest in (record.stored, record.pixels) if digest}
                dossier = self._dossiers.get(record.photo) or Dossier(record.photo)
                self._dossiers[record.photo] = dossier.including(entry.time, record)

    @contextlib.contextmanager
    def _explained(self, verb: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(f"Cannot {verb} the review store {self.root}: {error.strerror}.") from error


class NoSuchPhotoError(RoomlensError):
    """It never was in the store, or was removed."""


class StoreError(RoomlensError):
    """The disk is at fault, not the input."""
