"""How a sentence's phrases bear on each other: which are meant, which negated, which insisted on, and where."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from engine.search.lexicon import Choice, choice
from engine.search.phrases import Phrase
from engine.search.tokens import Kind, Token, drop, recast, rewrite, shape

# The chairs that are meant beside each piece.
SEATS = {
    "Dining Table": "Dining Chair",
    "Desk": "Lounge Chair / Cafe Chair / Office Chair",
    "Dressing Table": "Dressing Chair",
}
CLAUSE_END = r"(?=[,&B]|$)"


@dataclass
class Context:
    """What earlier sentences pass on: a list's heading, and the room that "it" stands for."""

    chatty: bool
    heading: Sequence[Token] = ()
    room: Choice | None = None


def read_clauses(tokens: Sequence[Token], chatty: bool) -> list[Phrase]:
    context = Context(chatty)
    return [phrase for sentence in _sentences(tokens, context) for phrase in _read(sentence, context)]


def _sentences(tokens: Sequence[Token], context: Context) -> Iterator[list[Token]]:
    """Each line of a list comes with the list's heading in front."""
    tokens = recast(tokens, "q(?=s?[0-4]{1,2}[vT]?(?:[!,l]|$))", Kind.COLON)  # "Balcony? No thanks."
    kinds = shape(tokens)
    for match in re.finditer(r"([^!ql]+)([!ql]*)", kinds):
        sentence = list(tokens[match.start() : match.end(1)])
        if match[1].endswith(":") or (re.fullmatch("[1s]*[vm3y]h?", match[1]) and "l" in match[2]):
            context.heading = [*sentence[-6:], Token(Kind.COLON)]
            yield sentence
        else:
            heading = [] if ":" in match[1] else context.heading
            yield [
                replace(token, value=token.value and replace(token.value)) for token in heading if token.kind != "C"
            ] + sentence
            if "ll" in match[2]:
                context.heading = ()


def _read(tokens: list[Token], context: Context) -> list[Phrase]:
    tokens = drop(tokens, rf"X=?5[^X,&B]*{CLAUSE_END}|5(?:[^,&Bv]|&(?![svm]))*")
    tokens = recast(tokens, "[013][^X,&BP012]{0,8}2", Kind.MUST)  # "can't live without"
    tokens = rewrite(tokens, "[02]X=a?4", lambda run: [Token(Kind.MUST), run[1]])  # "no lift is a deal-breaker"
    tokens = _place_pieces(_without_story(tokens, context.chatty))
    _negate(tokens)
    _insist(tokens)
    _furnish_rooms(tokens, context)
    _link_neighbours(tokens)
    return _phrases(tokens)


def _phrases(tokens: Sequence[Token]) -> list[Phrase]:
    return [token.value for token in tokens if token.kind is Kind.PHRASE]


def _gaps(tokens: Sequence[Token]) -> list[str]:
    """The kinds before each phrase, and after the last."""
    return shape(tokens).split(Kind.PHRASE)


def _without_story(tokens: list[Token], chatty: bool) -> list[Token]:
    """Drop what people say about themselves, and unknown words where nothing suggests that they are wished for."""
    kinds = shape(tokens)
    story = {place for match in re.finditer("s[^vm3,:B]*", kinds) for place in range(*match.span())}
    kept = []
    for place, token in enumerate(tokens):
        if token.kind is Kind.PHRASE:
            phrase, before, after = token.value, kinds[max(place - 1, 0) : place], kinds[place + 1 : place + 2]
            if before == "i" and phrase.kind is Kind.LOOK and phrase.look.istitle() and not phrase.article:
                if place not in story:
                    phrase.kind, phrase.text, phrase.look = Kind.PLACE, phrase.look, ""
            elif phrase.kind is Kind.LOOK and before == "1" and not phrase.vivid and not phrase.article and after != "":
                if after not in ",&B:":
                    continue  # a verb: "I don't relish a balcony"
            if _is_story(phrase, before, after, place in story, chatty):
                token = Token(Kind.TOPIC)
        kept.append(token)
    return kept


def _is_story(phrase: Phrase, before: str, after: str, about_writer: bool, chatty: bool) -> bool:
    asked_for = before in ("v", "w", "m", "0", "2") or phrase.article == "a"
    if phrase.kind is not Kind.LOOK:
        if not phrase.vivid and chatty:
            phrase.look = ""
        return about_writer and phrase.kind is Kind.ROOM and before == "i" and not after
    if about_writer or after == "P" or before == "P":
        return not (phrase.vivid and before in ("w", "v"))
    is_verb = before in ("j", "=") or (after == "X" and not phrase.article)
    return not phrase.vivid and (is_verb or phrase.article == "t" or (chatty and not asked_for))


def _place_pieces(tokens: list[Token]) -> list[Token]:
    """ "A desk in the bedroom or the study": the rooms become part of the piece's phrase."""

    def place(run: list[Token]) -> list[Token]:
        piece, *rooms = _phrases(run)
        if piece.kind not in (Kind.PIECE, Kind.FURNITURE) and piece.text != "beds":
            return run
        if (
            rooms[0].kind is not Kind.ROOM
            or rooms[0].text in ("bed", "beds")
            or (rooms[0].amount
            and rooms[0].article == "a")
        ):
            return run
        _as_furniture(piece)
        piece.room, piece.every = rooms[0].head, rooms[0].article in ("e", "d")
        if len(rooms) > 1 and rooms[1].kind is Kind.ROOM and run[-2].kind is not Kind.AND:
            piece.room |= rooms[1].head
            return run[:1]
        return run[:1] + run[shape(run).index("X", 1) + 1 :]

    return rewrite(tokens, "X[vmy=jT]{0,4}[if]X(?:/i?X(?![if]X))?", place)


def _as_furniture(phrase: Phrase) -> None:
    """Inside a room, "two beds" are no bedrooms."""
    if phrase.kind is Kind.ROOM and phrase.text in ("bed", "beds"):
        phrase.kind, phrase.head = Kind.PIECE, choice("category", "beds")


def _negate(tokens: Sequence[Token]) -> None:
    phrases, gaps = _phrases(tokens), _gaps(tokens)
    for place, phrase in enumerate(phrases):
        # "balcony not needed", "leather is a no-go", "study: no"
        ending = ",&B" if place + 1 < len(phrases) else ",&B$"
        after = re.match(r"[=:Tas]{0,4}(?:4|[013][^P,&B]*)([,&B$])|[=Ta]{0,3}4()", f"{gaps[place + 1]}$")
        if after and (after[1] or "") in ending:
            for earlier in range(place, -1, -1):
                phrases[earlier].negated = True
                if gaps[earlier] != "/" and not (gaps[earlier] == "&" and phrase.plural):
                    break
        if trigger := re.search(r"([0-3])[^P,&Bs0-3]*$|([3])s[vm]=?$", gaps[place][-12:]):
            for follower in range(place, _end_of_list(phrases, gaps, place, trigger[0])):
                phrases[follower].negated = True


def _end_of_list(phrases: list[Phrase], gaps: list[str], start: int, trigger: str) -> int:
    """Where a negation that begins at phrase `start` stops. "No A, B or C" covers all three, "no A, B, C" only A."""
    first, end, is_verb = phrases[start], start + 1, trigger[0] in "13"
    for place in range(start + 1, len(phrases)):
        phrase, gap = phrases[place], gaps[place]
        both_qualities = first.kind is phrase.kind is Kind.FURNITURE
        alike = not phrase.amount and (phrase.article == first.article or (is_verb and phrase.plural != first.plural))
        if (":" in trigger and re.fullmatch("[,&/]+", gap)) or (re.fullmatch(",?/[oiwfvh]?", gap) and (alike or end == place)):
            end = place + 1
        elif gap in ("&", ",&") and alike and (is_verb or both_qualities or (trigger[0] == "2" and end == place)):
            if gap == ",&" and end == place:
                break
            end = place + 1
        elif not (gap == "," and alike and (is_verb or both_qualities or first.kind is not Kind.FURNITURE)):
            break
    return end


def _insist(tokens: Sequence[Token]) -> None:
    phrases, gaps = _phrases(tokens), _gaps(tokens)
    insisting = False
    for place, phrase in enumerate(phrases):
        if re.search("[Bsvym=]", gaps[place]):
            insisting = bool(re.search("m[^,&Bsy]*$", gaps[place][-8:])) and "=m" not in gaps[place]
        phrase.must |= insisting
        follows = re.match("(?:,?BT|,T)?[=,:]{0,2}m(?![hj=:0-3])", gaps[place + 1])
        if follows and ("=" in follows[0] or place + 1 == len(phrases) or re.search("m[,&B]", gaps[place + 1])):
            phrase.must = True
            if place and gaps[place] == "&" and _verb_after(tokens, phrase) == "are":
                phrases[place - 1].must = True


def _verb_after(tokens: Sequence[Token], phrase: Phrase) -> str:
    return next(following.text for token, following in pairwise(tokens) if token.value is phrase)


def _furnish_rooms(tokens: Sequence[Token], context: Context) -> None:
    """ "A bedroom with a desk and a lamp". Where the room's reach is in doubt, it is only the likely one."""
    phrases, gaps = _phrases(tokens), _gaps(tokens)
    room = context.room if re.fullmatch(",?T[vmhw0-2]+", gaps[0]) else None
    certain, listing, every = True, False, False
    for place, phrase in enumerate(phrases):
        before, after = gaps[place], gaps[place + 1]
        if room and certain and before in ("w", "h") and phrase.text == "beds":
            _as_furniture(phrase)
        if phrase.kind is Kind.ROOM and not phrase.negated:
            fronted = before.endswith(("i", "f")) and phrase.article == "t"
            one_of_them = re.fullmatch("[,&]?[Ce][wh]", after)
            linked = re.fullmatch("(?:,?T)?[vmjy=1]{0,4}[whv2:][:whvmy02]{0,3}", after)
            room = phrase.head if fronted or one_of_them or linked or not after else None
            certain = bool(
                fronted or one_of_them or (linked and (not phrase.amount or "h" in after or phrase.article == "t"))
            )
            certain &= phrase.text not in ("bed", "beds") or bool(one_of_them)
            listing, every = fronted or ":" in after, phrase.article in ("e", "d") or "e" in after
            furnished = place + 1 < len(phrases) and phrases[place + 1].kind in (Kind.PIECE, Kind.FURNITURE)
            phrase.names_a_place = fronted or (certain and furnished and not one_of_them)
        elif phrase.kind in (Kind.PIECE, Kind.FURNITURE) and room and not phrase.room:
            if place and phrases[place - 1].kind is not Kind.ROOM and not listing and re.search("[,BsvH]", before):
                certain = False
            phrase.room, phrase.likely_room = (room, None) if certain else (None, room)
            phrase.every = every and certain
        elif phrase.kind is not Kind.LOOK:
            room = None
    last = phrases[-1] if phrases else None
    context.room = (
        last.head
        if last and last.kind is Kind.ROOM and len(phrases) == 1 and not last.amount and "H" not in gaps[0]
        else room
        if certain
        else None
    )


def _link_neighbours(tokens: Sequence[Token]) -> None:
    """Alternatives, and what neighbours share: "a leather sofa or armchair", "a desk and a lamp in the study"."""
    phrases, gaps = _phrases(tokens), _gaps(tokens)
    pairs = list(zip(pairwise(phrases), gaps[1:], strict=False))
    for (first, second), gap in pairs:
        if first.kind is Kind.PIECE and second.kind is Kind.PIECE and first.head and second.head:
            if first.qualities and not (second.qualities or second.article or second.amount or first.negated):
                second.qualities = first.qualities if gap == "/" else []
                second.likely_qualities = first.qualities if gap == "&" else []
            if second.head.name == "chair" and (seat := SEATS.get(min(first.head.core))):
                accepted = frozenset([seat, SEATS["Desk"]]) if second.amount else second.head.accepted
                second.head = replace(second.head, core=frozenset([seat]), accepted=accepted)
    in_list = False
    for (first, second), gap in reversed(pairs):
        either = bool(re.fullmatch(",?/[yvhwi,]{0,2}", gap))
        alike = first.kind is second.kind and first.article == second.article and not first.amount
        # "Balcony, terrace or patio" is one list; "desk, sofa or armchair" may be two wishes, so only rooms chain.
        in_list = either or (in_list and gap == "," and alike and _is_outdoors(first))
        second.alternative = in_list and not (first.negated or second.negated)
        if second.kind is Kind.FURNITURE and (second.article in ("d", "e") or gap.endswith(("di", "ei"))):
            _share_qualities(phrases, second)
        if first.kind in (Kind.PIECE, Kind.FURNITURE) and not first.room and (either or gap == "&"):
            first.room = second.room if either else None
            first.likely_room = first.likely_room or second.room or second.likely_room


def _is_outdoors(phrase: Phrase) -> bool:
    return phrase.head is not None and phrase.head.core <= choice("room", "outdoors").core


def _share_qualities(phrases: list[Phrase], shared: Phrase) -> None:
    """ "A sofa and a chair, both leather"."""
    for phrase in phrases:
        if phrase is shared:
            break
        if phrase.kind is Kind.PIECE and not phrase.negated and not phrase.qualities:
            phrase.qualities = shared.qualities
