"""What a search returns. Labels, notes and the notice are plain text, and may hold the user's or the owner's words."""

from dataclasses import dataclass
from typing import Any

from engine.homes.home import Home
from engine.homes.units import AreaUnit, Period
from engine.wishes.wish import Verdict, Wish


@dataclass(frozen=True)
class Finding:
    """`note` gives the grounds for the verdict, `view` the picture that shows them, and `quote` the listing's words.

    An unknown verdict is `likely` where a photo fits the wish closely.
    """

    wish: Wish
    verdict: Verdict
    note: str
    view: int | None = None
    quote: str = ""
    likely: bool = False

    @property
    def outcome(self) -> str:
        """The verdict, except that a home which lacks a mere extra has not missed what was asked for."""
        return "forgone" if self.wish.optional and self.verdict is Verdict.MISSED else self.verdict.name.lower()


@dataclass(frozen=True)
class Hit:
    """`score` is from 0 to 1, and compares homes within one search only. `view` is the picture that tells most.

    A `full` match meets every wish that can be checked, and misses none.
    """

    home: Home
    score: float
    findings: tuple[Finding, ...] = ()
    view: int | None = None
    full: bool = False

    def to_json(self) -> dict[str, Any]:
        listing = self.home.listing
        return {
            "id": self.home.id,
            "score": self.score,
            **{
                outcome: [finding.wish.label for finding in self.findings if finding.outcome == outcome]
                for outcome in ("met", "missed", "unknown")
            },
            "full_match": self.full,
            **{field: getattr(listing, field) for field in ("title", "price", "currency", "period", "link")},
            "findings": [
                {
                    "wish": finding.wish.label,
                    "verdict": finding.outcome,
                    "likely": finding.likely,
                    "note": finding.note,
                    "quote": finding.quote or None,
                    "photo": None if finding.view is None else self.home.views[finding.view].file,
                }
                for finding in self.findings
            ],
        }


@dataclass(frozen=True)
class Results:
    """One page of `total` ranked homes, of which the first `full_matches` are full matches.

    `ignored` has the stretches of the text that became no wish, and `unchecked` the wishes that nothing in the
    catalogue can confirm. `capped` tells that the search ran out of its budget. `sort` is a key of `SORTS`.
    `area_unit` and `price_period` are those that the wishes were typed in.
    """

    text: str
    wishes: tuple[Wish, ...] = ()
    hits: tuple[Hit, ...] = ()
    full_matches: int = 0
    total: int = 0
    notice: str = ""
    ignored: tuple[str, ...] = ()
    unchecked: tuple[Wish, ...] = ()
    capped: bool = False
    sort: str | None = None
    area_unit: AreaUnit | None = None
    price_period: Period | None = None

    @property
    def summary(self) -> str:
        if not (self.wishes and self.hits and self.full_matches):
            return ""
        verb = "meets" if self.full_matches == 1 else "meet"
        which = "every wish"
        if any(wish.optional for wish in self.wishes):
            which = "every firm wish"
        if self.unchecked:
            which += " that can be checked"
        return f"{self.full_matches:,} of {self.total:,} homes {verb} {which}."

    def to_json(self) -> dict[str, Any]:
        return {
            "wish": self.text,
            "results": [hit.to_json() for hit in self.hits],
            "understood": [wish.label for wish in self.wishes],
            "ignored": list(self.ignored),
            "unchecked": [wish.label for wish in self.unchecked],
            "sort": self.sort,
            "full_matches": self.full_matches,
            "total": self.total,
            "notice": self.notice,
        }
