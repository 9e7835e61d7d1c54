"""The Search tab's HTML: results, one home, or a comparison. Templates escape every value."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from PIL import Image

from app import wording
from app.tabs.frontend import Frontend
from app.tabs.search.address import MOST_COMPARED, MOST_SHOWN, PAGE, Address
from engine.catalog.store import Catalog
from engine.engine import Engine
from engine.generator.generate import GENERATOR
from engine.homes.home import Home
from engine.homes.views import GLB_FILE, PLAN_FILE
from engine.search.results import Finding, Results
from engine.storage.errors import RoomlensError

EXAMPLES = (
    "2 bed, balcony, no leather",
    "green sofa and a marble coffee table",
    "Japanese studio under 70 m²",
    "kids' room and a bathtub",
    "airy, with a desk and plants",
)
FRONTEND = Frontend("search")


class Screens:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.catalog: Catalog = engine.catalog
        self.generated = sum(home.generator is not None for home in self.catalog.homes)

    def show(self, address: Address, photo: Image.Image | None) -> str:
        saved = [self.catalog.home(home_id) for home_id in address.saved]
        if address.home:
            home = self.catalog.home(address.home)
            return self._render("home", address, home=home, findings=self._findings(address, [home])[0])
        if address.compare and saved:
            return self._render("compare", address, homes=saved, findings=self._findings(address, saved))
        results = self._results(address, photo)
        if results is None:
            return self._render("browse", address, saved=saved, examples=EXAMPLES)
        trained = self.engine.searcher.trained
        return self._render("results", address, results=results, saved=saved, examples=EXAMPLES, trained=trained)

    def problem(self, message: str) -> str:
        return self._render("problem", Address(), message=message, examples=EXAMPLES)

    def _results(self, address: Address, photo: Image.Image | None) -> Results | None:
        if address.like:
            return self.engine.searcher.like_home(address.like, address.shown)
        if address.photo:
            if photo is None:
                raise RoomlensError("Photos are not kept, so choose yours again.")
            return self.engine.searcher.like_picture(photo, address.shown)
        if address.q is None:
            return None
        return self.engine.search(address.q, address.shown, dropped=address.drop, must=address.must)

    def _findings(self, address: Address, homes: Sequence[Home]) -> list[tuple[Finding, ...]]:
        if not address.q:
            return [()] * len(homes)
        ids = [home.id for home in homes]
        hits = self.engine.searcher.search(address.q, top=len(ids), dropped=address.drop, only=ids).hits
        findings = {hit.home.id: hit.findings for hit in hits}
        return [findings.get(home_id, ()) for home_id in ids]

    def _render(self, screen: str, address: Address, **values: object) -> str:
        limits = {"page": PAGE, "most_shown": MOST_SHOWN, "most_compared": MOST_COMPARED}
        shared = {"screen": screen, "address": address, "site": self, "words": wording, "limits": limits}
        return FRONTEND.render(f"{screen}.html", **shared, **values)

    def picture(self, home: Home, view: int | None = 0) -> str | None:
        return _url(self.catalog.picture(home, home.views[view or 0])) if home.views else None

    def plan(self, home: Home) -> str | None:
        plan = self.catalog.folder(home) / PLAN_FILE
        return _url(plan) if home.views and plan.exists() else None

    def has_model(self, home: Home) -> bool:
        return home.generator == GENERATOR or (self.catalog.folder(home) / GLB_FILE).exists()


def _url(file: Path) -> str:
    return f"gradio_api/file={quote(file.as_posix())}"  # relative, so that it works under a proxy's prefix
