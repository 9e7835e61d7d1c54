"""Sentence by sentence: which phrases are wishes at all, which are insisted on, and which are alternatives."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from engine.wishes.lexicon import Choice, choice
from engine.wishes.negation import mark_negated, resolve_double_negatives
from engine.wishes.phrases import Phrase, gaps_of, phrases_of
from engine.wishes.scope import furnish_rooms, place_pieces
from engine.wishes.tokens import Kind, Token, drop, recast, shape

OFFICE_CHAIR = "Lounge Chair / Cafe Chair / Office Chair"
# The chairs that are meant beside each piece.
SEATS = {"Dining Table": "Dining Chair", "Desk": OFFICE_CHAIR, "Dressing Table": "Dressing Chair"}
LONGEST_HEADING = 6  # tokens
# "a balcony doesn't matter", "we already have a sofa"
ASIDE = r"X=?5[^X,&B]*(?=[,&B]|$)|5(?:[^,&Bv]|&(?![svm]))*"
# From "I" or "we" up to a word of wanting.
STORY = "s[^vm3,:B]*"


def read_clauses(tokens: Sequence[Token]) -> list[Phrase]:
    chatty = bool(re.search("s|[!q][^!ql]", shape(tokens)))
    phrases: list[Phrase] = []
    room = None
    for sentence in _sentences(tokens):
        sentence = place_pieces(_without_story(resolve_double_negatives(drop(sentence, ASIDE)), chatty))
        mark_negated(sentence)
        _mark_musts(sentence)
        room = furnish_rooms(sentence, room)
        _share_forwards(sentence)
        _share_backwards(sentence)
        phrases += phrases_of(sentence)
    return phrases


def _sentences(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """Each line of a list comes with a copy of the list's heading in front."""
    tokens = recast(tokens, "q(?=s?[0-4]{1,2}[vT]?(?:[!,l]|$))", Kind.COLON)  # "Balcony? No thanks."
    heading: list[Token] = []
    for match in re.finditer(r"([^!ql]+)([!ql]*)", shape(tokens)):
        sentence, (kinds, ending) = list(tokens[match.start() : match.end(1)]), match.groups()
        if kinds.endswith(":") or ("l" in ending and re.fullmatch("[1s]{0,2}[vm34y]h?", kinds)):
            heading = [*drop(sentence[-LONGEST_HEADING:], ":$"), Token(Kind.COLON)]
            yield sentence
            continue
        yield sentence if ":" in kinds else [*map(_copied, heading), *sentence]
        if "ll" in ending:
            heading = []


def _copied(token: Token) -> Token:
    return replace(token, value=replace(token.value)) if token.kind is Kind.PHRASE else token


def _without_story(tokens: list[Token], chatty: bool) -> list[Token]:
    """Blank what people say about themselves, and unknown words where nothing suggests that they are wished for."""
    kinds = f"!{shape(tokens)}!"
    story = {place for match in re.finditer(STORY, kinds) for place in range(*match.span())}
    kept = []
    for place, token in enumerate(tokens, 1):
        if token.kind is Kind.PHRASE:
            phrase, before, after = token.value, kinds[place - 1], kinds[place + 1]
            unknown_word = phrase.kind is Kind.LOOK and not phrase.vivid and not phrase.article
            if unknown_word and before == "1" and after not in ",&B:!":
                continue  # a verb, as in "I don't relish a balcony"
            if unknown_word and before == "i" and phrase.look.istitle() and place not in story:
                phrase.kind, phrase.text, phrase.look = Kind.PLACE, phrase.look, ""
            if chatty and not phrase.vivid and phrase.kind is not Kind.LOOK:
                phrase.look = ""
            if _is_story(phrase, before, after, place in story, chatty):
                token = Token(Kind.TOPIC)
        kept.append(token)
    return kept


def _is_story(phrase: Phrase, before: str, after: str, about_writer: bool, chatty: bool) -> bool:
    if phrase.kind is not Kind.LOOK:
        # "I work in an office", "I live in a studio"
        return about_writer and phrase.kind in (Kind.ROOM, Kind.STUDIO) and before == "i" and after in "!,B&"
    if about_writer or "P" in (before, after):
        return not (phrase.vivid and before in "wv")
    is_verb = before in "j=" or (after in "Xo" and not phrase.article)
    asked_for = before in "vwm02" or phrase.article == "a"
    return not phrase.vivid and (is_verb or phrase.article == "t" or (chatty and not asked_for))


def _mark_musts(tokens: Sequence[Token]) -> None:
    phrases, gaps = phrases_of(tokens), gaps_of(tokens)
    next_words = [following.text for token, following in pairwise([*tokens, Token(Kind.STOP)]) if token.kind == "X"]
    insisting = False
    for place, phrase in enumerate(phrases):
        before, after = gaps[place], gaps[place + 1]
        if re.search("[Bsvym=]", before):
            insisting = bool(re.search("(?<!=)m[^,&Bsym]*$", before))
        # "a desk is a must", "a desk, and that is essential", "desk (required), lamp"
        follows = re.match("(?:,?[B&]?T)?[=,:]{0,2}m(?![hj=:0-3])", after)
        stressed = follows and ("=" in follows[0] or place + 1 == len(phrases) or re.search("m[,&B]", after))
        phrase.must |= insisting or bool(stressed)
        if stressed and place and before == "&" and next_words[place] == "are":
            phrases[place - 1].must = True


def _neighbours(tokens: Sequence[Token]) -> list[tuple[Phrase, str, Phrase]]:
    phrases = phrases_of(tokens)
    return list(zip(phrases, gaps_of(tokens)[1:], phrases[1:], strict=False))


def _share_forwards(tokens: Sequence[Token]) -> None:
    """In "a leather sofa or armchair" both are leather; in "a desk and a chair" it is an office chair."""
    for first, gap, second in _neighbours(tokens):
        if not (first.kind is second.kind is Kind.PIECE and first.head and second.head):
            continue
        if not (second.qualities or second.article or second.amount or first.negated):
            second.qualities = first.qualities if gap == "/" else []
            second.likely_qualities = first.qualities if gap == "&" else []
        if second.head.name == "chair" and (seat := SEATS.get(min(first.head.core))):
            accepted = frozenset([seat, OFFICE_CHAIR]) if second.amount else second.head.accepted
            second.head = replace(second.head, core=frozenset([seat]), accepted=accepted)


def _share_backwards(tokens: Sequence[Token]) -> None:
    """Alternatives, "a desk or a table in the study", and "a sofa and a chair, both leather"."""
    in_list = False
    shared: list[Choice] = []
    for first, gap, second in reversed(_neighbours(tokens)):
        either = bool(re.fullmatch(",?/[/yvhwi,]{0,3}", gap))
        # "Balcony, terrace or patio" is one list, but "desk, sofa or armchair" may well be two wishes.
        outdoors = first.head is not None and first.head.core <= choice("room", "outdoors").core
        in_list = either or (in_list and gap == "," and outdoors and second.kind is Kind.ROOM and not first.amount)
        second.alternative = in_list and not (first.negated or second.negated)
        if first.kind in (Kind.PIECE, Kind.FURNITURE) and not first.room and (either or gap in ("&", ",", ",&")):
            first.room = second.room if either else None
            first.likely_room = first.likely_room or second.room or second.likely_room
        if second.kind is Kind.FURNITURE and first.kind is Kind.PIECE and (second.article == "d" or "d" in gap):
            shared, second.qualities = second.qualities, []
        elif gap != "&":
            shared = []
        if first.kind is Kind.PIECE and not first.qualities:
            first.qualities = shared
            # "a desk and a bed in oak", "a desk, oak"
            if (gap == "&" and second.qualities_follow) or (gap == "," and second.kind is Kind.FURNITURE):
                first.likely_qualities = [] if first.negated or second.negated else second.qualities
            # Any piece can have a style, whereas "a desk and sofa in leather" asks for no leather desk.
            if gap == "&" and not (second.article or second.amount):
                first.qualities = shared or [each for each in first.likely_qualities if each.field == "style"]
