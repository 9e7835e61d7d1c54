"""The one training loop: AdamW with warm-up and cosine decay, on any number of devices, resumable."""

import contextlib
import math
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from accelerate import Accelerator
from safetensors import safe_open
from safetensors.torch import load_file, save
from torch import Tensor, nn
from tqdm import tqdm

from engine.models.hardware import Hardware, best_hardware
from engine.photos.models.adapter import MANIFEST, Manifest
from engine.storage.errors import RoomlensError
from engine.storage.files import digest, write_atomically

CHECKPOINT_VERSION = "1"
CHECKPOINT_EVERY_S = 30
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
        self.device = self.accelerator.device
        dtype = best_hardware().dtype  # float16 gradients would underflow
        self.hardware = Hardware(self.device, torch.float32 if dtype == torch.float16 else dtype)
        torch.manual_seed(0)

    def fit(self, stage: str, model: nn.Module, loss_of: LossOf, count: int, schedule: Schedule) -> list[float]:
        """Train on examples 0 to `count`, and return each step's loss.

        Batches depend on the step alone, so a run that resumes from its checkpoint ends as an unbroken one would.
        """
        accelerator, checkpoint = self.accelerator, self.workshop / f"{stage}.safetensors"
        weights = [weight for weight in model.parameters() if weight.requires_grad]
        optimizer = torch.optim.AdamW(weights, schedule.rate, weight_decay=schedule.weight_decay)
        shape = (schedule.accumulation, accelerator.num_processes, min(schedule.batch, count))
        steps = max(schedule.epochs * math.ceil(count / math.prod(shape)), schedule.least_steps)
        steps = min(steps, self.most_steps or steps)
        run = digest(CHECKPOINT_VERSION, self.name, repr((schedule, shape, steps)))
        losses = _resume(checkpoint, run, weights, optimizer) if checkpoint.exists() else []
        prepared, saved = accelerator.prepare(model).train(), time.monotonic()
        bar = tqdm(
            range(len(losses), steps), stage, steps, initial=len(losses), disable=not accelerator.is_main_process
        )
        for step in bar:
            torch.manual_seed(step * accelerator.num_processes + accelerator.process_index)
            batches = _examples_at(step, count, math.prod(shape)).view(shape)[:, accelerator.process_index].tolist()
            losses.append(self._accumulate(prepared, loss_of, batches))
            if schedule.clip:
                accelerator.clip_grad_norm_(weights, schedule.clip)
            optimizer.param_groups[0]["lr"] = schedule.rate * _rate_factor(step, steps)
            optimizer.step()
            optimizer.zero_grad()
            bar.set_postfix(loss=losses[-1], refresh=False)
            if accelerator.is_main_process and (time.monotonic() - saved > CHECKPOINT_EVERY_S or step == steps - 1):
                _save(checkpoint, run, weights, optimizer, losses)
                saved = time.monotonic()
        model.eval()
        return losses

    def finish(self, manifest: Manifest) -> None:
        """The manifest comes last, because it is what marks a folder as a whole adapter."""
        manifest.write(self.out)
        shutil.rmtree(self.workshop)

    def _accumulate(self, model: nn.Module, loss_of: LossOf, batches: list[list[int]]) -> float:
        total = 0.0
        for number, batch in enumerate(batches, 1):
            with self.accelerator.no_sync(model) if number < len(batches) else contextlib.nullcontext():
                loss = loss_of(model, batch) / len(batches)
                self.accelerator.backward(loss)
            total += loss.item()
        return total


def _examples_at(step: int, count: int, per_step: int) -> Tensor:
    """An epoch's last step wraps round to its first examples, so that every device always has a full batch."""
    epoch, within = divmod(step, math.ceil(count / per_step))
    order = torch.randperm(count, generator=torch.Generator().manual_seed(epoch))
    return order[(within * per_step + torch.arange(per_step)) % count]


def _rate_factor(step: int, steps: int) -> float:
    warm = math.ceil(WARM_UP * steps)
    return (step + 1) / warm if step < warm else (1 + math.cos(math.pi * (step - warm) / (steps - warm))) / 2


def _save(path: Path, run: str, weights: list[nn.Parameter], optimizer: torch.optim.AdamW, losses: list[float]) -> None:
    tensors = {"losses": torch.tensor(losses)}
    for index, weight in enumerate(weights):
        parts = {"weight": weight.detach(), **optimizer.state[weight]}
        tensors |= {f"{index}.{name}": tensor.cpu().contiguous() for name, tensor in parts.items()}
    write_atomically(path, save(tensors, {"run": run}))


def _resume(path: Path, run: str, weights: list[nn.Parameter], optimizer: torch.optim.AdamW) -> list[float]:
    with safe_open(path, "pt") as file:
        if file.metadata()["run"] != run:
            raise RoomlensError(f"{path.parent} holds a run with other data or settings. Delete it, or change --out.")
    tensors = load_file(path)
    losses = tensors.pop("losses").tolist()
    state: dict[int, dict[str, Tensor]] = {}
    for key, tensor in tensors.items():
        index, name = key.split(".")
        if name == "weight":
            weights[int(index)].data.copy_(tensor)
        else:
            state.setdefault(int(index), {})[name] = tensor
    optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
    return losses
