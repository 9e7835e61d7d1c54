"""accelerate's saved states, arranged so that a kill at any moment leaves a whole one."""

import json
import shutil
import time
from pathlib import Path

from accelerate import Accelerator
from torch import Tensor, nn

from engine.storage.errors import RoomlensError
from engine.storage.files import write_atomically

EVERY_S = 30


class Checkpoints:
    """`run` stands for the data and settings, so that one run never resumes from another's state."""

    def __init__(self, accelerator: Accelerator, folder: Path, run: str) -> None:
        self._accelerator, self._folder, self._run = accelerator, folder, run
        self._progress = folder / "progress.json"  # written last: its number of losses names the whole state
        self._saved_at = time.monotonic()

    @property
    def due(self) -> bool:
        return time.monotonic() - self._saved_at > EVERY_S

    def resume(self) -> list[float]:
        """Load the latest state, if there is one, and return the loss of each step so far."""
        if not self._progress.exists():
            return []
        progress = json.loads(self._progress.read_bytes())
        if progress["run"] != self._run:
            raise RoomlensError(
                f"{self._folder.parent} holds a run with other data or settings. Delete it, or change --out."
            )
        self._accelerator.load_state(str(self._folder / f"step-{len(progress['losses'])}"), strict=False)
        return progress["losses"]

    def save(self, losses: list[float]) -> None:
        if not self._accelerator.is_main_process:
            return
        latest = self._folder / f"step-{len(losses)}"
        self._accelerator.save_state(str(latest))
        write_atomically(self._progress, json.dumps({"run": self._run, "losses": losses}).encode())
        for older in set(self._folder.glob("step-*")) - {latest}:
            shutil.rmtree(older)
        self._saved_at = time.monotonic()


def keep_tuned_weights_only(models: list[nn.Module], states: list[dict[str, Tensor]], folder: str) -> None:
    """A hook for `save_state`: the frozen weights can be gigabytes, and never change."""
    states[:] = [
        {name: weight.detach() for name, weight in model.named_parameters() if weight.requires_grad} for model in models
    ]
