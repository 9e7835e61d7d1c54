"""`roomlens render`: one home's gallery, floor plans and 3D model."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from engine.homes.views import GLB_FILE
from engine.scenes.axes import Units, Up
from engine.storage.errors import RoomlensError


def render(
    scene: Annotated[
        Path,
        typer.Argument(
            help="A GLB, glTF or 3D-FRONT JSON file, or a zip of one with its files.", exists=True, dir_okay=False
        ),
    ],
    out: Annotated[Path, typer.Option(help="The folder to write to.", file_okay=False)],
    models: Annotated[
        Path | None,
        typer.Option(help="3D-FUTURE-model. Default: the one beside 3D-FRONT.", exists=True, file_okay=False),
    ] = None,
    textures: Annotated[
        Path | None,
        typer.Option(
            help="3D-FRONT-texture. Default: the one beside 3D-FRONT or the models.", exists=True, file_okay=False
        ),
    ] = None,
    up: Annotated[
        Up | None, typer.Option(help="The axis that is up in a glTF file. Default: worked out.", case_sensitive=False)
    ] = None,
    units: Annotated[
        Units | None, typer.Option(help="The unit of a glTF file. Default: worked out.", case_sensitive=False)
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the views, plans and warnings, or the error.")] = False,
) -> None:
    """Render a home's pictures, with views.json, a floor plan for each storey and a GLB."""
    from engine.scenes.formats.load import Options
    from engine.scenes.render.folder import render_into

    try:
        report = render_into(out, scene, Options(models, textures, up, units))
    except RoomlensError as error:
        if as_json:
            typer.echo(json.dumps({"error": str(error)}))
        raise
    if as_json:
        typer.echo(json.dumps(asdict(report)))
    for warning in report.warnings:
        typer.echo(f"{scene.name}: {warning}", err=True)
    views = "a view" if len(report.views) == 1 else f"{len(report.views)} views"
    plans = "a floor plan" if len(report.plans) == 1 else f"{len(report.plans)} floor plans"
    typer.echo(f"Wrote {views}, {plans} and {GLB_FILE} to {out}", err=True)
