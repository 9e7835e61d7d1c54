"""The terms of a text: the things that it names, whole and in parts."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import torch
from torch import Tensor

from engine.retrievers.text import sentences

# A number or an article starts the name of a new thing.
COUNT = re.compile(r"an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\d+")
# Words that only join things, in descriptions and in wishes.
FILLER = re.compile(
    r"the|it|is|has|with|and|this|which|also|moreover|furthermore|additionally|includes|contains|comprises"
    r"|regarding|more|specifically|style|theme|material"
)
# A whole name says most: "nightstand industrial lines wood" is nearly one model of a furniture catalogue.
THING, COUNTED_THING, PART = 1.0, 0.5, 0.4


class Vocabulary:
    """The terms that training saw, each with its inverse document frequency."""

    def __init__(self, rarities: dict[str, float]) -> None:
        self.rarities = rarities
        self._columns = {term: column for column, term in enumerate(rarities)}

    def bags(self, texts: Sequence[str]) -> Tensor:
        """Sparse (texts, terms) unit vectors; zeros for a text without any known term."""
        rows, columns, values = [], [], []
        for row, text in enumerate(texts):
            known = {term: kind * self.rarities[term] for term, kind in terms(text).items() if term in self.rarities}
            length = math.hypot(*known.values())
            rows += [row] * len(known)
            columns += [self._columns[term] for term in known]
            values += [weight / length for weight in known.values()]
        places = torch.tensor([rows, columns], dtype=torch.long)
        shape = len(texts), len(self.rarities)
        return torch.sparse_coo_tensor(places, values, shape, dtype=torch.float32, check_invariants=False)


def terms(text: str) -> dict[str, float]:
    """Each term of `text` with the weight of its kind. Whole names are in brackets, apart from their words."""
    found: dict[str, float] = {}
    for count, words in _things(text):
        name = " ".join(words)
        found |= dict.fromkeys([*words, *map(" ".join, pairwise(words))], PART)
        found[f"[{name}]"] = THING
        if count:
            found[f"[{count} {name}]"] = COUNTED_THING
    return found


def _things(text: str) -> Iterator[tuple[str | None, list[str]]]:
    for sentence in sentences(text.casefold()):
        things: list[tuple[str | None, list[str]]] = [(None, [])]
        for word in re.findall(r"\w+(?:-\w+)*", sentence):
            if COUNT.fullmatch(word):
                things.append((word, []))
            elif not FILLER.fullmatch(word):
                things[-1][1].append(word)
        yield from (thing for thing in things if thing[1])
