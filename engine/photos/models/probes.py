"""Small heads on the frozen features. Each answers every slot, and each slot trusts them as far as they earned."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from engine.photos.models.features import Features
from engine.photos.models.slots import Slots

# Each head's input, and its gain: how fast it learns beside the others.
GAINS = {"summary": 0.6, "layout": 0.08, "vlm_patches": 1.5, "backbone_patches": 1.5, "geometry_patches": 2.5}


class LinearProbe(nn.Module):
    mean: Tensor
    spread: Tensor

    def __init__(self, gain: float, outputs: int, width: int) -> None:
        super().__init__()
        self.gain = gain
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))
        self.weight = nn.Parameter(torch.zeros(width, outputs))

    def standardise_by(self, sample: Tensor) -> None:
        self.mean, self.spread = mean_and_spread(sample)

    def forward(self, vectors: Tensor) -> Tensor:
        return self._project(vectors, self.weight)

    def _project(self, vectors: Tensor, weight: Tensor) -> Tensor:
        weight = weight * (self.gain / self.spread[:, None])  # far fewer numbers to scale than in the input
        return vectors.float() @ weight - self.mean @ weight


class PatchProbe(LinearProbe):
    """Each output attends to its own few patches, which finds a lamp that an average over the picture would drown."""

    def __init__(self, gain: float, outputs: int, patches: int, width: int) -> None:
        super().__init__(gain, outputs, width)
        self.query = nn.Parameter(torch.zeros(width, outputs))
        self.position = nn.Parameter(torch.zeros(patches, outputs))

    def forward(self, vectors: Tensor) -> Tensor:
        position: Tensor = self.position
        if self.training:  # half the patches: less to memorise, and half the work
            kept = torch.randperm(len(position))[: len(position) // 2]
            vectors, position = vectors[:, kept], position[kept]
        votes, attention = self._project(vectors, torch.cat([self.weight, self.query], 1)).chunk(2, 2)
        return ((attention + votes / 2 + 3 * position).softmax(1) * votes).sum(1)


class Probes(nn.Module):
    trust: Tensor
    shift: Tensor

    def __init__(self, slots: Slots, shapes: Mapping[str, list[int]]) -> None:
        """`shapes` gives one photo's shape for each feature in GAINS that gets a head."""
        super().__init__()
        self.slots = slots
        kinds = {1: LinearProbe, 2: PatchProbe}
        self.heads = nn.ModuleDict(
            {name: kinds[len(shape)](GAINS[name], slots.outputs, *shape) for name, shape in shapes.items()}
        )
        self.bias = nn.Parameter(torch.zeros(len(shapes), 1, slots.logits))
        self.register_buffer("trust", torch.full((len(shapes), len(slots.named)), 1 / len(shapes)))
        self.register_buffer("shift", torch.zeros(slots.logits))

    def forward(self, features: Features) -> Tensor:
        """(heads, photos, logits)."""
        outputs = torch.stack([head(features[name]) for name, head in self.heads.items()])
        return self.slots.as_logits(outputs) + self.bias

    def blend(self, logits: Tensor) -> Tensor:
        """(heads, photos, logits) to (photos, logits)."""
        return (logits * self.trust[:, None, self.slots.slot_of_logit]).sum(0) + self.shift


def mean_and_spread(sample: Tensor) -> tuple[Tensor, Tensor]:
    """Of each number in the last dimension. The spread has a floor, so that a near-constant one is not blown up."""
    rows = sample.float().flatten(0, -2)
    spread = rows.std(0, correction=0)
    return rows.mean(0), spread + 0.1 * spread.mean() + 1e-3
