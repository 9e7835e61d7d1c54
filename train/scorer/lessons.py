"""Copies of photos, with what a model should say of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from engine.photos.models.slots import Slots
from train.scorer.cache import BATCH
from train.scorer.copies import Copy
from train.scorer.targets import Targets
from train.scorer.teacher import Teacher


@dataclass(frozen=True)
class Lessons:
    copies: Sequence[Copy]
    targets: Targets

    @classmethod
    def of(cls, copies: Sequence[Copy], slots: Slots, teacher: Teacher | None = None) -> "Lessons":
        targets = Targets.of(copies, slots)
        if teacher:
            parts = [teacher.opinions(copies[start : start + BATCH])[0] for start in range(0, len(copies), BATCH)]
            targets = targets.with_teacher({name: torch.cat([part[name] for part in parts]) for name in parts[0]})
        return cls(copies, targets)
