"""Brings a catalogue up to date with its sources. Each finished home is a checkpoint until all are published."""

import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np
import safetensors.numpy
from filelock import FileLock, Timeout
from PIL import Image
from pydantic import TypeAdapter
from tqdm import tqdm

from engine.catalog.store import HOMES_FOLDER, MANIFEST, Catalog
from engine.homes.home import Home
from engine.homes.listing import Listing
from engine.indexing.builders import Original, PhotoFolder, Recipe
from engine.indexing.cluster import spread
from engine.indexing.sources import Source, open_source
from engine.photos.answer import Answer
from engine.scenes.render.renderer import Renderer
from engine.search.pairing import attach_retriever
from engine.storage.errors import RoomlensError, SetupError
from engine.storage.files import digest, write_atomically

if TYPE_CHECKING:
    from engine.models.backbone import Backbone

CHECKPOINT = "unpublished.safetensors"
HOME = TypeAdapter(Home)
NO_FEATURES = np.zeros((0, 0), np.float16)

Indexed = tuple[Home, np.ndarray]


class Models(Protocol):
    """What indexing may need. Each loads on first use, so a run that finds nothing changed loads none."""

    @property
    def renderer(self) -> Renderer: ...

    @property
    def scorer_name(self) -> str: ...

    def score_pictures(self, pictures: Sequence[Image.Image]) -> list[Answer]: ...

    def backbone(self, name: str) -> "Backbone": ...


@dataclass
class Report:
    """`broken` gives the cause for each name. A home that is broken now keeps its last good version."""

    built: int = 0
    unchanged: int = 0
    removed: int = 0
    homes: int = 0
    trained_retriever: bool = False
    broken: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _Job:
    original: Original
    recipe: Recipe
    done: frozenset[str]  # revisions of this home that the catalogue has


@dataclass(frozen=True)
class _Outcome:
    """With neither `indexed` nor `error`, the revision was already done."""

    revision: str = ""
    indexed: Indexed | None = None
    files: dict[str, bytes] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    error: str | None = None


def index(
    paths: Sequence[Path],
    out: Path,
    recipe: Recipe,
    models: Models,
    warn: Callable[[str], None],
    ray: str | None = None,
    retriever: Path | None = None,
) -> Report:
    """Homes that came from other paths stay. Of these paths, homes that are gone are removed."""
    with _exclusively(out):
        run = _Run(out, recipe, warn)
        sources = [open_source(path, out, warn, run.report_broken) for path in paths]
        for source in sources:
            run.add(source, models, ray)
        run.remove_gone(sources)
        run.publish(retriever)
    return run.report


class _Run:
    def __init__(self, out: Path, recipe: Recipe, warn: Callable[[str], None]) -> None:
        self.out, self.recipe, self.warn = out, recipe, warn
        self.report = Report()
        self.old = Catalog.open(out) if (out / MANIFEST).exists() else Catalog.assemble(out, [], [], None, "")
        if self.old.backbone not in {None, recipe.backbone}:
            raise RoomlensError(
                f"{out} was indexed with {self.old.backbone}, whose features do not mix with {recipe.backbone}'s. "
                "Index into a new folder."
            )
        self.homes = {home.id: (home, self.old.features_of(row)) for row, home in enumerate(self.old.homes)}
        self.checkpoints: dict[str, dict[str, Indexed]] = {}  # by id, then by revision
        for path in (out / HOMES_FOLDER).glob(f"*/{CHECKPOINT}"):
            arrays = safetensors.numpy.load_file(path)
            home = HOME.validate_json(arrays["home"].tobytes())
            self.checkpoints.setdefault(home.id, {})[home.revision] = home, arrays["features"]
        self.seen: set[str] = set()

    def report_broken(self, name: str, cause: str) -> None:
        self.report.broken[name] = cause
        self.warn(f"{name} is broken: {cause}")

    def add(self, source: Source, models: Models, ray: str | None) -> None:
        for home in source.ready:
            if self._is_first(home.id):
                self._keep((home, NO_FEATURES), source, built=home.revision not in self._done(home.id))
        jobs = [
            _Job(original, self.recipe, frozenset(self._done(original.id)))
            for original in source.originals
            if self._is_first(original.id)
        ]
        outcomes = tqdm(spread(_build, jobs, models, ray), total=len(jobs), unit="home", disable=not jobs)
        for outcome, job in zip(outcomes, jobs, strict=True):
            name = job.original.id
            for warning in outcome.warnings:
                self.warn(f"{name}: {warning}")
            if outcome.error:
                self.report_broken(name, outcome.error)
            elif outcome.indexed:
                self._checkpoint(outcome.indexed, outcome.files)
                self._keep(outcome.indexed, source, built=True)
            else:
                self._keep(self._done(name)[outcome.revision], source, built=False)

    def remove_gone(self, sources: Sequence[Source]) -> None:
        # A broken line of an inventory has no id, and may be the very home that seems gone.
        trusted = {source.key for source in sources if source.originals or not self.report.broken}
        present = self.seen | set(self.report.broken)
        for home, _ in list(self.homes.values()):
            if home.source in trusted and home.id not in present:
                del self.homes[home.id]
                self.report.removed += 1

    def publish(self, retriever: Path | None) -> None:
        if not self.report.built + self.report.unchanged:
            raise RoomlensError("No home could be indexed, so nothing was changed.")
        homes, features = zip(*self.homes.values(), strict=True)
        catalog = Catalog.assemble(self.out, homes, features, self.recipe.backbone, self._collection(homes))
        catalog = attach_retriever(replace(catalog, retriever=self.old.retriever), retriever)
        catalog.save()
        for checkpoint in (self.out / HOMES_FOLDER).glob(f"*/{CHECKPOINT}"):
            checkpoint.unlink()
        self.report.homes, self.report.trained_retriever = len(homes), catalog.retriever is not None

    def _collection(self, homes: Sequence[Home]) -> str:
        """Homes of one generator are one population, wherever they are indexed. Any other catalogue is its own."""
        generators = {home.generator for home in homes}
        if len(generators) == 1 and homes[0].generator:
            return homes[0].generator
        was_its_own = self.old.homes and self.old.collection != self.old.homes[0].generator
        return self.old.collection if was_its_own else uuid.uuid4().hex

    def _is_first(self, home_id: str) -> bool:
        if home_id in self.seen:
            self.report_broken(home_id, "an earlier home has the same id, and only that one is kept")
            return False
        self.seen.add(home_id)
        return True

    def _done(self, home_id: str) -> dict[str, Indexed]:
        published = [self.homes[home_id]] if home_id in self.homes else []
        return self.checkpoints.get(home_id, {}) | {
            home.revision: (home, features)
            for home, features in published
            if all(self.old.picture(home, view).exists() for view in home.views)
        }

    def _checkpoint(self, indexed: Indexed, files: dict[str, bytes]) -> None:
        home, features = indexed
        arrays = {"home": np.frombuffer(HOME.dump_json(home), np.uint8), "features": features}
        for name, content in (files | {CHECKPOINT: safetensors.numpy.save(arrays)}).items():
            write_atomically(self.old.folder(home) / name, content)

    def _keep(self, indexed: Indexed, source: Source, built: bool) -> None:
        home, features = indexed
        description, listing = source.said.get(home.id, ("", Listing()))
        if home.facts:
            description = home.description  # search reads a scene's own description back
        self.homes[home.id] = replace(home, source=source.key, description=description, listing=listing), features
        self.report.built += built
        self.report.unchanged += not built


def _build(models: Models, job: _Job) -> _Outcome:
    original, recipe = job.original, job.recipe
    try:
        fingerprint = (
            original.fingerprint(models.scorer_name) if isinstance(original, PhotoFolder) else original.fingerprint()
        )
        revision = digest(original.id, fingerprint, repr(recipe))
        if revision in job.done:
            return _Outcome(revision)
        backbone = models.backbone(recipe.backbone)
        if isinstance(original, PhotoFolder):
            draft = original.draft(models.score_pictures, recipe)
        else:
            draft = original.draft(models.renderer, recipe)
    except SetupError:
        raise
    except (RoomlensError, OSError) as error:
        return _Outcome(error=str(error))
    except Exception as error:  # one odd scene in thousands must not end a run of hours
        return _Outcome(error=f"{type(error).__name__}: {error}")
    features = backbone.encode_images(draft.pictures).astype(np.float16)
    return _Outcome(revision, (replace(draft.home, revision=revision), features), draft.files, draft.warnings)


@contextmanager
def _exclusively(out: Path) -> Iterator[None]:
    try:
        with FileLock(out / ".lock", blocking=False):
            yield
    except Timeout as error:
        raise RoomlensError(f"Another `roomlens index` is writing to {out}. Wait for it to finish.") from error
