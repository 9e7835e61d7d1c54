"""A catalogue on disk. `catalog.json` is written last and names the other files, so a reader never sees half of one."""

import gzip
import json
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from pydantic import TypeAdapter
from safetensors import SafetensorError

from engine.homes.amounts import CURRENCIES
from engine.homes.home import Home
from engine.homes.views import GLB_FILE, PLAN_FILE, View
from engine.storage.errors import RoomlensError
from engine.storage.files import delete_files, digest, write_atomically

FORMAT = 2
MANIFEST = "catalog.json"
HOMES_FOLDER = "homes"
HOME_LIST = TypeAdapter(list[Home])


@dataclass(frozen=True, eq=False)
class Catalog:
    """Home `i` has the rows `offsets[i]:offsets[i + 1]` of `features`, one float16 unit vector per view.

    `collection` names the population of homes, which a trained retriever is bound to.
    `home_vectors` (homes, k) come from the retriever whose digest is `retriever`.
    """

    root: Path
    homes: Sequence[Home]
    features: np.ndarray
    offsets: np.ndarray
    backbone: str | None
    collection: str
    home_vectors: np.ndarray | None = None
    retriever: str | None = None

    @classmethod
    def assemble(
        cls, root: Path, homes: Sequence[Home], features: Sequence[np.ndarray], backbone: str | None, collection: str
    ) -> "Catalog":
        """From one (views, width) array per home."""
        seen = [rows for rows in features if len(rows)]
        stacked = np.concatenate(seen, dtype=np.float16) if seen else np.zeros((0, 0), np.float16)
        offsets = np.cumsum([0, *map(len, features)])
        return cls(root, homes, stacked, offsets, backbone if seen else None, collection)

    @classmethod
    def open(cls, root: Path) -> "Catalog":
        with _reading(root) as manifest:
            homes = HOME_LIST.validate_json(gzip.decompress((root / manifest["homes"]).read_bytes()))
            if manifest["format"] == 1:
                homes = list(map(_from_format_1, homes))
            arrays = safetensors.numpy.load_file(root / manifest["features"])
            return cls(
                root.resolve(),
                homes,
                arrays["features"],
                arrays["offsets"],
                manifest["backbone"],
                manifest["collection"],
                arrays.get("home_vectors"),
                manifest["retriever"],
            )

    def save(self) -> None:
        """Publish these homes, whose pictures are already in place, and delete the lists that they replace."""
        replaced = _lists_of(self.root)
        arrays = {"features": self.features, "offsets": self.offsets}
        if self.home_vectors is not None:
            arrays["home_vectors"] = np.ascontiguousarray(self.home_vectors)
        homes = gzip.compress(HOME_LIST.dump_json(list(self.homes), exclude_defaults=True), 6, mtime=0)
        manifest = {
            "format": FORMAT,
            "backbone": self.backbone,
            "collection": self.collection,
            "retriever": self.retriever,
            "homes": self._write("homes-{}.json.gz", homes),
            "features": self._write("features-{}.safetensors", safetensors.numpy.save(arrays)),
        }
        write_atomically(self.root / MANIFEST, json.dumps(manifest, indent=2).encode() + b"\n")
        delete_files(self.root, replaced - {manifest["homes"], manifest["features"]})

    @cached_property
    def positions(self) -> dict[str, int]:
        return {home.id: position for position, home in enumerate(self.homes)}

    @property
    def retriever_folder(self) -> Path:
        return self.root / f"retriever-{self.retriever}"

    def home(self, home_id: str) -> Home:
        if home_id not in self.positions:
            raise RoomlensError(f"There is no home {home_id} in this catalogue.")
        return self.homes[self.positions[home_id]]

    def features_of(self, position: int) -> np.ndarray:
        return self.features[self.offsets[position] : self.offsets[position + 1]]

    def folder(self, home: Home) -> Path:
        return self.root / HOMES_FOLDER / home.revision

    def picture(self, home: Home, view: View) -> Path:
        return self.folder(home) / view.file

    def _write(self, pattern: str, content: bytes) -> str:
        name = pattern.format(digest(content))
        write_atomically(self.root / name, content)
        return name


def backbone_of(root: Path) -> str | None:
    """None where there is no catalogue yet, or it has no pictures."""
    if not (root / MANIFEST).exists():
        return None
    with _reading(root) as manifest:
        return manifest["backbone"]


@contextmanager
def _reading(root: Path) -> Iterator[dict[str, Any]]:
    if not (root / MANIFEST).is_file():
        raise RoomlensError(f"{root} is not a catalogue. Make one with `roomlens index SOURCE --out {root}`.")
    try:
        manifest = json.loads((root / MANIFEST).read_bytes())
        if manifest["format"] not in range(1, FORMAT + 1):
            raise RoomlensError(f"{root} has catalogue format {manifest['format']}. Upgrade Roomlens to open it.")
        yield manifest
    except (OSError, EOFError, ValueError, KeyError, TypeError, zlib.error, SafetensorError) as error:
        raise RoomlensError(
            f"{root / MANIFEST} is damaged, or is not Roomlens's ({error}). Index into a new folder."
        ) from error


def _lists_of(root: Path) -> set[str]:
    if not (root / MANIFEST).exists():
        return set()
    with _reading(root) as manifest:
        return {manifest["homes"], manifest["features"]}


def _from_format_1(home: Home) -> Home:
    """It kept a currency as it was typed, and recorded neither a rendered home's other files nor missing ones."""
    currency = home.listing.currency
    listing = replace(home.listing, currency=CURRENCIES.take(currency or "")[0] or currency)
    if any(view.camera for view in home.views):
        return replace(home, listing=listing, other_files=(PLAN_FILE, GLB_FILE), missing_files=None)
    return replace(home, listing=listing)
