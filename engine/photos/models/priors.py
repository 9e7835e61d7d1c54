"""Answers that training saw little or nothing of, such as an indoor pool, recognised by SigLIP from a description."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from engine.models.backbone import Backbone
from engine.photos.models.slots import SLOTS, Slots
from engine.photos.places import PLACES

SHARPNESS = 100  # about SigLIP's own scale from cosines to logits
HANDICAP = 1.0  # logits by which a rare answer's description must beat the others to draw level
DESCRIPTIONS: dict[str, dict[str, Sequence[str]]] = {
    "place": {name: place.descriptions for name, place in PLACES.items()},
    "view": {
        "none": ["a room"],
        "city": ["a room with a view of the city"],
        "water": ["a room with a view of the sea"],
        "nature": ["a room with a view of trees"],
    },
    "beds": {
        "single": ["a bedroom with a single bed"],
        "double": ["a bedroom with a double bed"],
        "twin": ["a bedroom with two beds"],
        "multi": ["a bedroom with bunk beds", "a hostel dormitory"],
        "other": ["a tatami room with futons on the floor", "a nursery with a crib"],
    },
}
DESCRIBED = [
    (slot, SLOTS[slot].values.index(value), f"a photo of {text}")
    for slot, values in DESCRIPTIONS.items()
    for value, texts in values.items()
    for text in texts
]


class Priors(nn.Module):
    texts: Tensor
    rare: Tensor

    def __init__(self, slots: Slots, width: int) -> None:
        """`texts` embeds DESCRIBED, `width` wide. Every answer is rare until training says otherwise."""
        super().__init__()
        self.slots = slots
        self.register_buffer("texts", torch.zeros(len(DESCRIBED), width))
        self.register_buffer("rare", torch.ones(slots.logits))

    def describe_with(self, backbone: Backbone) -> None:
        self.texts.copy_(torch.from_numpy(backbone.encode_texts([text for *_, text in DESCRIBED])))

    def forward(self, logits: Tensor, embedding: Tensor) -> Tensor:
        """Each rare answer takes the probability that its description earns, and `logits` share out the rest."""
        slots, rare = self.slots.probabilities(logits), self.slots.split(self.rare)
        matches = SHARPNESS * embedding.float() @ self.texts.T
        best = {slot: torch.full_like(slots[slot], -torch.inf) for slot in DESCRIPTIONS}
        for (slot, value, _), match in zip(DESCRIBED, matches.T, strict=True):
            best[slot][:, value] = torch.maximum(best[slot][:, value], match)
        for slot, match in best.items():
            claimed = (match - HANDICAP * rare[slot]).softmax(1) * rare[slot]
            slots[slot] = claimed + slots[slot] * (1 - claimed.sum(1, keepdim=True)).clamp(min=0)
        return torch.cat(list(slots.values()), 1).clamp(min=1e-9).log()
