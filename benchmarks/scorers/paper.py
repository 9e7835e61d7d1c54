"""One pass against the paper's one `generate` per question; batched against single; memory over 500 photos."""

import itertools
import time
from functools import partial
from pathlib import Path
from typing import Annotated

import psutil
import torch
import typer

import assets
from engine.models.backbone import Backbone
from engine.models.hardware import best_hardware
from engine.photos.models.adapter import Manifest
from engine.photos.models.paper.questions import pairs
from engine.photos.models.scorer import Scorer
from engine.photos.models.vlm import Vlm
from engine.photos.results import ScoredPhoto, score_photos
from train.scorer.dataset import Example, in_split, read_examples
from train.scorer.metrics import markdown_table
from train.scorer.paper.generative import Respondent


def main(
    data: Annotated[Path, typer.Argument(help="A folder with labels.jsonl.")],
    model: Annotated[str, typer.Option(help="A bundled scorer.")] = "quick",
    timed: Annotated[int, typer.Option(help="Photos scored both ways.")] = 24,
    streamed: Annotated[int, typer.Option(help="Photos scored while watching memory.")] = 500,
) -> None:
    hardware, examples = best_hardware(), in_split(read_examples(data), "val")
    adapter = assets.SCORERS[model]
    scorer = Scorer(Manifest.read(adapter), adapter, hardware, partial(Backbone, hardware=hardware))
    rows = [["measure", "result"], ["precision, threads", f"{hardware.dtype}, {torch.get_num_threads()}"]]
    rows += _memory(scorer, examples, streamed) if streamed else []
    rows += _speed(scorer, examples[:timed]) if timed else []
    print(markdown_table(rows))


def _speed(scorer: Scorer, examples: list[Example]) -> list[list[str]]:
    hardware, paper = scorer.hardware, Manifest.new("paper")
    vlm = Vlm(paper.vlm, hardware, paper.side)
    ask_each(vlm, examples[0])  # both sides warm up untimed
    scorer.score([examples[0].picture()])
    seconds = dict.fromkeys(["the paper's way", "ours, batched", "ours, one at a time"], 0.0)
    same, gaps = [], []
    for start in range(0, len(examples), hardware.batch_size):
        batch = examples[start : start + hardware.batch_size]
        photos, clock = [("", example.path) for example in batch], [time.perf_counter()]
        for example in batch:
            ask_each(vlm, example)
        clock.append(time.perf_counter())
        batched = [each for each in score_photos(scorer.score, photos, len(photos)) if isinstance(each, ScoredPhoto)]
        clock.append(time.perf_counter())
        single = [each for each in score_photos(scorer.score, photos, 1) if isinstance(each, ScoredPhoto)]
        clock.append(time.perf_counter())
        for way, (began, ended) in zip(seconds, itertools.pairwise(clock), strict=True):
            seconds[way] += (ended - began) / len(examples)
        for one, other in zip(batched, single, strict=True):
            same += [one.labels[task] == other.labels[task] for task in one.confidence]
            gaps += [abs(chance - other.confidence.get(task, 0)) for task, chance in one.confidence.items()]
    slowest = seconds["the paper's way"]
    return [
        *([way, f"{each:.2f} s a photo, {slowest / each:.1f}×"] for way, each in seconds.items()),
        ["answers equal, batched and single", f"{sum(same)} of {len(same)}; confidences within {max(gaps):.3f}"],
    ]


def ask_each(vlm: Vlm, example: Example) -> None:
    """Cut off where a right answer would end, so that an untuned model's rambling does not count against it."""
    picture = example.picture()
    for instruction, reply in pairs(example.labels):
        ask = Respondent(vlm)  # as in the paper, each question brings the picture anew
        ask(picture, instruction, len(vlm.processor.tokenizer.tokenize(f" {reply}")) + 1)


def _memory(scorer: Scorer, examples: list[Example], count: int) -> list[list[str]]:
    photos = (("", example.path) for example in itertools.islice(itertools.cycle(examples), count))
    results = score_photos(scorer.score, photos, scorer.hardware.batch_size)
    megabytes = [psutil.Process().memory_info().rss / 1e6 for _ in results]
    fifth = max(count // 5, 1)
    peaks = ", ".join(f"{max(megabytes[start : start + fifth]):.0f}" for start in range(0, count, fifth))
    return [[f"most resident memory in each {fifth} photos", f"{peaks} MB"]]


if __name__ == "__main__":
    typer.run(main)
