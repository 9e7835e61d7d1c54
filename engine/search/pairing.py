"""Which trained retriever may rank a catalogue: only one trained on its backbone and its kind of homes."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import assets
from engine.catalog.store import Catalog
from engine.storage.errors import RoomlensError
from engine.storage.files import digest, file_digest, write_atomically

if TYPE_CHECKING:
    from engine.retrievers.retriever import Retriever


def pair_with_retriever(catalog: Catalog, named: Path | None) -> "tuple[Catalog, Retriever | None]":
    """The named retriever, else the catalogue's own, else the bundled one, with the home vectors that it gives."""
    return _pair(catalog, named)[:2]


def attach_retriever(catalog: Catalog, named: Path | None) -> Catalog:
    """As `pair_with_retriever`, and keep a copy of a named retriever in the catalogue."""
    paired, _, files = _pair(catalog, named)
    for file in files if named else ():
        write_atomically(paired.retriever_folder / file.name, file.read_bytes())
    return paired


def _pair(catalog: Catalog, named: Path | None) -> "tuple[Catalog, Retriever | None, list[Path]]":
    own = [folder for folder in (catalog.retriever_folder, assets.RETRIEVER) if folder.is_dir() and catalog.backbone]
    for folder in [named] if named else own:
        from engine.retrievers.retriever import FILES, Retriever  # imports torch, which inventories do without

        retriever = Retriever.load(folder)
        if (retriever.backbone, retriever.collection) == (catalog.backbone, catalog.collection):
            files = [folder / name for name in FILES]
            identity = digest(*map(file_digest, files))
            if identity != catalog.retriever or catalog.home_vectors is None:
                vectors = retriever.embed_homes(catalog.features, catalog.offsets)
                catalog = replace(catalog, home_vectors=vectors, retriever=identity)
            return catalog, retriever, files
    if named:
        raise RoomlensError(
            f"The retriever in {named} was trained on another catalogue or backbone. "
            f"Train one for this catalogue: roomlens train retriever --data {catalog.root} --out DIR"
        )
    return replace(catalog, home_vectors=None, retriever=None), None, []
