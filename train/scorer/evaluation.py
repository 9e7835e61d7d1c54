"""Runs any kind of model over labelled photos."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tqdm import tqdm

from engine.models.backbone import Backbone
from engine.models.hardware import best_hardware
from engine.photos.models.adapter import Manifest
from engine.photos.models.lora import load_lora
from engine.photos.models.scorer import Scorer
from engine.photos.models.vlm import Vlm
from train.scorer.calibration import pooled_error
from train.scorer.dataset import Example
from train.scorer.metrics import TaskScore, task_scores
from train.scorer.paper.generative import generate
from train.scorer.paper.questions import Ask, ask_all


@dataclass(frozen=True)
class Evaluation:
    scores: dict[str, TaskScore]
    calibration_error: float | None = None  # a model that answers in words gives no confidences


def evaluate_local(examples: Sequence[Example], adapter: Path | None, manifest: Manifest) -> Evaluation:
    """A model on this machine, asked in the way that `manifest.recipe` says."""
    hardware = best_hardware()
    if manifest.recipe != "one-pass":
        vlm = Vlm(manifest.vlm, hardware, manifest.side)
        if adapter:
            load_lora(vlm, adapter).merge_and_unload()
        return evaluate_asking(examples, partial(generate, vlm), manifest.recipe == "paper-cot")
    scorer = Scorer(adapter, manifest.vlm, hardware, partial(Backbone, hardware=hardware))
    answers, truths = [], [example.labels for example in examples]
    for start in tqdm(range(0, len(examples), hardware.batch_size), "batches"):
        answers += scorer.score([example.picture() for example in examples[start : start + hardware.batch_size]])
    scores = task_scores([answer.labels.to_json() for answer in answers], truths)
    return Evaluation(scores, pooled_error(list(zip(answers, truths, strict=True))))


def evaluate_asking(examples: Sequence[Example], ask: Ask, reasoning: bool) -> Evaluation:
    answers = [ask_all(ask, example.picture(), example.labels, reasoning) for example in tqdm(examples, "photos")]
    return Evaluation(task_scores(answers, [example.labels for example in examples]))
