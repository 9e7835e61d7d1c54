"""Who is to live there: the policies that they need, and how many rooms."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from engine.homes.vocabulary.amenities import AMENITIES, HOME_KINDS
from engine.wishes.lexicon import Named, choice
from engine.wishes.rules.amounts import exactly, people_in
from engine.wishes.rules.patterns import BOUNDARY, Match, Rewrite, Rules
from engine.wishes.tokens import Kind, Token, has, merged, values

LARGE_DOG, POUNDS_IN_A_KILO = 50, 2.2  # in pounds; few weight limits are higher

HOUSEHOLD = Rules()


# Those whom a policy admits


@HOUSEHOLD.rule(
    "WHO before(any_but(STOP | WHO){0,8} ('kennels' | 'kennel' | 'sitter' | 'behind' | 'died' | 'passed'"
    " | ('staying' | 'stays') WITH | NOT 'coming' | NEEDLESS (WHO | ALLOW)))"
    " | ('lost' | 'rehomed' | 'buried' | 'miss') MY (WORD | LOOK){0,2} WHO"
    " | ('neighbor' | 'neighbors' | 'neighbour') WHO",
    example="the dog is going to kennels",
)
def left_behind(match: Match) -> Rewrite:
    """An animal that is not coming along asks for nothing."""
    return [merged(match.tokens, Kind.PERSON)]


_WEIGHT = "(COUNT | TOPIC) ('lb' | 'lbs' | 'kg' | 'kilo' | 'kilos')"


@HOUSEHOLD.rule(
    f"{_WEIGHT} WORD? WHO | WHO (IT | BE | OPEN | COMMA | 'weighs'){{0,2}} {_WEIGHT}", example="a 70 lb lab"
)
def dog_by_weight(match: Match) -> Rewrite:
    weight, unit = next(pair for pair in pairwise(match.tokens) if pair[0].kind in (Kind.COUNT, Kind.TOPIC))
    [admitted] = values(match.tokens, Kind.WHO)
    pounds = weight.value.low * (POUNDS_IN_A_KILO if unit.word.startswith("k") else 1) if weight.value else 0
    return [merged(match.tokens, Kind.WHO, AMENITIES["large_dogs"] if pounds >= LARGE_DOG else admitted)]


@HOUSEHOLD.rule("(BOTH | COUNT) (OF? MY)? (WORD | LOOK)? who:WHO", example="both our spaniels")
def several_dogs(match: Match) -> Rewrite:
    many = has(match.tokens, Kind.BOTH) or match.tokens[0].value.low > 1
    return (
        [merged(match.tokens, Kind.WHO, AMENITIES["several_dogs"])]
        if many and match.one("who").value.key == "dogs"
        else None
    )


@HOUSEHOLD.rule(
    "WHO ((AND | OR) WHO)? must:MUST? (WANT | BE){0,2} ALLOW"
    " | ALLOW (A | MY | COUNT | WORD | LOOK){0,3} WHO ((AND | OR) (A | MY)? WHO)?",
    example="kids must be welcome",
)
def policy(match: Match) -> Rewrite:
    admitted = [merged(match.tokens, Kind.AMENITY, Named(amenity)) for amenity in values(match.tokens, Kind.WHO)]
    asked = [] if match.preceding.kind in (Kind.NO, Kind.NOT) else match["must"] or [Token(Kind.WANT)]
    return [*asked, admitted[0], *([Token(Kind.AND), admitted[1]] if admitted[1:] else [])]


@HOUSEHOLD.rule("(NO | AVOID) who:WHO TOPIC? BE A? REJECTED", example="a place that bans pets is no good")
def ban_rejected(match: Match) -> Rewrite:
    return [Token(Kind.MUST), merged(match.tokens, Kind.AMENITY, Named(match.one("who").value))]


@HOUSEHOLD.rule(
    "(ALLOW TO | 'host' | 'throw' | 'hold') any_but(WHO | STOP){0,4} WHO"
    " | WHO before(any_but(STOP | WHO){0,10} ALLOW IT)",
    example="somewhere to host a big party",
)
def permission_sought(match: Match) -> Rewrite:
    [admitted] = values(match.tokens, Kind.WHO)
    return [Token(Kind.COMMA), Token(Kind.WANT), merged(match.tokens, Kind.AMENITY, Named(admitted))]


@HOUSEHOLD.rule(
    "('able' | 'allowed' | 'permitted') TO deed:((WORD | VERB) (A | MY | THE | WORD | TOPIC | LOOK){1,4})",
    example="I need to be able to register my address",
)
def unlisted_permission(match: Match) -> Rewrite:
    return [Token(Kind.WANT), merged(match["deed"], Kind.FREE)]


@HOUSEHOLD.rule("WHO", example="we have a dog")
def policy_implied(match: Match) -> Rewrite:
    """To have a dog is to need a home that takes one. "No pets" is as often said of oneself, so it asks nothing."""
    [token] = match.tokens
    is_denied = match.preceding.kind in (Kind.NO, Kind.WITHOUT, Kind.AVOID, Kind.OR)
    if token.value.key == "smoking" or (token.value.implied and not is_denied):
        return [replace(token, kind=Kind.AMENITY, value=Named(token.value))]
    return [replace(token, kind=Kind.PERSON)]


@HOUSEHOLD.rule(
    "('allow' | 'allows' | 'permit') (LOOK | WORD){0,2} (ANYWHERE | WORD)", example="it must allow chickens"
)
def unlisted_policy(match: Match) -> Rewrite:
    return [merged(match.tokens, Kind.FREE)]


@HOUSEHOLD.rule("ALLOW", example="I would take a studio")
def allows_no_one(match: Match) -> Rewrite:
    [token] = match.tokens
    kinds = {"take": Kind.WANT, "accept": Kind.WANT, "bringing": Kind.CURRENT, "bring": Kind.VERB}
    return [replace(token, kind=kinds.get(token.word, Kind.APPROVAL))]


# Counting rooms


def _at_least(number: float, words: Sequence[Token]) -> Token:
    return merged(words, Kind.COUNT, exactly(number, "least"))


@HOUSEHOLD.rule(
    "people:COUNT PERSON any_but(ROOM | STOP){0,6} (A | '1') ROOM (AND (A | '1')? ROOM)? ('per' PERSON | 'each')",
    example="three couples, a bedroom per couple",
)
def a_room_per_head(match: Match) -> Rewrite:
    count = _at_least(match.one("people").value.low, match.tokens)
    rooms = [token for token in match.tokens if token.kind is Kind.ROOM]
    return [token for room in rooms for token in (Token(Kind.COMMA), Token(Kind.WANT), count, room)]


@HOUSEHOLD.rule(
    "people:(COUNT WORD? (PERSON | AMENITY) | FIGURE) any_but(ROOM | COUNT | STOP){0,6} EACH"
    " (PERSON | WANT | MUST | HAS | VERB | WORD){1,3} (A | MY){1,2} room:(ROOM | ROOMS) (OF MY? A)?"
    " not_before(AND A)",
    example="three couples, and each couple gets a bedroom",
)
def each_gets_a_room(match: Match) -> Rewrite:
    people, room = match.one("people"), match.one("room")
    if people.kind is Kind.FIGURE and people.value.figure != "guests":
        return None
    own = match.tokens[len(match["people"]) :]
    count = _at_least(people.value.low, own)
    asked = [token for token in match["people"] if token.kind in (Kind.FIGURE, Kind.AMENITY)]
    rooms = merged(own, Kind.ROOM, room.value or choice("room", "bedrooms"))
    return [Token(Kind.COMMA), Token(Kind.WANT), *asked, Token(Kind.COMMA), count, rooms]


@HOUSEHOLD.rule(
    "rooms:(count:COUNT ROOM) (COMMA | AND | WITH){1,2} each:((A | '1') other:ROOM (FOR EACH | 'each' | 'apiece') OF?)"
    " before(COMMA | STOP | END | AND)",
    example="two bedrooms and a bathroom for each",
)
def one_for_each_room(match: Match) -> Rewrite:
    count = _at_least(match.one("count").value.low, match["each"])
    return [*match["rooms"], Token(Kind.COMMA), count, match.one("other")]


@HOUSEHOLD.rule(
    "count:COUNT room:ROOM any_but(ROOM | STOP | AND){0,4} AND A next:ORDINAL"
    f" ((TO | FOR | BECAUSE) any_but({BOUNDARY} | AND){{0,3}} (BECAUSE A? ROOM)? | before({BOUNDARY} | END))",
    example="two bedrooms plus a third for guests",
)
def one_more(match: Match) -> Rewrite:
    total = match.one("next").value
    if total != match.one("count").value.low + 1:
        return None
    return [_at_least(total, match.tokens), match.one("room")]


@HOUSEHOLD.rule(
    "(A | '1') room:ROOM FOR (MY? (PERSON | WORD))? (COMMA | AND | 'me and'){1,2}"
    " ('another' | A ('spare' | ORDINAL)? '1'"
    " | A 'spare' | '1') before(FOR | TO | BECAUSE | COMMA | STOP | END)",
    example="a bedroom for me and another for my son",
)
def and_another(match: Match) -> Rewrite:
    count = _at_least(2, match.tokens)
    return [Token(Kind.WANT), count, match.one("room")]


@HOUSEHOLD.rule(
    "rooms:(ROOM any_but(ROOM | STOP){0,3}) (COMMA | WITH | AND){1,2} one:('1' OF? IT? (MUST | WANT | TO){0,2} BE?"
    " (IN THE)? ('downstairs' | 'main' ('floor' | 'level') | FIGURE))",
    example="four bedrooms, one of them downstairs",
)
def one_downstairs(match: Match) -> Rewrite:
    if match.one("rooms").value.key != "bedrooms" or any(each.low for each in values(match["one"], Kind.FIGURE)):
        return None
    downstairs = merged(match["one"], Kind.AMENITY, Named(AMENITIES["downstairs_bedroom"]))
    return [*match["rooms"], Token(Kind.COMMA), downstairs]


@HOUSEHOLD.rule(
    "('each' | BOTH) (WANT | MUST) HAS? (A | MY){0,2} (ROOM | ROOMS)"
    " bath:(AND (A | MY){0,2} ('bath' | 'bathroom' | 'full bath' | 'full bathroom' | 'own bath' | 'own bathroom'))?",
    example="we each need a bedroom",
)
def each_needs_a_room(match: Match) -> Rewrite:
    """Children who are counted have parents, who need one too."""
    pairs = pairwise(match.context)
    children = [one.value.low for one, word in pairs if one.kind is Kind.COUNT and word.word in ("kids", "children")]
    people = children[0] + 1 if children else people_in(match.context) or 2
    count = _at_least(people, match.tokens)
    room = next(iter(values(match.tokens[: len(match.tokens) - len(match["bath"])], Kind.ROOM)), None)
    tokens = [Token(Kind.WANT), count, merged(match.tokens, Kind.ROOM, room or choice("room", "bedrooms"))]
    if match["bath"]:
        tokens += [Token(Kind.AND), count, merged(match["bath"], Kind.ROOM, choice("room", "bathrooms"))]
    return tokens


@HOUSEHOLD.rule(
    "(own:(A | COUNT) ROOM FOR any_but(AND | STOP){0,2} AND)? (A | '1') room:(ROOM | ROOMS)? FOR? 'each'"
    " ((FOR | OF) (MY | THE)? others:COUNT PERSON?)? ours:(AND ('ours' | 'mine' | '1' FOR))?"
    " not_before(WITH | HAS | ROOM | PIECE)",
    example="one bedroom for us and one each for our three kids",
)
def a_bedroom_each(match: Match) -> Rewrite:
    rooms = values(match.tokens, Kind.ROOM)
    people = match.one("others").value.low if match["others"] else people_in(match.context)
    if not (rooms or match["room"]):
        return None
    own = sum(token.value.low if token.value else 1 for token in match["own"]) + bool(match["ours"])
    count = merged(
        match.tokens, Kind.COUNT, exactly(own + (people or 1), None if people and not match["others"] else "least")
    )
    return [count, merged(match.tokens, Kind.ROOM, rooms[0] if rooms else choice("room", "bedrooms"))]


@HOUSEHOLD.rule(
    "full:COUNT room:ROOM (AND | COMMA) (A | '1') ('half bath' | 'powder room')", example="2 baths and a half bath"
)
def half_bath(match: Match) -> Rewrite:
    full, room = match.one("full"), match.one("room")
    if room.value.key != "bathrooms":
        return None
    return [
        replace(full, value=exactly(full.value.low + 0.5, full.value.bound)),
        merged(match.tokens[1:], Kind.ROOM, room.value),
    ]


@HOUSEHOLD.rule("COUNT OF THE before(ROOM)", example="one of the bedrooms has a desk")
def one_of_the_rooms(match: Match) -> Rewrite:
    return [merged(match.tokens, Kind.A)]


@HOUSEHOLD.rule(
    "count:COUNT 'double' 'rooms' | not_after(COUNT) ('double' | COUNT) ROOMS | ROOMS IN A?"
    " any_but(STOP | COMMA){0,2} home:(HOME | ANYWHERE)",
    example="a room in a house",
)
def room_to_rent(match: Match) -> Rewrite:
    if match["count"]:
        return [
            match.one("count"),
            merged(match.tokens[1:], Kind.ROOM, replace(choice("room", "bedrooms"), narrower=True)),
        ]
    if match.tokens[0].kind is Kind.COUNT and match.tokens[0].word != "single":
        return None
    if match.preceding.kind is Kind.COUNT or any(
        kind.key in ("hotel", "hostel") for kind in values(match.tokens, Kind.HOME)
    ):
        return None
    return [merged(match.tokens, Kind.HOME, HOME_KINDS["room"])]
