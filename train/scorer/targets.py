"""Labels as what the slots may say, and the loss of saying otherwise."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from engine.photos.labels import AA, EVIDENCE_OF, SL
from engine.photos.models.slots import SLOTS, Slots, task_probabilities
from train.scorer.copies import Copy

COUNTS = (SL, AA)
UNKNOWN = -100  # what torch's losses skip
IMPOSSIBLE = -1e4  # a logit; minus infinity would make gradients NaN
BELL_SPREAD = {"surroundings": 1.3, "appeal": 0.55}  # in steps of the scale
TEACHER_SHARE = 0.5


@dataclass(frozen=True)
class Targets:
    slots: Slots
    allowed: Tensor  # (copies, logits), all true in a slot that the labels say nothing of
    counts: Tensor  # (copies, COUNTS): a count that came without its evidence, else UNKNOWN
    taught: Tensor | None = None  # (copies, logits): a teacher's probabilities, and zeros where labels say nothing

    @classmethod
    def of(cls, copies: Sequence[Copy], slots: Slots) -> "Targets":
        allowed = [
            [value in known.get(name, slot.values) for name, slot in slots.named.items() for value in slot.values]
            for known in map(Copy.known, copies)
        ]
        counts = [[_bare_count(copy, axis) for axis in COUNTS] for copy in copies]
        return cls(slots, torch.tensor(allowed), torch.tensor(counts))

    def __getitem__(self, rows: Any) -> "Targets":
        taught = None if self.taught is None else self.taught[rows]
        return Targets(self.slots, self.allowed[rows], self.counts[rows], taught)

    def with_teacher(self, probabilities: dict[str, Tensor]) -> "Targets":
        """A teacher's doubts soften labels that could have gone either way."""
        taught = [
            probabilities.get(name, allowed / allowed.sum(1, keepdim=True)) * ~allowed.all(1, keepdim=True)
            for name, allowed in self.slots.split(self.allowed).items()
        ]
        return replace(self, taught=torch.cat(taught, 1))

    def loss(self, logits: Tensor) -> Tensor:
        """The negative log-likelihood per copy of (..., copies, logits), summed over leading dimensions."""
        totals = self._log_sum_by_slot(logits)
        loss = (totals - self._log_sum_by_slot(logits.masked_fill(~self.allowed.to(logits.device), IMPOSSIBLE))).sum()
        if self.taught is not None:
            surprise = totals[..., self.slots.slot_of_logit] - logits
            loss = loss.lerp((self.taught.to(logits) * surprise).sum(), TEACHER_SHARE)
        if (self.counts != UNKNOWN).any():
            rows = logits.flatten(0, -2)
            counts = self.counts.repeat(len(rows) // len(self.counts), 1).to(logits.device)
            sums = task_probabilities(self.slots.probabilities(rows))
            for axis, count in zip(COUNTS, counts.T, strict=True):
                loss = loss + functional.nll_loss((sums[axis] + 1e-9).log(), count, reduction="sum")
        return loss / len(self.allowed)

    def base_rates(self) -> Tensor:
        """Logits that say how common each value is: where a head's bias should start."""
        rates = []
        for name, allowed in self.slots.split(self.allowed.float()).items():
            rate = (allowed[allowed.sum(1) == 1].sum(0) + 1).log()
            if name in BELL_SPREAD:  # an ordered head only tilts its bias, and a tilt slides a bell along the scale
                rate = -((SLOTS[name].basis[0] / BELL_SPREAD[name]) ** 2) / 2
            rates.append(rate - rate.mean())
        return torch.cat(rates)

    def _log_sum_by_slot(self, logits: Tensor) -> Tensor:
        """(..., slots), in one call: the slots become rows, padded where a logit is another slot's."""
        others = self.slots.slot_of_logit != torch.arange(len(self.slots.named))[:, None]
        return logits[..., None, :].masked_fill(others.to(logits.device), IMPOSSIBLE).logsumexp(-1)


def _bare_count(copy: Copy, axis: str) -> int:
    labels = copy.example.labels
    count, evidence = getattr(labels, axis), getattr(labels, EVIDENCE_OF[axis])
    return count if copy.keeps_axes and count is not None and evidence is None else UNKNOWN
