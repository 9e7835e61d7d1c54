"""Currencies, units of area and periods of rent: how people spell them, and how they convert."""

from typing import Literal

import numpy as np

Period = Literal["night", "week", "month", "year"]
AreaUnit = Literal["m²", "ft²", "acre", "ha"]

SQUARE_METRES_PER_FOOT = 0.09290304
SQUARE_METRES: dict[AreaUnit, float] = {"m²": 1.0, "ft²": SQUARE_METRES_PER_FOOT, "acre": 4046.8564224, "ha": 10_000.0}
# As letting agents count: a year is 52 weeks or 12 months, so £300 a week is £1,300 a month.
NIGHTS: dict[Period, float] = {"night": 1, "week": 7, "month": 52 * 7 / 12, "year": 52 * 7}

# The tables of spellings hold patterns, matched in any letter case.
_SQUARE = r"(?:square|sqr?\.?)[ -]?"
AREA_SPELLINGS: dict[AreaUnit, str] = {
    "m²": rf"{_SQUARE}(?:met(?:re|er)s?|mtrs?|mt?s?)|(?:met(?:re|er)s?|m) sq(?:uared?)?|mt?s?\^?[2²]|qm|mq|㎡",
    "ft²": rf"{_SQUARE}(?:feet|footage|foot|fts?|f)|(?:feet|ft\.?) ?sq(?:uared?)?|ft\.?\^?[2²]|sft?|s\.f",
    "acre": "acres?",
    "ha": "hectares?|ha",
}
PER = r"(?:/ ?|per |an? |each |every |pro |par |al )"
PER_PERSON = rf"{PER}(?:person|head|guest)|pp"
PERIOD_SPELLINGS: dict[Period, str] = {
    "night": rf"{PER}(?:night|nt|day|nacht|nuit)|nightly|daily|p[./]?n",
    "week": rf"{PER}(?:week|wk|w)|weekly|pp?[./]?w",
    "month": rf"{PER}(?:(?:calendar )?month|mnth|mth|mon?|monat|mois|mes)|/ ?m|monthly|mtl|p\.?c\.?m|p[./]?m",
    "year": rf"{PER}(?:year|yr|annum)|yearly|annually|p[./]?a",
}
SCALE_SPELLINGS: dict[int, str] = {
    10**3: "k|thousands?|grand(?! piano)",
    10**5: "lakhs?|lacs?",
    10**6: "millions?|mill?|mio|mn",
    10**7: "crores?|cr",
    10**9: "billions?|bn",
}
# These mean what the tables say only beside a currency: "£2m" and "£90 night", but not "2m ceilings" or "1 night".
MONEY_SCALE_SPELLINGS: dict[int, str] = {10**5: "l", 10**6: "mm?"}
MONEY_PERIOD_SPELLINGS: dict[Period, str] = {"night": "night", "week": "week|wk", "month": "month|mo", "year": "year"}

# A currency is kept as its sign where that is all that was said, or all that there is to say. Else it is an ISO code.
_DOLLARS = {"USD": "US", "AUD": "AU?", "CAD": "CA?", "NZD": "NZ", "SGD": "SG?", "HKD": "HK", "MXN": "MX", "BRL": "R"}
_SHARING_A_SIGN = {"$": {*_DOLLARS} - {"BRL"}, "kr": {"SEK", "NOK", "DKK", "ISK"}, "¥": {"JPY", "CNY"}}
_SIGNS = {"₺": "TRY", "₽": "RUB", "₪": "ILS", "₱": "PHP", "฿": "THB", "₦": "NGN", "₫": "VND"}
_NAMES = {"AED": "dirhams?", "CHF": "francs?", "IDR": "rupiah", "MYR": "ringgit", "THB": "baht", "ZAR": "rand"}
_OTHER_CODES = "AED ARS BDT CHF CLP CZK EGP HUF IDR ILS KES LKR MYR NGN PHP PKR QAR RON RUB SAR THB TWD VND ZAR"
CURRENCY_SPELLINGS: dict[str, str] = {
    **{code: rf"{code}(?: ?\$)?|{letters}\$" for code, letters in _DOLLARS.items()},
    **{code: code for code in [*_OTHER_CODES.split(), *sorted(_SHARING_A_SIGN["kr"] | _SHARING_A_SIGN["¥"])]},
    **{sign: sign for sign in _SIGNS},
    **{code: f"{code}|{name}" for code, name in _NAMES.items()},
    "$": r"\$|dollars?|bucks",
    "€": "€|euros?|eur",
    "£": "£|pounds?|gbp|quid",
    "₹": r"₹|rupees?|inr|rs\.?",
    "¥": "¥|￥|yen|yuan",
    "₩": "₩|krw",
    "kr": r"kr\.?|kron(?:er|or)",
    "PLN": "pln|zł|zlotys?",
}


def convert_period[Quantity: (float, np.ndarray)](price: Quantity, source: Period, target: Period) -> Quantity:
    """What `price` for each `source` comes to for each `target`."""
    return price * NIGHTS[target] / NIGHTS[source]


def to_square_metres(area: float, unit: AreaUnit) -> float:
    return area * SQUARE_METRES[unit]


def from_square_metres(area: float, unit: AreaUnit) -> float:
    return area / SQUARE_METRES[unit]


def same_currency(one: str | None, other: str | None) -> bool:
    """Whether nothing says that they differ: "$" may be USD, and an unstated currency may be any."""
    if one is None or other is None or _SIGNS.get(one, one) == _SIGNS.get(other, other):
        return True
    return one in _SHARING_A_SIGN.get(other, ()) or other in _SHARING_A_SIGN.get(one, ())


def write_price(amount: float, currency: str | None, period: Period | None = None) -> str:
    """Such as "£300 a week" or "CHF 1,200.50"."""
    sign = f"{currency} " if currency and currency.isalpha() else currency or ""
    return sign + f"{amount:,.2f}".removesuffix(".00") + (f" a {period}" if period else "")


def write_area(square_metres: float, unit: AreaUnit | None = None) -> str:
    """Such as "85 m²" or "900 sq ft"."""
    return f"{from_square_metres(square_metres, 'ft²'):,.0f} sq ft" if unit == "ft²" else f"{square_metres:,.0f} m²"
