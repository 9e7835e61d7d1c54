"""A gallery as CSV, as JSON, and as a zip of its photos in the suggested order."""

import json
import re
import zipfile
from pathlib import Path, PurePath
from typing import Any

from engine.photos.decode import as_jpeg, decode
from engine.photos.labels import FACES, GC, TASKS
from engine.photos.report.advice import SCORE_RULE, overall_score, tip
from engine.photos.report.gallery import ORDER_RULE, Gallery
from engine.photos.results import ScoredPhoto
from engine.storage.errors import RoomlensError
from engine.storage.spreadsheet import write_csv

VERSION = 1
FILES = ("scores.csv", "scores.json", "gallery.zip")
ZIP_SIDE = 4096
MAX_STEM = 60  # characters, so that any name fits a file system's 255 bytes
COLUMNS = (
    *("position", "file", "score", "tip", "left_out", "flaws", "doubtful"),
    *(column for task in TASKS for column in (FACES if task == GC else [task])),
    *("floor", "ceiling", "walls", "components", "openness_percent"),
    *(f"{task}_confidence" for task in TASKS),
    "error",
)


def as_json(gallery: Gallery) -> bytes:
    rules = {"score": SCORE_RULE, "order": ORDER_RULE}
    report = {"version": VERSION, "rules": rules, "missing": gallery.missing, "photos": _records(gallery)}
    return json.dumps(report, indent=1).encode()


def as_csv(gallery: Gallery) -> bytes:
    rows = []
    for record in _records(gallery):
        confidence = {f"{task}_confidence": chance for task, chance in record.get("confidence", {}).items()}
        flat = record | (record.get("planes") or {}) | (record.get(GC) or {}) | confidence
        rows.append([", ".join(cell) if isinstance(cell, list) else cell for cell in map(flat.get, COLUMNS)])
    return write_csv([COLUMNS, *rows])


def write_zip(gallery: Gallery, path: Path) -> None:
    """Upright JPEGs that any booking site takes, without location data; the table beside them has the full names."""
    digits = max(2, len(str(len(gallery.ordered) + len(gallery.left_out))))
    with zipfile.ZipFile(path, "w") as archive:
        for position, photo in enumerate([*gallery.ordered, *(entry.photo for entry in gallery.left_out)], 1):
            folder = "" if position <= len(gallery.ordered) else "left out/"
            stem = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", PurePath(photo.name).stem)[:MAX_STEM]
            archive.writestr(f"{folder}{position:0{digits}} {stem}.jpg", as_jpeg(decode(photo.path, ZIP_SIDE), 92))
        archive.writestr("scores.csv", as_csv(gallery))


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
    write_zip(gallery, archive)
    return [table, report, archive]


def _records(gallery: Gallery) -> list[dict[str, Any]]:
    return [
        *(_record(photo, position, None) for position, photo in enumerate(gallery.ordered, 1)),
        *(_record(entry.photo, None, entry.reason) for entry in gallery.left_out),
        *(photo.to_json() for photo in gallery.unreadable),
    ]


def _record(photo: ScoredPhoto, position: int | None, left_out: str | None) -> dict[str, Any]:
    advice = {"score": overall_score(photo), "tip": tip(photo), "flaws": list(photo.flaws), "doubtful": photo.doubtful}
    return photo.to_json() | {"position": position, "left_out": left_out} | advice
