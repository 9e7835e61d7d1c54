"""Which labels stand: Hospitality-VQA's rule of four in five, for any number of annotators."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction
from statistics import median_low
from typing import Any, Literal

from engine.photos.places import PLACES
from engine.reviews.answers import EXTRA_KEYS, KEYS_OF, answer_to, tasks_asked
from engine.reviews.records import Answers, Extras

QUORUM = Fraction(4, 5)

Status = Literal["untouched", "incomplete", "disputed", "agreed", "settled"]


@dataclass(frozen=True)
class Consensus:
    """`disputed` has the tasks that fall short of the quorum, and `contested` all that are not unanimous."""

    status: Status
    standing: Answers
    disputed: tuple[str, ...] = ()
    contested: tuple[str, ...] = ()

    @property
    def complete(self) -> bool:
        return self.status in ("agreed", "settled")


def consensus_of(votes: Collection[Answers], settlement: Answers | None = None) -> Consensus:
    """Each task is decided among those who answered it. While the facility is open, no other task is looked at."""
    if settlement:
        return Consensus("settled", settlement)
    if not votes:
        return Consensus("untouched", {})
    standing: Answers = {}
    disputed, contested, unanswered = [], [], False
    for task, keys in KEYS_OF.items():  # facility and sub-facility come first, and decide what else applies
        if task not in tasks_asked(standing):
            continue
        tally = Counter(answer for vote in votes if (answer := answer_to(task, vote)))
        if not tally:
            unanswered = True
            continue
        [(answer, count)] = tally.most_common(1)
        if len(tally) > 1:
            contested.append(task)
        if count * QUORUM.denominator >= tally.total() * QUORUM.numerator and _fits(task, answer, standing):
            standing.update(zip(keys, answer, strict=True))
        else:
            disputed.append(task)
    status: Status = "disputed" if disputed else "incomplete" if unanswered else "agreed"
    return Consensus(status, standing, tuple(disputed), tuple(contested))


def pooled_extras(votes: Collection[Extras]) -> Extras:
    """Among those who answered: the middle appeal, and the flaws and features that more than half of them saw."""
    pooled: Extras = {}
    for key in EXTRA_KEYS:
        given: list[Any] = [vote[key] for vote in votes if key in vote]
        if given and key == "appeal":
            pooled[key] = median_low(given)
        elif given:
            seen = Counter(name for names in given for name in names)
            pooled[key] = [name for name, count in seen.items() if 2 * count > len(given)]
    return pooled


def _fits(task: str, answer: tuple[int | str, ...], standing: Answers) -> bool:
    """An outvoted annotator may be the only one who gave a sub-facility."""
    return task != "sub" or PLACES[str(answer[0])].main == standing["main"]
