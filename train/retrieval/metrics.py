"""The paper's metrics. A score matrix is descriptions by homes, and row i's right answer is column i."""

from dataclasses import dataclass

import numpy as np

CUTOFFS = (1, 5, 10)


@dataclass(frozen=True)
class Ranks:
    """The place, from 1, of each right answer. It comes after everything that it ties with."""

    text_to_home: np.ndarray
    home_to_text: np.ndarray

    @classmethod
    def of(cls, scores: np.ndarray) -> "Ranks":
        right = scores.diagonal()
        # "Not below" instead of "at least", so that a NaN counts against us too.
        return cls((~(scores < right[:, None])).sum(1), (~(scores < right[None, :])).sum(0))

    def only(self, chosen: np.ndarray) -> "Ranks":
        """The chosen pairs, still ranked against the whole split."""
        return Ranks(self.text_to_home[chosen], self.home_to_text[chosen])

    @property
    def rsum(self) -> float:
        return sum(recall(ranks, cutoff) for ranks in (self.text_to_home, self.home_to_text) for cutoff in CUTOFFS)

    def metrics(self) -> dict[str, float]:
        metrics: dict[str, float] = {}
        for direction, ranks in (("text_to_home", self.text_to_home), ("home_to_text", self.home_to_text)):
            metrics |= {f"{direction}_r{cutoff}": recall(ranks, cutoff) for cutoff in CUTOFFS}
            metrics[f"{direction}_median_rank"] = float(np.median(ranks))
        return metrics | {"rsum": self.rsum}


def recall(ranks: np.ndarray, cutoff: int) -> float:
    return 100 * float(np.mean(ranks <= cutoff))
