"""`roomlens render`: one home's gallery, floor plan and 3D model."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from engine.homes.views import GLB_FILE, VIEWS_FILE, View
from engine.storage.errors import RoomlensError
from engine.storage.files import write_atomically


def render(
    scene: Annotated[Path, typer.Argument(help="A 3D-FRONT JSON file, or a GLB.", exists=True, dir_okay=False)],
    out: Annotated[Path, typer.Option(help="The folder to write to.", file_okay=False)],
    models: Annotated[
        Path | None,
        typer.Option(help="3D-FUTURE-model. Default: the one beside 3D-FRONT.", exists=True, file_okay=False),
    ] = None,
    textures: Annotated[
        Path | None,
        typer.Option(help="3D-FRONT-texture. Default: the one beside 3D-FRONT.", exists=True, file_okay=False),
    ] = None,
) -> None:
    """Render a home's pictures, with views.json, a floor plan and a GLB."""
    from engine.scenes.formats.front.files import folders_beside
    from engine.scenes.formats.front.load import load_front
    from engine.scenes.formats.glb import export_glb, load_glb
    from engine.scenes.render.outputs import render_home
    from engine.scenes.render.renderer import Renderer

    if scene.suffix.lower() == ".glb":
        if (out / GLB_FILE).resolve() == scene.resolve():
            raise RoomlensError(f"Rendering into {out} would overwrite {scene.name}. Choose another --out.")
        home = load_glb(scene)
    else:
        usual_models, usual_textures = folders_beside(scene)
        home = load_front(scene, models or usual_models, textures or usual_textures)
    for warning in home.warnings:
        typer.echo(f"{scene.name}: {warning}", err=True)
    with Renderer() as renderer:
        rendered = render_home(renderer, home)
    listing = json.dumps([_record(view) for view in rendered.views], indent=1).encode()
    for name, content in {**rendered.files, GLB_FILE: export_glb(home), VIEWS_FILE: listing}.items():
        write_atomically(out / name, content)
    typer.echo(f"Wrote {len(rendered.views)} views, a floor plan and {GLB_FILE} to {out}", err=True)


def _record(view: View) -> dict:
    return {**asdict(view), "visible": [box.instance_id for box in view.boxes]}
