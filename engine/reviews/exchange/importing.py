"""A file of labels into a store: all of it, or nothing and a list of what to fix."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from engine.photos.labels import EVIDENCE_KEYS, Labels
from engine.reviews.answers import EXTRA_KEYS, checked_extras, evidence_that_holds, labels_of
from engine.reviews.dossier import Dossier
from engine.reviews.exchange.finding import Finder
from engine.reviews.exchange.label_file import LabelRow, read_label_rows
from engine.reviews.exchange.merging import Cells, answers_in, cells_of, filled, news_in, updated
from engine.reviews.intake import Intake
from engine.reviews.records import MAX_NOTE, Judgement, Origin, Split, SplitChoice, annotator_name
from engine.reviews.store import Store, StoreError
from engine.storage.errors import RoomlensError

SPLITS: dict[str, Split] = {"train": "train", "training": "train", "val": "val", "validation": "val", "test": "val"}
PROBLEMS_SHOWN = 10


@dataclass
class Imported:
    """Counts of rows, but `evidence_dropped` counts cells that were unreadable or at odds with their label.

    `superseded` rows were imported before, and the person has changed their answers since.
    """

    people: list[str] = field(default_factory=list)
    judgements: int = 0
    unchanged: int = 0
    superseded: int = 0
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
    people = _people(store, rows, annotator_name(annotator))
    importer = _Importer(store, Finder(store, photos or path.parent), path.name, people, blind)
    with importer.intake.or_nothing():
        importer.take_all(rows)
    counts = importer.counts
    counts.split_ignored = len(importer.sides) == 1 and bool(importer.splits) and not keep_split
    store.append([*importer.intake.records, *importer.judgements, *([] if counts.split_ignored else importer.splits)])
    counts.ignored_columns = sorted({column for row in rows for column in row.unread_columns})
    return counts


def _people(store: Store, rows: Sequence[LabelRow], name: str) -> dict[str, str]:
    """By their id in Label Studio. Several become `name (id)`, but one who was imported alone as `name` stays so."""
    authors = sorted({row.author for row in rows if row.author})
    own = (each for dossier in store.dossiers() for each in dossier.live(Judgement) if each.who == name.casefold())
    alone = next((each.origin.author for each in own if each.origin and each.origin.author), None)
    several = len(authors) > 1
    people = {author: annotator_name(f"{name} ({author})") for author in authors if several and author != alone}
    return {row.author: people.get(row.author, name) for row in rows}


class _Importer:
    def __init__(self, store: Store, finder: Finder, file: str, people: dict[str, str], blind: bool) -> None:
        self.store, self.finder, self.people, self.blind = store, finder, people, blind
        self.file = file.encode(errors="replace").decode()
        self.intake = Intake(store)
        self.judgements: list[Judgement] = []
        self.splits: list[SplitChoice] = []
        self.sides: set[Split] = set()
        self.counts = Imported()
        self._taken: dict[tuple[str, str], tuple[LabelRow, Cells]] = {}  # by photo and person

    def take_all(self, rows: Sequence[LabelRow]) -> None:
        problems = []
        for row in rows:
            try:
                self._take(row)
            except StoreError:
                raise
            except RoomlensError as error:
                problems.append(f"  {row.place}: {error}")
        if problems:
            more = [f"  and {len(problems) - PROBLEMS_SHOWN} more"] * (len(problems) > PROBLEMS_SHOWN)
            lines = [f"Nothing was imported from {self.file}:", *problems[:PROBLEMS_SHOWN], *more]
            raise RoomlensError("\n".join(lines))
        if not self._taken:
            raise RoomlensError(f"{self.file} has no labels. Each row needs at least `file` and `main`.")
        self.counts.people = sorted({person for _, person in self._taken})

    def _take(self, row: LabelRow) -> None:
        cells: Cells = {**row.answers(), **row.extras()}
        # Beside a column for the facility, a note alone is a remark on a photo that was not labelled.
        if not filled(cells) and ("main" in cells or not row.text("note")):
            self.counts.unlabelled += 1
            return
        photo, person = self._photo(row), self.people[row.author]
        dossier = self.store.find(photo) or Dossier(photo)
        current = cells_of(dossier.votes.get(person.casefold()))
        labels = labels_of(answers_in(updated(current, filled(cells))), complete=False)
        first, its_cells = self._taken.setdefault((photo, person), (row, cells))
        if filled(its_cells) != filled(cells):
            raise RoomlensError(f"{row.text('file')} is the same photo as on {first.place}, with other labels")
        if first is not row:
            self.counts.unchanged += 1
            return
        if split := _split(row):
            self.sides.add(split)
            self.splits += [] if dossier.split else [SplitChoice(photo=photo, split=split)]
        self._judge(dossier, row, current, cells | self._evidence(row, labels) | _note(row))

    def _judge(self, dossier: Dossier, row: LabelRow, current: Cells, cells: Cells) -> None:
        person = self.people[row.author]
        imports = [
            each for each in dossier.live(Judgement) if each.source == "import" and each.who == person.casefold()
        ]
        news = news_in(cells, self.file, imports, current)
        merged = updated(current, news)
        answers = answers_in(merged)
        unanswered = labels_of(answers, complete=False).unanswered
        judgement = Judgement(
            photo=dossier.id,
            annotator=person,
            answers=answers,
            source="import",
            blind=self.blind,
            evidence=evidence_that_holds(merged, answers),
            extras=checked_extras({key: merged[key] for key in EXTRA_KEYS if key in merged}),
            note=merged.get("note", ""),
            origin=Origin(file=self.file, cells=filled(cells), author=row.author),
        )
        # A row that only repeats answers from the page is recorded too: next time, it must be known as old.
        if news or judgement.blind_answers.keys() - dossier.blind_votes.get(judgement.who, {}).keys():
            self.judgements.append(judgement)
            self.counts.judgements += 1
            self.counts.partial += bool(unanswered)
        else:
            self.counts.unchanged += 1
        self.counts.superseded += not answers_in(cells).items() <= answers.items()

    def _photo(self, row: LabelRow) -> str:
        written = row.text("file")
        if not written:
            raise RoomlensError("there are labels but no file")
        found = self.finder.by_address(written) if row.from_label_studio else self.finder.by_path(written)
        try:
            return self.intake.admit(found, row.text("name") or found.name) if isinstance(found, Path) else found
        except RoomlensError as error:
            raise type(error)(f"{written}: {error}") from error

    def _evidence(self, row: LabelRow, labels: Labels) -> Cells:
        evidence = {}
        for key in EVIDENCE_KEYS:
            if (value := row.evidence(key)) is None:
                continue
            try:
                evidence[key] = Labels.parse(labels.to_json() | {key: value}, complete=False)[key]
            except RoomlensError:
                self.counts.evidence_dropped += 1
        return evidence


def _note(row: LabelRow) -> Cells:
    if len(row.text("note")) > MAX_NOTE:
        raise RoomlensError(f"the note is longer than the limit of {MAX_NOTE:,} characters")
    return {"note": row.text("note") or None} if "note" in row.cells else {}


def _split(row: LabelRow) -> Split | None:
    written = row.text("split").casefold()
    if written and written not in SPLITS:
        raise RoomlensError(f"split is {written[:60]!r}, but must be train, val or empty")
    return SPLITS.get(written)
