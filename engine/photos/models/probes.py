"""Small heads on the frozen features. Each answers every slot, and each slot trusts them as far as they earned."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from engine.photos.models.features import PATCHES, Features
from engine.photos.models.slots import BASIS, SLOT_OF_LOGIT, SLOTS

# Each head's input, and its gain: how fast it learns beside the others.
GAINS = {"summary": 0.6, "layout": 0.08, "vlm_patches": 1.5, "backbone_patches": 1.5, "geometry_patches": 2.5}
OUTPUTS, LOGITS = BASIS.shape


class LinearProbe(nn.Module):
    mean: Tensor
    spread: Tensor

    def __init__(self, gain: float, width: int) -> None:
        super().__init__()
        self.gain = gain
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))
        self.weight = nn.Parameter(torch.zeros(width, OUTPUTS))

    def standardise_by(self, sample: Tensor) -> None:
        rows = sample.float().flatten(0, -2)
        spread = rows.std(0, correction=0)
        self.mean, self.spread = rows.mean(0), spread + 0.1 * spread.mean() + 1e-3

    def forward(self, vectors: Tensor) -> Tensor:
        return self._project(vectors, self.weight)

    def _project(self, vectors: Tensor, weight: Tensor) -> Tensor:
        weight = weight * (self.gain / self.spread[:, None])  # far fewer numbers to scale than in the input
        return vectors.float() @ weight - self.mean @ weight


class PatchProbe(LinearProbe):
    """Each output attends to its own few patches, which finds a lamp that an average over the picture would drown."""

    def __init__(self, gain: float, patches: int, width: int) -> None:
        super().__init__(gain, width)
        self.query = nn.Parameter(torch.zeros(width, OUTPUTS))
        self.position = nn.Parameter(torch.zeros(patches, OUTPUTS))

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

    def __init__(self, shapes: Mapping[str, list[int]]) -> None:
        """`shapes` gives one photo's shape for each feature in GAINS."""
        super().__init__()
        self.shapes = dict(shapes)
        kinds = {name: PatchProbe if name in PATCHES else LinearProbe for name in GAINS}
        self.heads = nn.ModuleDict({name: kinds[name](gain, *shapes[name]) for name, gain in GAINS.items()})
        self.bias = nn.Parameter(torch.zeros(len(GAINS), 1, LOGITS))
        self.register_buffer("trust", torch.full((len(GAINS), len(SLOTS)), 1 / len(GAINS)))
        self.register_buffer("shift", torch.zeros(LOGITS))

    def forward(self, features: Features) -> Tensor:
        """(heads, photos, logits)."""
        outputs = torch.stack([head(features[name]) for name, head in self.heads.items()])
        return outputs @ BASIS.to(outputs) + self.bias


def blend(logits: Tensor, trust: Tensor, shift: Tensor) -> Tensor:
    """(heads, photos, logits) to (photos, logits)."""
    return (logits * trust[:, None, SLOT_OF_LOGIT]).sum(0) + shift
