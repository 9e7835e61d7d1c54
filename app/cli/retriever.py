"""`roomlens train retriever` and `roomlens eval retriever`."""

import io
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from app.cli.options import AsJson, print_json
from engine.storage.outputs import OutputFolder

Data = Annotated[Path, typer.Option(help="A catalogue, the packed FArMARe benchmark, or its authors' files.")]
DIRECTIONS = {"text_to_home": "text to home", "home_to_text": "home to text"}


def train(
    data: Data,
    out: Annotated[Path, typer.Option(help="The folder for the model. A retriever already there is replaced.")],
    method: Annotated[
        Literal["exemplars", "farmare", "cnv", "afn", "nlb"],
        typer.Option(case_sensitive=False, help="Ours (exemplars), or one of the paper's."),
    ] = "exemplars",
    backbone: Annotated[
        str | None,
        typer.Option(
            help="Encode a catalogue anew: an open_clip model, or PICTURES+TEXTS "
            "like microsoft/resnet-152+google-bert/bert-base-uncased."
        ),
    ] = None,
    tokens: Annotated[bool, typer.Option("--tokens", help="A text feature per token, not per sentence.")] = False,
    runs: Annotated[int, typer.Option(min=1, help="Train with this many seeds; print means and spread.")] = 1,
    epochs: Annotated[int, typer.Option(min=1, help="For afn, cnv and farmare.")] = 50,
    seed: Annotated[int, typer.Option(min=0, max=2**32, help="Of the first run.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Train a retriever, and print its validation and test metrics. Of several runs, the best on validation is kept."""
    from engine.retrievers.manifest import claim_folder
    from train.retrieval import methods
    from train.retrieval.evaluation import description_scores, summarise, wish_metrics
    from train.retrieval.metrics import Ranks
    from train.retrieval.sources import open_data

    claim_folder(out)
    dataset = open_data(data, backbone, tokens)
    note = partial(typer.echo, err=True)
    splits = {"val": dataset.val, "test": dataset.test}
    results: dict[str, list[dict[str, float]]] = {split: [] for split in splits}
    for run in range(runs):
        note(f"Run {run + 1} of {runs}: training {method} on {len(dataset.train):,} homes.")
        retriever = methods.train(method, dataset, seed + run, epochs, note)
        for split, pairs in splits.items():
            ranks = Ranks.of(description_scores(retriever, dataset, pairs))
            results[split].append(ranks.metrics() | wish_metrics(retriever, dataset, pairs))
        if results["val"][-1]["rsum"] == max(result["rsum"] for result in results["val"]):
            retriever.save(out)
    for split, pairs in splits.items():
        _print(
            {"method": method, "split": split, "homes": len(pairs), "runs": runs}, summarise(results[split]), as_json
        )
    note(f"Saved in {out}.")


def evaluate(
    data: Data,
    model: Annotated[Path, typer.Option(help="A folder that `train retriever` wrote.")],
    scores: Annotated[Path | None, typer.Option(help="Save the descriptions × homes matrix in this .npy file.")] = None,
    split: Annotated[Literal["test", "val"], typer.Option(help="The homes to rank.")] = "test",
    as_json: AsJson = False,
) -> None:
    """Print recall at 1, 5 and 10 and the median rank in both directions, and Rsum. Ties count as misses."""
    import numpy as np

    from engine.retrievers.retriever import Retriever
    from train.retrieval.evaluation import description_scores, summarise, wish_metrics
    from train.retrieval.metrics import Ranks
    from train.retrieval.sources import open_data_for

    if scores:
        OutputFolder(scores.parent).check([scores.name])
    retriever = Retriever.load(model)
    dataset = open_data_for(retriever, data)
    pairs = dataset.test if split == "test" else dataset.val
    matrix = description_scores(retriever, dataset, pairs)
    if scores:
        content = io.BytesIO()
        np.save(content, matrix)
        OutputFolder(scores.parent).write({scores.name: content.getvalue()})
    about = {"method": retriever.method, "split": split, "homes": len(pairs)}
    _print(about, summarise([Ranks.of(matrix).metrics() | wish_metrics(retriever, dataset, pairs)]), as_json)


def _print(about: Mapping[str, object], summary: Mapping[str, float], as_json: bool) -> None:
    from train.retrieval.evaluation import cell
    from train.retrieval.metrics import CUTOFFS

    if as_json:
        print_json({**about, **summary})
        return
    typer.echo(f"{about['method']} on {about['homes']} {about['split']} homes: Rsum {cell(summary, 'rsum')}")
    for key, title in DIRECTIONS.items():
        recalls = "  ".join(f"R@{cutoff} {cell(summary, f'{key}_r{cutoff}')}" for cutoff in CUTOFFS)
        typer.echo(f"  {title}: {recalls}  median rank {cell(summary, f'{key}_median_rank')}")
    if "wishes_p10" in summary:
        ours, plain = cell(summary, "wishes_p10"), cell(summary, "wishes_p10_zero_shot")
        typer.echo(f"  short wishes about looks: precision at 10 {ours}, against {plain} zero-shot")
