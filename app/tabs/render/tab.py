"""The Render tab: a visitor's own scene in; its gallery, floor plans and 3D model out."""

import shutil
import tempfile
from collections.abc import Iterator
from ctypes.util import find_library
from pathlib import Path
from typing import Any, get_args

import gradio as gr

from app import wording
from app.tabs.frontend import Frontend
from app.tabs.render.process import render_elsewhere
from app.tabs.viewer import viewer
from engine.homes.views import GLB_FILE
from engine.scenes.axes import UNIT_NAMES, Up
from engine.storage.errors import RoomlensError

FRONTEND = Frontend("render")
EXAMPLE_SEED = 1  # a home of one bedroom, which renders soon
EXAMPLE_NAME = "A generated home"
AUTOMATIC = ("Work it out", "")
# One render at a time, whichever control asked for it: each takes every core.
QUIET: dict[str, Any] = {"api_visibility": "private", "show_progress": "hidden"}
RENDERING: dict[str, Any] = {**QUIET, "concurrency_id": "render", "concurrency_limit": 1}

Updates = Iterator[dict[Any, Any]]


def build(models: Path | None) -> None:
    if find_library("EGL"):
        RenderTab(models)
    else:
        gr.Markdown("Rendering needs EGL. On Debian or Ubuntu: `apt-get install libegl1 libgl1 libgl1-mesa-dri`.")


class RenderTab:
    def __init__(self, models: Path | None) -> None:
        self.models = models
        FRONTEND.component(FRONTEND.render("introduction.html", has_models=bool(models)))
        self.drop = gr.File(label="Scene", height=150, elem_id="scene-drop")
        with gr.Row(elem_id="scene-options"):
            example = gr.Button("Try a generated home")
            ups = [(axis.upper(), axis) for axis in get_args(Up)]
            up = gr.Dropdown([AUTOMATIC, *ups], value="", label="Up axis (--up)", filterable=False)
            names = [(name.capitalize(), units) for units, name in UNIT_NAMES.items()]
            units = gr.Dropdown([AUTOMATIC, *names], value="", label="Units (--units)", filterable=False)
        self.status = FRONTEND.component(elem_id="scene-status")
        self.gallery = gr.Gallery(
            show_label=False, columns=4, height="auto", interactive=False, visible=False, elem_id="views"
        )
        self.model = viewer("scene-solid")
        self.glb = gr.File(visible=False)
        self.download = gr.DownloadButton("Download everything (zip)", visible=False)
        self.last = gr.State()  # the visitor's upload, to draw again another way up or in another unit

        shown = [self.status, self.drop, self.gallery, self.glb, self.model, self.download, self.last]
        for event in (
            self.drop.upload(self.show_upload, [self.drop, up, units], shown, **RENDERING),
            gr.on([up.change, units.change], self.show_upload, [self.last, up, units], shown, **RENDERING),
            example.click(self.show_example, None, shown, **RENDERING),
        ):
            # A generator would send the viewer its value twice.
            event.then(lambda file: file, self.glb, self.model, **QUIET)

    def show_upload(self, file: str | None, up: str, units: str) -> Updates:
        if not file or not Path(file).is_file():  # none yet, or swept from the cache since
            yield {self.last: None}
            return
        yield self._cleared(Path(file).name) | {self.last: str(file)}
        yield from self._rendered(Path(file), Path(file).name, {"models": self.models, "up": up, "units": units})

    def show_example(self) -> Updates:
        from engine.generator.generate import write_homes  # slow to import, and most visitors never ask

        yield self._cleared(EXAMPLE_NAME.lower()) | {self.last: None}
        with tempfile.TemporaryDirectory() as folder:
            (scene,) = write_homes(Path(folder), [EXAMPLE_SEED])
            yield from self._rendered(scene, EXAMPLE_NAME, {})

    def _cleared(self, name: str) -> dict[Any, Any]:
        hidden = {part: gr.update(visible=False) for part in (self.gallery, self.download)}
        return {self.status: _status(f"Rendering {name}…"), self.drop: None, self.glb: None, self.model: None, **hidden}

    def _rendered(self, scene: Path, name: str, options: dict[str, object]) -> Updates:
        # Yielded from inside, so that Gradio has copied the files to its cache before the folder goes.
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder) / "render"
            try:
                report = render_elsewhere(scene, out, options)
            except RoomlensError as error:
                yield {self.status: _status(str(error), failed=True)}
                return
            plans = report["plans"]
            pictures = [(out / view["file"], wording.room_name(view["room_type"])) for view in report["views"]]
            for storey, plan in enumerate(plans, 1):
                pictures.append((out / plan, "Floor plan" if len(plans) == 1 else f"Floor plan, storey {storey}"))
            yield {
                self.status: _status(name, warnings=report["warnings"]),
                self.gallery: gr.update(value=pictures, visible=True),
                self.glb: str(out / GLB_FILE),
                self.download: gr.update(value=shutil.make_archive(str(out), "zip", out), visible=True),
            }


def _status(text: str, warnings: list[str] | None = None, failed: bool = False) -> str:
    return FRONTEND.render("status.html", text=text, warnings=warnings, failed=failed)
