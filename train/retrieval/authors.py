"""The official split and the tags in a clone of FArMARe's repository.

They are pickles, and loading a pickle runs its code. So only their literals are read, in order, and nothing is built.
"""

import pickletools
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

HOMES = "houses_data/houses_data.pkl"
SPLIT = "train_evaluation/indices/indices.pkl"
TAGS = "yolo/images_tags_info_customdataset_v8.pkl"
TRAIN_SHARE, VAL_SHARE = 0.7, 0.15


def official_splits(clone: Path) -> dict[str, str]:
    """Each home's split, in the authors' order. Their tensors are slices of one shuffle, stored whole in each."""
    ids = [str(value) for key, value in pairwise(_literals(clone / HOMES)) if key == "json_file"]
    stored = next((value for value in _literals(clone / SPLIT) if isinstance(value, bytes)), b"")
    shuffled = np.frombuffer(stored[-8 * len(ids) :], "<i8").tolist()  # torch writes the numbers last, as they are
    if sorted(shuffled) != list(range(len(ids))):
        raise ValueError(f"{SPLIT} is no shuffle of the {len(ids)} homes in {HOMES}")
    ends = {"train": int(len(ids) * TRAIN_SHARE), "val": int(len(ids) * (VAL_SHARE + TRAIN_SHARE)), "test": len(ids)}
    splits = {number: next(split for split, end in ends.items() if at < end) for at, number in enumerate(shuffled)}
    return {home: splits[number] for number, home in enumerate(ids)}


def official_tags(clone: Path) -> dict[str, list[str | None]]:
    """Each home's tags by their pictures' names, which is the order of its features."""
    pairs = list(pairwise(_literals(clone / TAGS)))
    homes = [str(value) for key, value in pairs if key == "json_file"]
    pictures: list[dict[str, list]] = []
    for key, value in pairs:
        if key == "image_tags":
            pictures.append({"name": [], "tag": []})
        elif key in ("name", "tag"):
            pictures[-1][str(key)].append(value)
    return {
        home: [tag for _, tag in sorted(zip(own["name"], own["tag"], strict=True))]
        for home, own in zip(homes, pictures, strict=True)
    }


def _literals(path: Path) -> Iterator[object]:
    """What each instruction that is no bookkeeping holds or repeats, and None if it holds nothing."""
    remembered: dict[object, object] = {}
    last = None
    for instruction, argument, _ in pickletools.genops(path.read_bytes()):
        if instruction.name == "MEMOIZE" or instruction.name.endswith("PUT"):
            remembered[len(remembered) if argument is None else argument] = last
        elif instruction.name != "FRAME":
            last = remembered[argument] if instruction.name.endswith("GET") else argument
            yield last
