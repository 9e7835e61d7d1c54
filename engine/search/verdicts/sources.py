"""What is known of a home's amenities, rooms and pieces, apart from an inventory. Sources join in `known_of`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from engine.homes.home import Home
from engine.homes.reading import Statement
from engine.homes.vocabulary.amenities import AMENITIES, subject_of
from engine.homes.vocabulary.tables import ROOMS
from engine.search.descriptions.mentions import Sense, mentions_in
from engine.search.descriptions.subjects import SUBJECTS, Role, Sentence, all_cues, narrower, wider

# The scorer cannot tell a master bedroom from another one.
ROOM_GROUPS = ("bedrooms", "bathrooms", "living")
# The piece that each of the scorer's components proves. "Seating" may be a chair, and "fire" a fire pit.
COMPONENTS = {
    **{"bed": "beds", "desk": "Desk", "screen": "TV", "fridge": "Fridge", "sink": "Sink", "toilet": "Toilet"},
    **{"bath": "Bathtub", "shower": "Shower", "lamp": "lamps", "pool": "Swimming Pool"},
    **{"exercise": "Gym Equipment", "parking": "Parking"},
}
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
    """By subject. The first source that speaks of a subject decides it: a further source is one more entry here."""
    sources = (_in_columns(home), _in_text(statements), _in_photos(home))
    known: dict[str, Evidence] = {}
    for source in sources:
        for subject, evidence in source:
            known.setdefault(subject, evidence)
    return _with_consequences(known)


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


def _in_photos(home: Home) -> Iterator[tuple[str, Evidence]]:
    """A photo shows that something is there. It never shows how many there are, nor that there are none."""
    for number, view in enumerate(() if home.facts else home.views):
        seen = Evidence(True, f"seen in photo {number + 1}", view=number)
        room = next((group for group in ROOM_GROUPS if view.room_type in ROOMS.group(group)), view.room_type)
        if room:
            yield subject_of(room), seen
        for piece in (COMPONENTS[kind] for kind in view.components if kind in COMPONENTS):
            yield subject_of(piece), seen
            if room and subject_of(room) in SUBJECTS:
                yield f"{SUBJECTS[subject_of(piece)].name} in the {SUBJECTS[subject_of(room)].name}", seen
