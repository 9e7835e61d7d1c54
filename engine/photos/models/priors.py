"""Answers that training saw little or nothing of, such as an indoor pool, recognised by SigLIP from a description."""

import torch
from torch import Tensor, nn

from engine.models.backbone import Backbone
from engine.photos.models.slots import LOGITS, SLOTS, slot_probabilities

SHARPNESS = 100  # about SigLIP's own scale from cosines to logits
HANDICAP = 1.0  # logits by which a rare answer's description must beat the others to draw level
DESCRIPTIONS = {
    "place": {
        "bedroom": ["a bedroom", "a hotel room"],
        "kitchen": ["a kitchen"],
        "bathroom": ["a bathroom", "a bathtub", "a shower"],
        "living_room": ["a living room", "a dining room"],
        "guest_lounge": ["a hotel lobby"],
        "reception_desk": ["a reception desk"],
        "hallway": ["a corridor"],
        "restaurant_cafe": ["a restaurant", "a cafe", "a bar"],
        "indoor_pool": ["an indoor swimming pool"],
        "indoor_parking": ["an underground parking garage"],
        "other_amenities": ["a gym", "a conference room", "a games room", "a sauna", "a shop"],
        "outdoor_pool_spa": ["an outdoor swimming pool", "a hot tub"],
        "outdoor_lounge_bbq": ["a patio", "a garden"],
        "sports_recreation": ["a tennis court", "a playground", "a golf course", "a sports field"],
        "outdoor_parking": ["an outdoor parking lot"],
        "camping_area": ["a campsite"],
        "accommodation_exterior": ["the outside of a house", "the facade of a hotel"],
        "irrelevant": ["a landscape", "an animal", "a person", "a document", "a poster", "a factory"],
    },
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

    def __init__(self, texts: Tensor) -> None:
        """`texts` embeds DESCRIBED. Every answer is rare until training says otherwise."""
        super().__init__()
        self.register_buffer("texts", texts)
        self.register_buffer("rare", torch.ones(sum(LOGITS), device=texts.device))

    @classmethod
    def of(cls, backbone: Backbone) -> "Priors":
        return cls(torch.from_numpy(backbone.encode_texts([text for *_, text in DESCRIBED])))

    def forward(self, logits: Tensor, embedding: Tensor) -> Tensor:
        """Each rare answer takes the probability that its description earns, and `logits` share out the rest."""
        slots = slot_probabilities(logits)
        rare = dict(zip(SLOTS, self.rare.split(LOGITS), strict=True))
        matches = SHARPNESS * embedding.float() @ self.texts.T
        best = {slot: torch.full_like(slots[slot], -torch.inf) for slot in DESCRIPTIONS}
        for (slot, value, _), match in zip(DESCRIBED, matches.T, strict=True):
            best[slot][:, value] = torch.maximum(best[slot][:, value], match)
        for slot, match in best.items():
            claimed = (match - HANDICAP * rare[slot]).softmax(1) * rare[slot]
            slots[slot] = claimed + slots[slot] * (1 - claimed.sum(1, keepdim=True)).clamp(min=0)
        return torch.cat(list(slots.values()), 1).clamp(min=1e-9).log()
