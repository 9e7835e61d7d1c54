"""How much work one search may do.

Costs are in milliseconds of one core in float32, the slowest way that we run. They are counted, never timed, so that a
search gives the same answer on every machine and on every page of its results.
"""

from collections.abc import Callable

from engine.storage.errors import RoomlensError

PER_SEARCH = 1700.0
TEXT_ENCODER_PASS = 140.0
PARSING_A_WORD = 0.18


def entailment_cost(pair: tuple[str, str]) -> float:
    return 10 + sum(map(len, pair)) / 6


def reading_cost(characters: int) -> float:
    """Of finding the mentions in a text."""
    return characters / 700


def scanning_cost(characters: int) -> float:
    """Of looking for a run of letters in so many."""
    return 0.005 + characters / 1_000_000


class Abandoned(RoomlensError):
    """Whoever asked has gone."""


class Budget:
    """`gone` says whether the client has left. `capped` becomes true once some work has been refused."""

    def __init__(self, gone: Callable[[], bool] | None = None) -> None:
        self._gone = gone
        self._left = PER_SEARCH
        self.capped = False

    def spend(self, cost: float) -> bool:
        """Whether work of that cost may be done."""
        self.check_client()
        if cost > self._left:
            self.capped = True
            return False
        self._left -= cost
        return True

    def check_client(self) -> None:
        if self._gone and self._gone():
            raise Abandoned("The search was given up, because whoever asked has gone.")
