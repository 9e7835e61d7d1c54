"""Trains any scorer that answers in one pass: cache the frozen features, fit each part, blend and calibrate."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import cast

import torch
from peft import PeftModel
from torch import Tensor, nn

from engine.models.backbone import Backbone
from engine.photos.models.adapter import HEADS, Manifest
from engine.photos.models.features import Encoders, Features
from engine.photos.models.finder import Finder
from engine.photos.models.lora import load_lora, lora_files, new_lora
from engine.photos.models.network import SlotNetwork
from engine.photos.models.probes import GAINS, LinearProbe, Probes
from engine.photos.models.scorer import OnePass
from engine.photos.models.slots import TRAIT_SLOTS, Slots
from engine.photos.traits import LEARNT_FLAWS
from train.scorer.cache import FeatureCache
from train.scorer.calibration import MIN_PHOTOS_TO_CALIBRATE, fit_calibration, fit_trust
from train.scorer.copies import Copy, known_values, training_copies
from train.scorer.dataset import Example, in_split
from train.scorer.loop import Loss, Run, Schedule
from train.scorer.targets import Targets

SCHEDULES = {
    "probes": Schedule(rate=3e-3, epochs=2, batch=32, weight_decay=0.1, least_steps=30),
    "finder": Schedule(rate=1.5e-3, epochs=3, batch=16, weight_decay=0.1, clip=10.0, least_steps=30, lora_pace=0.4),
    "reader": Schedule(rate=6e-4, epochs=3, batch=8, clip=10.0, least_steps=30),
}
CONTINUING_PACE = 0.2  # of the learning rates, so that a few new photos do not wipe out the old ones
RARE_BELOW = 15  # photos
SAMPLE = 128  # copies from which each feature's mean and spread are taken


@dataclass(frozen=True)
class Lessons:
    copies: Sequence[Copy]
    targets: Targets


def train_one_pass(
    run: Run,
    examples: Sequence[Example],
    manifest: Manifest,
    start: Path | None = None,
    teacher: Path | None = None,
    cache_folder: Path | None = None,
) -> None:
    """Write an adapter to `run.out`, going on from the one in `start` if given."""
    training, cache_folder = in_split(examples, "train"), cache_folder or run.workshop / "features"
    manifest = manifest if start else manifest.changed(traits=_learnable_traits(training, manifest))
    copies = _copies(training, manifest)
    held_out = [Copy(each) for each in in_split(examples, "val", required=False)]
    encoders, cache = _encode(run, [*copies, *held_out], manifest, cache_folder)
    if not start:
        shapes = cache.shapes(copies[0])
        manifest = manifest.changed(shapes={name: shapes[name] for name in GAINS if name in shapes})

    network = SlotNetwork(manifest, encoders)
    targets = Targets.of(copies, network.slots)
    if teacher:
        targets = targets.with_teacher(_opinions(run, teacher, copies, cache_folder))
    lessons, exam = Lessons(copies, targets), Lessons(held_out, Targets.of(held_out, network.slots))
    lora = _resume(network, start) if start else _begin(network, encoders, lessons, cache, run.options.rank)
    if network.priors:
        network.priors.rare *= _rare_answers(training, network.slots).to(run.device)

    fit = partial(_fit_part, run, cache, lessons, exam, CONTINUING_PACE if start else 1)
    if network.probes:
        fit("probes", network.probes, list(network.probes.heads), nn.Module.__call__)
    if network.finder:
        fit("finder", network.finder, Finder.INPUTS, lambda finder, features: finder(features)[0])
    if network.reader:
        fit("reader", network.reader, ["vlm_sight"], nn.Module.__call__)

    run.accelerator.wait_for_everyone()
    if run.accelerator.is_main_process:
        if len(held_out) >= MIN_PHOTOS_TO_CALIBRATE:
            manifest = _calibrated(manifest, network, exam, cache)
        files = lora_files(lora, manifest.vlm if network.reader else manifest.backbone) if lora else {}
        run.finish(files | {HEADS: network.heads_file()}, manifest)


def _learnable_traits(examples: Sequence[Example], manifest: Manifest) -> list[str]:
    """Those that the labels speak of. Each slot costs a decoder a token, so it learns appeal alone."""
    labelled = {slot for each in examples for slot in known_values(each.labels)}
    return [name for name in (["appeal"] if manifest.uses_vlm else TRAIT_SLOTS) if name in labelled]


def _copies(examples: Sequence[Example], manifest: Manifest) -> list[Copy]:
    """A VLM's encoder costs three times what the towers do, so it sees each photo only as it is."""
    if manifest.uses_vlm:
        return list(map(Copy, examples))
    return training_copies(examples, spoilt=bool(set(manifest.traits) & set(LEARNT_FLAWS)))


def _encode(run: Run, copies: Sequence[Copy], manifest: Manifest, folder: Path) -> tuple[Encoders, FeatureCache]:
    encoders = Encoders(manifest, run.hardware, partial(Backbone, hardware=run.hardware))
    cache = FeatureCache(folder, manifest, run.device)
    cache.fill(copies[run.accelerator.process_index :: run.accelerator.num_processes], encoders)
    run.accelerator.wait_for_everyone()
    return encoders, cache


@torch.no_grad()
def _opinions(run: Run, teacher: Path, copies: Sequence[Copy], cache_folder: Path) -> dict[str, Tensor]:
    """The teacher's probabilities for each slot that it answers."""
    manifest = Manifest.read(teacher)
    encoders, cache = _encode(run, copies, manifest, cache_folder)
    network = OnePass(manifest, teacher, encoders).network
    logits = torch.cat([network(features)[0].cpu() for features in cache.batches(copies, network.inputs)])
    return network.slots.probabilities(logits)


def _resume(network: SlotNetwork, start: Path) -> PeftModel | None:
    network.load_heads(start)
    return load_lora(network.lora_host, start, trainable=True) if network.lora_host else None


def _begin(
    network: SlotNetwork, encoders: Encoders, lessons: Lessons, cache: FeatureCache, rank: int
) -> PeftModel | None:
    """Start every head at the base rates, on standardised features, and add the LoRA."""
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
    host, vlm = network.lora_host, encoders.vlm
    if host is None:
        return None
    return new_lora(host, [vlm.model.get_decoder(), *filter(None, [vlm.connector])] if vlm else [host], rank)


def _fit_part(
    run: Run,
    cache: FeatureCache,
    lessons: Lessons,
    exam: Lessons,
    pace: float,
    name: str,
    part: nn.Module,
    inputs: Collection[str],
    logits_of: Callable[[nn.Module, Features], Tensor],
) -> None:
    """Each part, and each probe, has its own loss: heads that err independently are worth more together."""

    def loss_on(chosen: Lessons, model: nn.Module, rows: list[int]) -> Tensor:
        features = cache.load([chosen.copies[row] for row in rows], inputs)
        return chosen.targets[rows].loss(logits_of(model, features))

    schedule = replace(SCHEDULES[name], rate=SCHEDULES[name].rate * pace)
    run.fit(
        name,
        part,
        schedule,
        Loss(partial(loss_on, lessons), len(lessons.copies)),
        Loss(partial(loss_on, exam), len(exam.copies)),
    )


@torch.no_grad()
def _calibrated(manifest: Manifest, network: SlotNetwork, exam: Lessons, cache: FeatureCache) -> Manifest:
    if probes := cast(Probes | None, network.probes):
        logits = torch.cat([probes(features) for features in cache.batches(exam.copies, list(probes.heads))], 1)
        fit_trust(probes, logits, exam.targets)
    answers = [
        answer for features in cache.batches(exam.copies, network.inputs) for answer in network.answers(features)
    ]
    truths = [copy.example.labels for copy in exam.copies]
    return manifest.changed(calibration=fit_calibration(list(zip(answers, truths, strict=True))))


def _rare_answers(examples: Sequence[Example], slots: Slots) -> Tensor:
    """For each logit, whether too few photos have that answer for it to be learnt."""
    counts = Counter((slot, values[0]) for each in examples for slot, values in known_values(each.labels).items())
    rare = [counts[name, value] < RARE_BELOW for name, slot in slots.named.items() for value in slot.values]
    return torch.tensor(rare)
