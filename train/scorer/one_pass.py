"""Trains any scorer that answers in one pass: cache the frozen features, fit each part, blend and calibrate."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch
from peft import PeftModel
from torch import Tensor, nn

from engine.models.lora import lora_files
from engine.photos.models.adapter import HEADS, Manifest
from engine.photos.models.features import Features
from engine.photos.models.finder import Finder
from engine.photos.models.network import SlotNetwork
from engine.photos.models.probes import GAINS
from engine.photos.traits import LEARNT_FLAWS
from train.scorer import outset
from train.scorer.cache import FeatureCache
from train.scorer.calibration import MIN_PHOTOS_TO_CALIBRATE, fit_calibration, fit_trust, openness_tilt
from train.scorer.copies import Copy, training_copies
from train.scorer.dataset import Example, in_split
from train.scorer.end_to_end import fit_end_to_end
from train.scorer.lessons import Lessons
from train.scorer.loop import Loss, Run, Schedule
from train.scorer.teacher import Teacher

SCHEDULES = {
    "probes": Schedule(rate=3e-3, epochs=2, batch=32, weight_decay=0.1, least_steps=30),
    "finder": Schedule(rate=1.5e-3, epochs=3, batch=16, weight_decay=0.1, clip=10.0, least_steps=30, lora_pace=0.4),
    "reader": Schedule(rate=6e-4, epochs=3, batch=8, clip=10.0, least_steps=30),
    "encoder": Schedule(rate=1e-3, epochs=1, batch=4, clip=10.0, least_steps=30, lora_pace=0.35),
}
CONTINUING_PACE = 0.2  # of the learning rates, so that a few new photos do not wipe out the old ones


def train_one_pass(
    run: Run,
    examples: Sequence[Example],
    manifest: Manifest,
    start: Path | None = None,
    teacher: Path | None = None,
    cache_folder: Path | None = None,
) -> None:
    """Write an adapter to `run.out`, going on from the one in `start` if given."""
    if not start:
        manifest = manifest.changed(traits=outset.learnable_traits(in_split(examples, "train"), manifest))
    training = Training(run, examples, manifest, start, teacher, cache_folder or run.workshop / "features")
    training.fit_on_cached_features()
    training.fit_encoder()
    run.accelerator.wait_for_everyone()
    if run.accelerator.is_main_process:
        training.calibrate()
        training.write()


class Training:
    """Its public methods are the stages, in order. Each does nothing for a network that lacks its part."""

    def __init__(
        self,
        run: Run,
        examples: Sequence[Example],
        manifest: Manifest,
        start: Path | None,
        teacher: Path | None,
        cache_folder: Path,
    ) -> None:
        self.run, self.manifest, self.pace = run, manifest, CONTINUING_PACE if start else 1
        photos, held_out = in_split(examples, "train"), list(map(Copy, in_split(examples, "val", required=False)))
        self.copies = training_copies(photos, spoilt=bool(set(manifest.traits) & set(LEARNT_FLAWS)))
        self.teacher = Teacher(run, teacher, self.copies, cache_folder) if teacher else None
        self.encoders = run.encoders_for(manifest)

        self.cache = FeatureCache(cache_folder, manifest, run.device)
        self.uses_cache = not (start and manifest.encoder_layers)
        # A VLM's encoder costs three times what the towers do, so only the photos as they are go in its cache.
        cached = list(map(Copy, photos)) if manifest.uses_vlm else self.copies
        if self.uses_cache:
            self.cache.fill_together(run, [*cached, *held_out], self.encoders)
        if not start:
            shapes = self.cache.shapes(cached[0])
            self.manifest = manifest.changed(shapes={name: shapes[name] for name in GAINS if name in shapes})

        self.network = SlotNetwork(self.manifest, self.encoders)
        self.exam = Lessons.of(held_out, self.network.slots)
        self.lessons = Lessons.of(cached, self.network.slots, self.teacher if self.uses_cache else None)
        self.lora = outset.resume(self.network, start) if start else self._begin()
        if self.network.priors:
            self.network.priors.rare *= outset.rare_answers(photos, self.network.slots).to(run.device)

    def fit_on_cached_features(self) -> None:
        """Each part, and each probe, has its own loss: heads that err independently are worth more together."""
        probes, finder, reader = self.network.probes, self.network.finder, self.network.reader
        if probes:
            self._fit("probes", probes, list(probes.heads), nn.Module.__call__)
        if finder:
            self._fit("finder", finder, Finder.INPUTS, lambda model, features: model(features).logits)
        if reader and self.uses_cache:
            with _frozen(reader.vlm.top_encoder_layers(self.manifest.encoder_layers)):
                self._fit("reader", reader, ["vlm_sight"], nn.Module.__call__)

    def fit_encoder(self) -> None:
        run, reader, held_out = self.run, self.network.reader, self.exam.copies
        if reader and self.manifest.encoder_layers:
            fit_end_to_end(run, reader, self._schedule("encoder"), self.copies, held_out, self.teacher)
            self.cache = FeatureCache(run.workshop / "tuned features", self.manifest, run.device)
            self.cache.fill_together(run, held_out, self.encoders)

    @torch.no_grad()
    def calibrate(self) -> None:
        network, truths = self.network, [copy.example.labels for copy in self.exam.copies]
        if len(truths) < MIN_PHOTOS_TO_CALIBRATE:
            return
        batches = partial(self.cache.batches, self.exam.copies)
        if probes := network.probes:
            fit_trust(probes, torch.cat([probes(each) for each in batches(list(probes.heads))], 1), self.exam.targets)
            logits = torch.cat([network(each)[0] for each in batches(network.inputs)])
            probes.shift += openness_tilt(logits, network.slots, truths) / network.shares["probes"]
        answers = [answer for each in batches(network.inputs) for answer in network.answers(each)]
        self.manifest = self.manifest.changed(calibration=fit_calibration(list(zip(answers, truths, strict=True))))

    def write(self) -> None:
        tuned_model = self.manifest.vlm if self.network.reader else self.manifest.backbone
        files = lora_files(self.lora, tuned_model) if self.lora else {}
        self.run.finish(files | {HEADS: self.network.heads_file()}, self.manifest)

    def _begin(self) -> PeftModel | None:
        outset.begin_heads(self.network, self.encoders, self.lessons, self.cache)
        return outset.begin_lora(self.network, self.manifest.encoder_layers, self.run.options.rank)

    def _schedule(self, stage: str) -> Schedule:
        return replace(SCHEDULES[stage], rate=SCHEDULES[stage].rate * self.pace)

    def _fit(
        self, stage: str, part: nn.Module, inputs: Collection[str], logits_of: Callable[[nn.Module, Features], Tensor]
    ) -> None:
        def loss_on(lessons: Lessons, model: nn.Module, rows: list[int]) -> Tensor:
            features = self.cache.load([lessons.copies[row] for row in rows], inputs)
            return lessons.targets[rows].loss(logits_of(model, features))

        training, validation = (Loss(partial(loss_on, each), len(each.copies)) for each in (self.lessons, self.exam))
        self.run.fit(stage, part, self._schedule(stage), training, validation)


@contextmanager
def _frozen(parts: Sequence[nn.Module]) -> Iterator[None]:
    """Training on several devices stalls on a weight that wants a gradient and gets none."""
    tuned = nn.ParameterList(weight for part in parts for weight in part.parameters() if weight.requires_grad)
    tuned.requires_grad_(False)
    yield
    tuned.requires_grad_(True)
