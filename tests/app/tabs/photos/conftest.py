"""The Photos tab alone, served from this process on the bundled model, so that a test can hold up the scoring."""

import threading
from types import SimpleNamespace

import gradio as gr
import pytest

import assets
from app import theme
from app.tabs import frontend
from app.tabs.photos.tab import PhotosTab
from benchmarks.harness import PATIENCE_S
from engine.engine import Engine
from engine.storage.errors import SetupError


class HeldEngine(Engine):
    """Scores two photos a batch, and only while `free` is set. `batches` has the names in each that was begun."""

    photos_per_batch = 2
    scorers = dict.fromkeys(["quick", "second"], assets.SCORERS["quick"])  # a choice, without a second load

    def __init__(self):
        super().__init__()
        self.free, self.batches, self.models, self.failure = threading.Event(), [], [], None

    def score(self, photos, model=None):
        self.batches.append([name for name, _ in photos])
        self.models.append(model)
        assert self.free.wait(PATIENCE_S)
        if self.failure:
            raise SetupError(self.failure)
        return super().score(photos, model)


@pytest.fixture(scope="package")
def hosted():
    engine = HeldEngine()
    tab = PhotosTab(engine, None)
    with gr.Blocks(analytics_enabled=False, fill_width=True) as demo:
        tab.build()
    _, url, _ = demo.launch(
        theme=theme.THEME,
        css_paths=[theme.STYLESHEET, *frontend.STYLESHEETS],
        app_kwargs={"routes": [*frontend.module_routes(), tab.route]},
        prevent_thread_lock=True,
        ssr_mode=False,
        quiet=True,
    )
    yield SimpleNamespace(url=url.rstrip("/"), engine=engine, visitors=tab.studio.visitors)
    demo.close()
    engine.close()


@pytest.fixture
def site(hosted):
    hosted.engine.batches.clear()
    hosted.engine.models.clear()
    hosted.engine.failure = None
    hosted.engine.free.set()
    yield hosted
    hosted.visitors.sweep(listings_kept=0)
    hosted.engine.free.set()
