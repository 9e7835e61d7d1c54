"""Fits our retriever in closed form: a few eigendecompositions and one kernel ridge regression."""

import math
from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import normalize

from engine.models.hardware import cpu_hardware
from engine.retrievers.bags import Bags
from engine.retrievers.exemplars import Exemplars, Matcher, TextSpace, ViewSpace
from engine.retrievers.terms import Vocabulary, terms
from engine.storage.errors import RoomlensError
from train.retrieval.data import Dataset, Pairs
from train.retrieval.looks import fit_looks

# An exact kernel is cubic in the homes. Beyond this many, each shard gets its own and their readouts are averaged.
HOMES_PER_SHARD = 5000
MOST_TERMS, TERMS_PER_HOME = 16_000, 8
MOST_EXEMPLARS, EXEMPLARS_PER_HOME = 16_000, 6
MOST_TEXT_AXES, HOMES_PER_TEXT_AXIS = 1024, 4
VIEW_AXES = 384
RIDGE = 0.3


def fit(data: Dataset, vocabulary: Vocabulary | None = None) -> Exemplars:
    train = data.train
    shards = torch.randperm(len(train)).tensor_split(math.ceil(len(train) / HOMES_PER_SHARD))
    sample = train.take(shards[0])
    vocabulary = vocabulary or fit_vocabulary(train.texts)
    bags = vocabulary.bags(train.texts)
    sample_bags = bags.index_select(0, shards[0])
    view_space, text_space = fit_view_space(sample.views, sample_bags), fit_text_space(sample_bags)
    matcher = fit_matcher(train, shards, view_space, text_space.place(bags))
    looks = fit_looks(sample, data.encode) if data.joint else None
    return Exemplars(vocabulary, view_space, text_space, matcher, looks)


def fit_vocabulary(texts: Sequence[str]) -> Vocabulary:
    """A term that only one text has links no two homes, and one that all have tells none apart."""
    counts = Counter(term for text in texts for term in terms(text)).most_common(
        min(MOST_TERMS, TERMS_PER_HOME * len(texts))
    )
    rarities = {term: float(f"{math.log(len(texts) / n):.3g}") for term, n in counts if 1 < n < len(texts)}
    if not rarities:
        raise RoomlensError("There is nothing to learn from: the descriptions are all alike, or share no words.")
    return Vocabulary(rarities)


def fit_view_space(views: Bags, bags: Tensor) -> ViewSpace:
    rows = normalize(views.rows)
    mean = rows.mean(0)
    rows -= mean
    whitening = scaled_axes(rows.T @ rows, -0.5)
    homes = Bags(normalize(rows @ whitening), views.sizes).mean() * views.sizes[:, None].sqrt()
    # Directions along which homes differ according to their terms show furniture; the rest show walls and angles.
    dense = bags.to_dense()
    links = homes.T @ normalize(dense - dense.mean(0), dim=0)
    axes = whitening @ scaled_axes(links @ links.T, 0.25)[:, -VIEW_AXES:]
    return ViewSpace(mean, axes)


def fit_text_space(bags: Tensor) -> TextSpace:
    width = min(MOST_TEXT_AXES, math.ceil(bags.shape[0] / HOMES_PER_TEXT_AXIS), bags.shape[1])
    dense = bags.to_dense()
    mean = dense.mean(0)
    _, spreads, axes = torch.svd_lowrank(dense - mean, width)
    # Half-way to whitening: the main axes say least, since most homes have a pendant lamp and two nightstands.
    axes = axes * (spreads**2 + 1) ** -0.25
    return TextSpace(axes, mean @ axes)


def fit_matcher(train: Pairs, shards: Sequence[Tensor], space: ViewSpace, targets: Tensor) -> Matcher:
    precision = cpu_hardware().dtype
    chosen = torch.randperm(len(train.views.rows))[: min(MOST_EXEMPLARS, EXEMPLARS_PER_HOME * len(train))]
    exemplars = space.place(train.views.rows[chosen])
    readout, mean = torch.zeros(len(chosen), targets.shape[1]), torch.zeros(targets.shape[1])
    for shard in shards:
        likeness = space.likeness(train.views.take(shard), exemplars.to(precision))
        typical = likeness.mean(0)
        centred = normalize(likeness.sub_(typical), out=likeness).to(precision)
        weights, held_out = kernel_ridge((centred @ centred.T).float(), targets[shard])
        shard_readout = (centred.T @ weights.to(precision)).float() / len(shards)
        readout += shard_readout
        mean += typical @ shard_readout
    return Matcher(exemplars, readout, mean, normalize(targets[shard]), normalize(held_out))


def kernel_ridge(kernel: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
    """The dual weights, and what would be predicted for each example if it had been left out of the fit."""
    inverse = torch.cholesky_inverse(torch.linalg.cholesky(kernel + RIDGE * torch.eye(len(kernel))))
    weights = inverse @ targets
    return weights, targets - weights / inverse.diagonal()[:, None]


def scaled_axes(covariance: Tensor, power: float) -> Tensor:
    """Eigenvectors in rising order, each times its relative eigenvalue to `power`. A floor keeps noise from growing."""
    values, vectors = torch.linalg.eigh(covariance)
    return vectors * (values / values.mean().clamp(min=1e-12) + 0.01) ** power
