"""What a model says of one picture. Plain data, so that using it needs no torch."""

from dataclasses import dataclass, field

import numpy as np

from engine.photos.labels import Labels


@dataclass(frozen=True)
class Answer:
    """Whatever a model has not learnt is None or empty: unknown, never absent.

    `labels.flaws` and `labels.features` hold those that are sure enough to name; `chances` has them all.
    """

    labels: Labels
    confidence: dict[str, float]  # for each task that applies, the chance that its answer is exactly right
    appeal: float | None = None  # the expected value, 1 to 5
    chances: dict[str, float] = field(default_factory=dict)  # of each flaw and feature
    embedding: np.ndarray | None = field(default=None, compare=False, repr=False)  # the backbone's unit vector
    # For each plane and component found, where the model looked: (rows, columns) over the whole picture, summing to 1.
    attention: dict[str, np.ndarray] = field(default_factory=dict, compare=False, repr=False)
