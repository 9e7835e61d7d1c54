"""Numbers with their bounds and units, folded into counts, areas and prices."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, inf

from engine.homes.units import SQUARE_METRES_PER_FOOT
from engine.wishes.tokens import Kind, Token, drop, rewrite, shape, words_of
from engine.wishes.wish import Span

AREA_UNITS = {"m²": 1.0, "ft²": SQUARE_METRES_PER_FOOT}
SMALLEST_PRICE = 100  # a bare number from here up counts no rooms or chairs
ABOUT = 0.1
TRAILING = ("least", "most", "exactly")  # "over" after a number starts something else


@dataclass(frozen=True)
class Amount:
    """As typed. `bound` is a key of the grammar's `bounds`; with none, the meaning depends on what is counted."""

    low: float
    high: float
    bound: str | None = None
    unit: str | None = None

    def __or__(self, other: "Amount") -> "Amount":
        """From the lower to the higher: "two, maybe three", "at least two but under five"."""
        if self.opposes(other):
            first, second = self.counted(exact=True), other.counted(exact=True)
            return Amount(max(first.low, second.low), min(first.high, second.high))
        return Amount(min(self.low, other.low), max(self.high, other.high), self.bound or other.bound)

    def opposes(self, other: "Amount") -> bool:
        """Whether one is a lower limit and the other an upper one."""
        bounds = {self.bound, other.bound}
        return bool(bounds & {"least", "over"} and bounds & {"most", "under"})

    def counted(self, exact: bool) -> Span:
        """`exact` says how to read a bare number. Half a bathroom is a room."""
        low, high = ceil(self.low), ceil(self.high)
        plain = Span(low, high if exact or low != high or low == 0 else inf)
        spans = {"least": Span(low), "over": Span(int(self.low) + 1), "most": Span(0, high)}
        spans |= {"under": Span(0, max(high - 1, 0)), "exactly": Span(low, high)}
        return spans.get(self.bound or "", plain)

    def measured(self, bare: str) -> Span:
        """In square metres or money. `bare` is the bound to assume where none is typed."""
        scale = AREA_UNITS.get(self.unit or "", 1)
        low, high, bound = self.low * scale, self.high * scale, self.bound or bare
        if low != high:
            return Span(low, high)
        if bound in ("least", "over"):
            return Span(low)
        slack = max(low * ABOUT, 0.5)  # what rounds to the figure always fits
        return Span(0, high) if bound in ("most", "under") else Span(low - slack, high + slack)

    def label(self, bare: str, negated: bool = False) -> str:
        unit = self.unit or ""
        figure = "–".join(dict.fromkeys(f"{number:,.10g}" for number in (self.low, self.high)))
        figure = f"{figure} {unit}" if unit in AREA_UNITS else f"{unit}{figure}"
        words = {"least": "at least", "most": "at most", "over": "over", "under": "under"}.get(
            self.bound or bare, "about"
        )
        return f"{'not ' * negated}{figure if self.low != self.high else f'{words} {figure}'}"


def fold_amounts(tokens: Sequence[Token]) -> list[Token]:
    """Afterwards no numbers or units remain, and only the bounds that may yet belong to a count before them."""
    tokens = rewrite(tokens, "C", lambda run: [Token(Kind.COUNT, run[0].text, _vague(run[0].value))])
    tokens = rewrite(tokens, "N<N>|N&(?=[RIQ])|NN", _one_number)
    tokens = drop(tokens, "(?<=b)a(?=N)")  # "at least a couple of"
    tokens = rewrite(tokens, "bu?Nu?&u?N", _between)
    tokens = rewrite(tokens, "b[vh:]+(?=u?N)", lambda run: [*run[1:], run[0]])  # "only need one"
    # A unit or bound between two numbers belongs to the second, unless the first is a price or an area.
    tokens = rewrite(tokens, "(?:g[=:o]{0,2}a?)?b{0,2}u?Nu?(?:[j/]y?u?Nu?)?(?:b(?!u?N))?[WL]?", _amount)
    tokens = rewrite(tokens, "C[,B&]{1,2}C", _limits)
    tokens = rewrite(tokens, "b", lambda run: run if run[0].value in TRAILING else [])
    return drop(tokens, "[ug]")


def _vague(least: int) -> Amount:
    return Amount(least, least, "least")


def _one_number(run: list[Token]) -> list[Token]:
    """Read "twenty-five", "two hundred", "two (2)" and "two plus"."""
    first, last = run[0], run[-1]
    if last.kind is Kind.AND:
        return [first, Token(Kind.BOUND, last.text, "least")] if shape(run) == "N&" and last.text == "plus" else run
    if last.kind is Kind.CLOSE:
        return [first]
    if last.text == "hundred":
        return [Token(Kind.NUMBER, words_of(run), first.value * last.value)]
    return [Token(Kind.NUMBER, words_of(run), first.value + last.value)] if first.text.endswith("ty") else run


def _limits(run: list[Token]) -> list[Token]:
    first, last = run[0].value, run[-1].value
    return [Token(Kind.COUNT, words_of(run), first | last)] if first.opposes(last) else run


def _between(run: list[Token]) -> list[Token]:
    if run[0].value != "between":
        return run
    return [Token(Kind.TO) if token.kind is Kind.AND else token for token in run[1:]]


def _amount(run: list[Token]) -> list[Token]:
    kinds = shape(run)
    word = [run.pop()] if kinds[-1] in "WL" else []
    numbers = sorted(token.value for token in run if token.kind is Kind.NUMBER)
    unit = next((token.value for token in run if token.kind is Kind.UNIT), None)
    bounds = [
        token.value
        for place, token in enumerate(run)
        if token.kind is Kind.BOUND and (place < kinds.index("N") or token.value in TRAILING)
    ]
    # Of "only up to two", "up to" counts.
    bound = min(bounds, key=lambda name: name in ("exactly", "about"), default=None)
    if len(numbers) > 1 and run[0].text == "from":
        bound = None
    amount = Amount(numbers[0], numbers[-1], bound, unit)
    if unit in AREA_UNITS:
        kind = Kind.AREA
    elif unit or (numbers[0] >= SMALLEST_PRICE and ("g" in kinds or ((bound or len(numbers) > 1) and not word))):
        kind = Kind.PRICE
    else:
        kind = Kind.COUNT if numbers[-1] < SMALLEST_PRICE else Kind.TOPIC
    return [Token(kind, words_of(run), amount), *word]
