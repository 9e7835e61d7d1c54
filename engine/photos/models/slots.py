"""The small questions that the model answers, and how they add up to the eight tasks.

Facility and sub-facility are one slot, so they cannot disagree. A count is never asked for: it is the sum of its slots.
"""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from engine.photos.labels import (
    AA,
    CO,
    COMPONENTS,
    FACES,
    GC,
    MOST_COMPONENTS,
    MOST_WALLS,
    ROOM,
    SL,
    TASKS,
    VIEW,
    value_from_evidence,
)
from engine.photos.places import PLACES

Probabilities = dict[str, Tensor]  # slot or task: (photos, its values)


@dataclass(frozen=True)
class Slot:
    values: tuple[Any, ...]
    ordered: bool = False  # read from one number, which takes far fewer examples than one number per value

    @property
    def basis(self) -> Tensor:
        """(outputs, values): turns what a head puts out for this slot into logits."""
        count = len(self.values)
        return (torch.arange(count) - (count - 1) / 2)[None] if self.ordered else torch.eye(count)


PRESENCE = Slot((False, True), ordered=True)
SLOTS = {
    "place": Slot(tuple(PLACES)),
    "floor": PRESENCE,
    "ceiling": PRESENCE,
    "walls": Slot(tuple(range(MOST_WALLS + 1))),
    **dict.fromkeys(COMPONENTS, PRESENCE),
    "surroundings": Slot(tuple(range(0, 101, 10)), ordered=True),
    **dict.fromkeys(FACES, Slot(tuple(TASKS[GC].values))),
    "view": Slot(tuple(TASKS[VIEW].values)),
    "beds": Slot(tuple(TASKS[ROOM].values)),
}
PLANES = ("floor", "ceiling", "walls")

# A head's outputs lie side by side in slot order, and so do the logits.
BASIS = torch.block_diag(*(slot.basis for slot in SLOTS.values()))
OUTPUTS = [len(slot.basis) for slot in SLOTS.values()]
LOGITS = [len(slot.values) for slot in SLOTS.values()]
SLOT_OF_OUTPUT = torch.repeat_interleave(torch.tensor(OUTPUTS))
SLOT_OF_LOGIT = torch.repeat_interleave(torch.tensor(LOGITS))


def slot_probabilities(logits: Tensor) -> Probabilities:
    return {name: part.softmax(1) for name, part in zip(SLOTS, logits.float().split(LOGITS, 1), strict=True)}


def task_probabilities(slots: Probabilities) -> Probabilities:
    """The distribution over the values of each task that spans several slots or values of a slot."""
    kinds = _sum_of([slots[kind] for kind in COMPONENTS])
    return {
        "main": _grouped(slots["place"], "main", [place.main for place in PLACES.values()]),
        SL: _sum_of([slots[plane] for plane in PLANES]),
        AA: _grouped(kinds, AA, [min(count, MOST_COMPONENTS) for count in range(kinds.shape[1])]),
        CO: _grouped(slots["surroundings"], CO, [value_from_evidence(CO, p) for p in SLOTS["surroundings"].values]),
    }


def _sum_of(counts: list[Tensor]) -> Tensor:
    """The distribution of a sum of independent counts."""
    total = counts[0]
    for count in counts[1:]:
        most = count.shape[1] - 1
        shifted = [torch.nn.functional.pad(total, (n, most - n)) * count[:, n, None] for n in range(most + 1)]
        total = torch.stack(shifted).sum(0)
    return total


def _grouped(probabilities: Tensor, task: str, value_of_column: list[Any]) -> Tensor:
    members = [[value == wanted for wanted in TASKS[task].values] for value in value_of_column]
    return probabilities @ torch.tensor(members).to(probabilities)
