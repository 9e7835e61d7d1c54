"""Prices, areas and counts as people write them."""

import re
from unicodedata import normalize

from engine.storage.errors import RoomlensError

SQUARE_METRES_PER_FOOT = 0.09290304
LARGEST_AREA = 10_000  # so "85.125" is no 85,125

# A mark before exactly three digits groups thousands; any other is the decimal mark.
NUMBER = r"(?P<whole>\d{1,3}(?P<mark>[ ,.'’])\d{3}(?:(?P=mark)\d{3})*|\d+)(?:[.,](?P<fraction>\d+))?"
CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₩₹]|(?!PCM)[A-Z]{3}|kr|zł)"
PERIOD = r"(?i:(?:/|per|a) ?(?:month|mo|m)\.?|pcm|pm|monthly)"
PRICE = re.compile(
    rf"(?P<before>{CURRENCY})? ?{NUMBER} ?(?P<thousands>[kK]\b)? ?(?:{PERIOD}|(?P<after>{CURRENCY}) ?{PERIOD}?)?"
)
AREA = re.compile(rf"{NUMBER} ?(?:m2|qm|sq\.? ?m|(?P<feet>ft2|sq\.? ?f(?:ee)?t\.?))?", re.IGNORECASE)


def parse_price(text: str) -> tuple[float, str | None]:
    """The amount and its currency, if the text names one."""
    match = _match(PRICE, text, "a price, such as 1200 or €1,200.50")
    return _amount(match) * (1000 if match["thousands"] else 1), match["before"] or match["after"]


def parse_area(text: str, in_feet: bool = False) -> float:
    """Square metres."""
    match = _match(AREA, text, "an area, such as 85 or 900 sq ft")
    if in_feet or match["feet"]:
        return round(_amount(match) * SQUARE_METRES_PER_FOOT, 1)
    amount = _amount(match)
    return amount / 1000 if amount > LARGEST_AREA and match["mark"] in {".", ","} else amount


def parse_rooms(text: str) -> int:
    """Whole rooms: the half of "1.5 bathrooms" is a toilet."""
    if text.casefold() == "studio":
        return 0
    return int(_match(re.compile(r"(\d{1,3})(?:[.,][05]0?)?"), text, "a number of rooms")[1])


def _match(pattern: re.Pattern[str], text: str, expected: str) -> re.Match[str]:
    # NFKC turns no-break spaces into spaces and ² into 2.
    match = pattern.fullmatch(normalize("NFKC", text))
    if match is None:
        raise RoomlensError(f"{text!r} is not {expected}.")
    return match


def _amount(match: re.Match[str]) -> float:
    return float(re.sub(r"\D", "", match["whole"]) + "." + (match["fraction"] or "0"))
