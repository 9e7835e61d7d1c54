"""The bundled scorer on `val`, beside its parts and simple baselines; its calibration; and whether blur sways it."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import torch
import typer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold

import assets
from engine.models.backbone import Backbone
from engine.models.hardware import best_hardware
from engine.photos.answer import Answer
from engine.photos.labels import TASKS, tasks_for
from engine.photos.models.scorer import Scorer
from train.scorer.calibration import cross_validated_error, pooled_error
from train.scorer.dataset import answer_text, in_split, read_examples
from train.scorer.metrics import accuracy_table, commonest_answers, markdown_table, task_scores
from train.scorer.one_pass import answers_for
from train.scorer.views import SMALL_SIDE, TrainingView, encode_missing, load_features, views_of

MOSTLY_SMALL = ("guest_lounge", "reception_desk", "hallway", "outdoor_parking")


def main(
    data: Annotated[Path, typer.Argument(help="A folder with labels.jsonl.")],
    cache: Annotated[Path, typer.Argument(help="Where features are kept, as by `train scorer --cache`.")],
) -> None:
    hardware, examples = best_hardware(), read_examples(data)
    backbone = functools.cache(lambda name: Backbone(name, hardware))
    scorer, untuned = Scorer(assets.SCORER, None, hardware, backbone), Scorer(None, None, hardware, backbone)
    train, val = (views_of(in_split(examples, s), False, cache, scorer.manifest.encoders) for s in ("train", "val"))
    sharp = [view for view in val if not view.small]
    shrunk = views_of([view.example for view in sharp], True, cache, scorer.manifest.encoders)
    encode_missing([*train, *val, *shrunk], scorer.encoders)

    truths, ours = [view.example.labels for view in val], answers_for(val, scorer.network)
    methods = {
        "commonest answer": [commonest_answers([view.example.labels for view in train])] * len(val),
        "untuned VLM in one pass, with the descriptions": _labels(answers_for(val, untuned.network)),
        "linear probe on SigLIP": _linear_probe(train, val),
        "ours without the probes": _labels(answers_for(val, scorer.network, 1)),
        "ours without the LoRA": _labels(answers_for(val, scorer.network, 0)),
        "ours": _labels(ours),
    }
    print(accuracy_table({name: task_scores(answers, truths) for name, answers in methods.items()}), end="\n\n")

    outcomes = list(zip(ours, truths, strict=True))
    rows = [["measure", "result"], ["calibration error, raw", f"{pooled_error(outcomes):.3f}"]]
    rows += [["calibration error, cross-validated", f"{cross_validated_error(outcomes):.3f}"]]
    for name, views in {"sharp photos": sharp, f"the same, mirrored at {SMALL_SIDE} px": shrunk}.items():
        found = [answer.labels.place for answer in answers_for(views, scorer.network)]
        true = [view.example.labels.place for view in views]
        right, lured = sum(np.equal(found, true)), sum(place in MOSTLY_SMALL for place in found)
        rows += [[name, f"{right} of {len(views)} places right; {lured} given a class that is mostly small photos"]]
    print(markdown_table(rows))


def _labels(answers: Sequence[Answer]) -> list[dict[str, Any]]:
    return [answer.labels.to_json() for answer in answers]


def _linear_probe(train: Sequence[TrainingView], val: Sequence[TrainingView]) -> list[dict[str, Any]]:
    """Logistic regression for each task, its penalty cross-validated on `train`; the facility decides what applies."""
    known, asked = (
        load_features(v, ["embedding"], torch.device("cpu"))["embedding"].float().numpy() for v in (train, val)
    )
    columns = {}
    for task in TASKS:
        rows = [row for row, view in enumerate(train) if view.example.labels[task] is not None]
        search = GridSearchCV(LogisticRegression(max_iter=500), {"C": [3, 30, 300]}, cv=KFold(3))
        columns[task] = search.fit(known[rows], [answer_text(train[row].example.labels[task]) for row in rows]).predict(
            asked
        )
    return [
        {task: columns[task][row] for task in tasks_for(columns["main"][row], columns["sub"][row])}
        for row in range(len(val))
    ]


if __name__ == "__main__":
    typer.run(main)
