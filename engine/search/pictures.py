"""How well each home's pictures fit a query: one vector a home for all of them, view by view for a shortlist."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from engine.catalog.store import Catalog
from engine.retrievers.retriever import Retriever
from engine.search.verdicts.inventory import ranges
from engine.wishes.wish import UNPROVEN, Wish

HOMES_PER_PASS = 256
# Of standardised scores, chosen on generated homes that are neither in the demo nor known to the retriever.
POOLED_WEIGHT, VIEWS_WEIGHT, RETRIEVER_WEIGHT = 0.25, 0.75, 4.0
# The retriever knows furniture only, and at full weight would drown "airy" in "airy, with a sofa".
RETRIEVER_WEIGHT_BESIDE_LOOKS = 0.5
# A whole text tells of the whole home, so its best view counts for less than a phrase's does.
WHOLE_BY_BEST_VIEW = 1 / 3


@dataclass(frozen=True)
class Query:
    """`vectors` is (m, width), with a sign for each: 1 if wanted, else -1. `trained` is the retriever's vector.

    `whole` is the vector of the whole text, which counts `whole_weight` times as much as the others together.
    `trained_whole` is a retriever's vector for it.
    """

    vectors: np.ndarray
    signs: np.ndarray
    trained: np.ndarray | None = None
    has_looks: bool = False
    whole: np.ndarray | None = None
    whole_weight: float = 0
    trained_whole: np.ndarray | None = None


class Pictures:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._features = torch.from_numpy(catalog.features)
        self._sizes = np.diff(catalog.offsets)
        self.present = self._sizes > 0
        self._pooled = np.zeros((len(self._sizes), catalog.features.shape[1]), dtype=np.float32)
        for start in range(0, len(self._sizes), HOMES_PER_PASS):
            positions = np.arange(start, min(start + HOMES_PER_PASS, len(self._sizes)))
            sums = torch.segment_reduce(self._views(positions), "sum", lengths=torch.from_numpy(self._sizes[positions]))
            self._pooled[positions] = torch.nn.functional.normalize(sums, dim=1).numpy()

    @staticmethod
    def query_like(vectors: np.ndarray) -> Query:
        return Query(vectors, np.ones(len(vectors), dtype=np.float32))

    def query_for(
        self, wishes: Sequence[Wish], vectors: Mapping[Wish, np.ndarray], retriever: Retriever | None
    ) -> Query:
        """`vectors` holds the text encoder's reading of some or all of the wishes."""
        things = [wish for wish in wishes if wish.wanted and (wish.kind not in UNPROVEN or wish.preferred)]
        trained = None
        if retriever and things:
            encoded = self._matrix([vectors[wish] for wish in things if wish in vectors])
            trained = retriever.embed_query(". ".join(wish.picture for wish in things), encoded)
        signs = np.array([1 if wish.wanted else -1 for wish in vectors], dtype=np.float32)
        return Query(self._matrix([*vectors.values()]), signs, trained, any(wish.kind in UNPROVEN for wish in wishes))

    def overall(self, query: Query) -> np.ndarray:
        """(homes,) in standard deviations."""
        scores = np.zeros(len(self.present), dtype=np.float32)
        if len(query.vectors):
            scores += POOLED_WEIGHT * _standardised(self._pooled @ (query.signs @ query.vectors), self.present)
        if query.whole is not None:
            trained = query.trained_whole
            fit = self._pooled @ query.whole if trained is None else self._trained_fit(trained)
            scores += query.whole_weight * (1 - WHOLE_BY_BEST_VIEW) * _standardised(fit, self.present)
        if query.trained is not None:
            weight = RETRIEVER_WEIGHT_BESIDE_LOOKS if query.has_looks else RETRIEVER_WEIGHT
            scores += weight * _standardised(self._trained_fit(query.trained), self.present)
        return scores

    def closer(self, positions: np.ndarray, query: Query) -> np.ndarray:
        """What those homes' best views add to `overall`. Never negative, so the shortlist stays ahead of the rest."""
        views, sizes = self._views(positions), self._sizes[positions]

        def fit(vectors: np.ndarray, signs: np.ndarray) -> np.ndarray:
            cosines = views @ torch.from_numpy(vectors).T
            nearest = torch.segment_reduce(cosines, "max", lengths=torch.from_numpy(sizes), initial=-1).numpy()
            return _standardised(nearest @ signs, sizes > 0)

        scores = np.zeros(len(positions), dtype=np.float32)
        if len(query.vectors):
            scores += VIEWS_WEIGHT * fit(query.vectors, query.signs)
        if query.whole is not None:
            scores += query.whole_weight * WHOLE_BY_BEST_VIEW * fit(query.whole[None], np.ones(1))
        return scores - scores.min()

    def best_views(self, position: int, query: Query) -> list[tuple[int, float]]:
        """The nearest view to each of the query's vectors, and their product; none for a home without pictures."""
        if not (self.present[position] and len(query.vectors)):
            return []
        products = self._views(np.array([position])).numpy() @ query.vectors.T
        return list(zip(products.argmax(axis=0).tolist(), products.max(axis=0).tolist(), strict=True))

    def _matrix(self, rows: list[np.ndarray]) -> np.ndarray:
        return np.array(rows, dtype=np.float32).reshape(len(rows), self._pooled.shape[1])

    def _trained_fit(self, vector: np.ndarray) -> np.ndarray:
        assert self._catalog.home_vectors is not None  # a searcher has a retriever only with them
        return self._catalog.home_vectors @ vector

    def _views(self, positions: np.ndarray) -> torch.Tensor:
        """Those homes' rows in float32. torch converts half floats many times faster than NumPy."""
        rows = ranges(self._catalog.offsets[positions], self._sizes[positions])
        return self._features.index_select(0, torch.from_numpy(rows)).float()


def _standardised(scores: np.ndarray, known: np.ndarray) -> np.ndarray:
    """In standard deviations among the `known`, so that scores of different scales can be added. Others get zero."""
    sample = scores if known.all() or not known.any() else scores[known]
    return (scores - sample.mean()) / (sample.std() + 1e-6) * known
