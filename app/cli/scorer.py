"""`train scorer`, `eval scorer` and `eval labels`."""

import os
import sys
from dataclasses import asdict
from pathlib import Path
from statistics import fmean
from typing import Annotated, Literal

import typer

import assets
from app.cli.options import AdapterFolder, AsJson, print_json
from engine.models import defaults
from engine.storage.errors import RoomlensError

Data = Annotated[Path, typer.Option(help="A folder with labels.jsonl and the photos that it names.")]
Recipe = Literal["one-pass", "paper", "paper-cot"]
VlmName = Annotated[str | None, typer.Option(help=f"A transformers image-text model. Default: {defaults.VLM}.")]
FEW_PHOTOS = 500
KEY_VARIABLE = "ROOMLENS_API_KEY"  # not OPENAI_API_KEY, which would go to whatever endpoint is named


def train(
    data: Data,
    out: Annotated[Path, typer.Option(help="The adapter's folder. Run the same command again to resume.")],
    recipe: Annotated[Recipe, typer.Option(help="Ours, the paper's, or the paper's with reasoning.")] = "one-pass",
    start_from: Annotated[str | None, typer.Option(help="Go on from this one-pass adapter, or from 'bundled'.")] = None,
    vlm: VlmName = None,
    backbone: Annotated[str | None, typer.Option(help=f"An open_clip model. Default: {defaults.BACKBONE}.")] = None,
    geometry: Annotated[str | None, typer.Option(help="A DINOv2 model. Default: the small one.")] = None,
    steps: Annotated[int | None, typer.Option(min=1, help="Stop each stage after this many steps.")] = None,
    cache: Annotated[Path | None, typer.Option(help="Keep the frozen features here, for later runs.")] = None,
) -> None:
    """Tune a VLM with LoRA to score photos. Under `accelerate launch`, it uses every GPU."""
    from engine.photos.models.adapter import Manifest, adapter_name
    from train.scorer.dataset import fingerprint, in_split, read_examples

    examples = read_examples(data)
    count = len(in_split(examples, "train"))
    models = {key: name for key, name in {"vlm": vlm, "backbone": backbone, "geometry": geometry}.items() if name}
    start = None if start_from is None else assets.SCORER if start_from == "bundled" else Path(start_from)
    manifest = Manifest.read(start) if start else Manifest.new(recipe, **models)
    if start and (models or recipe != "one-pass" or manifest.recipe != "one-pass"):
        raise RoomlensError("--start-from needs a one-pass adapter, and takes the recipe and models from it.")
    if not start and count < FEW_PHOTOS:
        print(f"{count} photos are few to start from nothing: consider --start-from bundled.", file=sys.stderr)

    from train.scorer.loop import Run
    from train.scorer.one_pass import train_one_pass
    from train.scorer.paper.training import train_paper

    run = Run(out, f"{fingerprint(examples)} {manifest.recipe} {manifest.encoders} {adapter_name(start)}", steps)
    if recipe == "one-pass":
        losses = train_one_pass(run, examples, manifest, start, cache)
    else:
        losses = train_paper(run, examples, manifest)
    tenth = max(len(losses) // 10, 1)
    run.accelerator.print(
        f"Wrote {out}. LoRA loss: {fmean(losses[:tenth]):.3f} at first, {fmean(losses[-tenth:]):.3f} at last."
    )


def evaluate(
    data: Data,
    adapter: AdapterFolder = None,
    untuned: Annotated[Recipe | None, typer.Option(help="Use no adapter, and ask in this recipe's way.")] = None,
    vlm: VlmName = None,
    endpoint: Annotated[
        str | None,
        typer.Option(metavar="URL", help=f"Send the photos to this OpenAI-compatible API. Key: ${KEY_VARIABLE}."),
    ] = None,
    split: Annotated[str, typer.Option(help="Which photos.")] = "val",
    limit: Annotated[int | None, typer.Option(min=1, help="Only the first so many.")] = None,
    as_json: AsJson = False,
) -> None:
    """Exact-match accuracy on each task, beside that of the commonest answer."""
    from train.scorer.dataset import in_split, read_examples
    from train.scorer.metrics import accuracy_table, commonest_answers, mean_accuracy, task_scores

    if adapter and (untuned or endpoint):
        raise RoomlensError("--adapter cannot go with --untuned or --endpoint.")
    if endpoint and (not vlm or untuned == "one-pass"):
        raise RoomlensError("--endpoint needs the model's name in --vlm, and can only be asked in the paper's ways.")
    examples = read_examples(data)
    chosen = in_split(examples, split)[:limit]

    from engine.photos.models.adapter import Manifest
    from train.scorer.evaluation import evaluate_asking, evaluate_local
    from train.scorer.paper.generative import Endpoint

    if endpoint and vlm:
        name = vlm
        found = evaluate_asking(
            chosen, Endpoint(endpoint, vlm, os.environ.get(KEY_VARIABLE)).ask, untuned == "paper-cot"
        )
    else:
        folder = adapter or assets.SCORER
        manifest = Manifest.new(untuned) if untuned else Manifest.read(folder)
        name = f"{'untuned' if untuned else 'tuned'}, {manifest.recipe}"
        found = evaluate_local(
            chosen, None if untuned else folder, manifest.model_copy(update={"vlm": vlm or manifest.vlm})
        )
    if as_json:
        print_json({"model": name, "mean": mean_accuracy(found.scores)} | asdict(found))
        return
    commonest = commonest_answers([each.labels for each in in_split(examples, "train", required=False) or chosen])
    baseline = task_scores([commonest] * len(chosen), [each.labels for each in chosen])
    print(accuracy_table({"commonest answer": baseline, name: found.scores}))
    print("\nBalanced accuracy is in brackets.")
    if found.calibration_error is not None:
        print(f"Expected calibration error: {found.calibration_error:.3f}")


def count_labels(data: Data, as_json: AsJson = False) -> None:
    """How many photos of each split have each answer."""
    from train.scorer.dataset import read_examples, statistics
    from train.scorer.metrics import markdown_table

    rows = statistics(read_examples(data))
    if not rows:
        raise RoomlensError(f"{data / 'labels.jsonl'} is empty.")
    if as_json:
        for row in rows:
            print_json(row)
    else:
        print(markdown_table([list(rows[0]), *(list(row.values()) for row in rows)]))
