"""Which field a column holds, going by its heading."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files

from engine.homes.amounts import AREA_UNITS, CURRENCIES, MONEY_PERIODS, MONEY_SCALES, PERIODS, SCALES
from engine.homes.units import AreaUnit, Period
from engine.storage.errors import RoomlensError
from engine.storage.spreadsheet import column_key

_TABLE = tomllib.loads(files(__package__).joinpath("headings.toml").read_text(encoding="utf-8"))
FIELDS = tuple(_TABLE["fields"])
OTHER = "other"  # shown on the home's page
IGNORE = "ignore"  # not stored
CHOSEN = -1  # the rank of a column whose field the user gave


@dataclass(frozen=True)
class Meaning:
    """Of two columns for one field, the lower `rank` wins. The rest holds for each cell that does not say otherwise."""

    field: str = OTHER
    rank: int = 0
    currency: str | None = None
    period: Period | None = None
    unit: AreaUnit | None = None
    scale: int = 1
    decimal_mark: str | None = None

    def __str__(self) -> str:
        scale, period = f"× {self.scale:,}" if self.scale > 1 else None, self.period and f"a {self.period}"
        details = " ".join(filter(None, [self.currency, scale, period, self.unit]))
        return f"{self.field} ({details})" if details else self.field


def parse_choices(choices: Sequence[str]) -> dict[str, Meaning]:
    """From each `HEADING=FIELD`, by `column_key`. FIELD may add a unit as a heading does: `Size=area sq ft`."""
    meanings = {}
    for choice in choices:
        heading, _, field = choice.rpartition("=")
        named = column_key(field)
        meaning = Meaning(named) if named in (*FIELDS, OTHER, IGNORE) else meaning_of(field)
        if not heading.strip() or (meaning.field == OTHER and named != OTHER):
            raise RoomlensError(
                f"--column {choice!r} is not HEADING=FIELD. The fields are {', '.join(FIELDS)}, {OTHER} and {IGNORE}."
            )
        meanings[column_key(heading)] = replace(meaning, rank=CHOSEN)
    return meanings


def meanings_of(headings: Sequence[str], chosen: Mapping[str, Meaning]) -> list[Meaning]:
    meanings = [chosen.get(column_key(heading)) or meaning_of(heading) for heading in headings]
    fields = {meaning.field for meaning in meanings}
    renamed = {}
    # Homes for sale or rent count bedrooms as "beds". Holiday lets, which count guests, mean the furniture.
    if not fields & {"bedrooms", "guests"}:
        renamed["beds"] = "bedrooms"
    if "street" not in fields:
        renamed |= {"unit": OTHER, "house_number": OTHER}
    meanings = [
        each if each.rank == CHOSEN else replace(each, field=renamed.get(each.field, each.field)) for each in meanings
    ]
    if "minimum_nights" in map(column_key, headings):  # Inside Airbnb, whose prices do not say that they are nightly
        return [replace(each, period=each.period or "night") if each.field == "price" else each for each in meanings]
    return meanings


def meaning_of(heading: str) -> Meaning:
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|_|(?i:(?=sqft|sqm))", " ", heading)  # listPrice, list_price, HOMESQFT
    if meaning := _with_units(text) or _named(text):
        return meaning
    # A remark in brackets can change what an amount means, as in "Price (per person)", but not what a link is.
    meaning = _named(re.sub(r"\(.*", "", text))
    return meaning if meaning and meaning.field not in ("price", "area") else Meaning()


def _with_units(text: str) -> Meaning | None:
    unit, text = AREA_UNITS.take(text)
    period, text = PERIODS.take(text)
    currency, text = CURRENCIES.take(text)
    if unit:
        named = _named(text) or (Meaning("area", 1) if _keys(text)[-1] in _AREA_WITH_UNIT else Meaning())
        is_floor_area = named.field == "area" and unit in ("m²", "ft²") and not (period or currency)
        return replace(named, unit=unit) if is_floor_area else None
    if period and not _keys(text)[-1]:
        text = "price"  # a column headed "PCM"
    if not period:
        period, text = MONEY_PERIODS.take(text)
    scale, text = SCALES.take(re.sub(r"'?000'?s?\b", " k ", text))
    if not scale and currency:
        scale, text = MONEY_SCALES.take(text)
    price = _named(text)
    if price and price.field == "price":
        return Meaning("price", price.rank + bool(period), currency, period, scale=scale or 1)
    return None


def _named(text: str) -> Meaning | None:
    return next((_MEANINGS[key] for key in _keys(text.replace("#", " number ")) if key in _MEANINGS), None)


def _keys(text: str) -> list[str]:
    """Ever looser spellings: run together, as in ZIPCODE; in any order; and without filler."""
    words = re.findall(r"[^\W_]+", text.casefold())
    singular = sorted(word.removesuffix("s") for word in words)
    telling = [word for word in singular if word not in _TABLE["filler"]]
    return ["".join(words).removesuffix("s"), "".join(singular), "".join(telling)]


def _meanings() -> dict[str, Meaning]:
    meanings: dict[str, Meaning] = {}
    for field, names in _TABLE["fields"].items():
        for rank, name in enumerate(names):
            for key in _keys(name.replace("#", " number "))[:2]:
                meanings.setdefault(key, Meaning(field, rank))
    return meanings


_MEANINGS = _meanings()
_AREA_WITH_UNIT = {_keys(words)[-1] for words in _TABLE["area_with_unit"]}
