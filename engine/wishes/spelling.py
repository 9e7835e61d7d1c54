"""Text as people type it, to plain words: shorthand written out, plurals folded, typos mended."""

import re
import unicodedata
from collections.abc import Collection
from functools import cache
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA
from spellchecker import SpellChecker

DASH = "–"
TICKS_AFTER = str.maketrans(dict.fromkeys("✓✔✅", ", ") | dict.fromkeys("✗✘❌🚫", ": no, "))
TICKS_BEFORE = str.maketrans(dict.fromkeys("✓✔✅", ", ") | dict.fromkeys("✗✘❌🚫", ", no "))
# Applied in order, ignoring case.
REWRITES: list[tuple[re.Pattern[str], Any]] = [
    (re.compile(pattern, re.IGNORECASE | re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"[\u0300-\u036f\u200b-\u200d\ufeff\ufe0f\u00ad]|</?[a-z]{1,10}/?>", ""),
        (r"[‘’`]", "'"),
        (r"[‐-―−]", "-"),
        (r"\r\n?", "\n"),
        (r"[^\S\n]+", " "),
        (r"^(?=.*[✓✔✅✗✘❌🚫] ?$)[^✓✔✅✗✘❌🚫].*", lambda line: line[0].translate(TICKS_AFTER)),
        (r"[✓✔✅✗✘❌🚫]", lambda tick: tick[0].translate(TICKS_BEFORE)),
        (r"^1\. .*", lambda line: re.sub(r" \d\. ", ", ", line[0])),
        (r"^ ?(?:[-*+>]+|\d{1,2}[.)](?!\d))", ""),  # bullets
        (r"(?:^| )[\da-h]\) ", ", "),
        (r"\b(?:can'?t|cannot)\b", "can not"),
        (r"\bwon'?t\b", "will not"),
        (r"\b(do|does|did|is|are|was|would|should|could|must|need|has|have)n'?t\b", r"\1 not"),
        (r"'(?:m|re)\b", " are"),
        (r"'d\b", " would"),
        (r"'(?:s|ve|ll)\b|'", ""),
        (r"\bw/o(?:ut)?\b", "without"),
        (r"\bw/", "with "),
        (r"\b(sq|ft|min|max|approx|incl|apt|bd|bdrm)\.(?! (?-i:[A-Z]))", r"\1 "),
        (r"\be\.g\.|\bi\.e\.", ","),
        (r"\b(\d) ?b ?[/,]? ?(\d) ?b\b", r"\1 br \2 ba"),
        (r"\b([a-z]{3,20})[- ]free\b(?! of| from)", r", no \1, "),
        (r",? ?\bno more,? (?:and )?no (?:less|fewer)\b", " exactly"),
        (r"\band/or\b", "or"),
        (r"\bcons:", "avoid:"),
        (r"(^|[.!?] )as (an?) ", r"\1I am \2 "),
        (r"\b(an?|extra) bedroom for\b", r"\1 room for"),
        (r"\bkeep ((?:\w+ ){1,4})out\b(?: of)?", r"no \1 in"),
        (r"\b(?:a )?(?:place|space|spot) to\b(?= (?:cook|eat|work|sit|keep|store|put|do|wash|hang)\b)", "somewhere to"),
        (r"\banywhere (?:but|except)(?: in)?\b", ", not in"),
        (r"\bseparate living(?: room)? (?:and|&) dining\b", "separate living room and separate dining"),
        (
            r"\b(dining room),? (?:that |which )?(?:is |are |(?:should|must) be )?separate\b(?: from|(?! \w))",
            r"separate \1 and",
        ),
        (r"\ba (single|double|twin) (?=in|for)", r"a \1 bed "),
        (r"\b(beds?|br|baths?|bedrooms?)\+(?![ a-z\d])", r"\1 or more"),
        (r"^(beds?|bedrooms?) (\d),? (baths?|bathrooms?) (\d)\b", r"\2 \1, \4 \3"),
        (r"\b(balcony|leather|sofa)-?less\b", r"no \1"),
        (r"(?<=\d) ?\+(?! ?(?:\d|an? ))", " or more "),
        (r"(?<=\d) ?- ?(?=\D?\d)", " to "),
        (r"(?<=[ ,])-(?=[a-z])", ", no "),
        (r" -+ |--+", DASH),
        (r"(?<=[a-z]) ?/ ?(?=\d)", ", "),
    )
]
# A mark before exactly three digits groups thousands. Longer runs of digits are no amounts.
NUMBER = r"(?:[1-9]\d{0,2}(?:[,. ]\d{3}(?!\d)){1,3}|\d{1,12})(?:\.\d{1,2}(?!\d))?(?:k\b)?"
WORD = re.compile(
    rf"\b[23]nd\b|\b\d(?:st|rd|th)\b|\d{{13,}}|{NUMBER}|(?:m|ft)2\b|[^\W\d_]+|[<>]=?|[\n–,;:.!?()/&+|•·*=~≥≤€$£¥₩₹]",
    re.IGNORECASE,
)
OBSCURE = 50  # the dictionary's lowest count: "woden" is in it, but is hardly ever meant
SHORTEST_MENDED, SHORTEST_WITH_TWO_SLIPS = 4, 8


def split_words(text: str) -> list[str]:
    """Words, numbers and marks, in their own case but without accents."""
    text = unicodedata.normalize("NFKD", text)
    for pattern, replacement in REWRITES:
        text = pattern.sub(replacement, text)
    return WORD.findall(text)


def number_in(word: str) -> float | None:
    if not re.fullmatch(NUMBER, word):
        return None
    return float(re.sub(r"[,. ](?=\d{3})|k", "", word)) * (1000 if word.endswith("k") else 1)


def singular(word: str) -> str:
    """Rough, which is enough: the tables' words go through it too."""
    if len(word) < 4 or word.endswith("ss"):
        return word
    return re.sub(r"(?<=ch|sh|ss)es$|s$", "", re.sub(r"lves$", "lf", re.sub(r"ies$", "y", word)))


@cache
def _english() -> SpellChecker:
    return SpellChecker()


def frequency(word: str) -> int:
    """How often a large English corpus has the word."""
    return int(_english()[word])


def mend(word: str, known: Collection[str]) -> str:
    """The first of the nearest `known` words, unless `word` is good English or near none."""
    if len(word) < SHORTEST_MENDED or frequency(word) > OBSCURE:
        return word
    slips = 1 if len(word) < SHORTEST_WITH_TWO_SLIPS or frequency(word) else 2
    nearest = process.extractOne(word, known, scorer=OSA.distance, score_cutoff=slips)
    return nearest[0] if nearest else word
