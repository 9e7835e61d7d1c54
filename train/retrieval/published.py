"""FArMARe's benchmark, whose features are already computed: packed into three files, or as its authors publish it."""

import pickle
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import safetensors.torch
import torch
from pydantic import TypeAdapter, ValidationError
from safetensors import SafetensorError
from torch import Tensor

from engine.retrievers.bags import Bags
from engine.storage.errors import RoomlensError
from engine.storage.jsonl import lines_of, problem_in
from train.retrieval.data import Dataset, Pairs, divide, number_tags
from train.splits import draw_splits

INDEX = "apartments.jsonl.xz"
AUTHORS_FEATURES = "open_clip_features"
BACKBONE, WIDTH = "ViT-B-32:laion2b_s34b_b79k", 512
COLLECTION = "FArMARe benchmark"


@dataclass(frozen=True)
class PublishedHome:
    """A line of the index."""

    id: str
    split: str
    description: str
    sentence_rows: list[int]
    first_view_row: int
    view_tags: list[str | None]


def sentences(description: str) -> list[str]:
    """As the authors split a description."""
    return description.split(".")[:-1]


def read_packed(folder: Path) -> Dataset:
    try:
        entries = _read_index(folder / INDEX)
        views, features = _unpack(folder / "views.safetensors"), _unpack(folder / "sentences.safetensors")
        return _dataset(
            {entry.id: entry.description for entry in entries},
            [views.narrow(0, entry.first_view_row, len(entry.view_tags)) for entry in entries],
            [[features[row] for row in entry.sentence_rows] for entry in entries],
            entries,
        )
    except (OSError, ValueError, LookupError, RuntimeError, SafetensorError) as error:
        raise RoomlensError(f"Cannot read the benchmark in {folder}: {error}") from error


def read_authors(folder: Path) -> Dataset:
    """One file per home. An index beside them supplies the official split and the tags."""
    try:
        entries = _read_index(folder / INDEX) if (folder / INDEX).is_file() else []
        ids = [entry.id for entry in entries] or sorted(path.stem for path in folder.glob("descriptions/*.txt"))
        return _dataset(
            {home: (folder / "descriptions" / f"{home}.txt").read_text(encoding="utf-8-sig").strip() for home in ids},
            _read_tensors(folder, f"{AUTHORS_FEATURES}/images*/*.pt", ids),
            [rows.unbind() for rows in _read_tensors(folder, f"{AUTHORS_FEATURES}/descriptions*/sentences/*.pt", ids)],
            entries,
        )
    except (OSError, EOFError, ValueError, RuntimeError) as error:
        raise RoomlensError(f"Cannot read the authors' files in {folder}: {error}") from error


def _dataset(
    texts: Mapping[str, str],
    views: Sequence[Tensor],
    features: Sequence[Sequence[Tensor]],
    entries: Sequence[PublishedHome],
) -> Dataset:
    splits = [entry.split for entry in entries] or draw_splits(list(texts))
    known: dict[str, Tensor] = {}
    for (home, text), rows in zip(texts.items(), features, strict=True):
        if not 0 < len(rows) == len(sentences(text)):
            raise ValueError(f"home {home} has {len(sentences(text))} sentences, and features for {len(rows)}")
        known |= dict(zip(sentences(text), rows, strict=True))
    bags = Bags.of(views)
    tags = [tag for entry in entries for tag in entry.view_tags] or [None] * len(bags.rows)
    if len(tags) != len(bags.rows):
        raise ValueError(f"{INDEX} has tags for {len(tags)} views, and there are {len(bags.rows)}")

    def encode(queries: Sequence[str]) -> Bags:
        return Bags.of([torch.stack([known[sentence] for sentence in sentences(query)]) for query in queries])

    pairs = Pairs(list(texts), list(texts.values()), bags, number_tags(tags))
    widths = bags.width, len(features[0][0])
    backbone = BACKBONE if widths == (WIDTH, WIDTH) else "an unnamed backbone of widths {} and {}".format(*widths)
    return Dataset(*divide(pairs, splits), encode, backbone, COLLECTION, joint=widths[0] == widths[1])


def _read_index(path: Path) -> list[PublishedHome]:
    parse = TypeAdapter(PublishedHome).validate_json
    entries = []
    for number, line in lines_of(path):
        try:
            entries.append(parse(line))
        except ValidationError as error:
            raise RoomlensError(f"{path}, line {number}: {problem_in(error)}") from error
    return entries


def _unpack(path: Path) -> Tensor:
    stored = safetensors.torch.load_file(path)
    return stored["codes"] * stored["step"] + stored["low"]


def _read_tensors(folder: Path, pattern: str, ids: Sequence[str]) -> list[Tensor]:
    """The (rows, width) features of each home, from `ID.pt` or `PREFIX_ID.pt`."""
    paths = {name: path for path in folder.glob(pattern) for name in (path.stem, path.stem.rpartition("_")[2])}
    tensors = []
    for home in ids:
        if home not in paths:
            raise ValueError(f"no file in {pattern} is named after home {home}")
        try:
            tensor = torch.load(paths[home], map_location="cpu", weights_only=True)
        except pickle.UnpicklingError:
            tensor = None
        if not isinstance(tensor, Tensor):
            raise ValueError(f"{paths[home]} does not hold a plain tensor")
        tensors.append(tensor.detach().reshape(-1, tensor.shape[-1]))
    return tensors
