"""A folder of files that only `erase` ever changes. It needs no locks, so it is safe on a mounted bucket."""

import json
import logging
import threading
import uuid
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

from engine.reviews.records import AnyRecord, Transaction
from engine.storage.errors import RoomlensError
from engine.storage.files import write_atomically

VERSION = 2  # version 1 lacks some optional fields and removals, and is read as it is
FILES = "[!.]*.json"
READERS = 16  # on a bucket, each file is a round trip
FILES_PER_READER = 64


class Journal:
    """`damaged` names the files that the last `read_new` could not understand. They are left as they are."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.damaged: list[str] = []
        self._known: set[str] = set()
        self._latest = datetime.min.replace(tzinfo=UTC)
        self._lock = threading.Lock()

    def write(self, records: Sequence[AnyRecord]) -> Transaction:
        """The records are on disk when this returns. `read_new` will not repeat them."""
        with self._lock:
            # A correction must follow what it corrects, even if the clock was set back in between.
            self._latest = time = max(datetime.now(UTC), self._latest + timedelta(microseconds=1))
            name = f"{time:%Y%m%dT%H%M%S%f}-{uuid.uuid4().hex[:12]}.json"
            self._known.add(name)
        entry = Transaction(version=VERSION, time=time, records=list(records))
        write_atomically(self.folder / name, entry.model_dump_json().encode())
        return entry

    def read_new(self) -> list[Transaction]:
        """What other processes have written since the last call, oldest first. One thread at a time may call it."""
        names = sorted({path.name for path in self.folder.glob(FILES)} - self._known)
        batches = [names[start : start + FILES_PER_READER] for start in range(0, len(names), FILES_PER_READER)]
        with ThreadPoolExecutor(READERS) as pool:
            read = dict(item for batch in pool.map(self._read_batch, batches) for item in batch)
        entries = {name: entry for name, entry in read.items() if entry}
        self.damaged = [name for name in names if name not in entries and (self.folder / name).exists()]
        with self._lock:
            self._known.update(entries)
            self._latest = max([self._latest, *(entry.time for entry in entries.values())])
        return list(entries.values())

    def erase(self, photo: str) -> None:
        """Take a photo's records out of every file. Newest first, so that an interrupted run leaves it its name."""
        for path in sorted(self.folder.glob(FILES), reverse=True):
            if photo.encode() not in path.read_bytes():
                continue
            if not (entry := self._read(path)):
                raise RoomlensError(f"{path} mentions this photo, but is damaged. Mend or delete it, and try again.")
            entry.records = [record for record in entry.records if getattr(record, "photo", None) != photo]
            if entry.records:
                entry.version = VERSION
                write_atomically(path, entry.model_dump_json().encode())
            else:
                path.unlink()

    def _read_batch(self, names: Sequence[str]) -> list[tuple[str, Transaction | None]]:
        return [(name, self._read(self.folder / name)) for name in names]

    def _read(self, path: Path) -> Transaction | None:
        try:
            content = json.loads(path.read_bytes())
            if content["version"] > VERSION:
                raise RoomlensError(f"This store has reviews in format {content['version']}. Upgrade Roomlens.")
            return Transaction.model_validate(content)
        except FileNotFoundError:  # another process has just erased it
            return None
        except (ValueError, KeyError, TypeError):
            if path.name not in self.damaged:
                logging.getLogger(__name__).warning("%s is damaged, and its judgements are left out.", path)
            return None
