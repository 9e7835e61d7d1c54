"""Files in, one result each out: in order, a batch at a time, and whatever is wrong with some of them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from PIL import Image

from engine.photos.answer import Answer
from engine.photos.decode import decode
from engine.photos.flaws import joined_flaws, measure_flaws
from engine.photos.labels import Labels
from engine.photos.sketch import Sketch
from engine.storage.errors import RoomlensError

UNSURE_BELOW = 0.5  # more likely wrong than right
DECODERS = 4  # enough to keep a GPU busy


@dataclass(frozen=True, eq=False)
class ScoredPhoto:
    """`flaws` joins those that the model saw and those measured from the pixels."""

    name: str
    path: Path
    answer: Answer
    flaws: tuple[str, ...] = ()
    sketch: Sketch | None = None

    @property
    def labels(self) -> Labels:
        return self.answer.labels

    @property
    def confidence(self) -> dict[str, float]:
        return self.answer.confidence

    @property
    def doubtful(self) -> list[str]:
        return [task for task, chance in self.confidence.items() if chance < UNSURE_BELOW]

    @property
    def unsure(self) -> bool:
        """Of the place itself."""
        return ("sub" if self.labels.sub else "main") in self.doubtful

    def to_json(self) -> dict[str, Any]:
        return {
            "file": self.name,
            **self.labels.to_json(),
            "appeal": self.answer.appeal and round(self.answer.appeal, 2),
            "flaws": list(self.flaws),
            "unsure": self.unsure,
            "confidence": {task: round(chance, 3) for task, chance in self.confidence.items()},
        }


@dataclass(frozen=True)
class FailedPhoto:
    name: str
    path: Path
    error: str

    def to_json(self) -> dict[str, Any]:
        return {"file": self.name, "error": self.error}


PhotoResult = ScoredPhoto | FailedPhoto


@dataclass(frozen=True)
class _Decoded:
    name: str
    path: Path
    picture: Image.Image
    flaws: set[str]
    sketch: Sketch

    def scored(self, answer: Answer) -> ScoredPhoto:
        return ScoredPhoto(self.name, self.path, answer, joined_flaws(self.flaws, answer.labels.flaws), self.sketch)


def score_photos(
    score: Callable[[Sequence[Image.Image]], list[Answer]], photos: Iterable[tuple[str, Path]], batch_size: int
) -> Iterator[PhotoResult]:
    """`score` is a `Scorer.score`, called once a batch; `photos` are (name, path), read one batch ahead of it."""
    waiting = iter(photos)
    with ThreadPoolExecutor(DECODERS) as pool:
        coming = pool.map(_decoded, islice(waiting, batch_size))
        while batch := list(coming):
            coming = pool.map(_decoded, islice(waiting, batch_size))
            pictures = [photo.picture for photo in batch if isinstance(photo, _Decoded)]
            answers = iter(score(pictures) if pictures else [])
            yield from (photo.scored(next(answers)) if isinstance(photo, _Decoded) else photo for photo in batch)


def _decoded(photo: tuple[str, Path]) -> _Decoded | FailedPhoto:
    name, path = photo
    try:
        picture = decode(path)
    except RoomlensError as error:
        return FailedPhoto(name, path, str(error))
    return _Decoded(name, path, picture, measure_flaws(picture), Sketch.of(picture))
