"""Options that several commands share."""

import json
from pathlib import Path
from typing import Annotated

import typer

import assets
from engine.storage.errors import RoomlensError

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]
CatalogFolder = Annotated[Path | None, typer.Option(help="A catalogue made by `index`. Default: the demo.")]
RetrieverFolder = Annotated[Path | None, typer.Option(help="A model that `train retriever` fitted to this catalogue.")]
AdapterFolder = Annotated[Path | None, typer.Option(help="An adapter from `train scorer`. Default: the bundled one.")]
ModelName = Annotated[str | None, typer.Option("--model", help=f"A bundled scorer: {' or '.join(assets.SCORERS)}.")]
RayAddress = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Spread the work over this Ray cluster.")]


def chosen_adapter(model: str | None, adapter: Path | None) -> Path:
    """The folder that `--model` or `--adapter` names."""
    if model and adapter:
        raise RoomlensError("--model cannot go with --adapter.")
    if model and model not in assets.SCORERS:
        raise RoomlensError(f"--model must be {' or '.join(assets.SCORERS)}. For your own, use --adapter.")
    return assets.SCORERS[model] if model else adapter or assets.SCORER


def print_json(record: object) -> None:
    print(json.dumps(record), flush=True)
