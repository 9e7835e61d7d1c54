"""`roomlens index`."""

import sys
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import assets
from app.cli.options import AdapterFolder, AsJson, RayAddress, RetrieverFolder, print_json
from engine.engine import Engine, Settings
from engine.models import defaults


def index(
    sources: Annotated[
        list[Path],
        typer.Argument(
            exists=True,
            help="A 3D-FRONT root, a folder of GLB files, a folder with a subfolder of photos per listing, "
            "or inventories as JSON Lines.",
        ),
    ],
    out: Annotated[Path, typer.Option(help="The catalogue to create or update.", file_okay=False)],
    backbone: Annotated[
        str | None,
        typer.Option(
            help="An open_clip model: a Hugging Face name, a folder, or like ViT-B-32:laion2b_s34b_b79k. "
            f"Default: the catalogue's own, else {defaults.BACKBONE}."
        ),
    ] = None,
    width: Annotated[int, typer.Option(min=64, max=2048, help="Of rendered pictures, which are 4:3.")] = 640,
    quality: Annotated[int, typer.Option(min=1, max=100, help="Of the stored WebP pictures.")] = 85,
    with_3d: Annotated[bool, typer.Option("--3d/--no-3d", help="Store each scene's GLB for the 3D view.")] = True,
    retriever: RetrieverFolder = None,
    adapter: AdapterFolder = None,
    ray: RayAddress = None,
    as_json: AsJson = False,
) -> None:
    """Make a searchable catalogue. Run it again to resume, to add homes, or to redo those that changed."""
    from tqdm import tqdm

    from engine.catalog.store import backbone_of
    from engine.indexing.builders import Recipe
    from engine.indexing.index import index

    if backbone and Path(backbone).is_dir():
        backbone = str(Path(backbone).resolve())
    recipe = Recipe(backbone or backbone_of(out) or defaults.BACKBONE, (width, width * 3 // 4), quality, with_3d)
    with closing(Engine(Settings(adapter=(adapter or assets.SCORER).resolve()))) as engine:
        report = index(sources, out, recipe, engine, lambda warning: tqdm.write(warning, sys.stderr), ray, retriever)
    if as_json:
        print_json(asdict(report))
    counts = (
        f"{report.built} built, {report.unchanged} unchanged, {report.removed} removed, {len(report.broken)} broken"
    )
    typer.echo(f"{out} holds {report.homes:,} homes: {counts}.", err=True)
