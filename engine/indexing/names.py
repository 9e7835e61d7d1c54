"""The vocabulary's name for a room, a piece or a look, as people write it in an inventory."""

import re
from functools import cache, lru_cache

from engine.homes.vocabulary.tables import ROOMS, UNNAMED, Table

# Words that only tell one room or piece from another: "Upstairs bathroom", "Bedroom 2", "Large sofa".
_LABELS = re.compile(
    r"\b(?:first|second|third|fourth|\d(?:st|nd|rd|th)|front|back|rear|left|right|upper|lower|upstairs|downstairs"
    r"|ground floor|main|large|small|big|little|double|single|twin|old|new)\b"
    r"|(?:\b(?:no|one|two|three|four|five|[a-d])\b|\d+|\W)+$|\(.*\)",
    re.IGNORECASE,
)


@lru_cache(2**14)
def everyday_name(table: Table, raw: str) -> str | None:
    """None if the table has no word for it. A piece of an unstated kind, like "bed", gets the name of its group."""
    if raw == UNNAMED:
        return raw
    plain = _LABELS.sub("", raw.replace("_", " "))
    for spelling in (raw, re.sub(r"[\W\d_]+$", "", raw), plain):
        if name := _exactly(table, spelling):
            return name
    return "Bedroom" if table is ROOMS and _key(plain) == "bed" else None


def _exactly(table: Table, spelling: str) -> str | None:
    name = table.canonical(spelling)
    return name if name in table.terms else _synonyms(table).get(_key(spelling))


@cache
def _synonyms(table: Table) -> dict[str, str]:
    """A term's words beat a group's. A group stands for the term that has its name, or for its only member."""
    synonyms: dict[str, str] = {}
    for group in table.groups.values():
        name = group.members[0] if len(group.members) == 1 else table.canonical(group.name)
        if name in table.terms or table is not ROOMS:
            synonyms |= dict.fromkeys(map(_key, (group.name, *group.words, *group.narrower)), name)
    for name, term in table.terms.items():
        synonyms |= dict.fromkeys(map(_key, (term.name, term.called(2), *term.raw, *term.words, *term.narrower)), name)
    return synonyms


def _key(spelling: str) -> str:
    """Without case, punctuation, or the ending of a plural or a possessive."""
    words = re.findall(r"[^\W_]+", spelling.casefold().replace("'", "").replace("’", ""))
    return "".join(re.sub(r"(?<=ch|sh|ss)es$|(?<!s)s$", "", word) for word in words)
