"""The one reader of numbers with their currency, unit and period, for a listing's cells and for typed wishes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from engine.homes import units
from engine.homes.units import AreaUnit, Period

Divisor = AreaUnit | Literal["person"]

WORD_EDGE = r"(?:(?<![^\W\d_])|(?![^\W\d_]))"  # unlike \b, it lets a digit touch a letter, as in 85sqm


@dataclass(frozen=True)
class Amount:
    """`value` is as written, in `unit`, and `high` is the top of a range. `start` and `end` are its place in the text.

    `per` is what a price is divided by, as in "$300 per sq ft". `scaled` tells that it had a k, M or the like.
    """

    value: float
    high: float | None = None
    currency: str | None = None
    unit: AreaUnit | None = None
    period: Period | None = None
    per: Divisor | None = None
    or_more: bool = False
    scaled: bool = False
    start: int = 0
    end: int = 0


class Spellings[Meaning]:
    """A table of patterns by their meaning. They match whole words, in any letter case."""

    def __init__(self, table: Mapping[Meaning, str]) -> None:
        self._meanings = list(table)
        groups = "|".join(f"({pattern})" for pattern in table.values())
        self._pattern = re.compile(rf" ?{WORD_EDGE}(?:{groups}){WORD_EDGE}", re.IGNORECASE)

    def at(self, text: str, position: int) -> tuple[Meaning | None, int]:
        """The meaning of the spelling that starts at `position` or a space later, and where it ends."""
        match = self._pattern.match(text, position)
        return (self._meaning(match), match.end()) if match else (None, position)

    def take(self, text: str) -> tuple[Meaning | None, str]:
        """The meaning of the first spelling in `text`, and the text without it."""
        match = self._pattern.search(text)
        return (self._meaning(match), f"{text[: match.start()]} {text[match.end() :]}") if match else (None, text)

    def _meaning(self, match: re.Match[str]) -> Meaning:
        return self._meanings[(match.lastindex or 1) - 1]


CURRENCIES = Spellings(units.CURRENCY_SPELLINGS)
AREA_UNITS = Spellings({unit: f"-?(?:{pattern})" for unit, pattern in units.AREA_SPELLINGS.items()})
PERIODS = Spellings(units.PERIOD_SPELLINGS)
SCALES = Spellings(units.SCALE_SPELLINGS)
MONEY_PERIODS = Spellings(units.MONEY_PERIOD_SPELLINGS)
MONEY_SCALES = Spellings(units.MONEY_SCALE_SPELLINGS)
_DIVISORS = Spellings[Divisor](
    {
        **{unit: f"{units.PER}(?:{pattern})" for unit, pattern in units.AREA_SPELLINGS.items()},
        "person": units.PER_PERSON,
    }
)
_PERIODS_PER_PERSON = Spellings[Period]({"night": "pppn", "week": "pppw", "month": "pppc?m"})

# One for one, unlike NFKC, so that every place in the text stays where it is.
_PLAIN = str.maketrans("\xa0\u2009\u202f\t０１２３４５６７８９．，＄", "    0123456789.,$")
_FRACTIONS = {"½": "5", "¼": "25", "¾": "75", "1/2": "5", "1/4": "25", "3/4": "75"}
_START = re.compile(
    rf"{WORD_EDGE}(?P<currency>{'|'.join(units.CURRENCY_SPELLINGS.values())}) ?(?=\.?\d)"
    r"|(?<![\w.])(?=\.\d|[½¼¾])"
    r"|(?:(?<!\w)(?<!\d[.,])|(?<=\dx)|(?<=\dbr)|(?<=\dbd))(?=\d)",  # not the 1 of SW1, but the 2 of 3x2 and 3br2ba
    re.IGNORECASE,
)
_NUMBER = re.compile(
    r"""
    (?P<whole>
        [1-9]\d? (?:,\d\d){1,5} ,\d{3} (?!\d)                               # 78,00,000
      | [1-9]\d{0,2} (?P<mark>[,.'’]) \d{3} (?:(?P=mark)\d{3}){0,3} (?!\d)  # 1,200 or 1.200 or 1'200
      | [1-9]\d{0,2} (?:[ ]\d{3}){1,4} (?!\d|[kK]\b|[,.]\d\d0)              # 1 200, but not: sleeps 2 250k
      | \d*
    )
    (?:
        [.,] (?P<decimals>\d+)
      | [ -]? (?P<fraction>[½¼¾] | (?<=[ -])(?:1/2|[13]/4)(?!\d))           # 1½ or 1 1/2
      | (?:[.,/]-{1,2}|[.,]–) (?!\d)                                        # 1.200,- or 5000/-
    )?
    """,
    re.VERBOSE,
)
_ORDINAL = re.compile(r"(?:st|nd|rd|th)\b", re.IGNORECASE)
_PLUS = re.compile(r"\+(?!\d)")  # "3+1" is a sum
_RANGE_MARK = re.compile(r" ?[-–—~] ?| to ", re.IGNORECASE)
MAX_DIGITS = 15  # a float holds no more, and a longer number is a reference, not an amount


def find_amounts(text: str, decimal_mark: str | None = None) -> list[Amount]:
    """Every amount in digits. A mark before exactly three digits groups thousands, unless it is `decimal_mark`."""
    text = text.translate(_PLAIN)
    amounts: list[Amount] = []
    position = 0
    while start := _START.search(text, position):
        number = _NUMBER.match(text, start.end())
        assert number  # it starts at a digit, and all else is optional
        position = number.end()
        if _ORDINAL.match(text, position) or sum(map(str.isdigit, number["whole"])) > MAX_DIGITS:
            continue
        amount, scale = _amount(text, start, number, decimal_mark)
        position = amount.end
        if amounts and (whole_range := _range(text, amounts[-1], amount, scale)):
            amounts[-1] = whole_range
        else:
            amounts.append(amount)
    return amounts


def _amount(text: str, start: re.Match[str], number: re.Match[str], decimal_mark: str | None) -> tuple[Amount, int]:
    """Reads on from the number, in the order that people write: 1.2k+ € per person a month. Also gives the scale."""
    currency = CURRENCIES.at(start["currency"], 0)[0] if start["currency"] else None
    scale, end = _scale(text, number.end(), currency)
    value = _value(number, scale, decimal_mark)
    or_more, end = _plus(text, end)
    unit, end = AREA_UNITS.at(text, end)
    if not unit:
        currency, end = _currency_after(text, end, value, currency)
    per, end = _DIVISORS.at(text, end)
    period, end = PERIODS.at(text, end)
    if not period and currency:
        period, end = MONEY_PERIODS.at(text, end)
    if not period:
        period, end = _PERIODS_PER_PERSON.at(text, end)
        per = "person" if period else per
    if not or_more:
        or_more, end = _plus(text, end)
    return Amount(value, None, currency, unit, period, per, or_more, scale > 1, start.start(), end), scale


def _scale(text: str, position: int, currency: str | None) -> tuple[int, int]:
    scale, end = SCALES.at(text, position)
    if scale or AREA_UNITS.at(text, position)[0]:
        return scale or 1, end
    scale, end = MONEY_SCALES.at(text, position)
    is_money = currency or CURRENCIES.at(text, end)[0] or text[position:end].strip() == "M"
    return (scale, end) if scale and is_money and not text.startswith("-shape", end) else (1, position)


def _value(number: re.Match[str], scale: int, decimal_mark: str | None) -> float:
    whole, mark = number["whole"], number["mark"]
    decimals = number["decimals"] or _FRACTIONS.get(number["fraction"], "")
    # Nobody counts thousands of millions, so 1.125M has decimals whatever the mark. 1,250k has none.
    has_decimals = mark == decimal_mark or scale > 1000 or (scale > 1 and mark == ".")
    if mark and not decimals and whole.count(mark) == 1 and has_decimals:
        whole, decimals = whole.split(mark)
    return float(Decimal(f"0{''.join(filter(str.isdigit, whole))}.{decimals}") * scale)


def _plus(text: str, position: int) -> tuple[bool, int]:
    return (True, position + 1) if _PLUS.match(text, position) else (False, position)


def _currency_after(text: str, position: int, value: float, before: str | None) -> tuple[str | None, int]:
    """Between two numbers, a currency goes with the one that it touches, else with the larger: "sleeps 2 € 900"."""
    currency, end = CURRENCIES.at(text, position)
    if not currency or not units.same_currency(before, currency):
        return before, position
    following = _NUMBER.match(text, end + text.startswith(" ", end))
    is_between = text.startswith(" ", position) and following and following["whole"]
    if is_between and following and (following.start() == end or _value(following, 1, None) > value):
        return before, position
    return before if before and before.isupper() else currency, end  # "$900 CAD" is in CAD


def _range(text: str, low: Amount, high: Amount, high_scale: int) -> Amount | None:
    """Two amounts as one, if they are a range. What only one of them says goes for both: "600-750k", "£8 to 9"."""
    if low.high is not None or not _RANGE_MARK.fullmatch(text, low.end, high.start):
        return None
    shares_scale = not low.scaled and low.value * high_scale < high.value
    value = float(Decimal(str(low.value)) * high_scale) if shares_scale else low.value
    only_high_starts_with_currency = not low.currency and not text[high.start].isdigit()
    if value >= high.value or only_high_starts_with_currency or (low.currency and high.unit):
        return None
    said = {name: getattr(high, name) or getattr(low, name) for name in ("currency", "unit", "period", "per", "scaled")}
    return replace(high, value=value, high=high.value, start=low.start, **said)
