"""One person's labels, from a file into a store: all of them, or none and a list of what to fix."""

import functools
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from engine.photos.labels import EVIDENCE_KEYS, Labels
from engine.reviews.answers import QUESTIONS, labels_of, tasks_asked
from engine.reviews.exchange.label_file import OPTIONAL, REQUIRED, LabelRow, read_label_rows
from engine.reviews.intake import admit, photo_id
from engine.reviews.records import MAX_NOTE, Answers, AnyRecord, Judgement, Split, SplitChoice, annotator_name
from engine.reviews.store import Store, StoreError
from engine.storage.errors import RoomlensError

SPLITS: dict[str, Split] = {"train": "train", "training": "train", "val": "val", "validation": "val", "test": "val"}
PROBLEMS_SHOWN = 10


@dataclass
class Imported:
    """Counts of rows, but `evidence_dropped` counts cells that were unreadable or at odds with their label."""

    judgements: int = 0
    unchanged: int = 0
    unlabelled: int = 0
    partial: int = 0
    evidence_dropped: int = 0
    split_ignored: bool = False
    ignored_columns: list[str] = field(default_factory=list)


def import_file(
    store: Store, path: Path, annotator: str, photos: Path | None = None, blind: bool = False, keep_split: bool = False
) -> Imported:
    """A row's `file` is looked for under `photos`, by default the labels' own folder, then among the store's names.

    A `split` that puts every photo on one side would give an export with no other, so it takes `keep_split`.
    """
    rows = read_label_rows(path)
    importer = _Importer(store, photos or path.parent, annotator_name(annotator), blind)
    problems = []
    for row in rows:
        try:
            importer.take(row)
        except StoreError:
            raise
        except RoomlensError as error:
            problems.append(f"  line {row.line}: {error}")
    if problems:
        more = [f"  and {len(problems) - PROBLEMS_SHOWN} more"] * (len(problems) > PROBLEMS_SHOWN)
        raise RoomlensError("\n".join([f"Nothing was imported from {path.name}:", *problems[:PROBLEMS_SHOWN], *more]))
    if importer.counts.unlabelled == len(rows):
        raise RoomlensError(f"{path.name} has no labels. Each row needs at least `file` and `main`.")
    importer.counts.split_ignored = len(importer.sides) == 1 and bool(importer.splits) and not keep_split
    store.append([*importer.records, *([] if importer.counts.split_ignored else importer.splits)])
    importer.counts.ignored_columns = sorted({key for row in rows for key in row.cells} - {*REQUIRED, *OPTIONAL, ""})
    return importer.counts


class _Importer:
    def __init__(self, store: Store, folder: Path, annotator: str, blind: bool) -> None:
        self.store, self.folder, self.annotator, self.blind = store, folder, annotator, blind
        self.records: list[AnyRecord] = []
        self.splits: list[SplitChoice] = []
        self.sides: set[Split] = set()
        self.counts = Imported()
        self._taken: dict[str, tuple[int, Answers]] = {}
        self._listing = functools.cache(_listing)
        self._by_name = defaultdict(list)
        for dossier in store.dossiers():
            self._by_name[_folded(dossier.name)].append(dossier.id)

    def take(self, row: LabelRow) -> None:
        cells = row.answers()
        if all(answer is None for answer in cells.values()):
            self.counts.unlabelled += 1
            return
        photo, new_photo = self._photo(row)
        dossier = self.store.find(photo)
        earlier = dossier.votes.get(self.annotator.casefold()) if dossier else None
        answers = _merged(earlier.answers if earlier else {}, cells)
        labels = labels_of(answers, complete=False)
        line, first = self._taken.setdefault(photo, (row.line, answers))
        if first != answers:
            raise RoomlensError(f"{row.text('file')} is the same photo as on line {line}, with other labels")
        if line != row.line:
            self.counts.unchanged += 1
            return
        self.records += new_photo
        if split := _split(row):
            self.sides.add(split)
            self.splits += [] if dossier and dossier.split else [SplitChoice(photo=photo, split=split)]
        judgement = Judgement(
            photo=photo,
            annotator=self.annotator,
            answers=answers,
            source="import",
            blind=self.blind,
            evidence=self._evidence(row, labels),
            note=row.text("note")[:MAX_NOTE],
        )
        if earlier and _adds_nothing(judgement, earlier):
            self.counts.unchanged += 1
            return
        self.records.append(judgement)
        self.counts.judgements += 1
        self.counts.partial += bool(labels.unanswered)

    def _photo(self, row: LabelRow) -> tuple[str, list[AnyRecord]]:
        written = row.text("file")
        if not written:
            raise RoomlensError("there are labels but no file")
        if path := self._on_disk(written):
            try:
                photo = photo_id(self.store, path)
                return photo, admit(self.store, photo, path, row.text("name") or path.name)
            except RoomlensError as error:
                raise type(error)(f"{written}: {error}") from error
        named = self._by_name.get(_folded(written), [])
        if len(named) > 1:
            raise RoomlensError(f"the store has {len(named)} photos named {written}. Give the path of the one meant")
        if not named:
            raise RoomlensError(f"there is no {written[:200]} in {self.folder}. If it is elsewhere, use --photos")
        return named[0], []

    def _on_disk(self, written: str) -> Path | None:
        """As Windows and macOS would find it: either slash, any letter case, either form of an accent."""
        parts = PurePosixPath(written.replace("\\", "/")).parts
        path = self.folder
        for part in parts:
            matches = [part] if part in ("/", "..") else self._listing(path).get(_folded(part), [])
            if part not in matches and len(matches) != 1:
                return None
            path /= part if part in matches else matches[0]
        return path if path.is_file() else None

    def _evidence(self, row: LabelRow, labels: Labels) -> dict[str, Any]:
        evidence = {}
        for key in EVIDENCE_KEYS:
            if (value := row.evidence(key)) is None:
                continue
            try:
                evidence[key] = Labels.parse(labels.to_json() | {key: value})[key]
            except RoomlensError:
                self.counts.evidence_dropped += 1
        return evidence


def _merged(earlier: Answers, cells: Mapping[str, int | str | None]) -> Answers:
    """A file with only some of the columns leaves the person's other answers as they were, where those still apply."""
    given = {key: answer for key, answer in cells.items() if answer is not None}
    if given.get("main") != earlier.get("main"):
        return given
    kept = {key: answer for key, answer in earlier.items() if key not in cells}
    asked = tasks_asked(kept | given)
    return {key: answer for key, answer in kept.items() if QUESTIONS[key].task in asked} | given


def _adds_nothing(new: Judgement, earlier: Judgement) -> bool:
    same = new.answers == earlier.answers and new.evidence.items() <= earlier.evidence.items()
    return same and new.note in ("", earlier.note) and new.blind <= earlier.blind


def _split(row: LabelRow) -> Split | None:
    written = row.text("split").casefold()
    if written and written not in SPLITS:
        raise RoomlensError(f"split is {written[:60]!r}, but must be train, val or empty")
    return SPLITS.get(written)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _listing(folder: Path) -> dict[str, list[str]]:
    names = defaultdict(list)
    for path in folder.glob("*"):
        names[_folded(path.name)].append(path.name)
    return names
