"""Everything that a listing's text is searched for, and the words that touch each subject."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from engine.homes.vocabulary.amenities import AMENITIES, HOME_KINDS, Amenity, HomeKind, subject_of
from engine.homes.vocabulary.tables import FURNITURE, ROOMS, read_table
from engine.wishes.spelling import GRAMMAR, plain, singular

PROSE = read_table("prose")
ARTICLES = ("a", "an", "the")
ANY_WORD = "*"
_WORD = re.compile(r"n['’]t\b|[^\W_]+?(?=n['’]t\b)|[^\W_]+|['’]s\b|[,;:()/?&]|(?<= )[-–—]+(?= )")
_RESPELT = {"n't": "not", "n’t": "not", "cannot": "not", "&": "and"} | {
    word: spelling for word, spelling in GRAMMAR["respellings"].items() if len(word) > 2 and " " not in spelling
}


class Role(Enum):
    NAME = auto()
    WHO = auto()  # those whom a policy admits
    OPPOSITE = auto()
    UNLESS = auto()


@dataclass(frozen=True)
class Cue:
    """Words that touch `subject`. A decoy has none: it only keeps "ski lift" from being a lift."""

    subject: str | None
    role: Role = Role.NAME


@dataclass(frozen=True)
class Sentence:
    """`words` are plain, and `stems` singular too. `spans` are their places in the `text`."""

    text: str
    words: list[str]
    stems: list[str]
    spans: list[tuple[int, int]]

    @classmethod
    def of(cls, text: str) -> "Sentence":
        found = [match for match in _WORD.finditer(text) if match[0][0] not in "'’"]
        words = [_RESPELT.get(word := plain(match[0]), word) for match in found]
        stems = [str(GRAMMAR["numbers"].get(word, singular(word))) for word in words]
        return cls(text, words, stems, [match.span() for match in found])

    def typed(self, start: int, end: int) -> str:
        return self.text[self.spans[start][0] : self.spans[end - 1][1]]


class Cues:
    """Finds the phrases of a table in a sentence."""

    def __init__(self, entries: Iterable[tuple[str, Cue]]) -> None:
        self._cues: dict[tuple[str, ...], list[Cue]] = defaultdict(list)
        for phrase, cue in entries:
            for spelling in _spellings(Sentence.of(phrase).stems):
                if cue not in self._cues[spelling]:
                    self._cues[spelling].append(cue)
        self._beginnings = {spelling[:length] for spelling in self._cues for length in range(1, len(spelling) + 1)}

    def find(self, sentence: Sentence) -> list[tuple[int, int, Cue]]:
        """Each cue with its first word and the one after its last. A longer name hides the names within it."""
        found = [
            (start, start + len(spelling), cue)
            for start, stem in enumerate(sentence.stems)
            if (stem,) in self._beginnings
            for spelling in self._matching((stem,), sentence.stems, start)
            for cue in self._cues.get(spelling, ())
        ]
        return [each for each in found if not any(_hides(other, each) for other in found)]

    def _matching(self, so_far: tuple[str, ...], stems: Sequence[str], start: int) -> Iterator[tuple[str, ...]]:
        yield so_far
        for stem in stems[start + len(so_far) :][:1]:
            for longer in ((*so_far, stem), (*so_far, ANY_WORD)):
                if longer in self._beginnings:
                    yield from self._matching(longer, stems, start)


def _spellings(stems: list[str]) -> Iterator[tuple[str, ...]]:
    """As it is; closed up, as in "firepit"; and with an adjective after its article, as in "over a busy pub"."""
    yield tuple(stems)
    if len(stems) == 2 and min(map(len, stems)) > 2:
        yield ("".join(stems),)
    for at, stem in enumerate(stems[1:-1], 2):
        if stem in ARTICLES:
            yield (*stems[:at], ANY_WORD, *stems[at:])


def _hides(outer: tuple[int, int, Cue], inner: tuple[int, int, Cue]) -> bool:
    """A "shared pool" rules out a private one, and is a pool all the same."""
    covers = outer[0] <= inner[0] and inner[1] <= outer[1] and outer[:2] != inner[:2]
    if outer[2].subject == inner[2].subject:
        return covers
    return covers and outer[2].role in (Role.NAME, Role.WHO) and inner[2].role in (Role.NAME, Role.WHO)


def _rivals(kind: HomeKind) -> list[str]:
    """The names of the kinds that it is not. A flat "in a Victorian house" shows why the widest kinds have none."""
    siblings = [other for other in HOME_KINDS.values() if kind.within and other.lineage[-1] is kind.lineage[-1]]
    rivals = [other for other in (*siblings, *(HOME_KINDS[key] for key in kind.unlike)) if kind.excludes(other)]
    return [name for other in rivals for name in (other.name, *other.words) if name not in PROSE["too_loose"]]


def _subjects() -> dict[str, Amenity]:
    """The amenities, and each room, piece and kind of home as if it were one."""
    subjects = {
        key: Amenity(key, kind.name, kind.words, unless=_rivals(kind), hints=kind.hints, within=kind.within)
        for key, kind in HOME_KINDS.items()
    }
    for table in (FURNITURE, ROOMS):
        for key, term in (*table.terms.items(), *table.groups.items()):
            groups = [name for name, group in table.groups.items() if set(term.members) < set(group.members)]
            subjects[key] = Amenity(key, term.name, (term.called(2), *term.words, *term.narrower), within=groups)
    return subjects


_TERMS = _subjects()
SUBJECTS = {key: term for key, term in _TERMS.items() if subject_of(key) == key} | AMENITIES


@cache
def wider(subject: str) -> frozenset[str]:
    """All that a home with that subject has too."""
    entry = SUBJECTS[subject]
    term = _TERMS.get(entry.term or "")
    parents = {subject_of(key) for key in (*entry.within, *(term.within if term else ()))}
    return frozenset(parents.union(*map(wider, parents)))


@cache
def narrower(subject: str) -> frozenset[str]:
    return frozenset(key for key in SUBJECTS if subject in wider(key))


@cache
def related(subject: str) -> frozenset[str]:
    """All that can tell of that subject, itself included."""
    return wider(subject) | narrower(subject) | {subject}


def _entries() -> Iterator[tuple[str, Cue]]:
    own = {phrase for amenity in AMENITIES.values() for phrase in (amenity.name, *amenity.words, *amenity.sorts)}
    for key, term in _TERMS.items():
        names = {term.name, *term.words} - own - set(PROSE["too_loose"])
        yield from ((phrase, Cue(subject_of(key))) for phrase in sorted(names))
        yield from ((phrase, Cue(subject_of(key), Role.UNLESS)) for phrase in term.unless)
    for key, amenity in AMENITIES.items():
        names = {amenity.name, *amenity.words, *amenity.sorts} - set(PROSE["too_loose"])
        lists = {
            Role.NAME: sorted(names),
            Role.WHO: amenity.who,
            Role.OPPOSITE: amenity.opposite,
            Role.UNLESS: amenity.unless,
        }
        yield from ((phrase, Cue(key, role)) for role, phrases in lists.items() for phrase in phrases)
    yield from ((phrase, Cue(None)) for phrase in PROSE["decoys"])


@cache
def all_cues() -> Cues:
    return Cues(_entries())


@cache
def telltales(subject: str) -> frozenset[str]:
    """Letters, one run of which any text that touches the subject holds. They spare most texts a closer look."""
    return frozenset(telltale(phrase) for phrase, cue in _entries() if cue.subject in related(subject))


def telltale(phrase: str) -> str:
    """Its longest word, without the ending that a plural would change."""
    return re.sub("(?<=...)(y|f|re|er)$", "", singular(max(re.findall(r"[^\W_]+", plain(phrase)) or [""], key=len)))
