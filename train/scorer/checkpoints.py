"""accelerate's saved states, arranged so that a kill at any moment leaves a whole one."""

import shutil
import time
from pathlib import Path

from accelerate import Accelerator
from pydantic import BaseModel
from safetensors.torch import load_file, save
from torch import Tensor, nn

from engine.storage.errors import RoomlensError
from engine.storage.files import write_atomically

EVERY_S = 30


class Progress(BaseModel):
    run: str  # stands for the data and settings, so that one run never resumes from another's state
    losses: list[float] = []  # of each step
    validation: list[float] = []  # of each check


class Checkpoints:
    def __init__(self, accelerator: Accelerator, folder: Path, run: str) -> None:
        self._accelerator, self._folder, self._run = accelerator, folder, run
        self._progress = folder / "progress.json"  # written last: its number of losses names the whole state
        self._best = folder / "best.safetensors"
        self._saved_at = time.monotonic()

    @property
    def due(self) -> bool:
        return time.monotonic() - self._saved_at > EVERY_S

    def resume(self) -> Progress:
        """Load the latest state, if there is one."""
        if not self._progress.exists():
            return Progress(run=self._run)
        progress = Progress.model_validate_json(self._progress.read_bytes())
        if progress.run != self._run:
            raise RoomlensError(
                f"{self._folder.parent} holds a run with other data or settings. Delete it, or change --out."
            )
        self._accelerator.load_state(str(self._state_of(progress)), strict=False)
        return progress

    def save(self, progress: Progress) -> None:
        if self._accelerator.is_main_process:
            self._accelerator.save_state(str(self._state_of(progress)))
            write_atomically(self._progress, progress.model_dump_json().encode())
            for older in set(self._folder.glob("step-*")) - {self._state_of(progress)}:
                shutil.rmtree(older)
        self._saved_at = time.monotonic()

    def keep_as_best(self, model: nn.Module) -> None:
        if self._accelerator.is_main_process:
            write_atomically(self._best, save(_tuned_weights(model)))

    def restore_best(self, model: nn.Module) -> None:
        self._accelerator.wait_for_everyone()
        if self._best.exists():
            model.load_state_dict(load_file(self._best), strict=False)

    def _state_of(self, progress: Progress) -> Path:
        return self._folder / f"step-{len(progress.losses)}"


def keep_tuned_weights_only(models: list[nn.Module], states: list[dict[str, Tensor]], folder: str) -> None:
    """A hook for `save_state`: the frozen weights can be gigabytes, and never change."""
    states[:] = map(_tuned_weights, models)


def _tuned_weights(model: nn.Module) -> dict[str, Tensor]:
    return {name: weight.detach() for name, weight in model.named_parameters() if weight.requires_grad}
