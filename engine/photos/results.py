"""Files in, one result each out: in order, a batch at a time, and whatever is wrong with some of them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from engine.photos.answer import Answer
from engine.photos.decode import decode
from engine.photos.flaws import find_flaws
from engine.photos.labels import Labels
from engine.storage.errors import RoomlensError

DOUBTFUL_BELOW = 0.5  # more likely wrong than right
TOSS_UP_BELOW = 0.6


@dataclass(frozen=True)
class ScoredPhoto:
    name: str
    path: Path
    labels: Labels
    confidence: dict[str, float]
    flaws: tuple[str, ...] = ()
    embedding: np.ndarray | None = field(default=None, compare=False, repr=False)

    @property
    def doubtful(self) -> list[str]:
        return [task for task, chance in self.confidence.items() if chance < DOUBTFUL_BELOW]

    def to_json(self) -> dict[str, Any]:
        unsure = self.confidence.get("sub", self.confidence["main"]) < TOSS_UP_BELOW
        confidence = {task: round(chance, 3) for task, chance in self.confidence.items()}
        return {"file": self.name, **self.labels.to_json(), "unsure": unsure, "confidence": confidence}


@dataclass(frozen=True)
class FailedPhoto:
    name: str
    path: Path
    error: str

    def to_json(self) -> dict[str, Any]:
        return {"file": self.name, "error": self.error}


PhotoResult = ScoredPhoto | FailedPhoto


def score_photos(
    score: Callable[[Sequence[Image.Image]], list[Answer]], photos: Iterable[tuple[str, Path]], batch_size: int
) -> Iterator[PhotoResult]:
    """`score` is a `Scorer.score`, called once a batch; `photos` are (name, path), read only as they are needed."""
    waiting = iter(photos)
    while batch := list(islice(waiting, batch_size)):
        decoded = [_picture_or_error(path) for _, path in batch]
        pictures = [picture for picture in decoded if not isinstance(picture, str)]
        answers = iter(score(pictures) if pictures else [])
        for (name, path), picture in zip(batch, decoded, strict=True):
            if isinstance(picture, str):
                yield FailedPhoto(name, path, picture)
            else:
                answer = next(answers)
                flaws = find_flaws(picture)
                yield ScoredPhoto(name, path, answer.labels, answer.confidence, flaws, answer.embedding)


def _picture_or_error(path: Path) -> Image.Image | str:
    try:
        return decode(path)
    except RoomlensError as error:
        return str(error)
