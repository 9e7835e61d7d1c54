"""Every retriever on FArMARe's benchmark: python -m benchmarks.retrieval DATA --models DIR

Models and their training times are kept in DIR, so a stopped run resumes. Delete DIR to start afresh.
"""

import json
import random
import re
import resource
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch
import typer
from sklearn.feature_extraction import DictVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from benchmarks.sentence_terms import SentenceTerms
from engine.retrievers.retriever import Retriever, score_matrix
from train.retrieval import exemplars, methods, published
from train.retrieval.data import Dataset
from train.retrieval.evaluation import cell, description_scores, summarise
from train.retrieval.metrics import Ranks, recall
from train.retrieval.paper import Schedule

SAME_INPUT = "exemplars-on-sentences"
METHODS = {
    "nlb": "NLB",
    "afn": "AFN",
    "cnv": "CNV",
    "farmare": "FArMARe",
    SAME_INPUT: "Exemplars, on sentence features",
    "exemplars": "Exemplars, on words (default)",
}
COLUMNS = {
    "text_to_home_r1": "text→home R@1",
    "text_to_home_r5": "R@5",
    "text_to_home_r10": "R@10",
    "text_to_home_median_rank": "median",
    "home_to_text_r1": "home→text R@1",
    "home_to_text_r5": "R@5",
    "home_to_text_r10": "R@10",
    "home_to_text_median_rank": "median",
    "rsum": "Rsum",
    "no_twin": "Rsum, no twin",
    "partial": "R@10, three sentences",
    "cpu": "CPU s",
    "wall": "wall s",
}
TWIN_COSINE = 0.9
PIECE = re.compile(r"(?:includes|contains|comprises) \w+ ([^.]* with [^.]*)")  # with its style, theme and material


def lacks_twin(data: Dataset) -> np.ndarray:
    """For each test home, whether no training home's description lists nearly the same set of pieces."""
    items = [dict.fromkeys(PIECE.findall(text), 1) for text in (*data.test.texts, *data.train.texts)]
    sets = DictVectorizer().fit_transform(items)
    return cosine_similarity(sets[: len(data.test)], sets[len(data.test) :]).max(1) < TWIN_COSINE


def three_sentences(description: str) -> str:
    """Three random furniture sentences, in their order; all there are if fewer. The first two list the rooms."""
    furniture = [
        text for text in published.sentences(description)[2:] if re.search("includes|contains|comprises", text)
    ]
    chosen = sorted(random.Random(description).sample(range(len(furniture)), min(3, len(furniture))))
    return "".join(f"{furniture[number]}." for number in chosen)


def partial_recall(retriever: Retriever, data: Dataset) -> float:
    """Text-to-home R@10 among all test homes. A home without furniture has no such query."""
    queries = [three_sentences(text) for text in data.test.texts]
    texts = [query or text for query, text in zip(queries, data.test.texts, strict=True)]
    ranks = Ranks.of(score_matrix(retriever.encoder, texts, data.encode(texts), data.test.views))
    return recall(ranks.only(np.array([bool(query) for query in queries])).text_to_home, 10)


def trained(method: str, seed: int, data: Dataset, models: Path) -> tuple[Retriever, dict[str, float]]:
    if method == SAME_INPUT:  # which has no stored form
        torch.manual_seed(seed)
        encoder, seconds = timed(lambda: exemplars.fit(data, SentenceTerms(data)))
        return Retriever("exemplars", data.backbone, data.collection, encoder), seconds
    folder = models / f"{method}-{seed}"
    times = folder / "seconds.json"
    if not times.is_file():
        report = partial(print, method, file=sys.stderr)
        retriever, seconds = timed(lambda: methods.train(method, data, seed, Schedule(), report))
        retriever.save(folder)
        times.write_text(json.dumps(seconds))
    return Retriever.load(folder), json.loads(times.read_text())


def timed[Model](train: Callable[[], Model]) -> tuple[Model, dict[str, float]]:
    wall, cpu = time.perf_counter(), time.process_time()
    model = train()
    return model, {"cpu": time.process_time() - cpu, "wall": time.perf_counter() - wall}


def main(folder: Path, models: Path = Path("retrieval-models"), runs: int = 1) -> None:
    data = published.read_packed(folder)
    new = lacks_twin(data)
    results: dict[str, list[dict[str, float]]] = {method: [] for method in METHODS}
    for seed in range(runs):
        for method in METHODS:
            retriever, seconds = trained(method, seed, data, models)
            ranks = Ranks.of(description_scores(retriever, data, data.test))
            harder = {"no_twin": ranks.only(new).rsum, "partial": partial_recall(retriever, data)}
            results[method].append(ranks.metrics() | harder | seconds)
    summaries = {method: summarise(results[method]) for method in METHODS}
    print(f"| method | {' | '.join(COLUMNS.values())} |\n|---|{'--:|' * len(COLUMNS)}")
    for method in sorted(METHODS, key=lambda method: summaries[method]["rsum"]):
        print(f"| {METHODS[method]} | {' | '.join(cell(summaries[method], column) for column in COLUMNS)} |")
    cpu, wall = (summaries["farmare"][clock] / summaries["exemplars"][clock] for clock in ("cpu", "wall"))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20)
    print(f"\n{new.sum()} of {len(new)} test homes have no near-twin in training. Peak memory: {peak:.1f} GiB.")
    print(f"The default trains {cpu:.0f}× as fast as FArMARe by CPU time, and {wall:.0f}× by the clock.")


if __name__ == "__main__":
    typer.run(main)
