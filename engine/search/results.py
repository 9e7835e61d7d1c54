"""What a search returns. Labels, notes and the notice are plain text, and may hold the user's words."""

from dataclasses import dataclass
from typing import Any

from engine.homes.home import Home
from engine.wishes.wish import Verdict, Wish


@dataclass(frozen=True)
class Finding:
    """`note` gives the grounds for the verdict, and `view` the picture that shows them."""

    wish: Wish
    verdict: Verdict
    note: str
    view: int | None = None


@dataclass(frozen=True)
class Hit:
    """`score` is from 0 to 1, and compares homes within one search only. `view` is the picture that fits best.

    A `full` match meets every wish but those about looks, which nothing can prove.
    """

    home: Home
    score: float
    findings: tuple[Finding, ...] = ()
    view: int | None = None
    full: bool = False

    def to_json(self) -> dict[str, Any]:
        labels = {
            verdict.name.lower(): [finding.wish.label for finding in self.findings if finding.verdict is verdict]
            for verdict in (Verdict.MET, Verdict.MISSED, Verdict.UNKNOWN)
        }
        return {"id": self.home.id, "score": self.score, **labels}


@dataclass(frozen=True)
class Results:
    """One page of `total` ranked homes, of which the first `full_matches` are full matches."""

    text: str
    wishes: tuple[Wish, ...] = ()
    hits: tuple[Hit, ...] = ()
    full_matches: int = 0
    total: int = 0
    notice: str = ""

    def to_json(self) -> dict[str, Any]:
        return {
            "wish": self.text,
            "results": [hit.to_json() for hit in self.hits],
            "understood": [wish.label for wish in self.wishes],
            "full_matches": self.full_matches,
            "total": self.total,
            "notice": self.notice,
        }
