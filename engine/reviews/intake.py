"""How photos, and a model's answers about them, get into a store."""

import contextlib
import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from PIL import Image

from engine.photos.decode import as_jpeg, decode
from engine.photos.results import PhotoResult, ScoredPhoto
from engine.reviews.answers import answers_of, extras_of
from engine.reviews.records import Photo, Prediction
from engine.reviews.store import Store
from engine.storage.errors import RoomlensError
from engine.storage.files import file_digest

Score = Callable[[Sequence[tuple[str, Path]]], Iterable[PhotoResult]]

MAX_SIDE = 1600
PLAIN_JPEG_SEGMENTS = {"APP0"}  # the JFIF header; the others hold EXIF, XMP, colour profiles and comments
PHOTOS_PER_SAVE = 16


@dataclass(frozen=True)
class Copy:
    """What a store keeps of a file: an upright JPEG without metadata, and the digests that `Photo` records."""

    jpeg: bytes
    stored: str
    pixels: str

    @classmethod
    def of(cls, path: Path) -> Self:
        picture = decode(path, MAX_SIDE)
        jpeg = path.read_bytes() if _is_plain_jpeg(path) else as_jpeg(picture)
        pixels = str(picture.size).encode() + picture.tobytes()
        return cls(jpeg, hashlib.sha256(jpeg).hexdigest(), hashlib.sha256(pixels).hexdigest())


class Intake:
    """Copies photos into a store, which knows them once the caller has appended `records`."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.records: list[Photo] = []
        self._admitted: dict[str, str] = {}  # any digest of a new photo: its id

    def admit(self, path: Path, name: str) -> str:
        """The photo's id. Files that differ only in metadata are one photo."""
        try:
            digest = file_digest(path)
        except OSError as error:
            raise RoomlensError(f"cannot open the file: {error.strerror}") from error
        if known := self._known(digest):
            return known
        copy = Copy.of(path)
        if known := self._known(copy.pixels) or self._known(copy.stored):
            return known
        if path.resolve() == self.store.picture(digest).resolve():
            raise RoomlensError(f"the store's copy would replace {path}. Keep the store in a folder of its own")
        self.store.save_picture(digest, copy.jpeg)
        printable = name.encode(errors="replace").decode()  # a file's name need not be valid Unicode
        self.records.append(Photo(photo=digest, stored=copy.stored, pixels=copy.pixels, name=printable))
        self._admitted |= dict.fromkeys((digest, copy.stored, copy.pixels), digest)
        return digest

    @contextlib.contextmanager
    def or_nothing(self) -> Iterator[None]:
        """On an error, deletes the new copies: without their records, no one could find them to remove them."""
        try:
            yield
        except BaseException:
            self.store.refresh()  # another process may have added the same photo
            for record in self.records:
                if not self.store.find(record.photo):
                    self.store.picture(record.photo).unlink(missing_ok=True)
            raise

    def _known(self, digest: str) -> str | None:
        dossier = self.store.find(digest)
        return dossier.id if dossier else self._admitted.get(digest)


def add_scored(store: Store, results: Iterable[PhotoResult], model: str) -> list[str]:
    """Queue the photos that were scored, with the model's answers, and return their ids."""
    intake = Intake(store)
    with intake.or_nothing():
        scored = {intake.admit(each.path, each.name): each for each in results if isinstance(each, ScoredPhoto)}
    new = [photo for photo in scored if not ((known := store.find(photo)) and model in known.predictions)]
    store.append([*intake.records, *(_prediction(photo, scored[photo], model) for photo in new)])
    return list(scored)


def score_files(store: Store, paths: Sequence[Path], score: Score, model: str) -> Iterator[PhotoResult]:
    """Yield each result once it is saved, so that an interrupted run keeps its work."""
    for start in range(0, len(paths), PHOTOS_PER_SAVE):
        results = list(score([(path.name, path) for path in paths[start : start + PHOTOS_PER_SAVE]]))
        add_scored(store, results, model)
        yield from results


def unscored(store: Store, model: str) -> list[str]:
    return [dossier.id for dossier in store.dossiers() if model not in dossier.predictions]


def score_stored(store: Store, photos: Sequence[str], score: Score, model: str) -> Iterator[PhotoResult]:
    """As `score_files`, for the store's own photos by their ids."""
    for start in range(0, len(photos), PHOTOS_PER_SAVE):
        batch = photos[start : start + PHOTOS_PER_SAVE]
        results = list(score([(store.dossier(photo).name, store.picture(photo)) for photo in batch]))
        pairs = zip(batch, results, strict=True)
        store.append([_prediction(photo, result, model) for photo, result in pairs if isinstance(result, ScoredPhoto)])
        yield from results


def _prediction(photo: str, result: ScoredPhoto, model: str) -> Prediction:
    answers, extras = answers_of(result.labels), extras_of(result.labels)
    if result.flaws:  # with those that were measured
        extras["flaws"] = list(result.flaws)
    return Prediction(photo=photo, model=model, answers=answers, confidence=result.confidence, extras=extras)


def _is_plain_jpeg(path: Path) -> bool:
    """Such a file is kept byte for byte, which spares it a second compression."""
    with Image.open(path) as image:
        segments = {marker for marker, _ in getattr(image, "applist", ())}
        plain = image.format == "JPEG" and image.mode == "RGB" and segments <= PLAIN_JPEG_SEGMENTS
        return plain and max(image.size) <= MAX_SIDE
