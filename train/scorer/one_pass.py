"""Our recipe: cache the frozen features, tune the VLM's decoder with LoRA, fit the probes, calibrate."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

import torch
from torch import Tensor, nn

from engine.models.backbone import Backbone
from engine.photos.answer import Answer
from engine.photos.models.adapter import Manifest
from engine.photos.models.answers import read_answers
from engine.photos.models.features import Encoders
from engine.photos.models.lora import load_lora, new_lora, save_lora
from engine.photos.models.priors import Priors
from engine.photos.models.probes import GAINS, Probes
from engine.photos.models.reader import SlotReader
from engine.photos.models.scorer import READER_SHARE, SlotNetwork
from engine.photos.models.slots import SLOTS
from engine.photos.models.vlm import Vlm
from train.scorer.calibration import fit_calibration
from train.scorer.dataset import Example, in_split
from train.scorer.loop import Run, Schedule
from train.scorer.probe_training import fit_probes, train_probes
from train.scorer.targets import Targets, known_values
from train.scorer.views import TrainingView, encode_missing, load_features, training_views, views_of

SCHEDULE = Schedule(rate=6e-4, epochs=1, batch=8, clip=10.0)
CONTINUING_PACE = 0.2  # of the learning rates, so that a few new photos do not wipe out the old ones
RARE_BELOW = 15  # photos
MIN_PHOTOS_TO_CALIBRATE = 50


def train_one_pass(
    run: Run, examples: Sequence[Example], manifest: Manifest, start: Path | None = None, cache: Path | None = None
) -> list[float]:
    """Write an adapter to `run.out`, continuing the one in `start` if given, and return the LoRA's losses."""
    training, cache = in_split(examples, "train"), cache or run.workshop / "features"
    views = training_views(training, cache, manifest.encoders)
    held_out = views_of(in_split(examples, "val", required=False), False, cache, manifest.encoders)
    vlm, backbone = Vlm(manifest.vlm, run.hardware, manifest.side), Backbone(manifest.backbone, run.hardware)
    mine = slice(run.accelerator.process_index, None, run.accelerator.num_processes)
    encode_missing([*views, *held_out][mine], Encoders(vlm, backbone, manifest.geometry))
    run.accelerator.wait_for_everyone()

    if start:
        lora, network = load_lora(vlm, start, trainable=True), SlotNetwork.load(vlm, start)
        losses = fit_reader(run, views, network.reader, CONTINUING_PACE)
        probes = fit_probes(run, "probes", views, cast(Probes, network.probes), CONTINUING_PACE)
    else:
        lora, reader = new_lora(vlm, vision=False), SlotReader(vlm)
        reader.bias.data.copy_(Targets.of(views).base_rates())
        losses, probes = fit_reader(run, views, reader), train_probes(run, views)
        network = SlotNetwork(reader, probes, Priors.of(backbone)).to(run.device)
    network.priors.rare *= rare_answers(training).to(run.device)

    run.accelerator.wait_for_everyone()
    if run.accelerator.is_main_process:
        found: dict[str, object] = {"shapes": probes.shapes}
        if len(held_out) >= MIN_PHOTOS_TO_CALIBRATE:
            truths = [view.example.labels for view in held_out]
            found["calibration"] = fit_calibration(list(zip(answers_for(held_out, network), truths, strict=True)))
        save_lora(lora, vlm, run.out)
        network.save_heads(run.out)
        run.finish(Manifest.model_validate(manifest.model_dump() | found))
    return losses


def fit_reader(run: Run, views: Sequence[TrainingView], reader: SlotReader, pace: float = 1) -> list[float]:
    targets = Targets.of(views)

    def loss_of(model: nn.Module, rows: list[int]) -> Tensor:
        seen = load_features([views[row] for row in rows], ["image_tokens"], run.device)
        return targets[rows].loss(model(seen["image_tokens"]))

    return run.fit("lora", reader, loss_of, len(views), replace(SCHEDULE, rate=SCHEDULE.rate * pace))


def rare_answers(examples: Sequence[Example]) -> Tensor:
    """For each logit, whether too few photos have that answer for it to be learnt."""
    counts = Counter((slot, values[0]) for each in examples for slot, values in known_values(each.labels).items())
    return torch.tensor([counts[name, value] < RARE_BELOW for name, slot in SLOTS.items() for value in slot.values])


@torch.no_grad()
def answers_for(
    views: Sequence[TrainingView], network: SlotNetwork, reader_share: float = READER_SHARE
) -> list[Answer]:
    """Uncalibrated, from the cached features."""
    answers = []
    for start in range(0, len(views), SCHEDULE.batch):
        batch = views[start : start + SCHEDULE.batch]
        features = load_features(batch, ["image_tokens", "embedding", *GAINS], network.reader.bias.device)
        answers += read_answers(network(features, reader_share))
    return answers
