"""Where models run, in which precision, and how many inputs at a time."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

import torch

_MPS = threading.RLock()


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype

    @property
    def batch_size(self) -> int:
        """Pictures per pass. A CPU gains nothing from large batches, and small ones show results sooner."""
        return {"cuda": 64, "mps": 16}.get(self.device.type, 4)

    @property
    def fuses_attention(self) -> bool:
        """Whether torch's fused kernel beats two matrix products. See `engine.models.attention`."""
        return (self.device.type, self.dtype) != ("cpu", torch.bfloat16)

    @property
    def turn(self) -> AbstractContextManager[object]:
        """Hold it for any work on the device. Two threads at once on MPS can abort the process."""
        return _MPS if self.device.type == "mps" else nullcontext()

    def in_batches[Input, Output](
        self, run: Callable[[Sequence[Input]], Output], inputs: Sequence[Input], size: int | None = None
    ) -> Iterator[Output]:
        """Yield `run` of each batch in order, halving the batch whenever the GPU runs out of memory."""
        done, size = 0, size or self.batch_size
        while done < len(inputs):
            batch = inputs[done : done + size]
            try:
                with self.turn:
                    output = run(batch)
            except torch.OutOfMemoryError:
                if len(batch) == 1:
                    raise
                size = len(batch) // 2
                continue
            done += len(batch)
            yield output


def best_hardware() -> Hardware:
    if torch.cuda.is_available():
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return Hardware(torch.device("cuda"), torch.bfloat16 if native else torch.float16)
    if torch.backends.mps.is_available():
        return Hardware(torch.device("mps"), torch.float16)
    return cpu_hardware()


def cpu_hardware() -> Hardware:
    # bfloat16 is about 3x faster than float32 with these instructions, and far slower without them.
    native = torch.cpu._is_avx512_bf16_supported()
    return Hardware(torch.device("cpu"), torch.bfloat16 if native else torch.float32)
