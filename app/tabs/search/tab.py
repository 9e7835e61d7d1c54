"""The Search tab: a wish, a photo or a link in; ranked homes out."""

import tempfile
import threading
from pathlib import Path
from typing import Any

import gradio as gr
from PIL import Image

from app import limits
from app.tabs.search.address import Address
from app.tabs.search.screens import FRONTEND, Screens
from app.tabs.viewer import viewer
from engine.catalog.store import HOMES_FOLDER
from engine.engine import Engine
from engine.homes.home import Home
from engine.homes.views import GLB_FILE
from engine.photos.decode import decode
from engine.storage.errors import RoomlensError
from engine.storage.files import write_atomically

Updates = dict[Any, Any]  # component: its new value
PHOTO_SIDE = 384  # more than any backbone looks at, and little to keep for each visitor
PHOTO_KEPT_SECONDS = 3600


class SearchTab:
    def __init__(self, engine: Engine, page: gr.Blocks) -> None:
        self.catalog = engine.catalog
        self.screens = Screens(engine)
        self._rebuilt = tempfile.TemporaryDirectory(prefix="roomlens-")
        self._rebuilding = threading.Lock()
        gr.set_static_paths(self.catalog.root / HOMES_FOLDER)
        self.photo = gr.State(None, time_to_live=PHOTO_KEPT_SECONDS)
        self.saved = gr.State([])
        with gr.Row(elem_id="wish-row"):
            self.wish = gr.Textbox(
                label="What are you looking for?",
                placeholder="Describe the home you want",
                container=False,
                max_lines=8,
                autofocus=True,
                elem_id="wish",
                scale=1,
            )
            button = gr.Button("Search", variant="primary", scale=0, min_width=120)
            upload = gr.UploadButton("By photo", scale=0, min_width=120, visible=self.catalog.backbone is not None)
        self.screen = FRONTEND.component(entry="search.js", elem_id="screen")
        self.model = viewer("solid")
        shared: dict[str, Any] = {
            "outputs": [self.screen, self.wish, self.model, self.photo, self.saved],
            "api_visibility": "private",
            "show_progress": "hidden",
            "trigger_mode": "always_last",
            "concurrency_id": "search",
            "concurrency_limit": limits.SEARCHES_AT_ONCE,
        }
        for typed in (self.wish.submit, button.click):
            typed(self.by_wish, [self.wish, self.saved], js="(...given) => (window.roomlensBusy?.(), given)", **shared)
        upload.upload(
            self.by_photo, [upload, self.saved], js="(...given) => (window.roomlensBusy?.(), given)", **shared
        )
        self.screen.submit(self.by_click, self.photo, **shared)
        page.load(self.by_link, self.wish, js="() => [location.search]", **shared)

    def by_wish(self, wish: str | None, saved: list[str]) -> Updates:
        return self._show(Address(q=wish or "", saved=saved), None)

    def by_photo(self, file: str, saved: list[str]) -> Updates:
        try:
            photo = decode(Path(file), PHOTO_SIDE)
        except RoomlensError as error:
            return {self.screen: self.screens.problem(f"Cannot use {Path(file).name}: {error}.")}
        return self._show(Address(photo=True, saved=saved), photo) | {self.photo: photo, self.wish: ""}

    def by_click(self, photo: Image.Image | None, click: gr.EventData) -> Updates:
        return self._follow(str(click.query), photo, click.retype)

    def by_link(self, query: str) -> Updates:
        return self._follow(query, None, retype="q=" in query)

    def _follow(self, query: str, photo: Image.Image | None, retype: bool) -> Updates:
        """Without `retype` the box is left alone: the visitor may be half-way through the next wish."""
        try:
            address = Address.parse(query)
        except RoomlensError as error:
            return {self.screen: self.screens.problem(str(error))}
        return self._show(address, photo) | ({self.wish: address.q or ""} if retype else {})

    def _show(self, address: Address, photo: Image.Image | None) -> Updates:
        model = None
        try:
            screen = self.screens.show(address, photo)
            if address.solid and address.home and self.screens.has_model(home := self.catalog.home(address.home)):
                model = str(self._model_of(home))
        except RoomlensError as error:
            screen, address = self.screens.problem(str(error)), Address()
        return {self.screen: screen, self.model: model, self.saved: address.saved}

    def _model_of(self, home: Home) -> Path:
        if not home.generator:
            return self.catalog.folder(home) / GLB_FILE
        from engine.generator.rebuild import glb_of

        file = Path(self._rebuilt.name) / f"{home.revision}.glb"
        with self._rebuilding:
            if not file.exists():
                write_atomically(file, glb_of(home.id))
        return file
