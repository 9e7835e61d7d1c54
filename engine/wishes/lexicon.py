"""Words to tokens, by the vocabulary and grammar tables and the names that one catalogue adds."""

import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files

from engine.homes.vocabulary.tables import COLOURS, FURNITURE, MATERIALS, ROOMS, STYLES, THEMES, Term
from engine.wishes.spelling import DASH, frequency, mend, number_in, singular, split_words
from engine.wishes.tokens import Kind, Token

GRAMMAR = tomllib.loads(files(__package__).joinpath("grammar.toml").read_text(encoding="utf-8"))
# By the field of `Item` that each describes. Where two share a word, the later has it.
TABLES = {
    "style": STYLES,
    "theme": THEMES,
    "colour": COLOURS,
    "material": MATERIALS,
    "category": FURNITURE,
    "room": ROOMS,
}
MARKS = {
    **dict.fromkeys(f",;|•·*{DASH}", Kind.COMMA),
    **dict.fromkeys(".!", Kind.STOP),
    **dict.fromkeys(":=", Kind.COLON),
    **{"?": Kind.QUESTION, "\n": Kind.LINE, "(": Kind.OPEN, ")": Kind.CLOSE, "/": Kind.OR, "+": Kind.AND},
}
LONGEST_PHRASE = 7
# "a room for our two kids" is "room for kids".
OPTIONAL_AFTER = {"for", "keep", "store", "put", "do"}
OPTIONAL = {"a", "an", "the", "my", "our", "all", "ageing", "aging", "young", "teenage", "live", "in"}


@dataclass(frozen=True)
class Choice:
    """What a word means: strictly `core`, leniently `accepted`. Both hold canonical values of `field`."""

    field: str
    core: frozenset[str]
    accepted: frozenset[str]
    name: str
    plural: str

    @classmethod
    def of(cls, field: str, entry: Term) -> "Choice":
        return cls(
            field, frozenset(entry.members), frozenset([*entry.members, *entry.also]), entry.name, entry.called(2)
        )

    def __or__(self, other: "Choice") -> "Choice":
        if other.core <= self.core:
            return self
        names = f"{self.name} or {other.name}", f"{self.plural} or {other.plural}"
        return Choice(self.field, self.core | other.core, self.accepted | other.accepted, *names)


def choice(field: str, key: str) -> Choice:
    """The group or else the term of that name."""
    table = TABLES[field]
    return Choice.of(field, table.groups.get(key) or table.terms[key])


def token_for(meaning: Choice, text: str) -> Token:
    return Token({"room": Kind.ROOM, "category": Kind.PIECE}.get(meaning.field, Kind.QUALITY), text, meaning)


class Lexicon:
    """`categories` are those of a catalogue, which the tables may lack; `places` are the names in its locations."""

    def __init__(self, categories: Iterable[str] = (), places: Iterable[str] = ()) -> None:
        # Names are looked up without their spaces, so that "book case" and "livingroom" need no entries.
        self._names: dict[str, tuple[Kind, object]] = {}
        self._phrases: dict[str, tuple[Kind, object]] = {}
        spellings: list[str] = []
        for phrase, kind, meaning in _names(categories):
            words = _plain(phrase)
            spellings += [*words, "".join(words)]
            self._names["".join(map(_stem, words))] = self._names[singular("".join(words))] = kind, meaning
        for phrase, kind, value in _grammar():
            words = _plain(phrase)
            spellings += words
            self._phrases[" ".join(words)] = kind, value
        for place in places:
            if words := _plain(place):
                self._phrases.setdefault(" ".join(words), (Kind.PLACE, place))
                spellings += words
        self._spellings = list(dict.fromkeys(spellings))
        self._stems = {singular(word) for word in spellings}

    def tokens(self, text: str) -> list[Token]:
        typed = split_words(text)
        mended = {word: self._mended(word) for word in {word.casefold() for word in typed}}
        words = [mended[word.casefold()] for word in typed]
        tokens, start = [], 0
        while start < len(words):
            length, kind, value = self._longest(words[start : start + LONGEST_PHRASE])
            source = typed if kind in (Kind.WORD, Kind.LOOK) else words
            tokens.append(Token(kind, " ".join(source[start : start + length]), value))
            start += length
        return tokens

    def is_foreign(self, text: str) -> bool:
        """By script, by telltale words, or by having several words and few of them English."""
        words = [word.casefold() for word in split_words(text) if word.isalpha()]
        if sum(len(word) * (-1 if word.isascii() else 2) for word in words) > 0:
            return True
        unlisted = [word for word in words if len(word) > 2 and singular(word) not in self._stems]
        telltales = sum(word in GRAMMAR["foreign"] for word in unlisted)
        if 2 * len(unlisted) <= sum(len(word) > 2 for word in words):
            return False
        return (telltales > 0 and not all(map(frequency, unlisted))) or (len(words) > 2 and not self.is_english(text))

    def is_english(self, text: str) -> bool:
        """Whether at least half of its words are, once mended."""
        words = {self._mended(word) for word in {word.casefold() for word in split_words(text)} if word.isalpha()}
        return 2 * sum(singular(word) in self._stems or frequency(word) > 0 for word in words) >= len(words)

    def _mended(self, word: str) -> str:
        word = GRAMMAR["respellings"].get(word, word)
        return word if not word.isalpha() or singular(word) in self._stems else mend(word, self._spellings)

    def _longest(self, words: Sequence[str]) -> tuple[int, Kind, object]:
        found: tuple[int, Kind, object] = (1, MARKS.get(words[0], Kind.WORD), None)
        if words[0] in MARKS:
            return found
        if (number := number_in(words[0])) is not None:
            found = 1, Kind.NUMBER, number
        name, optional = "", False
        for length, word in enumerate(words, 1):
            if word == "/" or (optional and word in OPTIONAL):
                continue
            optional = word in OPTIONAL_AFTER
            name += _stem("and" if word == "&" else word)
            phrase = " ".join(words[:length])
            in_singular = " ".join([*words[: length - 1], singular(word)])
            if meaning := self._names.get(name) or self._phrases.get(phrase) or self._phrases.get(in_singular):
                found = length, *meaning
        return found


def _plain(phrase: str) -> list[str]:
    return [word.casefold() for word in split_words(f"a {phrase}")[1:] if word != "/"]


def _stem(word: str) -> str:
    """So that "two-seater" and "2 seaters" are one name."""
    return "single" if word == "single" else str(GRAMMAR["numbers"].get(word, singular(word)))


def _names(categories: Iterable[str]) -> Iterator[tuple[str, Kind, Choice]]:
    unlisted = [("category", [name], Term(name, [name])) for name in categories if name not in FURNITURE.terms]
    listed = [
        (field, [*([key] if key in entry.members else []), entry.name, entry.called(2), *entry.words], entry)
        for field, table in TABLES.items()
        for key, entry in (*table.terms.items(), *table.groups.items())
    ]
    for field, phrases, entry in (*unlisted, *listed):
        token = token_for(Choice.of(field, entry), "")
        # In a wish, "kids" are people and a "vanity" is a dressing table.
        yield from ((phrase, token.kind, token.value) for phrase in phrases if phrase not in ("Kids", "Vanity"))


def _grammar() -> Iterator[tuple[str, Kind, object]]:
    for name, phrases in reversed(GRAMMAR["kinds"].items()):
        yield from ((phrase, Kind[name.upper()], None) for phrase in phrases)
    for table, kind in (("bounds", Kind.BOUND), ("units", Kind.UNIT)):
        yield from ((phrase, kind, name) for name, phrases in GRAMMAR[table].items() for phrase in phrases)
    for table, kind in (("numbers", Kind.NUMBER), ("vague", Kind.COUNT), ("ordinals", Kind.ORDINAL)):
        yield from ((phrase, kind, number) for phrase, number in GRAMMAR[table].items())
