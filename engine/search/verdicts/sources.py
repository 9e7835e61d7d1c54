"""What is known of a home's amenities, rooms and pieces, apart from an inventory. Sources join in `known_of`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from engine.homes.home import Home
from engine.homes.reading import Statement
from engine.homes.vocabulary.amenities import AMENITIES
from engine.search.descriptions.mentions import Sense, mentions_in
from engine.search.descriptions.subjects import SUBJECTS, Role, Sentence, all_cues, narrower, wider
from engine.search.verdicts.photos import seen_in

# Under a heading like these, a cell names amenities although the heading does not.
LISTING_HEADINGS = re.compile(
    r"tenure|furnish|feature|facilit|view|cooling|flooring|applianc|ownership|polic|outdoor|outside", re.IGNORECASE
)
YES = re.compile(r"y|yes|t|true|x|✓|✔|allowed|included|available|[$€£]?0*[1-9][\d,.]*", re.IGNORECASE)
NO = re.compile(r"n|no|f|false|none|not allowed|not available|[$€£]?0+(\.0+)?", re.IGNORECASE)
FOLLOWERS = [amenity for amenity in AMENITIES.values() if amenity.follows]
LONGEST_CELL = 200
BARE_NAMES = {"bath": "bathtub", "stove": "Stove", "heater": "heating"}  # too loose in prose, but not in a list


@dataclass(frozen=True)
class Evidence:
    present: bool
    note: str
    quote: str = ""
    view: int | None = None


def known_of(home: Home, statements: Iterable[Statement]) -> dict[str, Evidence]:
    """By subject. Columns decide, then the text, then the photos, which also illustrate what the others say."""
    stated: dict[str, Evidence] = {}
    for subject, evidence in (*_in_columns(home), *_in_text(statements)):
        stated.setdefault(subject, evidence)
    known = _with_consequences(stated)
    seen = {subject: Evidence(True, f"seen in photo {at + 1}", view=at) for subject, at in seen_in(home).items()}
    for subject, sight in _with_consequences(seen).items():
        if known.setdefault(subject, sight).present:
            known[subject] = replace(known[subject], view=sight.view)
    return known


def _with_consequences(stated: dict[str, Evidence]) -> dict[str, Evidence]:
    """A garage is parking; no parking is no garage; and where pets are welcome, dogs are."""
    known = dict(stated)
    for subject, evidence in stated.items():
        for other in wider(subject) if evidence.present and subject in SUBJECTS else ():
            if other not in known or not known[other].present:
                known[other] = evidence
    for subject, evidence in stated.items():
        for other in narrower(subject) if not known[subject].present else ():
            known.setdefault(other, evidence)
    for amenity in FOLLOWERS:
        if amenity.follows in stated:
            known.setdefault(amenity.key, stated[amenity.follows])
    return known


def _in_columns(home: Home) -> Iterator[tuple[str, Evidence]]:
    listed = [each for item in home.listing.amenities for each in _in_item(item)]
    listed += [each for heading, cell in home.listing.other for each in _in_cell(heading, cell)]
    yield from sorted(listed, key=lambda each: not each[1].present)  # a shared pool rules out no private one beside it


@lru_cache(2**15)
def _in_item(item: str) -> tuple[tuple[str, Evidence], ...]:
    """An item of a list is taken at its word. "Patio or balcony" proves only what the two have in common."""
    found = {mention.subject: mention.sense in (None, Sense.PRESENT) for mention in mentions_in(item, SUBJECTS)}
    if bare := BARE_NAMES.get(item.casefold()):
        found[bare] = True
    if " or " in item and len(found) > 1 and all(found.values()):
        found = dict.fromkeys(frozenset.intersection(*(wider(subject) | {subject} for subject in found)), True)
    return tuple((subject, Evidence(present, "among its amenities", item)) for subject, present in found.items())


@lru_cache(2**15)
def _in_cell(heading: str, cell: str) -> tuple[tuple[str, Evidence], ...]:
    words = Sentence.of(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", heading))
    cues = [cue for _, _, cue in all_cues().find(words) if cue.subject and cue.role is not Role.UNLESS]
    if len(cell) > LONGEST_CELL or not (cues or LISTING_HEADINGS.search(heading)):
        return ()
    if YES.fullmatch(cell) or NO.fullmatch(cell):
        is_yes = bool(YES.fullmatch(cell)) != ("no" in words.words)
        found = [
            (cue.subject, is_yes != (cue.role is Role.OPPOSITE))
            for cue in cues
            if cue.subject and _is_about_it(words, cue.subject)
        ]
    else:
        found = [(subject, evidence.present) for subject, evidence in _in_item(cell)]
    return tuple(
        (subject, Evidence(present, "the listing says so", f"{heading}: {cell}")) for subject, present in found
    )


def _is_about_it(heading: Sentence, subject: str) -> bool:
    """A "pet fee" of 0 is no ban on pets, and a "distance to the gym" of 2 is no gym."""
    is_a_measure = {"fee", "price", "cost", "deposit", "distance", "rating", "score", "id"} & set(heading.stems)
    return not is_a_measure or SUBJECTS[subject].burden


def _in_text(statements: Iterable[Statement]) -> Iterator[tuple[str, Evidence]]:
    for statement in statements:
        note = "the description says so" if statement.present else "the description rules it out"
        yield statement.subject, Evidence(statement.present, note, statement.sentence)
