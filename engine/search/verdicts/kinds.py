"""What kind of home a listing is, by its type and its title."""

import re
from functools import lru_cache

from engine.homes.vocabulary.amenities import HOME_KINDS, HomeKind
from engine.search.descriptions.subjects import Cue, Cues, Sentence
from engine.wishes.wish import Verdict

_NAMED = Cues((phrase, Cue(key)) for key, kind in HOME_KINDS.items() for phrase in (kind.name, *kind.words))
_LISTED = Cues(
    (phrase, Cue(key)) for key, kind in HOME_KINDS.items() for phrase in (kind.name, *kind.words, *kind.listed)
)
# What follows these is where the home is, or what it has: "Private room in a villa".
_ASIDE = re.compile(
    r"\b(?:in|near|by|with|w/|at|on|close|from|next|opposite|to|for|no|not|like)\b.*|entire home/apt|·.*", re.IGNORECASE
)


@lru_cache(2**14)
def kinds_in(text: str, is_type: bool) -> frozenset[str]:
    """A room in a house is no house."""
    found = (_LISTED if is_type else _NAMED).find(
        Sentence.of(" , ".join(_ASIDE.sub("", part) for part in text.split(",")))
    )
    keys = frozenset(cue.subject for _, _, cue in found if cue.subject)
    rooms = keys & {"room", "hostel"}
    return (keys & {"hotel", "guest_house", "hostel"} | rooms) if rooms else keys


def kind_verdict(wanted: HomeKind, by_type: frozenset[str], by_title: frozenset[str]) -> Verdict:
    """A title can only narrow the type down: "The Old Boat House" may be a flat."""
    typed = [HOME_KINDS[key] for key in by_type]
    titled = [HOME_KINDS[key] for key in by_title if not any(HOME_KINDS[key].excludes(kind) for kind in typed)]
    if any(wanted in kind.lineage for kind in (*typed, *titled)):
        return Verdict.MET
    if wanted.key in by_title:
        return Verdict.UNKNOWN
    return (
        Verdict.MISSED
        if any(wanted.excludes(kind) for kind in typed)
        or (by_title and not typed and all(map(wanted.excludes, titled)))
        else Verdict.UNKNOWN
    )
