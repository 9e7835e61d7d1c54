"""The small questions that the model answers, and how they add up to the eight tasks.

Facility and sub-facility are one slot, so they cannot disagree. A count is never asked for: it is the sum of its slots.
"""

from collections.abc import Iterable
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
from engine.photos.traits import APPEAL, FEATURES, LEARNT_FLAWS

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
PLANES = ("floor", "ceiling", "walls")
TASK_SLOTS = {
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
TRAIT_SLOTS = {"appeal": Slot(tuple(APPEAL), ordered=True), **dict.fromkeys((*LEARNT_FLAWS, *FEATURES), PRESENCE)}
SLOTS = TASK_SLOTS | TRAIT_SLOTS


class Slots:
    """The slots that one model answers. A head's outputs lie side by side in their order, and so do the logits."""

    def __init__(self, names: Iterable[str] = TASK_SLOTS) -> None:
        self.named = {name: SLOTS[name] for name in names}
        self.basis = torch.block_diag(*(slot.basis for slot in self.named.values()))  # (outputs, logits)
        self.outputs, self.logits = self.basis.shape
        self._widths = [len(slot.values) for slot in self.named.values()]
        self.slot_of_output = torch.repeat_interleave(torch.tensor([len(slot.basis) for slot in self.named.values()]))
        self.slot_of_logit = torch.repeat_interleave(torch.tensor(self._widths))

    def as_logits(self, outputs: Tensor) -> Tensor:
        return outputs @ self.basis.to(outputs)

    def split(self, logits: Tensor) -> dict[str, Tensor]:
        """Anything with a number for each logit in its last dimension, by slot."""
        return dict(zip(self.named, logits.split(self._widths, -1), strict=True))

    def probabilities(self, logits: Tensor) -> Probabilities:
        return {name: part.softmax(-1) for name, part in self.split(logits.float()).items()}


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
