"""What the Review tab's routes share."""

import functools
import threading

from app.access import Access, Gate
from engine.engine import Engine
from engine.reviews.judging import Judging
from engine.reviews.relevance import DEPTH
from engine.reviews.store import Store

WISHES_REMEMBERED = 4096  # the report on search quality asks for every judged wish again after each mark


class Desk:
    """The store is opened by the first reviewer to need it."""

    def __init__(self, engine: Engine, access: Access) -> None:
        self.engine = engine
        self.gate = Gate(access)
        self.ranking = functools.lru_cache(WISHES_REMEMBERED)(self._rank)
        self._judging: Judging | None = None
        self._opening = threading.Lock()

    @property
    def judging(self) -> Judging:
        with self._opening:
            self._judging = self._judging or Judging(Store(self.gate.access.store), self.engine.scorer_name)
            return self._judging

    def fresh_store(self) -> Store:
        self.judging.store.refresh()
        return self.judging.store

    def _rank(self, wish: str) -> list[str]:
        return [result["id"] for result in self.engine.search(wish, top=DEPTH).to_json()["results"]]
