"""Which phrases of a sentence are unwanted."""

import re
from collections.abc import Sequence

from engine.wishes.phrases import Phrase, gaps_of, phrases_of
from engine.wishes.tokens import Kind, Token, recast, rewrite

# In the gap before a phrase. A person or a pet takes a negation for itself: "no kids and a balcony".
BEFORE = re.compile(r"[0-3][^P,&Bs0-3]*$|3s[vm]=?$")
# In the gap after it, up to the clause's end: "balcony not needed", "leather is a no-go", "study: no".
AFTER = re.compile(r"[=:Tats]{0,4}(?:4|[013][^P,&B!]*[,&B!])")


def resolve_double_negatives(tokens: Sequence[Token]) -> list[Token]:
    """Both "can't live without a lift" and "no lift is a deal-breaker" insist on one."""
    tokens = recast(tokens, "[013][^X,&BP012]{0,8}(?:2|H[Thw]{1,2}0)", Kind.MUST)
    tokens = rewrite(tokens, "[02]X=a?4", lambda run: [Token(Kind.MUST), run[1]])
    return recast(tokens, "4(?=:)", Kind.AVOID)


def mark_negated(tokens: Sequence[Token]) -> None:
    phrases, gaps = phrases_of(tokens), gaps_of([*tokens, Token(Kind.STOP)])
    for place, phrase in enumerate(phrases):
        if AFTER.match(gaps[place + 1]):
            for earlier in range(place, -1, -1):
                phrases[earlier].negated = True
                if gaps[earlier] != "/" and not (gaps[earlier] == "&" and phrase.plural):
                    break
        if trigger := BEFORE.search(gaps[place]):
            for follower in range(place, _end_of_list(phrases, gaps, place, trigger[0])):
                phrases[follower].negated = True


def _end_of_list(phrases: list[Phrase], gaps: list[str], start: int, trigger: str) -> int:
    """Where a negation that begins at phrase `start` stops. "No A, B or C" covers all three, "no A, B, C" only A."""
    first, end = phrases[start], start + 1
    by_verb = trigger[0] in (Kind.NOT, Kind.AVOID)
    for place in range(start + 1, len(phrases)):
        phrase, gap, adjacent = phrases[place], gaps[place], end == place
        qualities = first.kind is phrase.kind is Kind.FURNITURE
        alike = not phrase.amount and (phrase.article == first.article or (by_verb and phrase.plural != first.plural))
        under_heading = Kind.COLON in trigger and re.fullmatch("[,&/]+", gap)
        by_or = re.fullmatch(",?/[oiwfvh]?", gap) and (alike or adjacent)
        # "No balcony and desk" wants the desk; "I don't want a balcony and a desk" does not.
        by_and = alike and gap == "&" and (by_verb or qualities or (trigger[0] == Kind.WITHOUT and adjacent))
        by_serial_comma = alike and gap == ",&" and not adjacent and (by_verb or qualities)
        if under_heading or by_or or by_and or by_serial_comma:
            end = place + 1
        elif not (gap == "," and alike and (by_verb or qualities or first.kind is not Kind.FURNITURE)):
            break
    return end
