"""`quick` against the first release's scorer, from file to result: `python -m benchmarks.scorers.speed PHOTOS`."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import torch
import typer

from benchmarks.harness import REPOSITORY
from benchmarks.release import WITHOUT_BFLOAT16, release_tree
from engine.models.hardware import cpu_hardware
from train.scorer.dataset import in_split, read_examples
from train.scorer.metrics import markdown_table

PHOTOS_A_TURN = 8
# Runs in either tree. It scores each line of tab-separated paths, and prints the seconds by the clock and of the CPU.
WORKER = """
import pathlib, sys, time
from engine.engine import Engine
engine = Engine()
for line in sys.stdin:
    clock, cpu = time.perf_counter(), time.process_time()
    list(engine.score(("", pathlib.Path(path)) for path in line.rstrip("\\n").split("\\t")))
    print(time.perf_counter() - clock, time.process_time() - cpu, flush=True)
"""


def main(
    data: Annotated[Path, typer.Argument(help="A folder with labels.jsonl.", resolve_path=True)],
    turns: Annotated[int, typer.Option(help=f"Of {PHOTOS_A_TURN} photos each.")] = 6,
) -> None:
    paths = [str(example.path) for example in in_split(read_examples(data), "test")]
    lines = ["\t".join(paths[PHOTOS_A_TURN * turn :][:PHOTOS_A_TURN]) for turn in range(turns + 1)]
    rows = [["precision", "release, s a photo", "quick", "ratio", "ratio of CPU time"]]
    with release_tree() as release:
        for precision in dict.fromkeys([torch.float32, cpu_hardware().dtype]):
            then, now = _take_turns([release, REPOSITORY], precision, lines) / (turns * PHOTOS_A_TURN)
            rows.append([str(precision), f"{then[0]:.3f}", f"{now[0]:.3f}", *(f"{each:.2f}×" for each in then / now)])
    print(markdown_table(rows))


def _take_turns(trees: list[Path], precision: torch.dtype, lines: list[str]) -> torch.Tensor:
    """(trees, 2) seconds over all the lines but the first, which loads the models."""
    with contextlib.ExitStack() as running:
        workers = [running.enter_context(_worker(tree, precision)) for tree in trees]
        return torch.tensor([[_seconds(worker, line) for worker in workers] for line in lines])[1:].sum(0)


def _worker(tree: Path, precision: torch.dtype) -> subprocess.Popen[str]:
    script = WITHOUT_BFLOAT16 + WORKER if precision == torch.float32 else WORKER
    command, on_cpu = [sys.executable, "-c", script], {"CUDA_VISIBLE_DEVICES": ""}
    return subprocess.Popen(
        command, cwd=tree, env=os.environ | on_cpu, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )


def _seconds(worker: subprocess.Popen[str], line: str) -> list[float]:
    assert worker.stdin and worker.stdout
    print(line, file=worker.stdin, flush=True)
    return [float(each) for each in worker.stdout.readline().split()]


if __name__ == "__main__":
    typer.run(main)
