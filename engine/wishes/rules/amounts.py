"""Numbers with their bounds and units, folded into counts, areas, prices and figures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import Literal

from engine.homes.units import NIGHTS, AreaUnit, Period
from engine.wishes.rules.patterns import BOUNDARY, Match, Rewrite, Rules
from engine.wishes.tokens import Kind, Token, has, merged, values

SMALLEST_PRICE = 100  # a bare number from here up counts no rooms or chairs
LONGEST_SHORT_STAY = 6 * NIGHTS["month"]  # a longer lease is a wish to stay on, which a minimum term does not answer
TRAILING = ("least", "most", "exactly", "about")  # "over" after a number starts something else
OPPOSITE = {"over": "most", "under": "least"}

AMOUNTS = Rules()


@dataclass(frozen=True)
class Quantity:
    """As typed. `bound` is a key of the grammar's `bounds`; with none, the meaning depends on what is counted.

    `ends_only` is for "2 or 4". `figure` is the key in `FIGURES` of what it measures, if it is one of those.
    """

    low: float
    high: float
    bound: str | None = None
    currency: str | None = None
    unit: AreaUnit | None = None
    period: Period | None = None
    per: AreaUnit | Literal["person"] | None = None
    is_money: bool = False
    ends_only: bool = False
    figure: str = ""

    def to(self, other: "Quantity", ends_only: bool = False) -> "Quantity":
        """The range from one to the other. What only one of them says goes for both."""
        low, high = sorted([self, other], key=lambda each: each.low)
        # "between 600 and 750k"
        scale = next((scale for scale in (1e6, 1e5, 1e3) if high.low / 5 <= low.low * scale <= high.low), 1)
        return Quantity(
            low.low * (scale if high.is_money else 1),
            high.high,
            None if self.opposes(other) else self.bound or other.bound,
            self.currency or other.currency,
            self.unit or other.unit,
            self.period or other.period,
            self.per or other.per,
            self.is_money or other.is_money,
            ends_only,
        )

    def opposes(self, other: "Quantity") -> bool:
        """Whether one is a lower limit and the other an upper one."""
        bounds = {self.bound, other.bound}
        return bool(bounds & {"least", "over"} and bounds & {"most", "under"})

    def within(self, other: "Quantity") -> "Quantity":
        """The counts that two opposing limits leave: "at least two but under five"."""
        steps = {"over": 1, "under": -1}
        low, high = sorted(each.low + steps.get(each.bound or "", 0) for each in (self, other))
        return Quantity(low, high)

    def scaled(self, factor: float) -> "Quantity":
        return replace(self, low=self.low * factor, high=self.high * factor)


def exactly(number: float, bound: str | None = None) -> Quantity:
    return Quantity(number, number, bound)


def nights_in(period: str) -> float:
    """Of a word such as "weeks". A day counts as a night."""
    return next((nights for name, nights in NIGHTS.items() if period.casefold().startswith(name)), 1)


def people_in(tokens: Sequence[Token]) -> float | None:
    return next((each.low for each in values(tokens, Kind.FIGURE) if each.figure == "guests"), None)


def _number(run: Sequence[Token], quantity: Quantity) -> list[Token]:
    return [merged(run, Kind.NUMBER, quantity, run[0].word if len(run) == 1 else "")]


def _figure(run: Sequence[Token], name: str, quantity: Quantity) -> list[Token]:
    return [merged(run, Kind.FIGURE, replace(quantity, figure=name))]


# Numbers


@AMOUNTS.rule("NUMBER | COUNT", example="several chairs")
def quantity(match: Match) -> Rewrite:
    [token] = match.tokens
    if token.kind is Kind.COUNT:
        return _number([token], exactly(token.value[0], "least" if token.value[1] == inf else None))
    typed = token.value
    is_money = bool(typed.currency or typed.period or typed.per or (typed.scaled and not typed.unit))
    bound = "least" if typed.or_more else None
    fields = typed.currency, typed.unit, typed.period, typed.per
    return _number([token], Quantity(typed.value, typed.high or typed.value, bound, *fields, is_money))


@AMOUNTS.rule("NUMBER", example="check in after 11pm")
def time_of_day(match: Match) -> Rewrite:
    [token] = match.tokens
    is_time = token.value.low <= 12 and not token.value.currency and token.text.casefold().endswith("pm")
    return [replace(token, kind=Kind.TOPIC)] if is_time else None


@AMOUNTS.rule("number:NUMBER OPEN NUMBER CLOSE", example="two (2) bedrooms")
def repeated_in_brackets(match: Match) -> Rewrite:
    return _number(match.tokens, match.one("number").value)


@AMOUNTS.rule("whole:(A | NUMBER) room:ROOM AND A 'half'", example="a bath and a half")
def and_a_half(match: Match) -> Rewrite:
    whole = match.one("whole").value or exactly(1)
    return [*_number(match.tokens, exactly(whole.low + 0.5)), match.one("room")]


@AMOUNTS.rule(
    "BOUND? A? NUMBER ('minutes' | 'minute' | 'hour' | 'hours' | 'mile' | 'miles' | 'km' | 'blocks' | 'meters'"
    " | 'metres' | ('min' | 'm') before('walk' | 'drive' | 'from' | TO | OF))"
    " ('walk' | 'drive' | 'commute')? (TO | OF | 'from' | 'from a' | NEAR)",
    example="within 10 minutes of a station",
)
def distance(match: Match) -> Rewrite:
    return [merged(match.tokens, Kind.NEAR)]


@AMOUNTS.rule("after(BOUND | BUDGET) number:NUMBER 'm'", example="under 1.5m")
def millions(match: Match) -> Rewrite:
    return _number(match.tokens, replace(match.one("number").value.scaled(1e6), is_money=True))


@AMOUNTS.rule(
    "not_after(BOUND | BUDGET) (('postcode' | 'zip' | 'zip code' | 'postal code') COLON? | IN THE?)? code:NUMBER"
    " ('postcode' | 'zip' | 'zip code')? (OR NUMBER)*",
    example="in 94501",
)
def postcode(match: Match) -> Rewrite:
    """Five or six digits after "in", or four to six beside a word that says what they are."""
    codes = [token for token in match.tokens if token.kind is Kind.NUMBER]
    shortest = 4 if has(match.tokens, Kind.TOPIC) else 5 if has(match.tokens, Kind.IN) else 7
    if not all(code.text.isdigit() and shortest <= len(code.text) <= 6 for code in codes):
        return None
    return [
        merged([token], Kind.PLACE, token.text)
        if token in codes
        else replace(token, kind=Kind.OR if token.kind is Kind.OR else Kind.IN)
        for token in match.tokens
    ]


@AMOUNTS.rule(
    "'between' low:NUMBER (AND | TO) high:NUMBER | 'from'? from:NUMBER TO to:NUMBER",
    example="between two and four bedrooms",
)
def number_range(match: Match) -> Rewrite:
    low, high = values(match.tokens, Kind.NUMBER)
    return _number(match.tokens, low.to(high))


@AMOUNTS.rule("NUMBER (COMMA NUMBER before(OR))? OR HEDGE? NUMBER", example="2 or 4 bedrooms")
def either_number(match: Match) -> Rewrite:
    first, *between, last = values(match.tokens, Kind.NUMBER)
    if first.is_money or first.unit or (last.low >= SMALLEST_PRICE) != (first.low >= SMALLEST_PRICE):
        return None
    return _number(match.tokens, first.to(last, ends_only=not between and abs(last.low - first.low) > 1))


@AMOUNTS.rule(
    "BOUND? middle:NUMBER COMMA? ('give' OR 'take' | 'plus' OR 'minus' | AND OR) slack:NUMBER",
    example="€900 give or take 50",
)
def give_or_take(match: Match) -> Rewrite:
    middle, slack = match.one("middle").value, match.one("slack").value.low
    slack *= middle.low / 100 if match.one("slack").source[match.one("slack").end :].startswith("%") else 1
    return _number(match.tokens, replace(middle, low=middle.low - slack, high=middle.high + slack))


@AMOUNTS.rule("part:('low' | 'mid' | 'high' | 'upper')? hundreds:NUMBER 's'", example="in the low 400s")
def hundreds_of_thousands(match: Match) -> Rewrite:
    typed = match.one("hundreds").value
    if not SMALLEST_PRICE <= typed.low < 1000:  # "the 1930s"
        return None
    part = "".join(token.word for token in match["part"])
    low, high = {"": (0, 100), "low": (0, 40), "mid": (30, 70)}.get(part, (60, 100))
    return _number(
        match.tokens, Quantity(typed.low + low, typed.low + high, None, typed.currency, is_money=True).scaled(1000)
    )


# Bounds


@AMOUNTS.rule("after(MY | BOUND) 'ceiling' | 'ceiling' before((BE | OF | COLON) NUMBER)", example="our ceiling is 900")
def ceiling(match: Match) -> Rewrite:
    return [merged(match.tokens, Kind.BUDGET)]


@AMOUNTS.rule(
    "(NOT | NO | AVOID | NEEDLESS) (WANT | VERB | BUDGET | TO | BE | HAS | WITH | FURNITURE | ANYWHERE | A | IT | IN"
    " | FALLBACK | after(NOT | TO) WORD | 'penny' | 'cent' | 'dime' | 'dollar'){0,5} bound:BOUND"
    " before(THE? (NUMBER | ORDINAL))",
    example="I can't go over $2,600",
)
def negated_bound(match: Match) -> Rewrite:
    if match.one("bound").value not in OPPOSITE:
        return None
    budget = [token for token in match.tokens if token.kind is Kind.BUDGET]
    return [Token(Kind.WANT), *budget, merged(match.tokens, Kind.BOUND, OPPOSITE[match.one("bound").value])]


@AMOUNTS.rule(
    "bound:BOUND rest:((WANT | HAS | COLON | BUDGET | BE | OF | THE){1,3}) before(NUMBER)",
    example="only need one bedroom",
)
def early_bound(match: Match) -> Rewrite:
    return [*match["rest"], match.one("bound")]


@AMOUNTS.rule(
    "not_after(BOUND) number:NUMBER (COMMA | BE (THE | MY | A)?)? bound:(BOUND | 'plus') not_before(A | WANT | IN)",
    example="£600 at most",
)
def bound_after(match: Match) -> Rewrite:
    """Between two numbers, a bound belongs to the second, unless only the first is a price or an area."""
    number, bound, following = match.one("number").value, match.one("bound").value or "least", match.following
    if following.kind is Kind.NUMBER and (number.low < SMALLEST_PRICE or following.value.low >= SMALLEST_PRICE):
        return None
    is_sum = match.one("bound").kind is Kind.AND and number.low >= SMALLEST_PRICE and following.kind is not Kind.END
    return _number(match.tokens, replace(number, bound=bound)) if bound in TRAILING and not is_sum else None


@AMOUNTS.rule("bounds:(BOUND{1,2}) A? number:NUMBER", example="only up to two bedrooms")
def bound_before(match: Match) -> Rewrite:
    number = match.one("number").value
    bound = min(values(match["bounds"], Kind.BOUND), key=lambda name: name in ("exactly", "about"))
    return _number(match.tokens, replace(number, bound=number.bound or bound) if number.low == number.high else number)


@AMOUNTS.rule("first:NUMBER (COMMA | BUT | AND){1,2} second:NUMBER", example="at least 2 but at most 3 bedrooms")
def two_limits(match: Match) -> Rewrite:
    first, second = match.one("first").value, match.one("second").value
    if not first.opposes(second) or max(first.low, second.low) >= SMALLEST_PRICE:
        return None
    return _number(match.tokens, first.within(second))


# Figures

_FLOOR = "('floor' | 'level' | 'storey')"


@AMOUNTS.rule(
    f"before:BOUND? THE? low:ORDINAL {_FLOOR}? ((OR | TO | AND) THE? high:ORDINAL)? {_FLOOR}? after:BOUND?"
    " not_before(ROOM | PIECE | WORD | NUMBER | PERSON | TOPIC)",
    example="10th floor or above",
)
def floor(match: Match) -> Rewrite:
    nearby = match.context if match["after"] else match.tokens  # "a high floor, 10th or above"
    if not any(token.word == "floor" for token in nearby):
        return None
    low, high = (exactly(each) for each in (values(match.tokens, Kind.ORDINAL) * 2)[:2])
    bound = next((each for each in values(match.tokens, Kind.BOUND) if each != "between"), None)
    if match["after"] and bound not in TRAILING:
        return [*_figure(match.tokens[:-1], "floor", low.to(high)), *match["after"]]
    return _figure(match.tokens, "floor", replace(low.to(high), bound=bound))


@AMOUNTS.rule(
    "(EACH? IN)? number:NUMBER ('storey' | 'storeys' | 'level' | 'levels' | 'floor' | 'floors')",
    example="single-storey",
)
def storeys(match: Match) -> Rewrite:
    number = match.one("number")
    arranged_over = number.text.casefold().startswith("over ")  # "over two floors" is on two floors
    return _figure(match.tokens, "storeys", replace(number.value, bound=None) if arranged_over else number.value)


@AMOUNTS.rule("number:NUMBER ('real' | 'proper' | 'separate' | 'actual' | 'individual') 'beds'", example="4 real beds")
def beds(match: Match) -> Rewrite:
    number = match.one("number").value
    return _figure(match.tokens, "beds", replace(number, bound=number.bound or "least"))


@AMOUNTS.rule(
    "('sleep' | 'sleeps' | 'sleeping' | 'accommodate' | 'accommodates' | ('family' | 'group' | 'party') OF) NUMBER"
    " PERSON?"
    " | not_after(SEATS | WITH | HAS | MY) (FOR | SPACE)? NUMBER"
    " ('adults' | 'people' | 'guests' | 'persons' | 'of us' | 'friends' | 'students' | 'sharers')"
    f" ((AND | COMMA)? NUMBER (PERSON | WHO))?"
    f" | after(HOME | ANYWHERE) FOR NUMBER before({BOUNDARY} | END | IN | WITH | NEAR)",
    example="sleeps 6",
)
def guests(match: Match) -> Rewrite:
    total = sum(each.high for each in values(match.tokens, Kind.NUMBER))
    if match.preceding.kind is Kind.PIECE or total >= SMALLEST_PRICE:  # "a table for six people"
        return None
    return _figure(match.tokens, "guests", exactly(total, "least"))


@AMOUNTS.rule(
    "FOR? number:NUMBER length:('night' | 'nights' | 'week' | 'weeks' | 'month' | 'months') not_before('old' | 'ago')"
    " ('lease' | 'let' | 'stay' | 'term' | 'contract' | 'tenancy' | 'sublet')?"
    " | 'short' 'term'? ('lease' | 'let' | 'stay' | 'term' | 'tenancy' | 'rental') | 'month' TO 'month'"
    " ('lease' | 'rental')?",
    example="for three months",
)
def stay(match: Match) -> Rewrite:
    if not match["number"]:
        return _figure(match.tokens, "stay", exactly(LONGEST_SHORT_STAY, "most"))
    nights = match.one("number").value.high * nights_in(match.one("length").word)
    if match.preceding.word == "in":  # "in two weeks"
        return None
    if nights > LONGEST_SHORT_STAY:
        return [merged(match.tokens, Kind.WORD)]
    return _figure(match.tokens, "stay", exactly(nights, "most"))


@AMOUNTS.rule("'built' when:(IN | 'after' | 'since')? year:NUMBER", example="built after 2000")
def year(match: Match) -> Rewrite:
    built = match.one("year").value
    bound = {"after": "over", "since": "least"}.get("".join(token.word for token in match["when"]), built.bound)
    return _figure(match.tokens, "year", replace(built, bound=bound))


_LAND = "('plot' | 'lot' | 'land' | 'block' | 'garden' | 'yard' | 'backyard' | 'grounds')"


@AMOUNTS.rule(f"({_LAND} (OF | BE | COLON)?)? area:NUMBER (OF? {_LAND} bound:BOUND?)?", example="at least half an acre")
def plot(match: Match) -> Rewrite:
    area = match.one("area").value
    follows_land = has(match.tokens, Kind.OF, Kind.BE, Kind.COLON) or match.tokens[-1].kind is not Kind.NUMBER
    if not (area.unit in ("acre", "ha") or (area.unit and follows_land)):
        return None
    return _figure(
        match.tokens, "plot", replace(area, bound=area.bound or next(iter(values(match["bound"], Kind.BOUND)), "least"))
    )


# Prices, areas and counts


@AMOUNTS.rule(
    "(BUDGET (BE | COLON | OF | TO | A | IN | THE | MUST | WANT){0,3})? number:NUMBER"
    " ((BE (THE | MY))? ('budget' | 'limit'))?",
    example="budget 1500",
)
def classify(match: Match) -> Rewrite:
    number = match.one("number")
    typed, rest = number.value, [token for token in match.tokens if token is not number]
    is_large = typed.low >= SMALLEST_PRICE
    is_limit = (typed.bound or typed.low != typed.high) and match.following.kind is not Kind.WORD
    if typed.unit:
        return [*rest, replace(number, kind=Kind.AREA)]
    if typed.is_money or (is_large and (rest or is_limit)):
        return [*(token for token in rest if token.kind is Kind.MUST), merged(match.tokens, Kind.PRICE, typed)]
    return [*rest, replace(number, kind=Kind.TOPIC if is_large else Kind.COUNT)]


@AMOUNTS.rule(
    "first:COUNT ROOM (COMMA (COUNT ROOM COMMA?)?)? AND (AREA | COUNT before(ROOM))",
    example="at least 3 bedrooms and 1,600 sq ft",
)
def shared_bound(match: Match) -> Rewrite:
    first, *rest = match.tokens
    if not first.text.casefold().startswith(("at least", "min")):
        return None
    return [first, *(_at_least(token) if token.kind in (Kind.COUNT, Kind.AREA) else token for token in rest)]


@AMOUNTS.rule("after('need' | 'needs' | 'require') AREA", example="we need 80 sqm")
def area_needed(match: Match) -> Rewrite:
    return map(_at_least, match.tokens)


def _at_least(number: Token) -> Token:
    is_bare = not number.value.bound and number.value.low == number.value.high
    return replace(number, value=replace(number.value, bound="least")) if is_bare else number


@AMOUNTS.rule(
    "(CURRENT | MY) any_but(AREA | STOP){0,4} area:AREA any_but(PRICE | STOP){0,12} price:PRICE",
    example="currently 60 sqm, want over 100",
)
def compared_with_now(match: Match) -> Rewrite:
    bare = match.one("price")
    is_alike = 1 / 4 < bare.value.low / max(match.one("area").value.low, 1) < 4
    if bare.value.is_money or not (
        bare.value.bound in ("over", "least") or (is_alike and bare.value.low != bare.value.high)
    ):
        return None
    return [*match.tokens[:-1], merged([bare], Kind.AREA, replace(bare.value, unit=match.one("area").value.unit))]


@AMOUNTS.rule("first:PRICE any_but(PRICE | STOP){0,10} second:PRICE", example="450k at most, ideally under 400")
def thousands_unsaid(match: Match) -> Rewrite:
    first, second = match.one("first").value, match.one("second")
    if second.value.period or not 0.5 < 1000 * second.value.low / max(first.low, 1) < 2:
        return None
    return [*match.tokens[:-1], replace(second, value=second.value.scaled(1000))]


_OTHER_MONEY = (
    "('lend' | 'borrow' | 'earn' | 'earning' | 'salary' | 'income' | 'saved' | 'savings' | 'deposit' | 'down'"
    " | 'paying' | 'fee' | 'fees'"
    " | 'charge' | 'tax' | 'taxes' | 'hoa' | 'hoa fees' | 'hoa dues' | 'maintenance')"
)


@AMOUNTS.rule(
    f"not_after(NO | WITHOUT | 'low') {_OTHER_MONEY} (BE | OF | COLON)? PRICE | PRICE IN? {_OTHER_MONEY}",
    example="I earn £40k",
)
def other_money(match: Match) -> Rewrite:
    """What is paid today is the limit after all, if less is wanted and no other figure is given."""
    words = {token.word for token in match.context}
    if "paying" in words and words & {"cheaper", "less than"} and len(values(match.context, Kind.PRICE)) == 1:
        return [Token(Kind.WANT), merged(match.tokens, Kind.PRICE, values(match.tokens, Kind.PRICE)[0])]
    return [merged(match.tokens, Kind.WORD)]


@AMOUNTS.rule(
    "price:PRICE (FOR | IN)? THE? PERIOD | PERIOD between:(any_but(PRICE | STOP | LINE){0,8}) later:PRICE",
    example="the whole week has to be under £900",
)
def period_apart(match: Match) -> Rewrite:
    [price], [period, *_] = match["price"] or match["later"], values(match.tokens, Kind.PERIOD)
    typed = price.value
    if period == "total":
        nights = next((each.high for each in values(match.context, Kind.FIGURE) if each.figure == "stay"), None)
        typed = replace(typed.scaled(1 / nights), period="night") if nights and not typed.period else typed
    else:
        typed = replace(typed, period=typed.period or period)
    own = [token for token in match.tokens if token not in match["between"]]
    return [*match["between"], merged(own, Kind.PRICE, typed)]


@AMOUNTS.rule("price:PRICE (FOR | TO | VERB | BUDGET | IN | THE){0,4} stay:FIGURE", example="£600 for three nights")
def price_of_the_stay(match: Match) -> Rewrite:
    """For a stay of months, a bare price is still a month's."""
    price, stay = match.one("price"), match.one("stay").value
    if stay.figure != "stay" or price.value.period or stay.high >= NIGHTS["month"] or not stay.high:
        return None
    return [replace(price, value=replace(price.value.scaled(1 / stay.high), period="night")), *match.tokens[1:]]


@AMOUNTS.rule("price:PRICE (A | EACH)? ('fortnight' | 'fortnightly')", example="$1,200 a fortnight")
def fortnightly(match: Match) -> Rewrite:
    return [merged(match.tokens, Kind.PRICE, replace(match.one("price").value.scaled(0.5), period="week"))]


@AMOUNTS.rule(
    "'each' any_but(PRICE | STOP | COMMA | THE | ROOM){0,3} PRICE | PRICE ('each' | 'apiece')?",
    example="three of us, £600 each",
)
def price_for_each_person(match: Match) -> Rewrite:
    [typed] = values(match.tokens, Kind.PRICE)
    if not (has(match.tokens, Kind.EACH) or typed.per == "person"):
        return None
    people = people_in(match.context)
    shared = replace(typed.scaled(people), per=None) if people else replace(typed, per="person")
    return [merged(match.tokens, Kind.PRICE, shared)]


@AMOUNTS.rule("BOUND | BUDGET | PERIOD", example="a shelf above the desk")
def leftover(match: Match) -> Rewrite:
    """A bound that can trail is kept for `phrases`: "three bedrooms at least"."""
    [token] = match.tokens
    if token.kind is not Kind.BOUND:
        return [replace(token, kind=Kind.VERB)]
    return None if token.value in TRAILING and token.word != "from" else [replace(token, kind=Kind.PREPOSITION)]
