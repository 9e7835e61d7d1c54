"""Runs any kind of model over labelled photos."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tqdm import tqdm

from engine.models.backbone import Backbone
from engine.models.hardware import best_hardware
from engine.photos.answer import Answer
from engine.photos.models.adapter import Manifest
from engine.photos.models.scorer import Scorer, tuned_vlm
from engine.storage.errors import RoomlensError
from train.scorer.calibration import pooled_error
from train.scorer.dataset import Example
from train.scorer.metrics import TaskScore, task_scores
from train.scorer.paper.generative import Ask, Respondent, ask_all


@dataclass(frozen=True)
class Evaluation:
    scores: dict[str, TaskScore]
    calibration_error: float | None = None  # a model that answers in words gives no confidences
    unanswered: int = 0  # photos that are left out, since a question about them got no reply


def evaluate_local(examples: Sequence[Example], adapter: Path | None, manifest: Manifest) -> Evaluation:
    """A model on this machine, asked in the way that `manifest.recipe` says."""
    hardware = best_hardware()
    if manifest.answers_in_words:
        ask = Respondent(tuned_vlm(manifest, adapter, hardware))
        return evaluate_asking(examples, ask, manifest.recipe == "paper-cot")
    scorer = Scorer(manifest, adapter, hardware, partial(Backbone, hardware=hardware))
    return evaluate_answers(answers_of(scorer, examples), examples)


def answers_of(scorer: Scorer, examples: Sequence[Example]) -> list[Answer]:
    size = scorer.hardware.batch_size
    batches = (examples[start : start + size] for start in tqdm(range(0, len(examples), size), "batches"))
    return [answer for batch in batches for answer in scorer.score([example.picture() for example in batch])]


def evaluate_answers(answers: Sequence[Answer], examples: Sequence[Example]) -> Evaluation:
    truths = [example.labels for example in examples]
    scores = task_scores([answer.labels.to_json() for answer in answers], truths)
    return Evaluation(scores, pooled_error(list(zip(answers, truths, strict=True))))


def evaluate_asking(examples: Sequence[Example], ask: Ask, reasoning: bool) -> Evaluation:
    replies = [(ask_all(ask, each.picture(), each.labels, reasoning), each) for each in tqdm(examples, "photos")]
    answered = [(answers, each.labels) for answers, each in replies if answers]
    if not answered:
        raise RoomlensError("For every photo, the model left some question without a reply.")
    answers, truths = zip(*answered, strict=True)
    return Evaluation(task_scores(answers, truths), unanswered=len(examples) - len(answered))
