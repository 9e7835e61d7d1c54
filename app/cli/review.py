"""`roomlens review`: photos and labels into a review store, and agreed labels out."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.options import AdapterFolder, ModelName, chosen_adapter
from engine.engine import Engine, Settings
from engine.reviews.location import STORE_VARIABLE, store_folder
from engine.storage.errors import RoomlensError

if TYPE_CHECKING:
    from engine.photos.results import PhotoResult
    from engine.reviews.store import Store

StoreOption = Annotated[
    Path | None,
    typer.Option(help=f"The review store. By default ${STORE_VARIABLE}, or ~/.local/share/roomlens/reviews."),
]


def import_labels(
    labels: Annotated[
        Path, typer.Argument(help="JSON Lines or CSV with `file` and the label keys, or a Label Studio export.")
    ],
    annotator: Annotated[str, typer.Option("--as", help="Whose judgements these are.")],
    store: StoreOption = None,
    photos: Annotated[Path | None, typer.Option(help="Where `file` starts from, if not the labels' folder.")] = None,
    blind: Annotated[bool, typer.Option("--blind", help="They saw no one else's answers: count in alpha.")] = False,
    keep_split: Annotated[bool, typer.Option("--keep-split", help="Keep `split` even if all rows share one.")] = False,
) -> None:
    """Record a file of labels as one person's judgements, and copy its photos into the store."""
    from engine.reviews.exchange.importing import import_file

    counts = import_file(_open(store), labels, annotator, photos, blind, keep_split)
    typer.echo(f"Imported {counts.judgements} judgements as {', '.join(counts.people)}.")
    remarks = {
        "Rows already recorded": counts.unchanged,
        "Rows whose answers were corrected since their import, and stay corrected": counts.superseded,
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
    typer.echo(result.summary(str(out)))
    if result.left_out:
        typer.echo(result.left_out, err=True)


def remove(
    photos: Annotated[list[str], typer.Argument(help="Each photo's file, its name in the store, or its id.")],
    store: StoreOption = None,
) -> None:
    """Erase photos from the store for good, with their names, judgements and notes. Your own files stay."""
    from engine.reviews.exchange.finding import stored_photo

    opened = _open_existing(store)
    names = {dossier.id: dossier.name for dossier in (stored_photo(opened, photo) for photo in photos)}
    for photo, name in names.items():
        if opened.find(photo):  # it may have gone with its twin
            opened.remove(photo)
        typer.echo(f"Removed {name}.")
    typer.echo("Earlier exports and backups keep their copies. Exporting over an export deletes its copy.", err=True)


def add(
    paths: Annotated[list[Path], typer.Argument(help="Photos, or folders of them.")],
    store: StoreOption = None,
    model: ModelName = None,
    adapter: AdapterFolder = None,
) -> None:
    """Score photos and put them in the review queue. Add them again with another model to see its objections first."""
    from engine.photos.decode import find_photos
    from engine.reviews.intake import score_files, unscored

    found = list(find_photos(paths))
    if not found:
        raise RoomlensError(f"There are no photos in {', '.join(map(str, paths))}.")
    opened = _open(store)
    before = opened.dossiers()
    engine = _engine(chosen_adapter(model, adapter))
    failed = _count_failures(score_files(opened, found, engine.score, engine.scorer_name), len(found))
    added = len(opened.dossiers()) - len(before)
    typer.echo(f"Added {added} photos; {len(found) - added - failed} were there already, {failed} could not be read.")
    waiting = (dossier.id for dossier in before if engine.scorer_name not in dossier.predictions)
    if rescored := len(set(waiting) - set(unscored(opened, engine.scorer_name))):
        typer.echo(f"{rescored} of those that were there now have the answers of {engine.scorer_name} too.")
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
    from engine.reviews.intake import score_stored

    opened = _open_existing(store)
    held_out = [dossier for dossier in opened.dossiers() if dossier.consensus.standing and dossier.split != "train"]
    if not held_out:
        raise RoomlensError("The store has no labelled photos outside the training split to compare on.")
    names = []
    for engine in map(_engine, (against, adapter)):
        names.append(engine.scorer_name)
        photos = [dossier.id for dossier in held_out if engine.scorer_name not in dossier.predictions]
        _count_failures(score_stored(opened, photos, engine.score, engine.scorer_name), len(photos))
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


def _count_failures(results: Iterable["PhotoResult"], total: int) -> int:
    """Shows progress, and then names the photos that could not be read."""
    from tqdm import tqdm

    from engine.photos.results import FailedPhoto

    failures = [result for result in tqdm(results, "Scoring", total, disable=None) if isinstance(result, FailedPhoto)]
    for result in failures:
        typer.echo(f"{result.path}: {result.error}", err=True)
    return len(failures)
