"""A home rendered into a folder that the user named."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from engine.homes.views import GLB_FILE, PLAN_FILE, VIEWS_FILE, View
from engine.scenes.formats.glb import export_glb
from engine.scenes.formats.load import Options, load_scene
from engine.scenes.render.outputs import render_home
from engine.scenes.render.renderer import Renderer
from engine.storage.errors import RoomlensError
from engine.storage.outputs import OutputFolder


@dataclass(frozen=True)
class Report:
    """`views` are the records of `views.json`; `plans` are file names, the lowest storey first."""

    views: list[dict]
    plans: list[str]
    warnings: list[str]


def render_into(out: Path, scene_file: Path, options: Options) -> Report:
    """Replaces an earlier rendering in `out`, and nothing else."""
    if (out / GLB_FILE).resolve() == scene_file.resolve():
        raise RoomlensError(f"Rendering into {out} would overwrite {scene_file.name}. Choose another --out.")
    folder = OutputFolder(out)
    folder.adopt(_unrecorded_rendering(out))
    folder.check([GLB_FILE, VIEWS_FILE, PLAN_FILE])
    scene = load_scene(scene_file, options)
    with Renderer() as renderer:
        rendered = render_home(renderer, scene)
    views = [_record(view) for view in rendered.views]
    folder.write({**rendered.files, GLB_FILE: export_glb(scene), VIEWS_FILE: json.dumps(views, indent=1).encode()})
    folder.remove_others(rendered.files, "*.webp")
    pictures = {view.file for view in rendered.views}
    return Report(views, [name for name in rendered.files if name not in pictures], list(scene.warnings))


def _record(view: View) -> dict:
    known = {key: value for key, value in asdict(view).items() if key not in ("chances", "scenery")}  # a photo's
    return {**known, "visible": [box.instance_id for box in view.boxes]}


def _unrecorded_rendering(out: Path) -> list[str]:
    """What version 0.1, which kept no ledger, wrote here. It wrote `views.json` last, so a newer file is the user's."""
    with suppress(OSError, ValueError, TypeError, KeyError):
        views, written = json.loads((out / VIEWS_FILE).read_bytes()), (out / VIEWS_FILE).stat().st_mtime_ns
        if views and all({"camera", "boxes", "visible"} <= set(view) for view in views):
            names = [*(Path(view["file"]).name for view in views), PLAN_FILE, GLB_FILE, VIEWS_FILE]
            return [name for name in names if (out / name).stat().st_mtime_ns <= written]
    return []
