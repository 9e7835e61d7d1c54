"""Our retriever for real photos: the backbone's own score, with small learnt corrections. See `docs/retrievers.md`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import Tensor
from torch.nn.functional import normalize

from engine.retrievers.bags import Bags
from engine.retrievers.exemplars import hubness

SIDES = ("photos", "texts")


@dataclass(frozen=True)
class Correction:
    """Takes a mean off the average of some features, and adds a linear map of low rank."""

    mean: Tensor
    down: Tensor
    up: Tensor

    def __call__(self, bags: Bags, strength: float) -> Tensor:
        centred = normalize(bags.mean()) - strength * self.mean
        return normalize(centred + strength * centred @ self.down @ self.up)


@dataclass(frozen=True)
class Residual:
    """At a `strength` of 0 it is zero-shot. A home loses what it scores against the `usual` training texts."""

    photos: Correction
    texts: Correction
    usual: Tensor
    strength: float

    def homes(self, views: Bags) -> Tensor:
        vectors = self.photos(views, self.strength)
        return torch.column_stack([vectors, -self.strength * hubness(vectors, self.usual)])

    def queries(self, texts: Sequence[str], sentences: Bags) -> Tensor:
        return torch.column_stack([self.texts(sentences, self.strength), torch.ones(len(sentences))])

    def export(self) -> tuple[dict[str, Any], dict[str, Tensor]]:
        arrays = {f"{side}.{key}": array for side in SIDES for key, array in vars(getattr(self, side)).items()}
        arrays["usual"] = self.usual
        return {"strength": self.strength}, {name: array.half() for name, array in arrays.items()}

    @classmethod
    def restore(cls, settings: Mapping[str, Any], arrays: Mapping[str, Tensor]) -> Self:
        photos, texts = (
            Correction(*(arrays[f"{side}.{key}"].float() for key in ("mean", "down", "up"))) for side in SIDES
        )
        return cls(photos, texts, arrays["usual"].float(), float(settings["strength"]))
