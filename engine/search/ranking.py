"""The order of homes: by their verdicts first, and by everything softer among equals."""

from dataclasses import dataclass, replace

import numpy as np

from engine.search.verdicts.judge import MET, MISSED, Verdicts

SOFT_RANGE = 4  # standard deviations that fill the middle half of the gap between two tiers


@dataclass(frozen=True)
class Standing:
    """Arrays over homes. A higher `tier`, from 0 up to `tiers` - 1, comes first whatever the pictures say.

    `checkable` has an entry for each wish: whether the catalogue can tell of it.
    """

    tier: np.ndarray
    tiers: int
    full: np.ndarray
    allowed: np.ndarray
    checkable: np.ndarray

    @classmethod
    def of(cls, judged: Verdicts) -> "Standing":
        """Full matches lead; then homes go by must-haves met, wishes met, wishes partly met, and wishes not missed."""
        wishes, partly = judged.wishes, judged.partly
        musts = np.array([wish.must for wish in wishes], dtype=bool)
        firm = np.array([not wish.optional or all(each.optional for each in wishes) for wish in wishes], dtype=bool)
        facts = np.array([wish.kind != "look" for wish in wishes], dtype=bool)
        met, missed = judged.verdicts == MET, judged.verdicts == MISSED
        checkable = met.any(axis=1) | (facts & missed.any(axis=1))
        # Of "four-poster bed", the bed can be checked even where the rest cannot.
        in_part = ~checkable & partly.any(axis=1)
        full = met[firm & checkable].all(axis=0) & partly[firm & in_part].all(axis=0)
        full &= met[firm].any(axis=0) & ~missed[firm].any(axis=0)
        steps = len(wishes) + 1
        tier = (full + _count(partly[musts])).astype(np.int64)
        for marks in (met, partly, ~missed):
            tier = tier * steps + _count(marks)
        return cls(tier, (int(musts.sum()) + 2) * steps**3, full, ~missed[musts].any(axis=0), checkable)

    def levelled(self) -> "Standing":
        """With all full matches in one tier, so that an order by price runs through them."""
        return replace(self, tier=np.where(self.full, self.tiers - 1, self.tier))

    def contenders(self, allowed: np.ndarray, count: int) -> np.ndarray:
        """The positions of the allowed homes that may be among the first `count`."""
        leading = allowed & self.full
        return np.flatnonzero(leading if np.count_nonzero(leading) >= count else allowed)

    def scores(self, soft: np.ndarray, positions: np.ndarray) -> np.ndarray:
        """From 0 to 1, for the homes at `positions`, whose unbounded `soft` scores these are."""
        soft = soft.astype(float)
        return (self.tier[positions] + 0.5 + 0.5 * soft / (SOFT_RANGE + np.abs(soft))) / self.tiers


def _count(marks: np.ndarray) -> np.ndarray:
    """Per column, in 32 bits, which is faster than 64."""
    return marks.sum(axis=0, dtype=np.int32)


def best(scores: np.ndarray, count: int) -> np.ndarray:
    """The indices of the `count` highest scores, in order. Ties keep their order, so that pages never overlap."""
    cut = np.partition(scores, -count)[-count] if 0 < count < len(scores) else -np.inf
    leaders = np.flatnonzero(scores >= cut)
    return leaders[np.argsort(-scores[leaders], kind="stable")][:count]
