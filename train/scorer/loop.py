"""The one training loop: AdamW with warm-up and cosine decay, on any number of devices, resumable."""

import math
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import fmean

import torch
from accelerate import Accelerator
from torch import Tensor, nn
from tqdm import tqdm

from engine.models.backbone import Backbone
from engine.models.hardware import Hardware, best_hardware
from engine.models.lora import RANK
from engine.photos.models.adapter import FILES, MANIFEST, Manifest
from engine.photos.models.features import Encoders
from engine.storage.errors import RoomlensError
from engine.storage.files import digest
from engine.storage.outputs import OutputFolder
from train.scorer.checkpoints import Checkpoints, Progress, keep_tuned_weights_only

WARM_UP = 0.05
CHECKS_PER_RUN = 12  # at most, of the validation loss: after each epoch, and at the end


@dataclass(frozen=True)
class Schedule:
    rate: float
    epochs: int
    batch: int  # on each device
    accumulation: int = 1
    weight_decay: float = 0.0
    clip: float | None = None
    lora_pace: float = 1.0  # of the rate, for the LoRA's weights
    least_steps: int = 1  # however few the examples


@dataclass(frozen=True)
class Options:
    """What the user changes in every stage's schedule. None leaves it as the recipe has it."""

    rate: float | None = None
    epochs: int | None = None
    batch: int | None = None
    most_steps: int | None = None
    rank: int = RANK

    def applied_to(self, schedule: Schedule) -> Schedule:
        rate, epochs, batch = self.rate or schedule.rate, self.epochs or schedule.epochs, self.batch or schedule.batch
        return replace(schedule, rate=rate, epochs=epochs, batch=batch)


@dataclass(frozen=True)
class Loss:
    of: Callable[[nn.Module, list[int]], Tensor]  # the model, and the numbers of a batch's examples
    count: int  # of examples

    @torch.no_grad()
    def over_all(self, model: nn.Module, batch: int) -> float:
        batches = [rows.tolist() for rows in torch.arange(self.count).split(batch)]
        return fmean([self.of(model, rows).item() for rows in batches], list(map(len, batches)))


class Run:
    """One training run into `out`, in stages. `name` stands for its data and models."""

    def __init__(self, out: Path, name: str, options: Options) -> None:
        if (out / MANIFEST).exists():
            raise RoomlensError(f"{out} already holds an adapter. Delete it, or choose another --out.")
        OutputFolder(out).check(FILES)
        self.out, self.name, self.options = out, name, options
        self.workshop = out / ".roomlens-training"
        self.accelerator = Accelerator()
        self.accelerator.register_save_state_pre_hook(keep_tuned_weights_only)
        self.device = self.accelerator.device
        dtype = best_hardware().dtype  # float16 gradients would underflow
        self.hardware = Hardware(self.device, torch.float32 if dtype == torch.float16 else dtype)
        self.progress: dict[str, Progress] = {}  # by stage
        torch.manual_seed(0)

    def encoders_for(self, manifest: Manifest) -> Encoders:
        return Encoders(manifest, self.hardware, partial(Backbone, hardware=self.hardware))

    def fit(self, stage: str, model: nn.Module, schedule: Schedule, training: Loss, validation: Loss) -> None:
        """Leave `model` as it was when its validation loss was lowest, or at the end if there is no validation.

        Batches depend on the step alone, so a run that resumes from its checkpoint ends as an unbroken one would.
        """
        accelerator, schedule = self.accelerator, self.options.applied_to(schedule)
        accelerator.free_memory()  # or the checkpoints of this stage would hold the last one's model too
        accelerator.gradient_accumulation_steps = schedule.accumulation
        shape = (schedule.accumulation, accelerator.num_processes, min(schedule.batch, training.count))
        per_epoch = math.ceil(training.count / math.prod(shape))
        steps = min(max(schedule.epochs * per_epoch, schedule.least_steps), self.options.most_steps or 2**63)
        between_checks = per_epoch * math.ceil(steps / per_epoch / CHECKS_PER_RUN)
        prepared, optimizer = accelerator.prepare(model, _optimizer(model, schedule))
        run = digest(self.name, repr((schedule, self.options, shape)))
        checkpoints = Checkpoints(accelerator, self.workshop / stage, run)
        progress = self.progress[stage] = checkpoints.resume()
        done = len(progress.losses)
        bar = tqdm(range(done, steps), stage, steps, initial=done, disable=not accelerator.is_main_process)
        for step in bar:
            torch.manual_seed(step * accelerator.num_processes + accelerator.process_index)
            for group in optimizer.param_groups:
                group["lr"] = group["full_rate"] * _rate_factor(step, steps)
            batches = _examples_at(step, training.count, math.prod(shape)).view(shape)[:, accelerator.process_index]
            progress.losses.append(self._step(prepared.train(), optimizer, training, batches.tolist(), schedule.clip))
            if validation.count and ((step + 1) % between_checks == 0 or step == steps - 1):
                progress.validation.append(validation.over_all(model.eval(), schedule.batch))
                if progress.validation[-1] == min(progress.validation):
                    checkpoints.keep_as_best(model)
            bar.set_postfix(loss=fmean(progress.losses[-50:]), val=progress.validation[-1:], refresh=False)
            if checkpoints.due or step == steps - 1:
                checkpoints.save(progress)
        accelerator.unwrap_model(prepared, keep_fp32_wrapper=False).eval()
        checkpoints.restore_best(model)

    def finish(self, files: Mapping[str, bytes], manifest: Manifest) -> None:
        """The manifest comes last, because it is what marks a folder as a whole adapter."""
        OutputFolder(self.out).write({**files, MANIFEST: manifest.as_file()})
        shutil.rmtree(self.workshop)

    def _step(
        self, model: nn.Module, optimizer: torch.optim.AdamW, loss: Loss, batches: list[list[int]], clip: float | None
    ) -> float:
        losses = []
        for batch in batches:
            with self.accelerator.accumulate(model):
                losses.append(loss.of(model, batch))
                self.accelerator.backward(losses[-1])
                if clip and self.accelerator.sync_gradients:
                    self.accelerator.clip_grad_norm_(model.parameters(), clip)
                optimizer.step()
                optimizer.zero_grad()
        return fmean(each.item() for each in losses)


def _optimizer(model: nn.Module, schedule: Schedule) -> torch.optim.AdamW:
    tuned = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    groups = [
        {
            "params": [weight for name, weight in tuned.items() if ("lora_" in name, name == "bias") == (lora, bias)],
            "full_rate": schedule.rate * (schedule.lora_pace if lora else 1),
            "weight_decay": 0 if bias else schedule.weight_decay,  # a part's own bias holds the base rates
        }
        for lora, bias in ((True, False), (False, True), (False, False))
    ]
    return torch.optim.AdamW([group for group in groups if group["params"]], fused=True)


def _examples_at(step: int, count: int, per_step: int) -> Tensor:
    """An epoch's last step wraps round to its first examples, so that every device always has a full batch."""
    epoch, within = divmod(step, math.ceil(count / per_step))
    order = torch.randperm(count, generator=torch.Generator().manual_seed(epoch))
    return order[(within * per_step + torch.arange(per_step)) % count]


def _rate_factor(step: int, steps: int) -> float:
    warm = math.ceil(WARM_UP * steps)
    return (step + 1) / warm if step < warm else (1 + math.cos(math.pi * (step - warm) / (steps - warm))) / 2
