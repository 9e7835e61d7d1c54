"""The Review tab. It is drawn in the browser and talks to its own routes, so that a key press waits in no queue."""

from collections.abc import Sequence
from urllib.parse import quote

from starlette.requests import Request

from app.access import Access
from app.tabs.review.api import PATH, mount
from app.tabs.review.desk import Desk
from app.tabs.review.views import FRONTEND
from engine.engine import Engine
from engine.photos.results import PhotoResult
from engine.reviews.intake import add_scored
from engine.storage.errors import RoomlensError


class Workbench:
    """Pass `route` to Gradio as `launch(app_kwargs={"routes": [route]})`."""

    def __init__(self, engine: Engine, access: Access) -> None:
        self._desk = Desk(engine, access)
        self.route = mount(self._desk)

    def notice(self, address: str) -> str:
        """What the owner needs to be told in the terminal, if anything. `address` is the page's."""
        access = self._desk.gate.access
        link = f"{address.rstrip('/')}{PATH}/unlock?token={quote(access.token, safe='')}"
        return f"To review, open this private link once in each browser: {link}" if access.token else access.reason

    def build(self) -> None:
        """Nothing from the store goes in here: Gradio gives every component's settings to any visitor."""
        markup = FRONTEND.render("tab.html", passwords=self._desk.gate.access.mode == "password")
        FRONTEND.component(markup, entry="review.js", settings={"routes": PATH}, elem_id="review")

    def send_to_review(self, request: Request, results: Sequence[PhotoResult], model: str) -> str:
        """Keep a reviewer's scored uploads and queue them. Returns a message for them."""
        name = self._desk.gate.reviewer(request)
        store, judging = self._desk.fresh_store(), self._desk.judging
        known = {dossier.id for dossier in store.dossiers()}
        photos = add_scored(store, results, model)
        if not photos:
            raise RoomlensError("Score some photos first.")
        for photo in photos:
            judging.reveal(store.dossier(photo), name)
        new = len(set(photos) - known)
        already = f" {len(photos) - new} already there." if new < len(photos) else ""
        return f"Sent {new} {'photo' if new == 1 else 'photos'} to the Review tab.{already}"
