"""The Search tab's HTML: results, one home, or a comparison. Templates escape every value."""

from collections.abc import Callable, Sequence

from PIL import Image

from app import wording
from app.tabs.frontend import Frontend
from app.tabs.search import portrait, suggestions
from app.tabs.search.address import MOST_SHOWN, PAGE, Address
from app.tabs.search.files import HomeFiles
from app.wording import Units
from engine.engine import Engine
from engine.homes.home import Home
from engine.search.results import Hit, Results
from engine.storage.errors import RoomlensError
from engine.wishes.wish import SORTS

Gone = Callable[[], bool]  # whether the visitor has stopped waiting
FRONTEND = Frontend("search")


class Screens:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.catalog = engine.catalog
        self.files = HomeFiles(self.catalog)
        self.generated = sum(home.generator is not None for home in self.catalog.homes)
        self.examples = suggestions.example_wishes(self.catalog.homes)
        self.sorts = suggestions.useful_sorts(self.catalog.homes)

    def show(self, address: Address, photo: Image.Image | None, gone: Gone) -> str:
        if address.home and not self._missing(address):
            hits, units = self._judged(address, [self.catalog.home(address.home)], gone)
            return self._render("home", address, units, hit=hits[0])
        if compared := self._compared(address):
            hits, units = self._judged(address, compared, gone)
            has_layouts = any(home.facts or self.files.plans(home) for home in compared)
            return self._render("compare", address, units, hits=hits, has_layouts=has_layouts)
        results = self._results(address, photo, gone)
        if results is None:
            return self._render("browse", address, Units(), homes=self._browsed(address))
        return self._render(
            "results", address, Units.of(results), results=results, trained=self.engine.searcher.trained
        )

    def problem(self, message: str) -> str:
        return self._render("problem", Address(), Units(), message=message)

    def _compared(self, address: Address) -> list[Home]:
        ids = dict.fromkeys(address.saved if address.compare else ())
        return [self.catalog.home(home_id) for home_id in ids if home_id in self.catalog.positions]

    def _missing(self, address: Address) -> list[str]:
        """The homes that the address would show, were they in the catalogue."""
        named = [address.home] if address.home else address.saved
        return [home_id for home_id in named if home_id not in self.catalog.positions]

    def _results(self, address: Address, photo: Image.Image | None, gone: Gone) -> Results | None:
        if address.like:
            return self.engine.searcher.like_home(address.like, address.shown)
        if address.photo:
            if photo is None:
                raise RoomlensError("A link cannot hold a photo, so choose yours again.")
            return self.engine.searcher.like_picture(photo, address.shown)
        if address.q is None:
            return None
        return self.engine.searcher.search(
            address.q, address.shown, dropped=address.drop, must=address.must, sort=address.sort, gone=gone
        )

    def _browsed(self, address: Address) -> Sequence[Home]:
        if address.sort not in SORTS:
            return self.catalog.homes[: address.shown]
        return [hit.home for hit in self.engine.searcher.search("", address.shown, sort=address.sort).hits]

    def _judged(self, address: Address, homes: Sequence[Home], gone: Gone) -> tuple[list[Hit], Units]:
        """These homes, in this order, with their verdicts on the address's wish."""
        hits = {home.id: Hit(home, 0.0) for home in homes}
        if not address.q:
            return list(hits.values()), Units()
        results = self.engine.searcher.search(address.q, len(hits), dropped=address.drop, only=list(hits), gone=gone)
        hits |= {hit.home.id: hit for hit in results.hits}
        return list(hits.values()), Units.of(results)

    def _render(self, screen: str, address: Address, units: Units, **values: object) -> str:
        return FRONTEND.render(
            f"{screen}.html",
            screen=screen,
            address=address,
            units=units,
            missing=self._missing(address),
            site=self,
            words=wording,
            portrait=portrait,
            all_sorts=SORTS,
            limits={"page": PAGE, "most_shown": MOST_SHOWN},
            **values,
        )
