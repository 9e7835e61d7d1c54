"""Where models run, in which precision, and how many inputs at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import torch

Input = TypeVar("Input")
Output = TypeVar("Output")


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


def in_batches(run: Callable[[Sequence[Input]], Output], inputs: Sequence[Input], size: int) -> Iterator[Output]:
    """Yield `run` of each batch in order, halving the batch whenever the GPU runs out of memory."""
    done = 0
    while done < len(inputs):
        batch = inputs[done : done + size]
        try:
            output = run(batch)
        except torch.OutOfMemoryError:
            if len(batch) == 1:
                raise
            size = len(batch) // 2
            continue
        done += len(batch)
        yield output
