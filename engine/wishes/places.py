"""The places that a catalogue's locations name. All that search knows of geography is in them and in `places.toml`."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from importlib.resources import files
from itertools import chain, pairwise

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from engine.wishes.spelling import plain

TABLE = tomllib.loads(files(__package__).joinpath("places.toml").read_text(encoding="utf-8"))
LONGEST_NAME = 5  # words
# London Road is not in London, nor New York in York.
STREETS = ("road", "rd", "street", "avenue", "ave", "lane", "drive", "boulevard", "blvd", "way", "close")
NAMESAKES = ("new",)
DISTRICT = re.compile(r"\b([^\W\d]+) \d\d?(?=,|$)")  # Dublin 8
CODE = re.compile(r"\b[A-Z]{2}\b|(?<=, )[a-z]{2}(?=,| \d|$)|^[a-z]{2}$")  # the ON of Ontario, not of Stoke on Trent
POSTCODE = re.compile(r"\b(?:\d{4,6}|[a-z]{1,2}\d[a-z\d]?)\b", re.IGNORECASE)


def spaced(name: str) -> str:
    """Whole words between spaces, whatever their case and accents, so that one name can be looked for in another."""
    words = re.findall(r"[^\W_]+", re.sub(r"['’]s\b|\b(?:county |co\. ?)(?=[a-z])", "", plain(name)))
    return f" {' '.join(words)} "


# Each place's spellings, by any one of them. Where two places share one, as with LA, it stands for both.
SPELLINGS: dict[str, set[str]] = {}
for _names in (*TABLE["cities"], *TABLE["districts"], *TABLE["states"], *TABLE["countries"]):
    for _name in _names:
        SPELLINGS.setdefault(spaced(_name), set()).update(map(spaced, _names))
PARTS = {spaced(whole): [spaced(part) for part in parts] for whole, parts in TABLE["parts"].items()}
# A location that names none of a level could lie in any of them.
LEVELS = [{spaced(name) for names in TABLE[level] for name in names} for level in ("states", "countries")]


def spellings_of(name: str) -> set[str]:
    """What a location inside that place may say."""
    own = SPELLINGS.get(spaced(name), {spaced(name)})
    return own | {each for spelling in own for part in PARTS.get(spelling, ()) for each in SPELLINGS.get(part, [part])}


def _locations_by_match(pattern: re.Pattern[str], locations: Sequence[str]) -> dict[str, list[int]]:
    """For each thing that the pattern finds, the numbers of the locations that hold it."""
    numbers: dict[str, list[int]] = defaultdict(list)
    for number, location in enumerate(locations):
        for found in pattern.findall(location):
            numbers[plain(found)].append(number)
    return numbers


class Gazetteer:
    """Its answers are arrays with an entry for each of the `locations`."""

    def __init__(self, locations: Sequence[str] = ()) -> None:
        parts = dict.fromkeys(part for location in locations for part in re.split(r",|\S*\d\S*", location))
        self._names = {spaced(part): part.strip() for part in parts}
        # The empty word closes each location, so that no name runs on into the next.
        worded = [[*spaced(location).split(), ""] for location in locations]
        known = [*worded, *(name.split() for name in SPELLINGS)]
        self._numbers = {word: number for number, word in enumerate(dict.fromkeys(chain([""], *known)))}
        self._pairs = {pair for words in known for pair in pairwise(words)}
        self._words = np.array([self._numbers[word] for words in worded for word in words], dtype=np.int32)
        self._owners = np.repeat(np.arange(len(worded)), [len(words) for words in worded])
        self._size = len(worded)
        self._codes = _locations_by_match(CODE, locations)
        self.numbered_cities = _locations_by_match(DISTRICT, locations)
        self._has_postcode = np.array([bool(POSTCODE.search(location)) for location in locations], dtype=bool)

    def length_at(self, words: Sequence[str]) -> int:
        """How many of the first words follow each other in some location."""
        if words[0] not in self._numbers:
            return 0
        length = 1
        while length < min(len(words), LONGEST_NAME) and (words[length - 1], words[length]) in self._pairs:
            length += 1
        return length

    def is_whole(self, name: str) -> bool:
        """Whether it is all of a place's name, as far as commas tell."""
        return spaced(name) in self._names or spaced(name) in SPELLINGS

    def nearest(self, word: str) -> str | None:
        """The word of a place's name that is one slip away."""
        found = process.extractOne(word, self._numbers.keys(), scorer=OSA.distance, score_cutoff=1)
        return found[0].title() if found else None

    def display(self, name: str) -> str:
        return self._names.get(spaced(name), name)

    def inside(self, name: str) -> np.ndarray:
        """The locations that say that they are in that place."""
        return self._naming(spellings_of(name))

    def outside(self, name: str) -> np.ndarray:
        """The locations that are elsewhere. "Leeds" alone is not outside Headingley, nor "Lisbon" outside Portugal."""
        inside = self.inside(name)
        if district := next(filter(None, (DISTRICT.fullmatch(each.strip()) for each in spellings_of(name))), None):
            outside = self.outside(district[1])
            outside[self.numbered_cities.get(district[1], [])] = True
            return outside & ~inside
        goes_with_it = np.zeros(len(self._numbers), dtype=bool)
        goes_with_it[self._words[inside[self._owners]]] = goes_with_it[0] = True
        outside = self._marked(np.flatnonzero(~goes_with_it[self._words]))
        if POSTCODE.fullmatch(name):
            return outside & self._has_postcode
        rivals = next((level for level in LEVELS if spaced(name) in level), None)
        return outside & self._naming(rivals) if rivals else outside

    def overlap(self, one: str, other: str) -> bool:
        return bool((self.inside(one) & self.inside(other)).any())

    def _naming(self, names: Iterable[str]) -> np.ndarray:
        naming = np.zeros(self._size, dtype=bool)
        for words in map(str.split, names):
            if len(words) == 1 and len(words[0]) == 2 and words[0].isalpha():
                naming[self._codes.get(words[0], [])] = True
                continue
            if not words or not all(word in self._numbers for word in words):
                continue
            starts = np.flatnonzero(self._words == self._numbers[words[0]])
            for offset, word in enumerate(words[1:], 1):
                starts = starts[self._words[starts + offset] == self._numbers[word]]
            is_another = self._is_one_of(starts + len(words), STREETS) | self._is_one_of(starts - 1, NAMESAKES)
            naming[self._owners[starts[~is_another]]] = True
        return naming

    def _is_one_of(self, places: np.ndarray, words: Sequence[str]) -> np.ndarray:
        return np.isin(self._words[places], [self._numbers.get(word, -1) for word in words])

    def _marked(self, places: np.ndarray) -> np.ndarray:
        return np.bincount(self._owners[places], minlength=self._size) > 0
