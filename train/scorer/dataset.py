"""A folder of labelled photos: `labels.jsonl` beside the files that it names."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from PIL import Image

from engine.photos.decode import decode
from engine.photos.labels import TASKS, Labels, answer_text
from engine.storage.errors import RoomlensError
from engine.storage.files import digest, file_digest
from engine.storage.jsonl import lines_of

SPLITS = ("train", "val", "test")


@dataclass(frozen=True)
class Example:
    path: Path
    split: str
    labels: Labels

    @cached_property
    def digest(self) -> str:
        return file_digest(self.path)

    def picture(self) -> Image.Image:
        try:
            return decode(self.path)
        except RoomlensError as error:
            raise RoomlensError(f"{self.path}: {error}") from error


def read_examples(*folders: Path) -> list[Example]:
    examples = []
    for folder in dict.fromkeys(folders):
        for number, line in lines_of(folder / "labels.jsonl"):
            try:
                examples.append(_example(folder, json.loads(line, parse_float=_whole_if_possible)))
            except (RoomlensError, ValueError, RecursionError) as error:
                raise RoomlensError(f"{folder / 'labels.jsonl'}, line {number}: {error}") from error
    return examples


def in_split(examples: Sequence[Example], split: str, required: bool = True) -> list[Example]:
    chosen = [example for example in examples if example.split == split]
    if required and not chosen:
        raise RoomlensError(f'No line of labels.jsonl has "split": "{split}".')
    return chosen


def spread_over(examples: Sequence[Example], most: int) -> list[Example]:
    """A sample from all of them, since files are often in order of source or kind."""
    return sorted(examples, key=lambda each: each.digest)[:most]


def fingerprint(examples: Sequence[Example]) -> str:
    return digest(*(json.dumps([each.path.name, each.path.stat().st_size, each.labels.to_json()]) for each in examples))


def statistics(examples: Sequence[Example]) -> list[dict[str, object]]:
    """How many photos of each split have each answer."""
    splits = [split for split in SPLITS if in_split(examples, split, required=False)]
    rows: list[dict[str, object]] = []
    for task in TASKS:
        pairs = [(answer_text(each.labels[task]), each.split) for each in examples if each.labels[task] is not None]
        counts = Counter(pairs)
        for answer in sorted({answer for answer, _ in pairs}):
            rows.append({"task": task, "answer": answer} | {split: counts[answer, split] for split in splits})
    return rows


def _whole_if_possible(number: str) -> float:
    """pandas writes a count as 4.0 wherever its column has a null."""
    return int(float(number)) if float(number).is_integer() else float(number)


def _example(folder: Path, record: object) -> Example:
    if not isinstance(record, dict) or not isinstance(record.get("file"), str):
        raise RoomlensError('expected an object with a "file"')
    if record.get("split") not in SPLITS:
        raise RoomlensError(f"split must be one of {', '.join(SPLITS)}, not {record.get('split')!r}")
    path = folder / record["file"].replace("\\", "/")
    if not path.is_file():
        raise RoomlensError(f"there is no file {record['file']}")
    return Example(path, record["split"], Labels.parse(record))
