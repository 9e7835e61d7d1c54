"""The Photos tab: upload a listing's photos, get a report on them, and arrange the gallery.

It talks to its own routes and the server keeps the listing, so that neither a reload nor a lost connection loses it.
"""

from app.tabs.photos.api import PATH, SendToReview, Studio, mount
from app.tabs.photos.line import Line
from app.tabs.photos.screens import FRONTEND
from engine.engine import Engine
from engine.photos.decode import MAX_BYTES, SUFFIXES


class PhotosTab:
    """Pass `route` to Gradio as `launch(app_kwargs={"routes": [route]})`."""

    def __init__(self, engine: Engine, send_to_review: SendToReview | None) -> None:
        self.studio = Studio(engine, Line(engine), send_to_review)
        self.route = mount(self.studio)

    def build(self) -> None:
        markup = FRONTEND.render("tab.html", models=list(self.studio.engine.scorers))
        settings = {"routes": PATH, "suffixes": sorted(SUFFIXES), "maxBytes": MAX_BYTES}
        FRONTEND.component(markup, entry="photos.js", settings=settings, elem_id="photos")
