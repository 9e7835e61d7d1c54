"""A gallery as CSV, as JSON, and as a zip of its photos in the suggested order."""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import Any

from engine.photos.decode import as_jpeg, decode
from engine.photos.labels import FACES, GC, TASKS
from engine.photos.report.advice import tip
from engine.photos.report.changes import most_useful_changes
from engine.photos.report.gallery import ORDER_RULE, Gallery
from engine.photos.report.score import SCORE_RULE, overall_score
from engine.photos.results import PhotoResult, ScoredPhoto
from engine.storage.errors import RoomlensError
from engine.storage.spreadsheet import write_csv

VERSION = 2
FILES = ("scores.csv", "scores.json", "gallery.zip")
ZIP_SIDE, ZIP_QUALITY = 4096, 92
MAX_STEM = 60  # characters, so that any name fits a file system's 255 bytes
COLUMNS = (
    *("position", "file", "score", "tip", "left_out", "flaws", "doubtful"),
    *(column for task in TASKS for column in (FACES if task == GC else [task])),
    *("floor", "ceiling", "walls", "components", "openness_percent"),
    *(f"{task}_confidence" for task in TASKS),
    *("error", "appeal", "features"),
)


class _Outlet(io.BytesIO):
    """A file that is emptied as it is written."""

    def tell(self) -> int:
        raise io.UnsupportedOperation  # which tells zipfile never to go back

    def take(self) -> bytes:
        written = self.getvalue()
        self.truncate(self.seek(0))
        return written


def record_of(photo: PhotoResult) -> dict[str, Any]:
    """One photo by itself, as the command and the API give it."""
    advice = {"score": overall_score(photo), "tip": tip(photo)} if isinstance(photo, ScoredPhoto) else {}
    return photo.to_json() | advice


def as_json(gallery: Gallery) -> bytes:
    report = {
        "version": VERSION,
        "rules": {"score": " ".join([SCORE_RULE, *gallery.caveats]), "order": ORDER_RULE},
        "cover": gallery.cover and gallery.cover.name,
        "missing": gallery.missing,
        "changes": most_useful_changes(gallery),
        "photos": _records(gallery),
    }
    return json.dumps(report, indent=1).encode()


def as_csv(gallery: Gallery) -> bytes:
    rows = []
    for record in _records(gallery):
        confidence = {f"{task}_confidence": chance for task, chance in record.get("confidence", {}).items()}
        flat = record | (record.get("planes") or {}) | (record.get(GC) or {}) | confidence
        rows.append([", ".join(cell) if isinstance(cell, list) else cell for cell in map(flat.get, COLUMNS)])
    return write_csv([COLUMNS, *rows])


def zip_chunks(gallery: Gallery) -> Iterator[bytes]:
    """Upright JPEGs that any booking site takes, without location data; the table beside them has the full names.

    A photo at a time, so that a long download starts at once.
    """
    photos, absent = [*gallery.ordered, *gallery.left_out], []
    digits = max(2, len(str(len(photos))))
    outlet = _Outlet()
    # Deflated, because some unzippers cannot find the end of a streamed entry that is merely stored.
    with zipfile.ZipFile(outlet, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for position, photo in enumerate(photos, 1):
            folder = "left out/" if photo in gallery.left_out else ""
            stem = re.sub(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]', "_", PurePath(photo.name).stem)[:MAX_STEM]
            name = f"{folder}{position:0{digits}} {stem}.jpg"
            try:
                archive.writestr(name, as_jpeg(decode(photo.path, ZIP_SIDE), ZIP_QUALITY))
            except RoomlensError as error:
                absent.append(f"{name}: {error}\n")
            yield outlet.take()
        archive.writestr("scores.csv", as_csv(gallery))
        if absent:
            archive.writestr("not included.txt", "".join(absent))
    yield outlet.take()


def check_free(folder: Path) -> None:
    for name in FILES:
        if (folder / name).exists():
            raise RoomlensError(f"{folder / name} already exists. Delete it, or export to another folder.")


def write_exports(gallery: Gallery, folder: Path) -> list[Path]:
    """The paths of the CSV, the JSON and the zip."""
    table, report, archive = (folder / name for name in FILES)
    folder.mkdir(parents=True, exist_ok=True)
    table.write_bytes(as_csv(gallery))
    report.write_bytes(as_json(gallery))
    with archive.open("wb") as file:
        file.writelines(zip_chunks(gallery))
    return [table, report, archive]


def _records(gallery: Gallery) -> list[dict[str, Any]]:
    positions = {photo: position for position, photo in enumerate(gallery.ordered, 1)}
    reasons = {photo: why.reason for photo, why in gallery.left_out.items()}
    placed = [
        record_of(photo)
        | {"position": positions.get(photo), "left_out": reasons.get(photo)}
        | {"tip": gallery.tip(photo), "doubtful": photo.doubtful}
        for photo in (*gallery.ordered, *gallery.left_out)
    ]
    return placed + [record_of(photo) for photo in gallery.unreadable]
