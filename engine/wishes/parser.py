"""Any text to wishes. The steps: `lexicon`, `amounts`, `idioms`, `phrases`, `clauses`, `meaning`."""

from collections.abc import Callable, Sequence

from engine.wishes.amounts import fold_amounts
from engine.wishes.clauses import read_clauses
from engine.wishes.idioms import plain_order
from engine.wishes.lexicon import Choice, Lexicon, token_for
from engine.wishes.meaning import wishes_from
from engine.wishes.phrases import fold_phrases
from engine.wishes.tokens import Kind, Token, drop, rewrite
from engine.wishes.wish import Wish

# An unknown word where the name of a thing would stand.
UNKNOWN_NOUN = "(?<![^aCQ02vwh,&/!l:])W(?![WLQSRIUHPatC])"


def parse(text: str, lexicon: Lexicon, guess: Callable[[str], Choice | None] | None = None) -> list[Wish]:
    """`guess` may say which room or piece an unknown noun names."""
    tokens = fold_amounts(_without_filler(lexicon.tokens(text)))
    if guess:
        tokens = rewrite(tokens, UNKNOWN_NOUN, lambda run: [_guessed(run[0], guess)])
    return wishes_from(read_clauses(fold_phrases(plain_order(tokens))))


def _without_filler(tokens: Sequence[Token]) -> list[Token]:
    """Filler between an unknown word and a thing still keeps the two apart."""
    return drop(rewrite(tokens, "(?<=W)z+(?=[QRIW])", lambda _: [Token(Kind.OF)]), "z")


def _guessed(token: Token, guess: Callable[[str], Choice | None]) -> Token:
    meaning = guess(token.text.casefold())
    return token_for(meaning, token.text) if meaning else token
