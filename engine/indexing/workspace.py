"""A catalogue while it is updated. Each finished home is a checkpoint until all are published."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import safetensors.numpy
from pydantic import TypeAdapter

from engine.catalog.store import HOMES_FOLDER, MANIFEST, Catalog
from engine.homes.home import Home
from engine.indexing.building import Indexed
from engine.retrievers.manifest import FILES as RETRIEVER_FILES
from engine.search.pairing import attach_retriever
from engine.storage.errors import RoomlensError
from engine.storage.files import delete_files, write_atomically

CHECKPOINT = "unpublished.safetensors"
HOME = TypeAdapter(Home)


class Workspace:
    """`old` is the catalogue as published. It and the checkpoints are the record of every file that may be deleted."""

    def __init__(self, root: Path, backbone: str) -> None:
        self.root, self.backbone = root, backbone
        self.old = Catalog.open(root) if (root / MANIFEST).exists() else Catalog.assemble(root, [], [], None, "")
        if self.old.backbone not in {None, backbone}:
            raise RoomlensError(
                f"{root} was indexed with {self.old.backbone}, whose features do not mix with {backbone}'s. "
                "Index into a new folder."
            )
        self.published = {home.id: (home, self.old.features_of(row)) for row, home in enumerate(self.old.homes)}
        self._checkpoints: dict[str, dict[str, Indexed]] = {}  # by id, then by revision
        for path in (root / HOMES_FOLDER).glob(f"*/{CHECKPOINT}"):
            arrays = safetensors.numpy.load_file(path)
            self._note((HOME.validate_json(arrays["home"].tobytes()), arrays["features"]))

    def last_good(self, home_id: str) -> Home | None:
        return self.published[home_id][0] if home_id in self.published else None

    def done(self, home_id: str) -> dict[str, Indexed]:
        """The versions of a home whose pictures are in place, by revision."""
        done = dict(self._checkpoints.get(home_id, {}))
        home = self.last_good(home_id)
        if home and all(self.old.picture(home, view).exists() for view in home.views):
            done[home.revision] = self.published[home_id]
        return done

    def checkpoint(self, indexed: Indexed, files: Mapping[str, bytes]) -> None:
        home, features = indexed
        arrays = {"home": np.frombuffer(HOME.dump_json(home), np.uint8), "features": features}
        for name, content in {**files, CHECKPOINT: safetensors.numpy.save(arrays)}.items():
            write_atomically(self.old.folder(home) / name, content)
        self._note(indexed)

    def publish(self, indexed: Sequence[Indexed], retriever: Path | None) -> Catalog:
        homes, features = zip(*indexed, strict=True)
        catalog = Catalog.assemble(self.root, homes, features, self.backbone, self._collection(homes))
        catalog = attach_retriever(replace(catalog, retriever=self.old.retriever), retriever)
        catalog.save()
        self._delete_replaced(catalog)
        return catalog

    def _note(self, indexed: Indexed) -> None:
        self._checkpoints.setdefault(indexed[0].id, {})[indexed[0].revision] = indexed

    def _delete_replaced(self, catalog: Catalog) -> None:
        unpublished = [home for versions in self._checkpoints.values() for home, _ in versions.values()]
        for home in unpublished:
            delete_files(catalog.folder(home), [CHECKPOINT])
        live = {home.revision for home in catalog.homes}
        for home in (*self.old.homes, *unpublished):
            if home.files and home.revision not in live and home.revision.isalnum():  # a digest, never a path
                delete_files(catalog.folder(home), home.files)
        if self.old.retriever not in (None, catalog.retriever):
            delete_files(self.old.retriever_folder, RETRIEVER_FILES)

    def _collection(self, homes: Sequence[Home]) -> str:
        """Homes of one generator are one population, wherever they are indexed. Any other catalogue is its own."""
        generators = {home.generator for home in homes}
        if len(generators) == 1 and homes[0].generator:
            return homes[0].generator
        was_its_own = self.old.homes and self.old.collection != self.old.homes[0].generator
        return self.old.collection if was_its_own else uuid.uuid4().hex
