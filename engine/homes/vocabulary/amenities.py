"""The tables of amenities and policies, and of kinds of home. Plurals and hyphens need no entry of their own."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.homes.vocabulary.tables import read_table


@dataclass(frozen=True)
class Amenity:
    """Something that a home has or lacks. Its `name` defaults to its key.

    - `words`: what wishes and listings call it, besides the name. `typed`: what only wishes do.
    - `sorts`: special sorts of it. They prove it in a listing, but a wish for one asks for more.
    - `opposite`: names for its absence, in wishes and listings. The first is what people read.
    - `unless`: what a listing says that rules it out, unless it also says that it is there.
    - `hints`: words of a sentence that may tell of it without naming it. Only a search's first homes are read so.
    - `who`: for a policy, those whom it admits. They count only beside a word like "allowed".
    - `claim`: the statement that a description has to entail, where "This property has ..." will not do.
    - `within`: amenities that a home with this one has too.
    - `follows`: the amenity that answers for this one where a listing is silent, as pets do for dogs.
    - `term`: the room, piece or kind of home that is the same thing. `rooms`: room types that prove it.
    - `feature`: the label of the photo scorer that shows it. `visible`: pictures can show it all the same.
    - `implied`: to tell of having one ("we have a dog") is to ask for it.
    - `setting`: it is about the surroundings, so being near is enough.
    - `burden`: people only ever ask to be without it.
    """

    key: str
    name: str
    words: Sequence[str] = ()
    typed: Sequence[str] = ()
    sorts: Sequence[str] = ()
    opposite: Sequence[str] = ()
    unless: Sequence[str] = ()
    hints: Sequence[str] = ()
    who: Sequence[str] = ()
    claim: str | None = None
    within: Sequence[str] = ()
    follows: str | None = None
    term: str | None = None
    rooms: Sequence[str] = ()
    feature: str | None = None
    visible: bool = False
    implied: bool = False
    setting: bool = False
    burden: bool = False


@dataclass(frozen=True)
class HomeKind:
    """A kind of home. Kinds on one `axis` exclude each other, unless either calls the other `alike`.

    - `unlike`: kinds that it excludes although its wider kind does not.
    - `words`: what wishes and listings call it, besides the name. `listed`: what only a listing's type does.
    - `within`: the kinds that it is a sort of. `hints`: as for an amenity.
    - `storeys`, `bedrooms`: the figure that makes a home of the wider kind one of this kind.
    """

    key: str
    name: str
    words: Sequence[str] = ()
    listed: Sequence[str] = ()
    hints: Sequence[str] = ()
    within: Sequence[str] = ()
    axis: str | None = None
    alike: Sequence[str] = ()
    unlike: Sequence[str] = ()
    storeys: int | None = None
    bedrooms: int | None = None

    @property
    def lineage(self) -> list["HomeKind"]:
        """Itself and every kind that it is a sort of."""
        return [self, *(kind for key in self.within for kind in HOME_KINDS[key].lineage)]

    def excludes(self, other: "HomeKind") -> bool:
        if other.key in self.unlike or self.key in other.unlike:
            return True
        pairs = [(one, another) for one in self.lineage for another in other.lineage]
        if any(one.key in another.alike or another.key in one.alike for one, another in pairs):
            return False
        return any(one.axis and one.axis == another.axis and one is not another for one, another in pairs)


def _entries(topic: str) -> dict[str, dict]:
    return {key: {"key": key, "name": key.replace("_", " ")} | fields for key, fields in read_table(topic).items()}


AMENITIES = {key: Amenity(**fields) for key, fields in _entries("amenities").items()}
HOME_KINDS = {key: HomeKind(**fields) for key, fields in _entries("kinds").items()}
_AMENITY_OF_TERM = {amenity.term: key for key, amenity in AMENITIES.items() if amenity.term}


def subject_of(term: str) -> str:
    """What a listing's text is searched under for a room, piece or kind: its amenity's key, else its own."""
    return _AMENITY_OF_TERM.get(term, term)
