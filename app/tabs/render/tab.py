"""The Render tab: a visitor's own scene in; its gallery, floor plan and 3D model out."""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from ctypes.util import find_library
from pathlib import Path
from typing import Any

import gradio as gr

from app import limits, wording
from app.tabs.frontend import Frontend
from app.tabs.viewer import viewer
from engine.homes.views import GLB_FILE, PLAN_FILE, VIEWS_FILE
from engine.storage.errors import RoomlensError

FRONTEND = Frontend("render")


def build(models: Path | None) -> None:
    if not find_library("EGL"):
        gr.Markdown("Rendering needs EGL. On Debian or Ubuntu: `apt-get install libegl1 libgl1 libgl1-mesa-dri`.")
        return
    furniture = "" if models else " A 3D-FRONT scene is drawn unfurnished: this server has no 3D-FUTURE models."
    gr.Markdown(f"Drop a room or a whole home, as a GLB or a 3D-FRONT JSON file, and get its gallery.{furniture}")
    drop = gr.File(label="Scene", file_types=[".glb", ".json"], height=150, elem_id="scene-drop")
    status = FRONTEND.component(elem_id="scene-status")
    gallery = gr.Gallery(show_label=False, columns=4, height="auto", interactive=False, visible=False, elem_id="views")
    model = viewer("scene-solid")
    glb = gr.File(visible=False)
    download = gr.DownloadButton("Download everything (zip)", visible=False)

    def show(file: str) -> Iterator[dict[Any, Any]]:
        scene, hidden = Path(file), gr.update(visible=False)
        yield {
            status: _status(f"Rendering {scene.name}…"),
            drop: None,
            gallery: hidden,
            glb: None,
            model: None,
            download: hidden,
        }
        # Yielded from inside, so that Gradio has copied the files to its cache before the folder goes.
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder) / "render"
            try:
                _render_elsewhere(scene, models or Path(folder), out)
            except RoomlensError as error:
                yield {status: _status(str(error))}
                return
            views = json.loads((out / VIEWS_FILE).read_bytes())
            pictures = [(out / view["file"], wording.room_name(view["room_type"])) for view in views]
            yield {
                status: _status(scene.name),
                gallery: gr.update(value=[*pictures, (out / PLAN_FILE, "Floor plan")], visible=True),
                glb: str(out / GLB_FILE),
                download: gr.update(value=shutil.make_archive(str(out), "zip", out), visible=True),
            }

    quiet: dict[str, Any] = {"api_visibility": "private", "show_progress": "hidden"}
    rendered = drop.upload(show, drop, [status, drop, gallery, glb, model, download], **quiet)
    rendered.then(lambda file: file, glb, model, **quiet)  # a generator would send the viewer its value twice


def _status(text: str) -> str:
    return FRONTEND.render("status.html", text=text)


def _render_elsewhere(scene: Path, models: Path, out: Path) -> None:
    """In a process of its own: an OpenGL context belongs to one thread, and a bad mesh can crash its driver."""
    command = [sys.executable, "-m", "app.cli", "render", str(scene), "--models", str(models), "--out", str(out)]
    try:
        done = subprocess.run(
            command, capture_output=True, text=True, timeout=limits.RENDER_SECONDS, cwd=Path(__file__).parents[3]
        )
    except subprocess.TimeoutExpired as error:
        raise RoomlensError(f"Rendering took over {limits.RENDER_SECONDS} s. Use `roomlens render`.") from error
    if done.returncode:
        cause = done.stderr.partition("Error: ")[2] if "Traceback" not in done.stderr else ""
        raise RoomlensError(cause.replace(f"{scene.parent}/", "") or "The renderer could not draw this scene.")
