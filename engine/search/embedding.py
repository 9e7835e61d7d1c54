"""What search asks of the text encoder. The backbone is loaded at the first phrase that needs it."""

import threading
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from engine.homes.vocabulary.tables import FURNITURE
from engine.models import defaults
from engine.retrievers.text import chunks
from engine.storage.errors import SetupError
from engine.wishes.lexicon import Choice
from engine.wishes.spelling import frequency

if TYPE_CHECKING:
    from engine.models.backbone import Backbone

REMEMBERED_PHRASES = 2048  # so that paging, or removing a chip, encodes nothing again
# Synonyms such as divan and escritoire reach this cosine under the default backbone; "submarine" has 0.80 to "piano".
SAME_THING = 0.85
# A common word that the vocabulary lacks is seldom furniture, and is not worth loading a model for.
COMMON = 3000
PIECES = [*FURNITURE.terms.values(), *FURNITURE.groups.values()]


class Embedding:
    def __init__(self, backbone: Callable[[], "Backbone"]) -> None:
        self._backbone = backbone
        # Hugging Face tokenizers keep state between calls.
        self._lock = threading.Lock()
        self._pieces: np.ndarray | None = None
        self.phrase = lru_cache(REMEMBERED_PHRASES)(self._phrase)

    def _phrase(self, text: str) -> np.ndarray:
        """(width,) unit vector."""
        backbone = self._backbone()
        with self._lock:
            vector = backbone.encode_texts(chunks(text, backbone.tokenizer) or [text]).sum(axis=0)
        return vector / np.linalg.norm(vector)

    def synonym(self, word: str) -> Choice | None:
        """The piece of furniture that a rare word names, if any."""
        try:
            if frequency(word) >= COMMON or self._backbone().name != defaults.BACKBONE:
                return None
        except SetupError:
            return None  # inventories can be searched with no model at all
        with self._lock:
            if self._pieces is None:
                self._pieces = self._backbone().encode_texts([_prompt(entry.name) for entry in PIECES])
        cosines = self._pieces @ self.phrase(_prompt(word))
        nearest = PIECES[cosines.argmax()]
        # Fixtures and decoration only serve to draw off words like "dishwasher", which resemble them but differ.
        return Choice.of("category", nearest) if cosines.max() >= SAME_THING and not nearest.extra else None


def _prompt(name: str) -> str:
    return f"a photo of a {name}"
