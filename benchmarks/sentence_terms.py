"""Lets `exemplars` read what FArMARe's methods read: a text's sentence features, and none of its words."""

from collections.abc import Sequence

from torch import Tensor
from torch.nn.functional import normalize

from engine.retrievers.exemplars import ViewSpace
from engine.retrievers.terms import Vocabulary
from train.retrieval.data import Dataset
from train.retrieval.exemplars import scaled_axes

MOST_TERMS = 8000


class SentenceTerms(Vocabulary):
    """A term is a common training sentence. A text has it as far as its closest sentence is like it, once whitened."""

    def __init__(self, data: Dataset) -> None:
        super().__init__({})
        self._encode = data.encode
        sentences, counts = normalize(data.encode(data.train.texts).rows).unique(dim=0, return_counts=True)
        self._space = ViewSpace(sentences.mean(0), scaled_axes(sentences.T.cov(), -0.5))
        common = counts.argsort(descending=True, stable=True)[:MOST_TERMS]
        self._terms = self._space.place(sentences[common])
        self._rarities = (1 + len(data.train) / counts[common]).log()

    def bags(self, texts: Sequence[str]) -> Tensor:
        return normalize(self._space.likeness(self._encode(texts), self._terms) * self._rarities)
