"""What a network is before its first step: new, or as an earlier run left it."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import cast

import torch
from peft import PeftModel
from torch import Tensor

from engine.models.lora import load_lora, new_lora
from engine.photos.models.adapter import Manifest
from engine.photos.models.features import Encoders
from engine.photos.models.network import SlotNetwork
from engine.photos.models.probes import LinearProbe
from engine.photos.models.slots import TRAIT_SLOTS, Slots
from train.scorer.cache import FeatureCache
from train.scorer.copies import known_values
from train.scorer.dataset import Example
from train.scorer.lessons import Lessons

RARE_BELOW = 15  # photos
SAMPLE = 128  # copies from which each feature's mean and spread are taken


def learnable_traits(examples: Sequence[Example], manifest: Manifest) -> list[str]:
    """Those that the labels speak of. Each slot costs a decoder a token, so it learns appeal alone."""
    labelled = {slot for each in examples for slot in known_values(each.labels)}
    return [name for name in (["appeal"] if manifest.uses_vlm else TRAIT_SLOTS) if name in labelled]


def rare_answers(examples: Sequence[Example], slots: Slots) -> Tensor:
    """For each logit, whether too few photos have that answer for it to be learnt."""
    counts = Counter((slot, values[0]) for each in examples for slot, values in known_values(each.labels).items())
    rare = [counts[name, value] < RARE_BELOW for name, slot in slots.named.items() for value in slot.values]
    return torch.tensor(rare)


def resume(network: SlotNetwork, start: Path) -> PeftModel | None:
    network.load_heads(start)
    return load_lora(network.lora_host, start, trainable=True) if network.lora_host else None


def begin_heads(network: SlotNetwork, encoders: Encoders, lessons: Lessons, cache: FeatureCache) -> None:
    """Every head starts at the base rates, on standardised features."""
    base_rates = lessons.targets.base_rates()
    for part in (network.probes, network.finder, network.reader):
        if part:
            part.bias.data[:] = base_rates
    if encoders.towers:
        sample = cache.load(lessons.copies[:: len(lessons.copies) // SAMPLE + 1], network.inputs)
        for name, head in network.probes.heads.items() if network.probes else ():
            cast(LinearProbe, head).standardise_by(sample[name])
        if network.finder:
            network.finder.standardise_by(sample)
        if network.priors:
            network.priors.describe_with(encoders.towers.backbone)


def begin_lora(network: SlotNetwork, encoder_layers: int, rank: int) -> PeftModel | None:
    host = network.lora_host
    if host is None:
        return None
    if network.reader is None:
        return new_lora(host, [host], rank)
    vlm = network.reader.vlm
    parts = [*vlm.top_encoder_layers(encoder_layers), vlm.connector, vlm.model.get_decoder()]
    return new_lora(host, [part for part in parts if part], rank)
