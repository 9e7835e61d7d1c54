"""`score`: photos in, labels and advice out."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.options import AdapterFolder, AsJson, ModelName, RayAddress, chosen_adapter, print_json
from engine.storage.errors import RoomlensError

if TYPE_CHECKING:
    from engine.engine import Engine
    from engine.photos.report.gallery import Gallery
    from engine.photos.results import PhotoResult

PHOTOS_PER_RAY_TASK = 16


def score(
    paths: Annotated[list[Path], typer.Argument(help="Photos, or folders of them.")],
    export: Annotated[
        Path | None, typer.Option(help="Treat them as one listing: write a CSV, JSON and zip here.")
    ] = None,
    model: ModelName = None,
    adapter: AdapterFolder = None,
    untuned: Annotated[bool, typer.Option("--untuned", help="Use no adapter.")] = False,
    vlm: Annotated[str | None, typer.Option(help="A transformers image-text model. Default: the adapter's.")] = None,
    ray: RayAddress = None,
    as_json: AsJson = False,
) -> None:
    """Tell what each photo shows, how good it is, and what to change. Fails only if none can be scored."""
    from engine.engine import Engine, Settings
    from engine.photos.decode import find_photos
    from engine.photos.report.export import check_free, record_of, write_exports
    from engine.photos.report.gallery import arrange
    from engine.photos.results import ScoredPhoto

    if untuned and (model or adapter):
        raise RoomlensError(f"{'--model' if model else '--adapter'} cannot go with --untuned.")
    if export:
        check_free(export)
    engine = Engine(Settings(adapter=None if untuned else chosen_adapter(model, adapter), vlm=vlm))
    listing, scored = [], 0
    for photo in _results(engine, ((str(path), path) for path in find_photos(paths)), ray):
        print_json(record_of(photo)) if as_json else print(_described(photo), flush=True)
        scored += isinstance(photo, ScoredPhoto)
        if export:
            listing.append(photo)
    if not scored:
        raise RoomlensError(f"No photo could be scored in {', '.join(map(str, paths[:3]))}.")
    if export:
        gallery = arrange(listing)
        print(_plan(gallery, write_exports(gallery, export)), file=sys.stderr)


def _results(engine: "Engine", photos: Iterator[tuple[str, Path]], ray: str | None) -> Iterable["PhotoResult"]:
    from engine.indexing.cluster import spread

    if ray is None:
        return engine.score(photos)
    tasks = iter(lambda: [(name, path.resolve()) for name, path in islice(photos, PHOTOS_PER_RAY_TASK)], [])
    return chain.from_iterable(spread(_score_all, tasks, engine, ray))


def _score_all(engine: "Engine", photos: list[tuple[str, Path]]) -> list["PhotoResult"]:
    return list(engine.score(photos))


def _described(photo: "PhotoResult") -> str:
    from engine.photos.labels import TASKS, readable
    from engine.photos.report.advice import tip
    from engine.photos.report.axes import rate
    from engine.photos.report.score import overall_score
    from engine.photos.results import FailedPhoto
    from engine.photos.traits import FEATURES

    name = _printable(photo.name)
    if isinstance(photo, FailedPhoto):
        return f"{name}: not scored: {photo.error}"
    rated = {
        each.axis: f"{each.value}: {', '.join(words for words, _ in each.evidence)}" for each in rate(photo.labels)
    }
    rows = {
        TASKS[task].title: (rated.get(task) or readable(photo.labels[task])) + " (unsure)" * (task in photo.doubtful)
        for task in photo.confidence
    }
    rows["Appeal"] = f"{photo.answer.appeal:.1f} of 5" if photo.answer.appeal else ""
    rows["Features"] = ", ".join(FEATURES[feature] for feature in photo.labels.features or ())
    rows["Tip"] = tip(photo)
    heading = ", ".join([f"{name}: {overall_score(photo)} of 100", *photo.flaws])
    return "\n".join([heading, *(f"  {title:<24}{text}" for title, text in rows.items() if text)])


def _plan(gallery: "Gallery", files: list[Path]) -> str:
    from engine.photos.report.changes import most_useful_changes

    cover = f" The cover is {_printable(gallery.cover.name)}." if gallery.cover else ""
    counts = f"{len(gallery.ordered)} to publish, {len(gallery.left_out)} to leave out.{cover}"
    changes = [f"- {change}" for change in most_useful_changes(gallery)]
    return "\n".join([counts, *changes, *gallery.caveats, f"Wrote {', '.join(map(str, files))}."])


def _printable(name: str) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in name)
