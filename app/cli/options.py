"""Options that several commands share."""

import json
from pathlib import Path
from typing import Annotated

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]
CatalogFolder = Annotated[Path | None, typer.Option(help="A catalogue made by `index`. Default: the demo.")]
RetrieverFolder = Annotated[Path | None, typer.Option(help="A model that `train retriever` fitted to this catalogue.")]
AdapterFolder = Annotated[Path | None, typer.Option(help="An adapter from `train scorer`. Default: the bundled one.")]
RayAddress = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Spread the work over this Ray cluster.")]


def print_json(record: object) -> None:
    print(json.dumps(record), flush=True)
