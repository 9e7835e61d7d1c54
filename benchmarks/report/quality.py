"""The score, the flaws, the duplicates and the cover, on real photos: `python -m benchmarks.report.quality DATA`."""

import json
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Annotated

import typer
from scipy.stats import spearmanr
from tabulate import tabulate

from app.cli.options import AdapterFolder, ModelName, chosen_adapter
from benchmarks.report.edits import COPYINGS, SPOILINGS
from engine.engine import Engine, Settings
from engine.photos.decode import decode
from engine.photos.labels import Labels
from engine.photos.places import EXTERIOR, IRRELEVANT
from engine.photos.report.axes import axes_merit
from engine.photos.report.duplicates import find_duplicates
from engine.photos.report.gallery import arrange
from engine.photos.report.score import overall_score
from engine.photos.results import ScoredPhoto

APPEALING_FROM = 4

Row = tuple[str, str]


@dataclass(frozen=True)
class Case:
    photo: ScoredPhoto
    truth: Labels
    listing: str | None
    is_cover: bool

    @property
    def is_clean_and_appealing(self) -> bool:
        return not self.truth.flaws and (self.truth.appeal or 0) >= APPEALING_FROM


def main(
    data: Annotated[Path, typer.Argument(help="A folder with `hotels/` and `lets/`.")],
    split: str = "test",
    copies: Annotated[int, typer.Option(help="Clean, appealing hotel photos that get each edit.")] = 50,
    model: ModelName = None,
    adapter: AdapterFolder = None,
) -> None:
    engine = Engine(Settings(adapter=chosen_adapter(model, adapter)))
    hotels, lets = (_cases(engine, data / name, split) for name in ("hotels", "lets"))
    clean = [case.photo for case in hotels if case.is_clean_and_appealing and case.truth.main != IRRELEVANT]
    rows = [*_appeal("hotels", hotels), *_appeal("lets", lets), *_edits(engine, clean[:copies]), *_listings(lets)]
    print(tabulate(rows, ["measure", "result"], "github", disable_numparse=True))


def _cases(engine: Engine, folder: Path, split: str) -> list[Case]:
    rows = [row for row in map(json.loads, (folder / "labels.jsonl").open()) if row["split"] == split]
    photos = _scored(engine, [folder / row["file"] for row in rows])
    return [
        Case(photo, Labels.parse(row), row.get("listing"), row.get("cover", False))
        for photo, row in zip(photos, rows, strict=True)
    ]


def _scored(engine: Engine, paths: Sequence[Path]) -> list[ScoredPhoto]:
    """The research photos were all reduced, so `tiny` is set aside."""
    photos = [photo for photo in engine.score((path.name, path) for path in paths) if isinstance(photo, ScoredPhoto)]
    return [replace(photo, flaws=tuple(flaw for flaw in photo.flaws if flaw != "tiny")) for photo in photos]


def _appeal(name: str, cases: Sequence[Case]) -> Iterator[Row]:
    guesses = {
        "the score": [overall_score(case.photo) for case in cases],
        "the model's appeal alone": [case.photo.answer.appeal or 0 for case in cases],
        "the axes alone": [axes_merit(case.photo.labels) for case in cases],
    }
    for guess, values in guesses.items():
        correlation = spearmanr(values, [case.truth.appeal for case in cases]).statistic
        yield f"{len(cases)} photos of {name}: Spearman with appeal of {guess}", f"{correlation:.2f}"
    flagged = _count(bool(case.photo.flaws) for case in cases if case.is_clean_and_appealing)
    yield f"{name}: clean, appealing photos given a flaw", flagged
    named = _count(flaw in case.photo.flaws for case in cases for flaw in case.truth.flaws or ())
    yield f"{name}: labelled flaws that are named", named


def _edits(engine: Engine, originals: Sequence[ScoredPhoto]) -> Iterator[Row]:
    for kind, edit in (SPOILINGS | COPYINGS).items():
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, f"{number}.jpg") for number in range(len(originals))]
            for original, path in zip(originals, paths, strict=True):
                edit(decode(original.path), Random(f"{kind} {original.name}")).save(path, quality=88)
            pairs = list(zip(_scored(engine, paths), originals, strict=True))
        if kind in SPOILINGS:
            caught = (kind in copy.flaws and overall_score(copy) < overall_score(original) for copy, original in pairs)
            yield f"{kind} copies: named, and scored lower", _count(caught)
        if kind in COPYINGS:
            found = find_duplicates([*(copy for copy, _ in pairs), *originals])
            kept = (found.get(copy) is found.get(original, original) for copy, original in pairs)
            yield f"{kind} copies, uploaded first: left out for their original", _count(kept)


def _listings(cases: Sequence[Case]) -> Iterator[Row]:
    by_listing = defaultdict(list)
    for case in cases:
        by_listing[case.listing].append(case)
    chances = defaultdict(list)
    for listing in by_listing.values():
        photos, hosts = [case.photo for case in listing], {case.photo for case in listing if case.is_cover}
        picks: dict[str, Sequence[ScoredPhoto | None]] = {
            "ours": [arrange(photos).cover],
            "any exterior": [photo for photo in photos if photo.labels.main == EXTERIOR] or photos,
            "the best score": [max(photos, key=overall_score)],
            "any photo": photos,
        }
        for rule, picked in picks.items():
            chances[rule].append(fmean(photo in hosts for photo in picked))
    for rule, right in chances.items():
        yield f"{len(right)} lets: the cover is the host's own, taking {rule}", f"{fmean(right):.0%}"


def _count(outcomes: Iterable[bool]) -> str:
    outcomes = list(outcomes)
    return f"{sum(outcomes)} of {len(outcomes)}"


if __name__ == "__main__":
    typer.run(main)
