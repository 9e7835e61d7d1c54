"""What one cell says. A reader gives None for a cell that declines to say, and raises where it would have to guess."""

import csv
import html
import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from engine.homes.amounts import AREA_UNITS, CURRENCIES, MONEY_PERIODS, PERIODS, Amount, find_amounts
from engine.homes.units import AreaUnit, Period
from engine.indexing.listings.headings import Meaning


class Unreadable(Exception):
    """Its text is what the cell should have been, like "a price"."""


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


# How programs write an empty cell, and then how people do.
EMPTY = {"", "nan", "null", "<na>", "#n/a", "n/a", "[]", "{}"}
NOT_GIVEN = {"-", "--", "–", "—", "?", "na", "n.a.", "none", "unknown", "not given", "not specified", "not available"}
_NO_FIGURE = _words(
    "poa|p.o.a|tb[acd]|contact|call|ask|enquire|inquire|request|application|auction|negotiation|negotiable|interest"
    "|undisclosed|withheld|coming soon|anfrage"
)
# A cell with one of these says more than its field can hold, so the home's page shows it whole as well.
SAYS_MORE = _words("offers?|oiro|oieo|guide|from|auction|est|bills|shared|private|en.?suite|double|king|queen")

_APPROXIMATELY = r"about|approx(?:imately)?|around|circa|ca?|est(?:imated)?|from|up to|max(?:imum)?|total"
_BESIDE_A_PRICE = _words(
    rf"{_APPROXIMATELY}|offers?|over|above|in (?:excess|the region) of|oiro|oieo|guide|asking|fixed|price|rent|ono|only"
)
# Words that make a sum of money something else, or a second figure that may be the price as well.
_NOT_THE_PRICE = re.compile(
    r"\b(?:per|for(?! sale| rent)|pp|each|deposit|by|off|share|fortnight\w*)\b|/ ?[a-z]|%|\d\W*$", re.IGNORECASE
)
_BESIDE_AN_AREA = _words(rf"{_APPROXIMATELY}|living|floor|area")
_NOUNS = {
    "bedrooms": "bed ?rooms?|bed(?:rm)?s?|bd(?:rm?)?s?|br|bhk",
    "bathrooms": "bath ?rooms?|baths?|ba|bths?",
    "beds": "beds?",
    "guests": "guests?|people|persons?|adults?|sleeps|pax",
}
_BESIDE_A_COUNT = {
    field: _words(rf"{nouns}|{_APPROXIMATELY}|rooms?|shared|private|full|double|single|king|queen|en.?suite|x")
    for field, nouns in _NOUNS.items()
}
_HALF = _words("half|partial")
_STUDIO = _words("studio|bedsit|1 ?rk")
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_NUMBER_WORD = _words("|".join(_NUMBER_WORDS))
_CLEAR_DECIMALS = re.compile(r"\d+([.,])(?:\d{1,2}|\d{4,})")
_THREE_DECIMALS = re.compile(r"\d+[.,]\d\d[1-9]")
_EXPONENT = re.compile(r"\d(?:\.\d+)?e\+?\d{1,3}", re.IGNORECASE)
_LINE_TAG = re.compile(r"<br ?/?>|</(?:p|li|div|h\d)>", re.IGNORECASE)
_TAG = re.compile(r"</?(?:[abipu]|em|strong|span|div|[ou]l|li|h\d)(?: [^<>]*)?>", re.IGNORECASE)

LARGEST_COUNT = 200  # a hostel's beds; more is a slip, or another column's number
LARGEST_AREA = 10_000  # m², so that "85.125" is not 85,125


def decimal_mark_in(cells: Iterable[str]) -> str | None:
    """The mark that a column's bare numbers use for decimals, if they leave no doubt: 85.5 tells what 85.125 is."""
    marks = {match[1] for cell in cells if (match := _CLEAR_DECIMALS.fullmatch(cell))}
    return marks.pop() if len(marks) == 1 else None


def read_price(text: str, column: Meaning) -> Amount | None:
    """The first price, where others restate it for another period: "£1,300 pcm (£300 pw)"."""
    codes = re.findall(r"\b[A-Z]{3}\b", text)  # of currencies too rare to be told from words in running text
    text = _in_digits(text).upper()  # in a price, even a bare "1.2m" is millions
    amounts = _amounts(text, column)
    if not amounts:
        return _without_figure(text, "a price")
    price, *others = [amount for amount in amounts if amount.currency or amount.period] or amounts
    period, rest = PERIODS.take(_without(text, [price, *others]))
    if not price.currency and not _is_all(_BESIDE_A_PRICE, rest) and (code := rest.strip()) in codes:
        price = replace(price, currency=code)
    is_restated = all(other.period not in (None, price.period) for other in others)
    is_alone = not _NOT_THE_PRICE.search(rest) if price.currency else _is_all(_BESIDE_A_PRICE, rest)
    if price.high or price.unit or price.per or not is_restated or not is_alone or _is_negative(text):
        raise Unreadable("one price")
    value = price.value if price.scaled else round(price.value * column.scale, 6)
    currency, period = price.currency or column.currency, price.period or period or column.period
    return replace(price, value=value, currency=currency, period=period) if value else None


def read_area(text: str, column: Meaning) -> Amount | None:
    """The first area, where another restates it in another unit: "900 sq ft (84 m²)"."""
    amounts = _amounts(text, column)
    if not amounts:
        return _without_figure(AREA_UNITS.take(text)[1], "an area")
    area, *others = amounts
    is_restated = all(other.unit not in (None, area.unit) for other in others)
    is_floor_area = area.unit in (None, "m²", "ft²") and not (area.high or area.currency or area.period)
    if not (is_restated and is_floor_area and _is_all(_BESIDE_AN_AREA, _without(text, amounts))) or _is_negative(text):
        raise Unreadable("one floor area")
    unit = area.unit or column.unit
    if unit != "ft²" and area.value > LARGEST_AREA and area.value % 100:
        area = find_amounts(text, decimal_mark=".")[0]
    return replace(area, unit=unit) if area.value else None


def read_count(noun: str, text: str, _column: Meaning) -> Amount | None:
    """Only bathrooms come in fractions. They may be spelt out: "2 full, 1 half" is 2.5, and "Half-bath" 0.5."""
    if noun == "bedrooms" and _STUDIO.match(text) and _is_all(_words("flat|apartment|apt"), _STUDIO.sub("", text)):
        return Amount(0)
    text = _NUMBER_WORD.sub(lambda word: str(_NUMBER_WORDS.index(word[0].casefold())), text)
    counts = find_amounts(re.sub(r"(?<=\d),(?=\d)", ".", text), decimal_mark=".")
    rest = _without(text, counts)
    if noun == "bathrooms" and _HALF.search(rest):
        counts, rest = _with_halves(text, counts), _words("half|partial|and|a").sub("", rest)
    if not counts:
        return _without_figure(_BESIDE_A_COUNT[noun].sub("", text), f"a number of {noun}")
    count = counts[0]
    is_plain = not (count.high or count.currency or count.unit or count.period or _is_negative(text))
    is_possible = count.value <= LARGEST_COUNT and (noun == "bathrooms" or count.value.is_integer())
    if len(counts) > 1 or not (is_plain and is_possible and _is_all(_BESIDE_A_COUNT[noun], rest)):
        raise Unreadable(f"a number of {noun}")
    return count


def read_figures(text: str, column: Meaning) -> dict[str, Amount]:
    """The fields in a line like "3 bds, 2 ba, 1,500 sqft", "2 BHK" or "3/2"."""
    figures = {}
    text = re.sub(r"^(\d+) ?/ ?([\d.]+)$", r"\1 bd / \2 ba", text)
    for part in re.split(r", |[·•|;/]", text):
        for field in ("bedrooms", "bathrooms", "area"):
            is_named = (
                AREA_UNITS.take(part)[0] if field == "area" else re.search(f"{_NOUNS[field]}|studio|rk", part, re.I)
            )
            with suppress(Unreadable):
                if is_named and (amount := READERS[field](part.strip(), column)):
                    figures[field] = amount
    return figures


def read_link(text: str, _column: Meaning) -> str:
    if re.match(r"[\w-]+(\.[\w-]+)+(/|$)", text):
        return f"https://{text}"
    if not re.match("https?://", text, re.IGNORECASE):
        raise Unreadable("a web address that starts with https://")
    return text


def read_code(text: str, _column: Meaning) -> str:
    """An id or a postcode, without the ".0" that pandas adds to a column with gaps."""
    if re.fullmatch(r"\d[.,]\d+E\+\d+", text):
        raise Unreadable("whole: a spreadsheet has rounded it")
    return re.sub(r"^(\d+)\.0$", r"\1", text)


def read_description(text: str, _column: Meaning) -> str:
    """Sites export the markup of their pages, which its line breaks give away."""
    return html.unescape(_TAG.sub("", _LINE_TAG.sub("\n", text))).strip() if _LINE_TAG.search(text) else text


def read_amenities(text: str, _column: Meaning) -> tuple[str, ...]:
    """A list as JSON, Python or PostgreSQL writes it, or as people do."""
    names: list[Any] = []
    if text[0] + text[-1] not in ("[]", "{}"):
        names = text.split(next((mark for mark in "\n;|•·" if mark in text), ","))
    else:
        with suppress(ValueError, RecursionError):
            names = list(json.loads(text))
        quote = "'" if text.startswith("['") else '"'
        names = names or next(csv.reader([text[1:-1].replace("\n", " ")], quotechar=quote, skipinitialspace=True))
    return tuple(filter(None, (str(name).strip(' "-•*') for name in names)))


def read_type(text: str, _column: Meaning) -> str:
    """SINGLE_FAMILY is a program's spelling of "single family"."""
    return text.replace("_", " ").lower() if "_" in text else text


def read_currency(text: str, _column: Meaning) -> str:
    currency = CURRENCIES.take(text)[0]
    if not currency and not re.fullmatch("[A-Z]{3}", text):
        raise Unreadable("a currency")
    return currency or text


def read_period(text: str, _column: Meaning) -> Period | None:
    return PERIODS.take(text)[0] or MONEY_PERIODS.take(text)[0]


def read_area_unit(text: str, _column: Meaning) -> AreaUnit:
    if unit := AREA_UNITS.take(text)[0]:
        return unit
    raise Unreadable("a unit of area")


def read_words(text: str, _column: Meaning) -> str:
    return " ".join(text.split())


# Any other field is read as words.
READERS: dict[str, Callable[[str, Meaning], Any]] = {
    "price": read_price,
    "area": read_area,
    **{noun: partial(read_count, noun) for noun in _NOUNS},
    "full_bathrooms": partial(read_count, "bathrooms"),
    "half_bathrooms": partial(read_count, "bathrooms"),
    "figures": read_figures,
    "link": read_link,
    "id": read_code,
    "postcode": read_code,
    "description": read_description,
    "amenities": read_amenities,
    "type": read_type,
    "currency": read_currency,
    "period": read_period,
    "area_unit": read_area_unit,
}


def _amounts(text: str, column: Meaning) -> list[Amount]:
    """Only a program writes three decimals, and it writes no currency, and no zero at the end."""
    return find_amounts(text, column.decimal_mark if _THREE_DECIMALS.fullmatch(text) else None)


def _with_halves(text: str, counts: list[Amount]) -> list[Amount]:
    halves = [count for count in counts if _HALF.match(text[count.end :].lstrip())]
    wholes = [count for count in counts if count not in halves]
    total = sum(count.value for count in wholes) + (sum(count.value for count in halves) if halves else 1) / 2
    return [Amount(total)] if len(wholes) <= 1 else counts


def _in_digits(text: str) -> str:
    """Programs write large prices like 1.225e+006."""
    return f"{float(text):.2f}" if _EXPONENT.fullmatch(text) else text


def _without_figure(text: str, expected: str) -> Amount | None:
    if re.search(r"[^\W_]", text) and not _NO_FIGURE.search(text):
        raise Unreadable(expected)
    return None


def _without(text: str, amounts: list[Amount]) -> str:
    for amount in reversed(amounts):
        text = f"{text[: amount.start]} {text[amount.end :]}"
    return text


def _is_all(words: re.Pattern[str], text: str) -> bool:
    """Whether `text` has no letters or digits but those of `words`."""
    return not re.search(r"[^\W_]", words.sub("", text))


def _is_negative(text: str) -> bool:
    return text.startswith(("-", "−"))
