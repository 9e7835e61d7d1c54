"""How photos, and a model's answers about them, get into a store."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from PIL import Image

from engine.photos.decode import as_jpeg, decode
from engine.photos.results import FailedPhoto, PhotoResult
from engine.reviews.answers import answers_of
from engine.reviews.records import AnyRecord, Photo, Prediction
from engine.reviews.store import Store
from engine.storage.errors import RoomlensError
from engine.storage.files import file_digest

Score = Callable[[Sequence[tuple[str, Path]]], Iterable[PhotoResult]]

MAX_SIDE = 1600
PLAIN_JPEG_SEGMENTS = {"APP0"}  # the JFIF header; the others hold EXIF, XMP, colour profiles and comments
PHOTOS_PER_SAVE = 16


def photo_id(store: Store, path: Path) -> str:
    try:
        digest = file_digest(path)
    except OSError as error:
        raise RoomlensError(f"cannot open the file: {error.strerror}") from error
    known = store.find(digest)
    return known.id if known else digest


def admit(store: Store, photo: str, path: Path, name: str) -> list[AnyRecord]:
    """Copy in a photo that the store lacks, and return the record to append. The copy is upright, with no metadata."""
    if store.find(photo):
        return []
    picture = decode(path, MAX_SIDE)
    jpeg = path.read_bytes() if _is_plain_jpeg(path) else as_jpeg(picture)
    store.save_picture(photo, jpeg)
    printable = name.encode(errors="replace").decode()  # a file's name need not be valid Unicode
    return [Photo(photo=photo, stored=hashlib.sha256(jpeg).hexdigest(), name=printable)]


def add_scored(store: Store, results: Iterable[PhotoResult], model: str) -> list[str]:
    """Queue the photos that were scored, with the model's answers, and return their ids."""
    records: dict[str, list[AnyRecord]] = {}
    for result in results:
        if isinstance(result, FailedPhoto) or (photo := photo_id(store, result.path)) in records:
            continue
        known = store.find(photo)
        records[photo] = admit(store, photo, result.path, result.name)
        if not (known and model in known.predictions):
            answers = answers_of(result.labels)
            records[photo].append(Prediction(photo=photo, model=model, answers=answers, confidence=result.confidence))
    store.append([record for group in records.values() for record in group])
    return list(records)


def unscored(store: Store, model: str) -> list[Path]:
    return [store.picture(dossier.id) for dossier in store.dossiers() if model not in dossier.predictions]


def score_into(store: Store, paths: Sequence[Path], score: Score, model: str) -> Iterator[PhotoResult]:
    """Yield each result once it is saved, so that an interrupted run keeps its work."""
    for start in range(0, len(paths), PHOTOS_PER_SAVE):
        results = list(score([(path.name, path) for path in paths[start : start + PHOTOS_PER_SAVE]]))
        add_scored(store, results, model)
        yield from results


def _is_plain_jpeg(path: Path) -> bool:
    """Such a file is kept byte for byte, which spares it a second compression."""
    with Image.open(path) as image:
        segments = {marker for marker, _ in getattr(image, "applist", ())}
        plain = image.format == "JPEG" and image.mode == "RGB" and segments <= PLAIN_JPEG_SEGMENTS
        return plain and max(image.size) <= MAX_SIDE
