"""The one owner of the models and the catalogue. The page, the HTTP API and the command line all call it.

Everything loads on first use, imports included, so a command pays only for what it touches.
"""

from __future__ import annotations

import functools
import gc
import threading
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import psutil

import assets
from engine.models import defaults
from engine.storage.errors import RoomlensError

if TYPE_CHECKING:
    from PIL import Image

    from engine.catalog.store import Catalog
    from engine.models.backbone import Backbone
    from engine.models.entailment import Entailment
    from engine.models.hardware import Hardware
    from engine.photos.answer import Answer
    from engine.photos.models.scorer import Scorer
    from engine.photos.results import PhotoResult
    from engine.scenes.render.renderer import Renderer
    from engine.search.results import Results
    from engine.search.searcher import Searcher


@dataclass(frozen=True)
class Settings:
    """None means: the retriever that the catalogue was indexed with, no adapter, the VLM that the adapter names."""

    catalog: Path = assets.DEMO_CATALOG
    retriever: Path | None = None
    adapter: Path | None = assets.SCORER
    vlm: str | None = None
    search_on_cpu: bool = False


class Engine:
    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings()
        self._parts: dict[Hashable, Any] = {}
        self._loading: dict[Hashable, threading.Lock] = {}
        # One thread, a batch at a time: requests take turns, and each thread that ran a model would keep its buffers.
        self._scoring = ThreadPoolExecutor(1, "scoring")
        self._resources = ExitStack()

    def __reduce__(self) -> tuple[Callable[..., Engine], tuple[Settings, str]]:
        """Only the settings travel to another process, such as a Ray worker, which loads its own models once."""
        return _engine_of_this_process, (self.settings, next(iter(self.scorers)))

    def search(self, wish: str, top: int = 10, only: Collection[str] = ()) -> Results:
        """`only` ranks just those homes. `searcher` has the controls that a page needs."""
        return self.searcher.search(wish, top, only=only)

    def score(self, photos: Iterable[tuple[str, Path]], model: str | None = None) -> Iterator[PhotoResult]:
        """One result for each (name, path), in order, as batches finish. `model` is a key of `scorers`."""
        from engine.photos.results import score_photos

        self._adapter(model)  # an unknown name is refused even if there is no photo
        return score_photos(functools.partial(self.score_pictures, model=model), photos, self.photos_per_batch)

    @property
    def photos_per_batch(self) -> int:
        return self.hardware.batch_size

    def score_pictures(self, pictures: Sequence[Image.Image], model: str | None = None) -> list[Answer]:
        return self._scoring.submit(self.scorer(model).score, pictures).result()

    @property
    def catalog(self) -> Catalog:
        from engine.catalog.store import Catalog

        return self._once("catalog", lambda: Catalog.open(self.settings.catalog))

    @property
    def searcher(self) -> Searcher:
        return self._once("searcher", self._load_searcher)

    @property
    def scorers(self) -> dict[str, Path | None]:
        """The adapters on offer, by name. The first is the default: the one in the settings."""
        adapter = self.settings.adapter
        bundled = (name for name, folder in assets.SCORERS.items() if adapter and folder == adapter.resolve())
        return {next(bundled, "custom" if adapter else "untuned"): adapter} | assets.SCORERS

    def scorer(self, model: str | None = None) -> Scorer:
        adapter = self._adapter(model)
        with self.hardware.turn:
            return self._once(("scorer", adapter), lambda: self._load_scorer(adapter))

    @property
    def scorer_name(self) -> str:
        return self.name_of(None)

    def name_of(self, model: str | None) -> str:
        """The name under which a model's answers are stored. It changes with the weights."""
        from engine.photos.models.adapter import adapter_name

        adapter = self._adapter(model)
        return self._once(("scorer name", adapter), lambda: adapter_name(adapter))

    @property
    def hardware(self) -> Hardware:
        from engine.models.hardware import best_hardware

        return self._once("hardware", best_hardware)

    @property
    def renderer(self) -> Renderer:
        """Belongs to the thread that first asks for it, so never use it in the web process."""
        from engine.scenes.render.renderer import Renderer

        return self._once("renderer", lambda: self._resources.enter_context(Renderer()))

    def backbone(self, name: str, hardware: Hardware | None = None) -> Backbone:
        chosen = hardware or self.hardware
        with chosen.turn:
            return self._once((name, chosen), lambda: _load_backbone(name, chosen))

    def search_backbone(self) -> Backbone:
        from engine.models.hardware import cpu_hardware

        name = self.catalog.backbone or defaults.BACKBONE
        return self.backbone(name, cpu_hardware() if self.settings.search_on_cpu else None)

    def entailment(self) -> Entailment:
        from engine.models.entailment import Entailment
        from engine.models.hardware import cpu_hardware

        hardware = cpu_hardware() if self.settings.search_on_cpu else self.hardware
        with hardware.turn:
            return self._once("entailment", lambda: Entailment(defaults.ENTAILMENT, assets.READER, hardware))

    def close(self) -> None:
        self._resources.close()
        self._parts.clear()

    def _adapter(self, model: str | None) -> Path | None:
        scorers = self.scorers
        if model is not None and model not in scorers:
            raise RoomlensError(f"The model must be one of {', '.join(scorers)}.")
        return scorers[model or next(iter(scorers))]

    def _load_scorer(self, adapter: Path | None) -> Scorer:
        from engine.photos.models.scorer import Scorer, manifest_of

        vlm = self.settings.vlm if adapter == self.settings.adapter else None
        return Scorer(manifest_of(adapter, vlm), adapter, self.hardware, self.backbone)

    def _load_searcher(self) -> Searcher:
        from engine.search.pairing import pair_with_retriever
        from engine.search.searcher import Searcher

        catalog, retriever = pair_with_retriever(self.catalog, self.settings.retriever)
        return Searcher(catalog, self.search_backbone, retriever, self.entailment)

    def _once[Part](self, key: Hashable, load: Callable[[], Part]) -> Part:
        # A lock for each part, so that search never waits for the scorer to load.
        with self._loading.setdefault(key, threading.Lock()):
            if key not in self._parts:
                gc.disable()  # a load makes millions of lasting objects, and rescanning them takes a fifth of it
                try:
                    self._parts[key] = load()
                finally:
                    gc.enable()
                psutil.heap_trim()  # and much that does not last, which the allocator would keep
            return self._parts[key]


@functools.cache
def _engine_of_this_process(settings: Settings, scorer: str) -> Engine:
    """A bundled scorer is found by its name, since Roomlens may be installed elsewhere here."""
    return Engine(replace(settings, adapter=assets.SCORERS.get(scorer, settings.adapter)))


def _load_backbone(name: str, hardware: Hardware) -> Backbone:
    from engine.models.backbone import Backbone

    return Backbone(name, hardware)
