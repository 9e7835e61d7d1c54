"""The one training loop: AdamW with warm-up and cosine decay, on any number of devices, resumable."""

import math
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from accelerate import Accelerator
from torch import Tensor, nn
from tqdm import tqdm

from engine.models.hardware import Hardware, best_hardware
from engine.photos.models.adapter import MANIFEST, Manifest
from engine.storage.errors import RoomlensError
from engine.storage.files import digest
from train.scorer.checkpoints import Checkpoints, keep_tuned_weights_only

WARM_UP = 0.05
LossOf = Callable[[nn.Module, list[int]], Tensor]  # the model, and the numbers of a batch's examples


@dataclass(frozen=True)
class Schedule:
    rate: float
    epochs: int
    batch: int  # on each device
    accumulation: int = 1
    weight_decay: float = 0.0
    clip: float | None = None
    least_steps: int = 1  # however few the examples


class Run:
    """One training run into `out`, in stages. `name` stands for its data and settings."""

    def __init__(self, out: Path, name: str, most_steps: int | None = None) -> None:
        if (out / MANIFEST).exists():
            raise RoomlensError(f"{out} already holds an adapter. Delete it, or choose another --out.")
        self.out, self.name, self.most_steps = out, name, most_steps
        self.workshop = out / "unfinished-training"
        self.accelerator = Accelerator()
        self.accelerator.register_save_state_pre_hook(keep_tuned_weights_only)
        self.device = self.accelerator.device
        dtype = best_hardware().dtype  # float16 gradients would underflow
        self.hardware = Hardware(self.device, torch.float32 if dtype == torch.float16 else dtype)
        torch.manual_seed(0)

    def fit(self, stage: str, model: nn.Module, loss_of: LossOf, count: int, schedule: Schedule) -> list[float]:
        """Train on examples 0 to `count`, and return each step's loss.

        Batches depend on the step alone, so a run that resumes from its checkpoint ends as an unbroken one would.
        """
        accelerator = self.accelerator
        accelerator.free_memory()  # or the checkpoints of this stage would hold the last one's model too
        accelerator.gradient_accumulation_steps = schedule.accumulation
        shape = (schedule.accumulation, accelerator.num_processes, min(schedule.batch, count))
        steps = max(schedule.epochs * math.ceil(count / math.prod(shape)), schedule.least_steps)
        steps = min(steps, self.most_steps or steps)
        weights = [weight for weight in model.parameters() if weight.requires_grad]
        optimizer = torch.optim.AdamW(weights, schedule.rate, weight_decay=schedule.weight_decay)
        prepared, optimizer = accelerator.prepare(model.train(), optimizer)
        checkpoints = Checkpoints(accelerator, self.workshop / stage, digest(self.name, repr((schedule, shape, steps))))
        losses = checkpoints.resume()
        bar = tqdm(
            range(len(losses), steps), stage, steps, initial=len(losses), disable=not accelerator.is_main_process
        )
        for step in bar:
            torch.manual_seed(step * accelerator.num_processes + accelerator.process_index)
            optimizer.param_groups[0]["lr"] = schedule.rate * _rate_factor(step, steps)
            losses.append(0.0)
            for batch in _examples_at(step, count, math.prod(shape)).view(shape)[:, accelerator.process_index]:
                with accelerator.accumulate(prepared):
                    loss = loss_of(prepared, batch.tolist())
                    accelerator.backward(loss)
                    if schedule.clip and accelerator.sync_gradients:
                        accelerator.clip_grad_norm_(weights, schedule.clip)
                    optimizer.step()
                    optimizer.zero_grad()
                losses[-1] += loss.item() / schedule.accumulation
            bar.set_postfix(loss=losses[-1], refresh=False)
            if checkpoints.due or step == steps - 1:
                checkpoints.save(losses)
        accelerator.unwrap_model(prepared, keep_fp32_wrapper=False).eval()
        return losses

    def finish(self, manifest: Manifest) -> None:
        """The manifest comes last, because it is what marks a folder as a whole adapter."""
        manifest.write(self.out)
        shutil.rmtree(self.workshop)


def _examples_at(step: int, count: int, per_step: int) -> Tensor:
    """An epoch's last step wraps round to its first examples, so that every device always has a full batch."""
    epoch, within = divmod(step, math.ceil(count / per_step))
    order = torch.randperm(count, generator=torch.Generator().manual_seed(epoch))
    return order[(within * per_step + torch.arange(per_step)) % count]


def _rate_factor(step: int, steps: int) -> float:
    warm = math.ceil(WARM_UP * steps)
    return (step + 1) / warm if step < warm else (1 + math.cos(math.pi * (step - warm) / (steps - warm))) / 2
