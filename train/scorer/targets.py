"""Labels as what the slots may say, and the loss of saying otherwise."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from engine.photos.labels import AA, CO, COMPONENTS, EVIDENCE_OF, GC, SL, Labels, value_from_evidence
from engine.photos.models.slots import LOGITS, SLOT_OF_LOGIT, SLOTS, slot_probabilities, task_probabilities
from train.scorer.views import TrainingView

COUNTS = (SL, AA)
UNKNOWN = -100  # what torch's losses skip
OPENNESS_SPREAD = 1.3  # tenths of the frame
# Slots as rows of equal length, so that one call takes every softmax.
CELLS = SLOT_OF_LOGIT * max(LOGITS) + torch.cat([torch.arange(count) for count in LOGITS])


@dataclass(frozen=True)
class Targets:
    allowed: Tensor  # (views, logits), all true in a slot that the labels say nothing of
    counts: Tensor  # (views, COUNTS): a count that came without its evidence, else UNKNOWN

    @classmethod
    def of(cls, views: Sequence[TrainingView]) -> "Targets":
        labels = [view.example.labels for view in views]
        counts = [
            [UNKNOWN if each[axis] is None or each[EVIDENCE_OF[axis]] is not None else each[axis] for axis in COUNTS]
            for each in labels
        ]
        return cls(torch.tensor([_allowed(view) for view in views]), torch.tensor(counts))

    def __getitem__(self, rows: Any) -> "Targets":
        return Targets(self.allowed[rows], self.counts[rows])

    def loss(self, logits: Tensor) -> Tensor:
        """The negative log-likelihood per view of (..., views, logits), summed over leading dimensions."""
        chosen = logits.masked_fill(~self.allowed.to(logits.device), -1e4)
        loss = (_by_slot(logits).logsumexp(-1) - _by_slot(chosen).logsumexp(-1)).sum()
        if (self.counts != UNKNOWN).any():
            rows = logits.flatten(0, -2)
            counts = self.counts.repeat(len(rows) // len(self.counts), 1).to(logits.device)
            sums = task_probabilities(slot_probabilities(rows))
            for axis, count in zip(COUNTS, counts.T, strict=True):
                loss = loss + functional.nll_loss((sums[axis] + 1e-9).log(), count, reduction="sum")
        return loss / len(self.allowed)

    def base_rates(self) -> Tensor:
        """Logits that say how common each value is: where a head's bias should start."""
        rates = {}
        for name, allowed in zip(SLOTS, self.allowed.float().split(LOGITS, 1), strict=True):
            rates[name] = (allowed[allowed.sum(1) == 1].sum(0) + 1).log()
        # An ordered head only tilts its bias, so the bias must be a bell for the tilt to slide it along the scale.
        rates["surroundings"] = -((SLOTS["surroundings"].basis[0] / OPENNESS_SPREAD) ** 2) / 2
        return torch.cat([rate - rate.mean() for rate in rates.values()])


def known_values(labels: Labels) -> dict[str, list[Any]]:
    """For each slot that `labels` speak of, the values that agree with them."""
    known: dict[str, Any] = {"place": labels.place, "view": labels.view_type, "beds": labels.room_type}
    known |= (labels["planes"] or {}) | (labels[GC] or {})
    if labels.components is not None:
        known |= {kind: kind in labels.components for kind in COMPONENTS}
    values = {slot: [value] for slot, value in known.items() if value is not None}
    if labels[CO]:
        shares = [share for share in SLOTS["surroundings"].values if value_from_evidence(CO, share) == labels[CO]]
        percent = labels.openness_percent
        values["surroundings"] = shares if percent is None else [min(shares, key=lambda share: abs(share - percent))]
    return values


def _allowed(view: TrainingView) -> list[bool]:
    known = known_values(view.example.labels)
    if not view.small:  # where every picture is equally blurred, blur cannot be learnt as a sign of the place
        del known["place"]
    return [value in known.get(name, slot.values) for name, slot in SLOTS.items() for value in slot.values]


def _by_slot(logits: Tensor) -> Tensor:
    padded = logits.new_full((*logits.shape[:-1], len(SLOTS) * max(LOGITS)), -1e4)
    return padded.index_copy(-1, CELLS.to(logits.device), logits).unflatten(-1, (len(SLOTS), -1))
