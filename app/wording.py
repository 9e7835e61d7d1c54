"""How homes and results are put into words, on the page and on the command line."""

from collections import Counter
from collections.abc import Collection

from engine.homes.home import Home
from engine.homes.views import View
from engine.homes.vocabulary.tables import BATHROOMS, BEDROOMS, ROOMS, STYLES, UNNAMED
from engine.search.results import Results
from engine.wishes.wish import Verdict

MARKS = {Verdict.MET: "✓", Verdict.UNKNOWN: "?", Verdict.MISSED: "✗"}


def match_count(results: Results) -> str:
    if not (results.wishes and results.hits and results.full_matches):
        return ""
    verb = "meets" if results.full_matches == 1 else "meet"
    return f"{results.full_matches:,} of {results.total:,} homes {verb} every wish."


def title(home: Home) -> str:
    if home.listing.title or not home.facts:
        return home.listing.title or home.id
    styles = Counter(item.style for room in home.facts.rooms for item in room.furniture or ())
    style = next((STYLES.display(name) for name, _ in styles.most_common() if name and name != UNNAMED), "")
    count = bedrooms(home)
    words = f"{style} {f'{count}-bedroom home' if count else 'studio'}".strip()
    return words[0].upper() + words[1:]


def bedrooms(home: Home) -> float | None:
    return _rooms(home, BEDROOMS, home.listing.bedrooms)


def figures(home: Home) -> list[str]:
    """Such as 2 bed, 1 bath, 78 m², as far as they are known."""
    beds, baths = bedrooms(home), _rooms(home, BATHROOMS, home.listing.bathrooms)
    area = home.listing.area or (home.facts and home.facts.area)
    known = [beds and f"{beds} bed", baths and f"{baths:g} bath", area and f"{area:.0f} m²", home.listing.location]
    return [figure for figure in known if isinstance(figure, str)]


def price(home: Home) -> str:
    if home.listing.price is None:
        return ""
    amount, currency = f"{home.listing.price:,.2f}".removesuffix(".00"), home.listing.currency or ""
    return f"{amount} {currency}" if currency.isalpha() else currency + amount


def room_name(room_type: str | None) -> str:
    name = ROOMS.display(room_type) if room_type else ""
    return name[:1].upper() + name[1:]


def caption(view: View) -> str:
    return room_name(view.room_type) or "Photo"


def _rooms(home: Home, types: Collection[str], stated: float | None) -> float | None:
    if stated is not None or not home.facts:
        return stated
    return sum(room.type in types for room in home.facts.rooms)
