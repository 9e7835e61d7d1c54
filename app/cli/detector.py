"""`roomlens train detector` and `roomlens tag`."""

import json
from pathlib import Path
from typing import Annotated

import typer

import assets
from app.cli.options import AsJson


def train(
    out: Annotated[Path, typer.Option(help="The folder for detector.pt.")] = Path("detector"),
    data: Annotated[
        Path,
        typer.Option(help="A catalogue of rendered scenes, or a YOLO data set's YAML file.", show_default="the demo"),
    ] = assets.DEMO_CATALOG,
    weights: Annotated[Path | None, typer.Option(help="A .pt file to start from, instead of from scratch.")] = None,
    epochs: Annotated[int, typer.Option(min=1, help="Passes over the training pictures.")] = 50,
    image_size: Annotated[int, typer.Option(min=64, help="Pixels on the longer side.")] = 320,
    as_json: AsJson = False,
) -> None:
    """Train a YOLOv8 furniture detector, and print its mAP on pictures that it was not trained on."""
    from train.detector.yolo import WEIGHTS, train_detector

    result = train_detector(data, out, weights, epochs, image_size)
    line = f"mAP50 {result['map50']:.3f}, mAP50-95 {result['map50_95']:.3f} on the {result['split']} split"
    typer.echo(json.dumps(result) if as_json else line)
    typer.echo(f"Saved as {out / WEIGHTS}.", err=True)


def tag(
    catalog: Annotated[Path, typer.Option(help="The catalogue whose views get tags.")],
    model: Annotated[Path, typer.Option(help="A folder that `train detector` wrote, or a YOLO .pt file.")],
) -> None:
    """Tag each view with the furniture that a detector is surest of, for `train retriever --method farmare`."""
    from engine.catalog.store import Catalog
    from train.detector.yolo import tag_catalog

    tags = tag_catalog(Catalog.open(catalog), model)
    typer.echo(f"Tagged {sum(map(bool, tags)):,} of {len(tags):,} views.")
