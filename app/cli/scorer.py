"""`train scorer`, `eval scorer` and `eval labels`."""

import os
import sys
from dataclasses import asdict
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import assets
from app.cli.options import AdapterFolder, AsJson, ModelName, chosen_adapter, print_json
from engine.models import defaults
from engine.storage.errors import RoomlensError

if TYPE_CHECKING:
    from engine.photos.models.adapter import Manifest
    from train.scorer.dataset import Example
    from train.scorer.evaluation import Evaluation

Data = Annotated[list[Path], typer.Option(help="A folder with labels.jsonl and the photos that it names. Repeatable.")]
MoreData = Annotated[list[Path] | None, typer.Argument(hidden=True)]  # so that `--data A B` works too
Recipe = Literal["quick", "one-pass", "paper", "paper-cot"]
VlmName = Annotated[str | None, typer.Option(help=f"A transformers image-text model. Default: {defaults.VLM}.")]
FEW_PHOTOS = 500
KEY_VARIABLE = "ROOMLENS_API_KEY"  # not OPENAI_API_KEY, which would go to whatever endpoint is named


def train(
    data: Data,
    out: Annotated[Path, typer.Option(help="The adapter's folder. Run the same command again to resume.")],
    more_data: MoreData = None,
    recipe: Annotated[
        Recipe | None,
        typer.Option(help="one-pass makes a model like the bundled vlm. Default: quick, or one-pass with --vlm."),
    ] = None,
    start_from: Annotated[str | None, typer.Option(help="Go on from this adapter, or 'quick' or 'vlm'.")] = None,
    teacher: Annotated[str | None, typer.Option(help="Also learn from this adapter, or 'quick' or 'vlm'.")] = None,
    vlm: VlmName = None,
    backbone: Annotated[
        str | None, typer.Option(help=f"For quick: a SigLIP of open_clip. Default: {defaults.BACKBONE}.")
    ] = None,
    geometry: Annotated[str | None, typer.Option(help="For quick: a DINOv2 model. Default: the small one.")] = None,
    rate: Annotated[float | None, typer.Option(min=1e-9, help="The learning rate of every stage.")] = None,
    batch: Annotated[int | None, typer.Option(min=1, help="Examples in a pass, on each device.")] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="Of every stage. The best on val is kept.")] = None,
    rank: Annotated[int, typer.Option(min=0, help="Of a new LoRA. With 0, only the heads learn.")] = 16,
    steps: Annotated[int | None, typer.Option(min=1, help="Stop each stage after this many steps.")] = None,
    cache: Annotated[Path | None, typer.Option(help="Keep the frozen features here, for later runs.")] = None,
) -> None:
    """Tune a model with LoRA to score photos. Under `accelerate launch`, it uses every GPU."""
    from engine.photos.models.adapter import adapter_name
    from train.scorer.dataset import fingerprint, in_split, read_examples

    examples = read_examples(*data, *more_data or ())
    count = len(in_split(examples, "train"))
    start, taught_by = _adapter_named(start_from), _adapter_named(teacher)
    models = {"vlm": vlm, "backbone": backbone, "geometry": geometry}
    manifest = _manifest(recipe, start, taught_by, {key: value for key, value in models.items() if value})
    if not rank:
        if start or manifest.answers_in_words:
            raise RoomlensError("--rank 0 is for a new quick or one-pass model, which has heads to train.")
        manifest = manifest.changed(lora=False, tuned_layers=0, encoder_layers=0)
    if not start and count < FEW_PHOTOS:
        print(f"{count} photos are few to start from nothing: consider --start-from quick.", file=sys.stderr)

    from train.scorer.loop import Options, Run
    from train.scorer.one_pass import train_one_pass
    from train.scorer.paper.training import train_paper

    name = f"{fingerprint(examples)} {manifest!r} {adapter_name(start)} {adapter_name(taught_by)}"
    run = Run(out, name, Options(rate, epochs, batch, steps, rank))
    if manifest.answers_in_words:
        train_paper(run, examples, manifest)
    else:
        train_one_pass(run, examples, manifest, start, taught_by, cache)
    for stage, progress in run.progress.items():
        tenth = max(len(progress.losses) // 10, 1)
        first, last = fmean(progress.losses[:tenth]), fmean(progress.losses[-tenth:])
        checks = ", ".join(f"{loss:.3f}" for loss in progress.validation) or "no val photos"
        run.accelerator.print(f"Loss of the {stage}: {first:.3f} at first, {last:.3f} at last. On val: {checks}.")
    run.accelerator.print(f"Wrote {out}.")


def _adapter_named(name: str | None) -> Path | None:
    return None if name is None else {"bundled": assets.SCORER, **assets.SCORERS}.get(name, Path(name))


def _manifest(recipe: Recipe | None, start: Path | None, teacher: Path | None, models: dict[str, Any]) -> "Manifest":
    from engine.photos.models.adapter import Manifest

    default: Recipe = "one-pass" if "vlm" in models else "quick"
    manifest = Manifest.read(start) if start else Manifest.new(recipe or default, **models)
    if start and (models or recipe not in (None, manifest.recipe) or manifest.answers_in_words):
        raise RoomlensError("--start-from needs a quick or one-pass adapter, and takes the recipe and models from it.")
    if teacher and (manifest.answers_in_words or Manifest.read(teacher).answers_in_words):
        raise RoomlensError("A model of the paper's recipes can neither be a --teacher nor have one.")
    for option in models:
        if (option == "vlm") != manifest.uses_vlm:
            print(f"The {manifest.recipe} recipe has no use for --{option}.", file=sys.stderr)
    return manifest


def evaluate(
    data: Data,
    more_data: MoreData = None,
    model: ModelName = None,
    adapter: AdapterFolder = None,
    untuned: Annotated[
        Literal["one-pass", "paper", "paper-cot"] | None,
        typer.Option(help="Use the VLM alone, and ask in this recipe's way."),
    ] = None,
    vlm: VlmName = None,
    endpoint: Annotated[
        str | None,
        typer.Option(metavar="URL", help=f"Send the photos to this OpenAI-compatible API. Key: ${KEY_VARIABLE}."),
    ] = None,
    replies: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Keep the endpoint's replies here, and reuse any that are.")
    ] = None,
    split: Annotated[str, typer.Option(help="Which photos.")] = "val",
    limit: Annotated[int | None, typer.Option(min=1, help="Only the first so many.")] = None,
    as_json: AsJson = False,
) -> None:
    """Exact-match accuracy on each task, beside that of the commonest answer."""
    from train.scorer.dataset import in_split, read_examples
    from train.scorer.metrics import accuracy_table, commonest_answers, mean_accuracy, task_scores

    if (adapter or model) and (untuned or endpoint):
        raise RoomlensError("--adapter and --model cannot go with --untuned or --endpoint.")
    if endpoint and (not vlm or untuned == "one-pass"):
        raise RoomlensError("--endpoint needs the model's name in --vlm, and can only be asked in the paper's ways.")
    examples = read_examples(*data, *more_data or ())
    chosen = in_split(examples, split)[:limit]

    from engine.photos.models.adapter import Manifest
    from engine.photos.models.scorer import manifest_of
    from train.scorer.evaluation import evaluate_local

    if endpoint and vlm:
        name, found = vlm, _evaluate_endpoint(chosen, endpoint, vlm, replies, reasoning=untuned == "paper-cot")
    else:
        folder = None if untuned else chosen_adapter(model, adapter)
        manifest = Manifest.new(untuned, vlm=vlm or defaults.VLM) if untuned else manifest_of(folder, vlm)
        name = f"{'untuned' if untuned else 'tuned'}, {manifest.recipe}"
        found = evaluate_local(chosen, folder, manifest)
    if as_json:
        print_json({"model": name, "mean": mean_accuracy(found.scores)} | asdict(found))
        return
    commonest = commonest_answers([each.labels for each in in_split(examples, "train", required=False) or chosen])
    baseline = task_scores([commonest] * len(chosen), [each.labels for each in chosen])
    print(accuracy_table({"commonest answer": baseline, name: found.scores}))
    print("\nBalanced accuracy is in brackets.")
    if found.unanswered:
        print(f"Photos left out, since a question about them got an empty reply: {found.unanswered}.")
    if found.calibration_error is not None:
        print(f"Expected calibration error: {found.calibration_error:.3f}")


def _evaluate_endpoint(
    examples: "list[Example]", url: str, model: str, replies: Path | None, reasoning: bool
) -> "Evaluation":
    """Unless they are asked for, replies are kept only until the run ends: the model behind a name can change."""
    from platformdirs import user_cache_path

    from engine.storage.files import digest
    from train.scorer.evaluation import evaluate_asking
    from train.scorer.paper.endpoint import Endpoint

    unfinished = user_cache_path("roomlens") / f"replies-{digest(url, model)}.jsonl"
    endpoint = Endpoint(url, model, os.environ.get(KEY_VARIABLE), replies or unfinished)
    found = evaluate_asking(examples, endpoint.ask, reasoning)
    if not replies:
        unfinished.unlink(missing_ok=True)
    return found


def count_labels(data: Data, more_data: MoreData = None, as_json: AsJson = False) -> None:
    """How many photos of each split have each answer."""
    from train.scorer.dataset import read_examples, statistics
    from train.scorer.metrics import markdown_table

    rows = statistics(read_examples(*data, *more_data or ()))
    if not rows:
        raise RoomlensError(f"{data[0] / 'labels.jsonl'} is empty.")
    if as_json:
        for row in rows:
            print_json(row)
    else:
        print(markdown_table([list(rows[0]), *(list(row.values()) for row in rows)]))
