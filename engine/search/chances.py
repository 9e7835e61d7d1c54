"""The scorer's chances of the features, in every home at once. They order homes of equal verdicts."""

from collections.abc import Sequence

import numpy as np

from engine.homes.home import Home
from engine.homes.views import LEAST_CHANCE
from engine.search.verdicts.judge import topics_in
from engine.search.verdicts.photos import FEATURE_OF_SUBJECT
from engine.wishes.wish import Has, Wish

WEIGHT = 0.5  # of one unit of log-odds, in standard deviations of the picture score
COLUMNS = {feature: column for column, feature in enumerate(dict.fromkeys(FEATURE_OF_SUBJECT.values()))}


class Chances:
    def __init__(self, homes: Sequence[Home]) -> None:
        self._scored = np.flatnonzero([any(view.chances for view in home.views) for home in homes])
        self._size = len(homes)
        best = np.full((len(self._scored), len(COLUMNS)), LEAST_CHANCE, dtype=np.float32)
        for row, position in zip(best, self._scored.tolist(), strict=True):
            for view in homes[position].views:
                for feature in view.chances.keys() & COLUMNS.keys():
                    row[COLUMNS[feature]] = max(float(row[COLUMNS[feature]]), view.chances[feature])
        best = best.clip(max=1 - LEAST_CHANCE)
        self._log_odds = np.log(best / (1 - best))

    def scores(self, wishes: Sequence[Wish]) -> np.ndarray:
        """(homes,) A home without photos counts as an average one."""
        scores = np.zeros(self._size, dtype=np.float32)
        for wish in wishes if len(self._scored) else ():
            if features := features_in(wish):
                odds = self._log_odds[:, [COLUMNS[feature] for feature in features]].max(axis=1)
                scores[self._scored] += (WEIGHT if wish.wanted else -WEIGHT) * (odds - odds.mean())
        return scores


def features_in(wish: Wish) -> set[str]:
    subjects = {topic.subject for option in wish.options for topic in topics_in(option) if isinstance(topic, Has)}
    return {FEATURE_OF_SUBJECT[subject] for subject in subjects & FEATURE_OF_SUBJECT.keys()}
