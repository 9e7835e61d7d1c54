"""The photos whose labels all stand, as a folder that `train scorer` reads, with every judgement beside them."""

import json
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from engine.photos.labels import EVIDENCE_OF
from engine.reviews.answers import EXTRA_KEYS, QUESTIONS, checked_extras, differing_tasks, labels_of
from engine.reviews.dossier import Dossier
from engine.reviews.records import Judgement, SplitChoice
from engine.reviews.relevance import marks_by_wish
from engine.reviews.store import Store
from engine.storage.errors import RoomlensError
from engine.storage.outputs import OutputFolder
from engine.storage.spreadsheet import write_csv

VERSION = 2
MANIFEST, MARKER = "export.json", "roomlens_review_export"
VAL_SHARE = 0.2
EXPORTED_IMAGE = re.compile(r"[0-9a-f]{64}\.jpg")


@dataclass(frozen=True)
class Export:
    """`files` has, by its path in the export, each file's content or the picture to copy."""

    files: dict[str, bytes | Path]
    train: int
    val: int
    disputed: int
    incomplete: int
    wishes: int

    def summary(self, destination: str) -> str:
        photos = self.train + self.val
        return f"Exported {photos} photo{'s' * (photos != 1)} to {destination}: {self.train} train, {self.val} val."

    @property
    def left_out(self) -> str:
        counts = f"Left out: {self.disputed} disputed, {self.incomplete} with an axis unanswered."
        return counts if self.disputed or self.incomplete else ""

    def save(self, out: Path) -> None:
        """Into a new or empty folder, or over an earlier export, as far as no one has edited it."""
        try:
            folder = OutputFolder(out)
            if _is_export(out):  # one from a zip, or of version 1, has no record of what was written
                pictures = (path.name for path in out.glob("images/*") if EXPORTED_IMAGE.fullmatch(path.name))
                folder.adopt([*self.files, *(f"images/{name}" for name in pictures)])
            elif any(out.glob("[!.]*")):
                raise RoomlensError(f"{out} holds other files. Export to a new or empty folder.")
            folder.check(self.files)
            for name, content in self.files.items():
                folder.write({name: _bytes(content)})
            folder.remove_others(self.files, "images/*")
        except OSError as error:
            raise RoomlensError(f"Cannot export to {out}: {error.strerror} ({error.filename}).") from error

    def zip_into(self, file: IO[bytes]) -> None:
        try:
            with zipfile.ZipFile(file, "w") as archive:
                for name, content in self.files.items():
                    archive.writestr(name, _bytes(content))
        except OSError as error:
            raise RoomlensError(f"Cannot export: {error.strerror} ({error.filename}).") from error


def export_reviews(store: Store) -> Export:
    store.append(_new_splits(store.dossiers()))
    dossiers = sorted(store.dossiers(), key=lambda dossier: dossier.id)
    ready = [dossier for dossier in dossiers if dossier.consensus.complete and dossier.split]
    rows = [_row(dossier) for dossier in ready]
    # In the order of writing: the manifest claims the folder, and the labels name only pictures that are there.
    files: dict[str, bytes | Path] = {MANIFEST: json.dumps({MARKER: VERSION}).encode()}
    files |= {row["file"]: store.picture(dossier.id) for row, dossier in zip(rows, ready, strict=True)}
    files["labels.jsonl"] = "".join(json.dumps(row) + "\n" for row in rows).encode()
    files["judgements.csv"] = write_csv(_judgement_table(dossiers))
    files["relevance.csv"] = write_csv(_relevance_table(store))
    splits, statuses = Counter(row["split"] for row in rows), Counter(each.consensus.status for each in dossiers)
    counts = splits["train"], splits["val"], statuses["disputed"], statuses["incomplete"]
    return Export(files, *counts, wishes=len(marks_by_wish(store)))


def _bytes(content: bytes | Path) -> bytes:
    return content.read_bytes() if isinstance(content, Path) else content


def _is_export(folder: Path) -> bool:
    return (folder / MANIFEST).is_file() and MARKER.encode() in (folder / MANIFEST).read_bytes()


def _new_splits(dossiers: Sequence[Dossier]) -> list[SplitChoice]:
    """A photo's split is recorded once and never changes. New photos top each facility up to its share of `val`."""
    by_facility = defaultdict(list)
    for dossier in sorted(dossiers, key=lambda dossier: dossier.id):
        if dossier.consensus.complete:
            by_facility[dossier.consensus.standing["main"]].append(dossier)
    choices = []
    for group in by_facility.values():
        wanted = max(round(len(group) * VAL_SHARE), 1) if len(group) > 1 else 0
        lacking = wanted - sum(dossier.split == "val" for dossier in group)
        new = [dossier.id for dossier in group if dossier.split is None]
        choices += [SplitChoice(photo=photo, split="val" if i < lacking else "train") for i, photo in enumerate(new)]
    return choices


def _row(dossier: Dossier) -> dict[str, Any]:
    labels = labels_of(dossier.consensus.standing).to_json()
    evidence = {key: _evidence(dossier, axis, key) for axis, key in EVIDENCE_OF.items()}
    photo = {"file": f"images/{dossier.id}.jpg", "name": dossier.name, "split": dossier.split}
    return photo | labels | evidence | checked_extras(dossier.extras)


def _evidence(dossier: Dossier, axis: str, key: str) -> Any:
    """The commonest among those whose answer stands. The model's own evidence is never passed off as a label."""
    standing = dossier.consensus.standing.get(axis)
    votes = [vote for vote in dossier.votes.values() if key in vote.evidence and vote.answers[axis] == standing]
    given = [vote.evidence[key] for vote in votes]
    return max(given, key=given.count, default=None)


def _judgement_table(dossiers: Sequence[Dossier]) -> Iterator[Sequence[object]]:
    about = ["time", "annotator", "photo", "name", "action", "blind", "state", "model", "corrected"]
    yield [*about, *QUESTIONS, "note", *EXTRA_KEYS]
    for dossier in dossiers:
        for time, record in dossier.history:
            if not isinstance(record, Judgement):
                continue
            current = record in (dossier.votes.get(record.who), dossier.settlement)
            state = "current" if current else "undone" if record.id in dossier.undone else "replaced"
            blind = "no" if not record.blind else "yes" if record.blind_answers == record.answers else "partly"
            corrected = differing_tasks(record.answers, record.prefilled) if record.prefilled else []
            yield [
                *(time.isoformat(timespec="seconds"), record.annotator, dossier.id, dossier.name),
                *(_action(record, corrected), blind, state, record.model, " ".join(corrected)),
                *map(record.answers.get, QUESTIONS),
                record.note,
                *(_extra_cell(record.extras.get(key)) for key in EXTRA_KEYS),
            ]


def _extra_cell(value: int | list[str] | None) -> int | str | None:
    return (" ".join(value) or "none") if isinstance(value, list) else value


def _action(judgement: Judgement, corrected: Sequence[str]) -> str:
    if judgement.prefilled:
        return "corrected" if corrected else "confirmed"
    return {"page": "labelled", "import": "imported", "settled": "settled"}[judgement.source]


def _relevance_table(store: Store) -> Iterator[Sequence[object]]:
    yield ["time", "annotator", "wish", "home", "relevant", "note"]
    for time, mark in store.relevance():
        verdict = {True: "yes", False: "no", None: ""}[mark.relevant]
        yield [time.isoformat(timespec="seconds"), mark.annotator, mark.wish, mark.home, verdict, mark.note]
