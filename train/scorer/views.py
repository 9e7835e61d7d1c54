"""Each photo's frozen features, computed once and kept on disk, as it is and as a small, mirrored copy."""

import io
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import torch
from PIL import Image, ImageOps
from safetensors import safe_open
from safetensors.torch import save
from tqdm import tqdm

from engine.photos.decode import as_jpeg
from engine.photos.models.features import Encoders, Features
from engine.storage.files import digest, file_digest, write_atomically
from train.scorer.dataset import Example

CACHE_VERSION = "1"
SMALL_SIDE = 128


@dataclass(frozen=True)
class TrainingView:
    example: Example
    shrink: bool
    file: Path

    @cached_property
    def small(self) -> bool:
        return self.shrink or max(self.example.picture().size) <= SMALL_SIDE

    def picture(self) -> Image.Image:
        return shrunk(ImageOps.mirror(self.example.picture())) if self.shrink else self.example.picture()


def shrunk(picture: Image.Image) -> Image.Image:
    """Like the smallest photos in the data, so that among such copies sharpness says nothing about the label."""
    return Image.open(io.BytesIO(as_jpeg(picture.resize((SMALL_SIDE, SMALL_SIDE), Image.Resampling.LANCZOS), 75)))


def views_of(examples: Sequence[Example], shrink: bool, cache: Path, encoders_name: str) -> list[TrainingView]:
    return [
        TrainingView(each, shrink, cache / digest(CACHE_VERSION, encoders_name, file_digest(each.path), str(shrink)))
        for each in examples
    ]


def training_views(examples: Sequence[Example], cache: Path, encoders_name: str) -> list[TrainingView]:
    """Every photo as it is, then a small copy of each that is not small already."""
    originals = views_of(examples, False, cache, encoders_name)
    return originals + views_of([view.example for view in originals if not view.small], True, cache, encoders_name)


def encode_missing(views: Sequence[TrainingView], encoders: Encoders) -> None:
    missing, size = [view for view in views if not view.file.exists()], encoders.hardware.batch_size
    for start in tqdm(range(0, len(missing), size), "features", disable=not missing):
        batch = missing[start : start + size]
        features = encoders([view.picture() for view in batch])
        for row, view in enumerate(batch):
            write_atomically(view.file, save({name: rows[row].cpu().contiguous() for name, rows in features.items()}))


def load_features(views: Sequence[TrainingView], names: Collection[str], device: torch.device) -> Features:
    rows = []
    for view in views:
        with safe_open(view.file, "pt") as file:
            rows.append({name: file.get_tensor(name) for name in names})
    return {name: torch.stack([row[name] for row in rows]).to(device) for name in names}
