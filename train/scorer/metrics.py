"""Exact-match accuracy, and how well confidences foretell it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np
from tabulate import tabulate

from engine.photos.labels import TASKS, Labels, answer_text

CALIBRATION_BINS = 10


@dataclass(frozen=True)
class TaskScore:
    count: int
    accuracy: float  # per cent
    balanced: float  # the mean over true answers of each one's accuracy


def is_right(answer: Any, truth: Any) -> bool:
    return answer is not None and truth is not None and answer_text(answer) == answer_text(truth)


def task_scores(answers: Sequence[Mapping[str, Any]], truths: Sequence[Labels]) -> dict[str, TaskScore]:
    """Each task over the photos that it truly applies to, so that an answer left out is wrong."""
    scores = {}
    for task in TASKS:
        outcomes = defaultdict(list)
        for answer, truth in zip(answers, truths, strict=True):
            if truth[task] is not None:
                outcomes[answer_text(truth[task])].append(100 * is_right(answer.get(task), truth[task]))
        if pooled := [outcome for group in outcomes.values() for outcome in group]:
            scores[task] = TaskScore(len(pooled), fmean(pooled), fmean(map(fmean, outcomes.values())))
    return scores


def mean_accuracy(scores: Mapping[str, TaskScore]) -> float:
    return fmean(score.accuracy for score in scores.values())


def commonest_answers(truths: Sequence[Labels]) -> dict[str, str]:
    counts = {task: Counter(answer_text(t[task]) for t in truths if t[task] is not None) for task in TASKS}
    return {task: count.most_common(1)[0][0] for task, count in counts.items() if count}


def calibration_error(confidence: np.ndarray, right: np.ndarray) -> float:
    """The mean gap between confidence and accuracy, over equally wide bins weighted by their size."""
    bins = np.minimum(confidence * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, weights=confidence - right)).sum() / len(right))


def accuracy_table(methods: Mapping[str, Mapping[str, TaskScore]]) -> str:
    """Markdown: accuracy, with balanced accuracy in brackets."""
    tasks = next(iter(methods.values()))
    rows = [
        ["", *(TASKS[task].short for task in tasks), "mean"],
        ["photos", *(str(score.count) for score in tasks.values()), ""],
    ]
    for name, scores in methods.items():
        cells = [f"{score.accuracy:.1f} ({score.balanced:.0f})" for score in scores.values()]
        rows.append([name, *cells, f"{mean_accuracy(scores):.1f}"])
    return markdown_table(rows)


def markdown_table(rows: Sequence[Sequence[object]]) -> str:
    """The first row is the header."""
    return tabulate(rows, "firstrow", "github", stralign=None, disable_numparse=True)
