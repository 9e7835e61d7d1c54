"""Which phrases of a sentence are unwanted, insisted on, or mere extras. The patterns read the gaps between them."""

from collections.abc import Sequence

from engine.wishes.rules.patterns import BOUNDARY, Pattern
from engine.wishes.rules.phrases import Phrase, gaps_of, phrases_of
from engine.wishes.tokens import Kind, Token, has

LONGEST_LIST = 50  # things that one negation covers

_NEGATOR = "(NO | NOT | WITHOUT | AVOID | NEEDLESS | REJECTED before(COLON))"
# A person or a pet takes a negation for itself: "no kids and a balcony".
_STOPS = "(PERSON | TOPIC | STORY | SUBJECT | COMMA | AND | BUT | SO | BECAUSE | IF | STOP)"
# "I don't want a ...", "the last thing I want is ..."
NEGATES_NEXT = Pattern(f"{_NEGATOR} (any_but({_STOPS} | {_NEGATOR})* | SUBJECT (WANT | MUST) BE?) END")
# "... not needed", "... is a no-go", "...: no"
NEGATES_LAST = Pattern(
    f"START (BE | COLON | IT | A | THE | STORY){{0,4}}"
    f" (REJECTED | (NO | NOT | AVOID | NEEDLESS) any_but({_STOPS} | COLON)* (COMMA | AND | BUT | SO | BECAUSE | STOP))"
)
# "no leather needed" waives leather, and does not shun it.
WAIVED = Pattern("START ('needed' | 'required' | 'necessary')")
BY_OR = Pattern("COMMA? OR (OF | IN | WITH | FOR | WANT | HAS)?")
LISTED = Pattern("(COMMA | AND | OR)+ IN?")
# "I don't want a flat with ..." is not about flats.
LEADS_ON = Pattern("WITH | IT? HAS | IN | IT BE IN?")

INSISTS = Pattern("not_after(BE) MUST any_but(COMMA | AND | BUT | SO | SUBJECT | STORY | HEDGE | OPTIONAL)* END")
STARTS_AFRESH = Pattern("BUT | SO | SUBJECT | STORY | WANT | HEDGE | OPTIONAL | MUST | BE")
# "a desk is a must", "a desk, and that is essential", "desk (required)"
STRESSED = Pattern(
    "START (COMMA? (BUT | AND | SO)? IT)? be:((BE | COMMA | COLON){0,2}) MUST"
    " not_before(HAS | TO | BE | COLON | NO | NOT | WITHOUT | AVOID) end:(COMMA | AND | BUT | STOP)?"
)
# "ideally a ...", "Nice to have: ..."; "... would be a bonus", "..., but it is not essential"
_SOFT = "soft:(HEDGE | OPTIONAL)"
SOFTENS_NEXT = Pattern(f"{_SOFT} (COLON | any_but({BOUNDARY} | AND | MUST))* END")
SOFTENS_LAST = Pattern(
    f"START (BE | A | APPROVAL | COLON)* (COMMA? BUT? (IT BE?)? before(OPTIONAL))? {_SOFT} ({BOUNDARY} | AND)"
)
# "... would also do", "I would also consider ..."
FALLS_BACK_NEXT = Pattern(f"FALLBACK any_but({BOUNDARY} | AND)* END")
FALLS_BACK_LAST = Pattern(f"START any_but({BOUNDARY} | AND)* FALLBACK ({BOUNDARY} | AND)")


def mark_attitudes(sentence: Sequence[Token]) -> list[Token]:
    """Returns the sentence without the homes that only carry a negation on."""
    phrases, gaps = phrases_of(sentence), gaps_of(sentence)
    carriers = set(_mark_negated(phrases, gaps))
    _mark_musts(phrases, gaps)
    _mark_soft(phrases, gaps)
    return [token for token in sentence if not (token.kind is Kind.HOME and token.value in carriers)]


def _mark_negated(phrases: list[Phrase], gaps: list[list[Token]]) -> list[Phrase]:
    carriers = []
    for at, phrase in enumerate(phrases):
        if found := NEGATES_LAST.search(gaps[at + 1]):
            _negate(phrases[_start_of_list(phrases, gaps, at) : at + 1], has(found.tokens, Kind.NEEDLESS))
        if found := NEGATES_NEXT.search(gaps[at]):
            start = at
            if phrase.kind is Kind.HOME and at + 1 < len(phrases) and LEADS_ON.fits(gaps[at + 1]):
                carriers.append(phrase)
                start += 1
            end = _end_of_list(phrases, gaps, start, found.tokens)
            _negate(phrases[start:end], has(found.tokens, Kind.NEEDLESS) or bool(WAIVED.search(gaps[end])))
            if end < len(phrases) and phrases[end].kind is Kind.HOME and not gaps[end]:  # "no ground floor flats"
                carriers.append(phrases[end])
    return carriers


def _negate(phrases: Sequence[Phrase], only_waived: bool) -> None:
    for phrase in phrases:
        is_burden = phrase.kind is Kind.AMENITY and phrase.head.amenity.burden  # "no guarantor needed" is a demand
        phrase.negated, phrase.optional = True, only_waived and not is_burden


def _start_of_list(phrases: list[Phrase], gaps: list[list[Token]], last: int) -> int:
    """In "balconies and terraces are out", both are."""
    start = last
    while start and [token.kind for token in gaps[start]] in ([Kind.OR], [Kind.AND] if phrases[last].plural else None):
        start -= 1
    return start


def _end_of_list(phrases: list[Phrase], gaps: list[list[Token]], start: int, negation: list[Token]) -> int:
    """Where a negation that begins at phrase `start` stops. "No A, B or C" covers all three, "no A, B, C" only A."""
    first, end = phrases[start], start + 1
    by_verb = negation[0].kind in (Kind.NOT, Kind.AVOID, Kind.NEEDLESS)
    for at in range(start + 1, min(start + LONGEST_LIST, len(phrases))):
        phrase, gap, is_next = phrases[at], [token.kind for token in gaps[at]], end == at
        qualities = first.kind is phrase.kind is Kind.FURNITURE
        alike = not phrase.amount and (phrase.article is first.article or (by_verb and phrase.plural != first.plural))
        under_heading = has(negation, Kind.COLON) and LISTED.fits(gaps[at])
        by_or = BY_OR.fits(gaps[at]) and (alike or is_next)
        # "No balcony and desk" wants the desk; "I don't want a balcony and a desk" does not.
        by_and = (
            alike and gap == [Kind.AND] and (by_verb or qualities or (negation[0].kind is Kind.WITHOUT and is_next))
        )
        by_serial_comma = alike and gap == [Kind.COMMA, Kind.AND] and not is_next and (by_verb or qualities)
        if under_heading or by_or or by_and or by_serial_comma:
            end = at + 1
        elif not (gap == [Kind.COMMA] and alike and (by_verb or qualities or first.kind is not Kind.FURNITURE)):
            break
    return end


def _mark_musts(phrases: list[Phrase], gaps: list[list[Token]]) -> None:
    insisting = False
    for at, phrase in enumerate(phrases):
        if STARTS_AFRESH.search(gaps[at]):
            insisting = bool(INSISTS.search(gaps[at]))
        found = STRESSED.search(gaps[at + 1])
        stressed = bool(found and (found["end"] or has(found["be"], Kind.BE)))
        phrase.must |= insisting or stressed
        if stressed and at and [token.kind for token in gaps[at]] == [Kind.AND] and gaps[at + 1][0].word == "are":
            phrases[at - 1].must = True


def _mark_soft(phrases: list[Phrase], gaps: list[list[Token]]) -> None:
    heading = None
    for at, phrase in enumerate(phrases):
        before, after = SOFTENS_NEXT.search(gaps[at]), SOFTENS_LAST.search(gaps[at + 1])
        heading = before if before and has(before.tokens, Kind.COLON) else heading if LISTED.fits(gaps[at]) else None
        if (found := after or before or heading) and not phrase.must:
            phrase.optional |= has(found.tokens, Kind.OPTIONAL)
            phrase.hedged = True
        phrase.fallback = bool(FALLS_BACK_NEXT.search(gaps[at]) or FALLS_BACK_LAST.search(gaps[at + 1]))
