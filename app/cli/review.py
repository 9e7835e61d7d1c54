"""`roomlens review`: photos and labels into a review store, and agreed labels out."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.options import AdapterFolder
from engine.engine import Engine, Settings
from engine.reviews.location import STORE_VARIABLE, store_folder
from engine.storage.errors import RoomlensError

if TYPE_CHECKING:
    from engine.reviews.store import Store

StoreOption = Annotated[
    Path | None,
    typer.Option(help=f"The review store. By default ${STORE_VARIABLE}, or ~/.local/share/roomlens/reviews."),
]


def import_labels(
    labels: Annotated[Path, typer.Argument(help="JSON Lines or CSV, with `file`, `main` and the other label keys.")],
    annotator: Annotated[str, typer.Option("--as", help="Whose judgements these are.")],
    store: StoreOption = None,
    photos: Annotated[Path | None, typer.Option(help="Where `file` starts from, if not the labels' folder.")] = None,
    blind: Annotated[bool, typer.Option("--blind", help="They saw no one else's answers: count in alpha.")] = False,
    keep_split: Annotated[bool, typer.Option("--keep-split", help="Keep `split` even if all rows share one.")] = False,
) -> None:
    """Record a file of labels as one person's judgements, and copy its photos into the store."""
    from engine.reviews.exchange.importing import import_file

    counts = import_file(_open(store), labels, annotator, photos, blind, keep_split)
    typer.echo(f"Imported {counts.judgements} judgements as {annotator}.")
    remarks = {
        "Rows already recorded": counts.unchanged,
        "Rows without labels, passed over": counts.unlabelled,
        "Rows that leave an axis unanswered": counts.partial,
        "Evidence cells dropped as unreadable or at odds with their label": counts.evidence_dropped,
        "Every row has the same split, so export will choose": counts.split_ignored and "--keep-split keeps the file's",
        "Columns not read": ", ".join(counts.ignored_columns),
    }
    for remark, detail in remarks.items():
        if detail:
            typer.echo(f"{remark}: {detail}", err=True)


def export(
    out: Annotated[Path, typer.Option(help="A new folder, or an earlier export.")], store: StoreOption = None
) -> None:
    """Write the photos whose labels all stand as a training folder, with a CSV of every judgement."""
    from engine.reviews.exchange.export import export_reviews

    result = export_reviews(_open_existing(store))
    result.save(out)
    typer.echo(f"Exported {result.train + result.val} photos to {out}: {result.train} train, {result.val} val.")
    if result.disputed or result.incomplete:
        typer.echo(f"Left out: {result.disputed} disputed, {result.incomplete} with an axis unanswered.", err=True)


def add(
    paths: Annotated[list[Path], typer.Argument(help="Photos, or folders of them.")],
    store: StoreOption = None,
    adapter: AdapterFolder = None,
) -> None:
    """Score photos and put them in the review queue."""
    from engine.photos.decode import find_photos

    found = list(find_photos(paths))
    if not found:
        raise RoomlensError(f"There are no photos in {', '.join(map(str, paths))}.")
    opened = _open(store)
    before = len(opened.dossiers())
    failed = _score(opened, found, _engine(adapter))
    added = len(opened.dossiers()) - before
    typer.echo(f"Added {added} photos; {len(found) - added - failed} were there already, {failed} could not be read.")
    if failed == len(found):
        raise typer.Exit(1)


def compare(
    adapter: Annotated[Path, typer.Argument(help="The retrained adapter.")],
    against: Annotated[Path | None, typer.Option(help="The old adapter, if not the bundled one.")] = None,
    store: StoreOption = None,
) -> None:
    """Score the labelled photos outside the training split with two adapters, and print each one's accuracy."""
    from engine.photos.labels import TASKS
    from engine.reviews.agreement import compare_models

    opened = _open_existing(store)
    held_out = [dossier for dossier in opened.dossiers() if dossier.consensus.standing and dossier.split != "train"]
    if not held_out:
        raise RoomlensError("The store has no labelled photos outside the training split to compare on.")
    names = []
    for engine in map(_engine, (against, adapter)):
        names.append(engine.scorer_name)
        _score(opened, [opened.picture(each.id) for each in held_out if names[-1] not in each.predictions], engine)
    typer.echo(f"| task | photos | {' | '.join(names)} |\n|---|---|---|---|")
    for task, accuracy in compare_models(opened.dossiers(), names, held_out=True).items():
        if accuracy.photos:
            shares = " | ".join(f"{100 * right / accuracy.photos:.1f}" for right in accuracy.right)
            typer.echo(f"| {TASKS[task].title} | {accuracy.photos} | {shares} |")


def _open(named: Path | None) -> "Store":
    from engine.reviews.store import Store

    return Store(store_folder(named, os.environ))


def _open_existing(named: Path | None) -> "Store":
    store = _open(named)
    if not store.journal.folder.is_dir():
        raise RoomlensError(f"There are no reviews in {store.root}. Name the store with --store.")
    return store


def _engine(adapter: Path | None) -> Engine:
    return Engine(Settings(adapter=adapter) if adapter else Settings())


def _score(store: "Store", paths: Sequence[Path], engine: Engine) -> int:
    """Returns how many could not be read."""
    from tqdm import tqdm

    from engine.photos.results import FailedPhoto
    from engine.reviews.intake import score_into

    results = tqdm(score_into(store, paths, engine.score, engine.scorer_name), "Scoring", len(paths), disable=None)
    failures = [result for result in results if isinstance(result, FailedPhoto)]
    for result in failures:
        typer.echo(f"{result.path}: {result.error}", err=True)
    return len(failures)
