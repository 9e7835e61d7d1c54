"""Search quality, from annotators' marks on the results."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from engine.reviews.records import Relevance
from engine.reviews.store import Store

DEPTH = 10

Marks = Mapping[str, Mapping[str, Relevance]]  # home: person: their latest mark


@dataclass(frozen=True)
class WishQuality:
    """Over the `judged` of the first DEPTH results. `wrong` has (rank, home) of those that most people rejected."""

    wish: str
    judged: int
    results: int
    precision: float
    ndcg: float
    wrong: tuple[tuple[int, str], ...]


def wish_key(wish: str) -> str:
    return " ".join(wish.casefold().split())


def marks_by_wish(store: Store) -> dict[str, Marks]:
    """Without the marks that were taken back, unless they have a note."""
    latest = {(wish_key(mark.wish), mark.home, mark.who): mark for _, mark in store.relevance()}
    marks: dict[str, dict[str, dict[str, Relevance]]] = defaultdict(lambda: defaultdict(dict))
    for (wish, home, who), mark in latest.items():
        if mark.relevant is not None or mark.note:
            marks[wish][home][who] = mark
    return {wish: dict(homes) for wish, homes in marks.items()}


def as_typed(marks: Marks) -> str:
    """The wish that these marks are for, as someone spelt it."""
    return next(mark.wish for people in marks.values() for mark in people.values())


def wish_quality(wish: str, ranking: Sequence[str], marks: Marks) -> WishQuality | None:
    """A home's gain is the share of people who found it relevant. Unjudged results are left out, not counted wrong."""
    votes = {home: [m.relevant for m in people.values() if m.relevant is not None] for home, people in marks.items()}
    gains = {home: fmean(relevant) for home, relevant in votes.items() if relevant}
    found = [gains[home] for home in ranking if home in gains]
    if not found:
        return None
    ideal = _dcg(sorted(gains.values(), reverse=True)[: len(found)])
    wrong = tuple((rank, home) for rank, home in enumerate(ranking, 1) if gains.get(home, 1) < 0.5)
    return WishQuality(wish, len(found), len(ranking), fmean(found), _dcg(found) / ideal if ideal else 0.0, wrong)


def search_quality(marks: Mapping[str, Marks], rank: Callable[[str], Sequence[str]]) -> list[WishQuality]:
    """Worst first. `rank` is today's search, so old marks measure a new retriever too."""
    measured = (wish_quality(as_typed(homes), rank(as_typed(homes)), homes) for homes in marks.values())
    return sorted(filter(None, measured), key=lambda quality: (quality.precision, quality.ndcg, quality.wish))


def _dcg(gains: Sequence[float]) -> float:
    return sum(gain / math.log2(rank + 1) for rank, gain in enumerate(gains, 1))
