"""Text of any length, in pieces that a text encoder reads whole."""

import re
from collections.abc import Callable, Sequence
from typing import Any

# A full stop between digits is a decimal point.
SENTENCE_END = re.compile(r"[!?\n。]+|(?<!\d)\.|\.(?!\d)")

# Characters. A longer piece is split without asking the tokenizer.
LONGEST_PIECE = 1000


def sentences(text: str) -> list[str]:
    """The sentences and lines of `text` that hold a letter or a digit, without their full stops."""
    return [" ".join(part.split()) for part in SENTENCE_END.split(text) if any(map(str.isalnum, part))]


def chunks(text: str, tokenizer: Callable[[list[str]], Any]) -> list[str]:
    """The sentences of `text`, halved until an open_clip `tokenizer`, which cuts silently, keeps all of each."""
    return [chunk for sentence in sentences(text) for chunk in _fitting(sentence, tokenizer)]


def _fitting(piece: str, tokenizer: Callable[[list[str]], Any]) -> Sequence[str]:
    if len(piece) <= LONGEST_PIECE and _fits(piece, tokenizer):
        return [piece]
    middle = len(piece) // 2
    breaks = (piece.rfind(mark, middle // 2, middle + middle // 2) for mark in (", ", " "))
    cut = next((place + 1 for place in breaks if place > 0), middle)
    return [*_fitting(piece[:cut].strip(), tokenizer), *_fitting(piece[cut:].strip(), tokenizer)]


def _fits(piece: str, tokenizer: Callable[[list[str]], Any]) -> bool:
    """One more word changes the tokens only if there was room for it."""
    tokens, extended = tokenizer([piece, f"{piece} a"])
    return len(piece) < 2 or bool((tokens != extended).any())
