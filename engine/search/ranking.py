"""The order of homes: by their verdicts first, and by everything softer among equals."""

from dataclasses import dataclass

import numpy as np

from engine.search.judge import Verdicts
from engine.wishes.wish import Verdict

SOFT_RANGE = 4  # standard deviations that fill the middle half of the gap between two tiers


@dataclass(frozen=True)
class Standing:
    """Arrays over homes. A higher `tier`, from 0 up to `tiers` - 1, comes first whatever the pictures say."""

    tier: np.ndarray
    tiers: int
    full: np.ndarray
    allowed: np.ndarray

    @classmethod
    def of(cls, judged: Verdicts) -> "Standing":
        """Full matches lead; then homes go by must-haves met, wishes met, and wishes not missed."""
        wishes, verdicts = judged.wishes, judged.verdicts
        musts = np.array([wish.must for wish in wishes], dtype=bool)
        facts = np.array([wish.kind != "look" for wish in wishes], dtype=bool)
        met, missed = verdicts == Verdict.MET.value, verdicts == Verdict.MISSED.value
        full = met[facts].all(axis=0) & met.any(axis=0) & ~missed.any(axis=0)
        steps = len(wishes) + 1
        points = (full + _count(met[musts])) * steps + _count(met)
        tiers = (int(musts.sum()) + 2) * steps * steps
        return cls(points * steps + _count(~missed), tiers, full, ~missed[musts].any(axis=0))

    def contenders(self, allowed: np.ndarray, count: int) -> np.ndarray:
        """The positions of the allowed homes that may be among the first `count`."""
        leading = allowed & self.full
        return np.flatnonzero(leading if np.count_nonzero(leading) >= count else allowed)

    def scores(self, soft: np.ndarray, positions: np.ndarray) -> np.ndarray:
        """From 0 to 1, for the homes at `positions`, whose unbounded `soft` scores these are."""
        soft = soft.astype(float)
        return (self.tier[positions] + 0.5 + 0.5 * soft / (SOFT_RANGE + np.abs(soft))) / self.tiers


def _count(marks: np.ndarray) -> np.ndarray:
    """Per column, in 32 bits: enough for the tiers of 500 wishes, and faster than 64."""
    return marks.sum(axis=0, dtype=np.int32)


def best(scores: np.ndarray, count: int) -> np.ndarray:
    """The indices of the `count` highest scores, in order. Ties keep their order, so that pages never overlap."""
    cut = np.partition(scores, -count)[-count] if 0 < count < len(scores) else -np.inf
    leaders = np.flatnonzero(scores >= cut)
    return leaders[np.argsort(-scores[leaders], kind="stable")][:count]
