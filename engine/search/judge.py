"""Whether each home meets a wish, misses it, or leaves it unknown."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf

import numpy as np

from engine.homes.home import Home
from engine.search.claims import bounds_from, claims_of, count_of
from engine.search.inventory import Column, Inventory
from engine.wishes.lexicon import GRAMMAR, Lexicon
from engine.wishes.spelling import split_words
from engine.wishes.wish import Area, Condition, Look, Pieces, Place, Price, Rooms, Span, Verdict, Wish

CURRENCIES = {spelling: symbol for symbol, spellings in GRAMMAR["units"].items() for spelling in spellings}


def verdicts(low: np.ndarray, high: np.ndarray, wanted: Span) -> np.ndarray:
    """int8 `Verdict`s for quantities known to lie between `low` and `high`. NaN is unknown."""
    met = (low >= wanted.low) & (high <= wanted.high)
    missed = (high < wanted.low) | (low > wanted.high)
    return np.int8(Verdict.UNKNOWN) + met.view(np.int8) - missed.view(np.int8)


def area_of(home: Home) -> float | None:
    return home.listing.area or (home.facts.area if home.facts else None)


@dataclass(frozen=True)
class Verdicts:
    """`verdicts` is (wishes, homes), and `by_option` holds (options, homes) for each wish.

    `closeness` is the share of the wishes' preferred readings that each home meets.
    """

    wishes: Sequence[Wish]
    by_option: Sequence[np.ndarray]
    verdicts: np.ndarray
    closeness: np.ndarray

    def of_home(self, position: int) -> Iterator[tuple[Wish, Condition, Verdict]]:
        """Each wish with the option that decided it."""
        for wish, options in zip(self.wishes, self.by_option, strict=True):
            option = options[:, position].argmax()
            yield wish, wish.options[option], Verdict(options[option, position])


class Judge:
    """Built once for a catalogue, and never changed."""

    def __init__(self, homes: Sequence[Home]) -> None:
        self.inventory = Inventory([home.facts for home in homes])
        self._areas = np.array([area_of(home) for home in homes], dtype=float)
        self._prices = np.array([home.listing.price for home in homes], dtype=float)
        self._currencies = Column(_symbol(home.listing.currency) for home in homes)
        self._locations = Column(home.listing.location for home in homes)
        self._location_words = [location and _spaced(location) for location in self._locations.values]
        places = {part.strip() for location in self._locations.values if location for part in location.split(",")}
        named = sorted(place for place in places if not any(map(str.isdigit, place)))
        self.lexicon = Lexicon(sorted(self.inventory.categories), named)
        self.claims = {at: claims_of(home, self.lexicon) for at, home in enumerate(homes) if home.facts is None}

    def wishes(self, wishes: Sequence[Wish]) -> Verdicts:
        options = [np.stack([self.condition(option) for option in wish.options]) for wish in wishes]
        rows = np.array([each.max(axis=0) for each in options], dtype=np.int8)
        readings = Counter(reading for wish in wishes for reading in wish.preferred)
        closeness = np.zeros(self.inventory.size, dtype=np.float32)
        for reading, weight in readings.items():
            closeness += (self.condition(reading) == Verdict.MET.value) * np.float32(weight / readings.total())
        return Verdicts(wishes, options, rows.reshape(len(wishes), len(closeness)), closeness)

    def condition(self, condition: Condition) -> np.ndarray:
        """(homes,) int8 `Verdict`s."""
        match condition:
            case Area(span):
                return verdicts(self._areas, self._areas, span)
            case Price(span, currency):
                # Amounts in two currencies cannot be compared.
                comparable = self._currencies.among(frozenset([currency, None]) if currency else None)
                prices = np.where(comparable, self._prices, np.nan)
                return verdicts(prices, prices, span)
            case Place(name, wanted):
                inside = np.array([_spaced(name) in words if words else np.nan for words in self._location_words])
                return verdicts(inside, inside, Span(wanted, wanted))[self._locations.codes]
        return self._counted(condition)

    def _counted(self, condition: Rooms | Pieces | Look) -> np.ndarray:
        if isinstance(condition, Look):
            low, high = np.zeros(self.inventory.size), np.full(self.inventory.size, inf)
        elif isinstance(condition, Rooms):
            low, high = self.inventory.rooms(condition)
        else:
            low, high = self.inventory.pieces(condition)
        for position, claims in self.claims.items():
            low[position], high[position], _ = bounds_from(claims, condition)
        return verdicts(low, high, count_of(condition))


def _symbol(currency: str | None) -> str | None:
    return currency and CURRENCIES.get(currency.casefold(), CURRENCIES.get(currency[-1], currency))


def _spaced(name: str) -> str:
    """Whole words, whatever their case and accents."""
    return f" {' '.join(filter(str.isalnum, split_words(name.casefold())))} "
