"""A review store: `journal/` has the records and `photos/` the pictures. The state is rebuilt from them in memory."""

import contextlib
import threading
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path

from engine.reviews.dossier import Dossier
from engine.reviews.journal import Journal
from engine.reviews.records import AnyRecord, Photo, Relevance, Transaction
from engine.storage.errors import RoomlensError
from engine.storage.files import write_atomically


class Store:
    """Safe to share between threads, and to open from several processes. Nothing is created until the first write."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.journal = Journal(root / "journal")
        self._dossiers: dict[str, Dossier] = {}
        self._originals: dict[str, str] = {}  # the digest of a stored copy: its photo's id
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

    def dossiers(self) -> list[Dossier]:
        with self._lock:
            return list(self._dossiers.values())

    def find(self, digest: str) -> Dossier | None:
        """By the digest of the original file or of the stored copy."""
        return self._dossiers.get(digest) or self._dossiers.get(self._originals.get(digest, ""))

    def dossier(self, photo: str) -> Dossier:
        if photo not in self._dossiers:
            raise RoomlensError("There is no such photo in the review store.")
        return self._dossiers[photo]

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
                    self._originals[record.stored] = record.photo
                dossier = self._dossiers.get(record.photo) or Dossier(record.photo)
                self._dossiers[record.photo] = dossier.including(entry.time, record)

    @contextlib.contextmanager
    def _explained(self, verb: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(f"Cannot {verb} the review store {self.root}: {error.strerror}.") from error


class StoreError(RoomlensError):
    """The disk is at fault, not the input."""
