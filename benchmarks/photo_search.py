"""Search over real lets that have only their photos, beside plain SigLIP2: `python -m benchmarks.photo_search LETS`.

LETS holds `labels.jsonl`, which names each photo's `file`, `listing`, `split` and `features`, and `listings.csv`, with
each let's `id`, `title` and `amenities`. Search sees none of that text.
"""

import argparse
import csv
import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from engine.catalog.store import Catalog
from engine.engine import Engine
from engine.homes.home import Home
from engine.homes.listing import Listing
from engine.homes.views import View
from engine.indexing.photos import view_of
from engine.models import defaults
from engine.models.backbone import Backbone
from engine.photos.answer import Answer
from engine.photos.decode import decode
from engine.photos.traits import FEATURES
from engine.search.searcher import Searcher
from engine.search.verdicts.photos import SUBJECT_OF_FEATURE
from engine.search.verdicts.sources import known_of
from engine.wishes.wish import Verdict

TOP = 10  # a feature that fewer lets have is left out of the precision, which could not reach 1
# What a guest would type, where that is not the feature's key.
WISHES = {feature: feature.replace("_", " ") for feature in FEATURES} | {
    "lake_river": "lake or river",
    "skyline": "city skyline",
    "grill": "barbecue",
    "a_frame": "A-frame",
    "big_windows": "floor-to-ceiling windows",
    "stainless_appliances": "stainless steel appliances",
}
LISTED_BY_HOSTS = ("hot_tub", "fireplace")  # which a host who has one would hardly leave out


@dataclass(frozen=True)
class Let:
    id: str
    title: str
    amenities: tuple[str, ...]
    photos: list[Path]
    features: set[str]


def read_lets(folder: Path, splits: Collection[str]) -> list[Let]:
    photos = defaultdict(list)
    for photo in map(json.loads, (folder / "labels.jsonl").read_text("utf-8").splitlines()):
        if photo["split"] in splits:
            photos[photo["listing"]].append(photo)
    with (folder / "listings.csv").open(encoding="utf-8-sig", newline="") as file:
        return [
            Let(
                row["id"],
                row["title"],
                tuple(row["amenities"].split("; ")),
                [folder / photo["file"] for photo in photos[row["id"]]],
                {feature for photo in photos[row["id"]] for feature in photo["features"] or ()},
            )
            for row in csv.DictReader(file)
            if row["id"] in photos
        ]


def catalog_of(lets: Sequence[Let], score: Callable[[list[Path]], list[Answer]]) -> Catalog:
    """As `index` makes it, but for the stored pictures."""
    homes, features = [], []
    for let in lets:
        answers = score(let.photos)
        homes.append(Home(let.id, views=tuple(map(view_of, map(str, let.photos), answers))))
        features.append(np.array([answer.embedding for answer in answers]))
    return Catalog.assemble(Path(), homes, features, defaults.SCORER_BACKBONE, "lets")


def measure(lets: Sequence[Let], catalog: Catalog, backbone: Backbone) -> Iterator[tuple[str, str, str]]:
    """Each measure, with the figure for Roomlens and that for the backbone alone."""
    # Without the scorer's answers, a feature is found as any phrase is that no label names.
    unscored = [Home(home.id, views=tuple(View(view.file) for view in home.views)) for home in catalog.homes]
    searcher, blind = (Searcher(each, lambda: backbone) for each in (catalog, replace(catalog, homes=unscored)))
    truth = np.array([[feature in let.features for let in lets] for feature in WISHES])
    common = truth.sum(axis=1) >= TOP
    photos, starts = catalog.features.astype(np.float32), catalog.offsets[:-1]

    def precision(scores: np.ndarray) -> str:
        return f"{np.take_along_axis(truth, np.argsort(-scores)[:, :TOP], axis=1)[common].mean():.3f}"

    scores, ticks, _ = _searched(searcher)
    blind_scores, _, likely = _searched(blind)
    plain = precision(np.maximum.reduceat(backbone.encode_texts([*WISHES.values()]) @ photos.T, starts, axis=1))
    yield f"precision at {TOP}, {common.sum()} labelled features", precision(scores), plain
    yield "lets with the feature that get a tick", _share(ticks[truth]), ""
    yield "ticks that are true", _share(truth[ticks]), ""
    listed = [known_of(Home(let.id, listing=Listing(amenities=let.amenities)), ()) for let in lets]
    for feature in LISTED_BY_HOSTS:
        by_hosts = np.array([SUBJECT_OF_FEATURE[feature] in known for known in listed])
        yield f"ticks for {WISHES[feature]} that the host lists", _share(by_hosts[ticks[[*WISHES].index(feature)]]), ""
    yield f"precision at {TOP}, the same features as mere phrases", precision(blind_scores), plain
    yield "“likely” that is true", _share(truth[likely]), ""

    means = np.add.reduceat(photos, starts)
    cosines = backbone.encode_texts([let.title for let in lets]) @ (means / np.linalg.norm(means, axis=1)[:, None]).T
    found = [let.id in [hit.home.id for hit in searcher.search(let.title, TOP).hits] for let in lets]
    rivals = (cosines > cosines.diagonal()[:, None]).sum(axis=1)
    yield f"the host's title finds the let in the top {TOP}", _share(np.array(found)), _share(rivals < TOP)


def _searched(searcher: Searcher) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(features, lets) each: the scores, the ticks, and what is shown as likely."""
    positions = searcher.catalog.positions
    table = [
        sorted(searcher.search(wish, len(positions)).hits, key=lambda hit: positions[hit.home.id])
        for wish in WISHES.values()
    ]
    return (
        np.array([[hit.score for hit in hits] for hits in table]),
        np.array([[all(each.verdict is Verdict.MET for each in hit.findings) for hit in hits] for hits in table]),
        np.array([[all(each.likely for each in hit.findings) for hit in hits] for hits in table]),
    )


def _share(marks: np.ndarray) -> str:
    return f"{marks.mean():.0%} of {len(marks)}" if len(marks) else "none"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lets", type=Path)
    parser.add_argument("--splits", nargs="+", default=["val", "test"])
    arguments = parser.parse_args()
    engine, lets = Engine(), read_lets(arguments.lets, arguments.splits)
    catalog = catalog_of(lets, lambda photos: engine.score_pictures([decode(photo) for photo in photos]))
    print(f"| {len(lets)} lets | Roomlens | plain SigLIP2 |\n|---|---|---|")
    for row in measure(lets, catalog, engine.backbone(defaults.SCORER_BACKBONE)):
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
