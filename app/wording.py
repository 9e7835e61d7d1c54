"""How homes and results are put into words, on the page and on the command line."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from engine.homes.home import Home
from engine.homes.units import AreaUnit, Period, convert_period, write_area, write_price
from engine.homes.views import View
from engine.homes.vocabulary.tables import BATHROOMS, BEDROOMS, ROOMS, STYLES, UNNAMED
from engine.search.results import Finding, Results
from engine.wishes.wish import Verdict

MARKS = {Verdict.MET: "✓", Verdict.UNKNOWN: "?", Verdict.MISSED: "✗"}
LIKELY_MARK = "≈"


@dataclass(frozen=True)
class Units:
    """Those of a wish. None leaves each listing its own."""

    area: AreaUnit | None = None
    period: Period | None = None

    @classmethod
    def of(cls, results: Results) -> "Units":
        return cls(results.area_unit, results.price_period)


def mark(finding: Finding) -> str:
    return LIKELY_MARK if finding.likely else MARKS[finding.verdict]


def title(home: Home) -> str:
    listing, beds = home.listing, bedrooms(home)
    if named := listing.title or listing.street:
        return named
    if beds is None:
        return capitalised(listing.type or "") or home.id
    kind = f"{counts(home)['bedrooms']}-bedroom {(listing.type or 'home').lower()}" if beds else "studio"
    return capitalised(f"{style(home)} {kind}".strip())


def style(home: Home) -> str:
    """The commonest among its pieces, if any is known."""
    rooms = home.facts.rooms if home.facts else ()
    styles = Counter(item.style for room in rooms for item in room.furniture or ())
    return next((STYLES.display(name) for name, _ in styles.most_common() if name and name != UNNAMED), "")


def bedrooms(home: Home) -> float | None:
    return _rooms(home, BEDROOMS, home.listing.bedrooms)


def bathrooms(home: Home) -> float | None:
    return _rooms(home, BATHROOMS, home.listing.bathrooms)


def counts(home: Home) -> dict[str, str]:
    """Such as "2", "1.5" or "4+", by the name of the listing's field, as far as they are known."""
    listing = home.listing
    known = {"bedrooms": bedrooms(home), "beds": listing.beds, "bathrooms": bathrooms(home), "guests": listing.guests}
    return {name: f"{count:g}{'+' * (name in listing.at_least)}" for name, count in known.items() if count is not None}


def figures(home: Home, unit: AreaUnit | None = None) -> list[str]:
    """Such as Chalet, 2 bed, 1 bath, sleeps 4, 78 m², as far as they are known."""
    known = counts(home)
    patterns = {"bedrooms": "{} bed", "bathrooms": "{} bath", "guests": "sleeps {}"}
    counted = [pattern.format(known[name]) for name, pattern in patterns.items() if known.get(name, "0") != "0"]
    kind = home.listing.type or ("Studio" if home.listing.bedrooms == 0 else "")
    return [figure for figure in (capitalised(kind), *counted, area(home, unit)) if figure]


def area(home: Home, unit: AreaUnit | None = None) -> str:
    square_metres = home.listing.area or (home.facts.area if home.facts else None)
    return write_area(square_metres, unit or home.listing.area_unit) if square_metres else ""


def price(home: Home) -> str:
    listing = home.listing
    return "" if listing.price is None else write_price(listing.price, listing.currency, listing.period)


def converted_price(home: Home, period: Period | None) -> str:
    """Empty unless the listing gives its rent for another period."""
    listing = home.listing
    if listing.price is None or not (period and listing.period) or period == listing.period:
        return ""
    return (
        f"about {write_price(round(convert_period(listing.price, listing.period, period)), listing.currency, period)}"
    )


def room_name(room_type: str | None) -> str:
    return capitalised(ROOMS.display(room_type)) if room_type else ""


def caption(view: View) -> str:
    return room_name(view.room_type) or "Photo"


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves "TV" alone."""
    return text[:1].upper() + text[1:]


def _rooms(home: Home, types: Collection[str], stated: float | None) -> float | None:
    if stated is not None or not home.facts:
        return stated
    return sum(room.type in types for room in home.facts.rooms)
