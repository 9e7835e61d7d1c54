"""Fits the probes, and learns from cross-validation within the training photos how far each slot can trust each."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import torch
from torch import Tensor, nn

from engine.photos.models.probes import GAINS, LinearProbe, Probes, blend
from train.scorer.loop import Run, Schedule
from train.scorer.targets import Targets
from train.scorer.views import TrainingView, load_features

SCHEDULE = Schedule(rate=3e-3, epochs=4, batch=32, weight_decay=0.1, least_steps=30)
FOLDS = 4
MIN_PHOTOS_TO_FOLD = 40
SAMPLE = 256  # views from which each feature's mean and spread are taken
TRUST_PULL, SHIFT_PULL = 20.0, 2.0  # towards a plain average, for slots with few examples


def train_probes(run: Run, views: Sequence[TrainingView]) -> Probes:
    probes = fit_probes(run, "probes", views, _untrained(views, run.device))
    if len({view.example.path for view in views}) >= MIN_PHOTOS_TO_FOLD:
        probes.trust, probes.shift = fit_blend(held_out_logits(run, views), Targets.of(views), probes.trust.cpu())
    return probes.to(run.device)


def fit_probes(run: Run, stage: str, views: Sequence[TrainingView], probes: Probes, pace: float = 1) -> Probes:
    """Each head has its own loss: heads that err independently are worth more together."""
    targets = Targets.of(views)

    def loss_of(model: nn.Module, rows: list[int]) -> Tensor:
        return targets[rows].loss(model(load_features([views[row] for row in rows], GAINS, run.device)))

    run.fit(stage, probes, loss_of, len(views), replace(SCHEDULE, rate=SCHEDULE.rate * pace))
    return probes


def held_out_logits(run: Run, views: Sequence[TrainingView]) -> Tensor:
    """(heads, views, logits), each view from probes that saw neither it nor the other view of its photo."""
    photos = list(dict.fromkeys(view.example.path for view in views))
    random.Random(0).shuffle(photos)
    fold_of = {path: number % FOLDS for number, path in enumerate(photos)}
    folds = [fold_of[view.example.path] for view in views]
    logits = {}
    for fold in range(FOLDS):
        rest = [view for view, its_fold in zip(views, folds, strict=True) if its_fold != fold]
        probes = fit_probes(run, f"fold-{fold + 1}", rest, _untrained(rest, run.device))
        with torch.no_grad():
            for row in (row for row, its_fold in enumerate(folds) if its_fold == fold):
                logits[row] = probes(load_features([views[row]], GAINS, run.device)).cpu()
    return torch.cat([logits[row] for row in range(len(views))], 1)


def fit_blend(logits: Tensor, targets: Targets, even: Tensor) -> tuple[Tensor, Tensor]:
    """The `trust` and `shift` under which `logits` best explain `targets`."""
    trust, shift = even.clone().requires_grad_(), torch.zeros(logits.shape[2], requires_grad=True)
    optimizer = torch.optim.LBFGS([trust, shift], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        total = targets.loss(blend(logits, trust, shift)) * logits.shape[1]
        total = total + TRUST_PULL * (trust - even).square().sum() + SHIFT_PULL * shift.square().sum()
        total.backward()
        return total

    optimizer.step(loss)
    return trust.detach(), shift.detach()


def _untrained(views: Sequence[TrainingView], device: torch.device) -> Probes:
    sample = load_features(views[:: len(views) // SAMPLE + 1], GAINS, torch.device("cpu"))
    probes = Probes({name: list(rows.shape[1:]) for name, rows in sample.items()})
    for name, rows in sample.items():
        cast(LinearProbe, probes.heads[name]).standardise_by(rows)
    probes.bias.data[:] = Targets.of(views).base_rates()
    return probes.to(device)
