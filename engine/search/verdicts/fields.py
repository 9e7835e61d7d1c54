"""The figures, prices, places and kinds of every home, in columns."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf

import numpy as np

from engine.homes.amounts import find_amounts
from engine.homes.energy import ENERGY_GRADE, ENERGY_NAME, energy_value
from engine.homes.home import Home
from engine.homes.reading import FIGURES, Reading
from engine.homes.units import SQUARE_METRES, Period, convert_period, same_currency, to_square_metres
from engine.homes.vocabulary.amenities import HOME_KINDS
from engine.search.descriptions.figures import figures_in
from engine.search.verdicts.inventory import Bounds, Column
from engine.search.verdicts.kinds import kind_verdict, kinds_in
from engine.wishes.places import Gazetteer
from engine.wishes.wish import SOME, Place, Price, Verdict

COUNTS = ("bedrooms", "bathrooms", "beds", "guests")  # the figures that `Listing` has a field for
HEADINGS = {
    "storeys": r"(number of |no\.? of )?(stories|storeys|levels)",
    "floor": r"floor( number| level| no\.?)?",
    "year": r"(year|yr) built|built|construction year",
    "stay": r"min(imum)? nights",
    "plot": r"(lot|plot|land)( size| area)?",
}
# A limit this many times a rent is that of a purchase, and says nothing of a rent.
SALE_OVER_RENT = 50
UNSAID_THOUSANDS = 200  # beside a price so many times as high, "under 350" means 350,000


@dataclass(frozen=True)
class Known:
    """A figure lies between `low` and `high`. `quote` has the words that gave it, unless a field did."""

    low: float
    high: float
    quote: str = ""


def figures_of(home: Home, reading: Reading | None) -> dict[str, Known]:
    """A column overrules the text."""
    listing = home.listing
    stated = [*(reading.figures if reading else ()), *(figures_in(listing.type) if listing.type else ())]
    known = {each.name: Known(each.value, inf if each.or_more else each.value, each.sentence) for each in stated}
    for kind in (HOME_KINDS[key] for key in kinds_in(listing.type or "", is_type=True)):
        defining = {"storeys": kind.storeys, "bedrooms": kind.bedrooms}
        known |= {
            name: Known(value, value, listing.type or "")
            for name, value in defining.items()
            if value is not None and name not in known
        }
    known |= _in_other_columns(home)
    for name in COUNTS:
        if (count := getattr(listing, name)) is not None:
            known[name] = Known(count, inf if name in listing.at_least else count)
    if area := listing.area or (home.facts and home.facts.area):
        known["area"] = Known(area, area)
    return known


def _in_other_columns(home: Home) -> Iterator[tuple[str, Known]]:
    for heading, cell in home.listing.other:
        if re.match(ENERGY_NAME, heading.replace("_", " "), re.IGNORECASE) and ENERGY_GRADE.fullmatch(cell):
            grade = energy_value(cell)
            yield "energy", Known(grade, grade, f"{heading}: {cell}")
        if not (match := _HEADING.fullmatch(heading.replace("_", " "))):
            continue
        name, amounts = match.lastgroup or "", find_amounts(cell)
        if len(amounts) == 1 and not amounts[0].high and (name == "plot") == bool(amounts[0].unit):
            value = to_square_metres(amounts[0].value, amounts[0].unit or "m²")
            yield name, Known(value, value, f"{heading}: {cell}")


_HEADING = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in HEADINGS.items()), re.IGNORECASE)


class Fields:
    def __init__(self, homes: Sequence[Home], readings: Sequence[Reading | None]) -> None:
        listings = [home.listing for home in homes]
        self._prices = np.array([listing.price for listing in listings], dtype=float)
        self._terms = Column((listing.currency, listing.period) for listing in listings)
        self._locations = Column(listing.location or "" for listing in listings)
        self.places = Gazetteer(self._locations.values)
        self._kinds = Column((kinds_in(each.type or "", True), kinds_in(each.title or "", False)) for each in listings)
        self._figures = {name: np.array([[0.0], [inf]]).repeat(len(homes), axis=1) for name in FIGURES}
        self._figures["floor"][0] = -inf
        for position, (home, reading) in enumerate(zip(homes, readings, strict=True)):
            for name, known in figures_of(home, reading).items():
                self._figures[name][:, position] = known.low, known.high
        low, high = self._figures["area"]
        self.areas = np.where(high < inf, low, np.nan)

    def figure(self, name: str) -> Bounds:
        low, high = self._figures[name]
        return low, high

    def prices(self, wish: Price) -> np.ndarray:
        """(homes,) in the wish's terms, and NaN where they cannot be put in those."""
        factors = [_factor(wish, currency, period) for currency, period in self._terms.values]
        prices = self._prices * np.array(factors)[self._terms.codes]
        if wish.per == "person":  # how many share is not known, so only a rent that one could pay alone is sure
            return np.where(prices <= wish.span.high, prices, np.nan) if not wish.span.low else prices * np.nan
        if wish.per:
            return prices / self.areas * SQUARE_METRES[wish.per]
        if wish.period:
            return prices
        is_rent = np.array([period is not None for _, period in self._terms.values])[self._terms.codes]
        limit = wish.span.low or wish.span.high
        prices = np.where(is_rent & (limit > SALE_OVER_RENT * prices), np.nan, prices)
        in_thousands = ~is_rent & (limit < 1000) & (prices > UNSAID_THOUSANDS * limit)
        return np.where(in_thousands, prices / 1000, prices)

    def comparable_prices(self) -> np.ndarray:
        """(homes,) by the month where a period is known, and NaN but in the commonest currency."""
        stated = Counter(self._terms.values[code][0] for code in self._terms.codes[~np.isnan(self._prices)])
        usual = max(stated, key=lambda currency: (currency is not None, stated[currency]), default=None)
        factors = [_factor(Price(SOME, usual, "month"), currency, period) for currency, period in self._terms.values]
        return self._prices * np.array(factors)[self._terms.codes]

    def place(self, wish: Place) -> Bounds:
        """Whether each home is in the place, as a count from 0 to 1."""
        inside = self.places.inside(wish.name)
        outside = np.zeros_like(inside) if wish.near and wish.wanted else self.places.outside(wish.name)
        return inside[self._locations.codes].astype(float), (inside | ~outside)[self._locations.codes].astype(float)

    def kind(self, key: str) -> np.ndarray:
        """(homes,) int8 `Verdict`s."""
        verdicts: list[Verdict] = [kind_verdict(HOME_KINDS[key], *kinds) for kinds in self._kinds.values]
        return np.array(verdicts, dtype=np.int8)[self._kinds.codes]


def _factor(wish: Price, currency: str | None, period: Period | None) -> float:
    """A price with no period is taken to be for a month, or for good, but never for a night or a week."""
    if not same_currency(wish.currency, currency):
        return np.nan
    if wish.period and period:
        return convert_period(1.0, period, wish.period)
    return 1.0 if period or wish.period in (None, "month") else np.nan
