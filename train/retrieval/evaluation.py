"""Scores a retriever on held-out homes, by whole descriptions and by short wishes about looks."""

import statistics
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import torch

from engine.retrievers.networks import NoLearning
from engine.retrievers.retriever import Encoder, Retriever, score_matrix
from train.retrieval.data import Dataset, Pairs

TOP = 10


def description_scores(retriever: Retriever, data: Dataset, pairs: Pairs) -> np.ndarray:
    """Descriptions by homes, both in the order of `pairs`."""
    return score_matrix(retriever.encoder, pairs.texts, data.encode(pairs.texts), pairs.views)


def wish_metrics(retriever: Retriever, data: Dataset, pairs: Pairs) -> dict[str, float]:
    """Precision at 10, in percent, of phrases like "green sofa", beside that of zero-shot mean pooling.

    A home is right if a view shows such a piece. Only phrases that fit between ten homes and half of all are asked,
    so the result is empty for few homes, and for data without boxes.
    """
    shown = [set().union(*home) for home in pairs.captions]
    counts = Counter(phrase for home in shown for phrase in home)
    phrases = sorted(phrase for phrase, count in counts.items() if TOP <= count <= len(pairs) / 2)
    if not (phrases and data.joint):
        return {}

    def precision(encoder: Encoder) -> float:
        scores = torch.from_numpy(score_matrix(encoder, phrases, data.encode(phrases), pairs.views))
        best = zip(phrases, scores.topk(TOP).indices.tolist(), strict=True)
        return 100 * statistics.fmean(phrase in shown[home] for phrase, homes in best for home in homes)

    return {"wishes_p10": precision(retriever.encoder), "wishes_p10_zero_shot": precision(NoLearning())}


def summarise(runs: Sequence[Mapping[str, float]]) -> dict[str, float]:
    """The mean of each metric and, of several runs, its standard deviation under `NAME_sd`."""
    summary = {}
    for name in runs[0]:
        values = [run[name] for run in runs]
        summary[name] = round(statistics.fmean(values), 2)
        if len(runs) > 1:
            summary[f"{name}_sd"] = round(statistics.stdev(values), 2)
    return summary


def cell(summary: Mapping[str, float], name: str) -> str:
    return f"{summary[name]:.1f}" + (f" ± {summary[f'{name}_sd']:.1f}" if f"{name}_sd" in summary else "")
