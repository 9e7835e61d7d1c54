"""A finished scorer that another learns from."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from engine.photos.models.adapter import Manifest
from engine.photos.models.scorer import OnePass
from engine.photos.models.slots import Probabilities
from train.scorer.cache import FeatureCache
from train.scorer.copies import Copy
from train.scorer.loop import Run


class Teacher:
    """It can be asked about any of `copies`."""

    def __init__(self, run: Run, adapter: Path, copies: Sequence[Copy], cache_folder: Path) -> None:
        manifest = Manifest.read(adapter)
        encoders = run.encoders_for(manifest)
        self._network = OnePass(manifest, adapter, encoders).network
        self._cache = FeatureCache(cache_folder, manifest, run.device, adapter)
        self._cache.fill_together(run, copies, encoders)

    @torch.no_grad()
    def opinions(self, copies: Sequence[Copy]) -> tuple[Probabilities, Tensor | None]:
        """Its probabilities for each slot that it answers, and what its finder, if any, makes of each patch."""
        logits, findings = self._network(self._cache.load(copies, self._network.inputs))
        return self._network.slots.probabilities(logits.cpu()), findings.patches if findings else None
