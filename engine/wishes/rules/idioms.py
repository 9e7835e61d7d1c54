"""Turns of phrase, put into the plain words and order that the later rules read."""

from dataclasses import replace
from itertools import pairwise

from engine.homes.vocabulary.amenities import AMENITIES, HOME_KINDS
from engine.homes.vocabulary.tables import EXTRAS
from engine.wishes.lexicon import Named, choice
from engine.wishes.places import POSTCODE
from engine.wishes.rules.amounts import exactly, people_in
from engine.wishes.rules.patterns import BOUNDARY, Match, Rewrite, Rules
from engine.wishes.spelling import DASH
from engine.wishes.tokens import Kind, Token, has, merged, values

SMALL_WORDS = Rules()  # before amounts are read
IDIOMS = Rules()  # after
NAME = "(ROOM | PIECE | AMENITY)"
LARGE_DOG, POUNDS_IN_A_KILO = 50, 2.2  # in pounds; few weight limits are higher


def _as(kind: Kind, match: Match) -> list[Token]:
    return [merged(match.tokens, kind)]


@SMALL_WORDS.rule("subject:SUBJECT 'would'", example="I'd kill for a balcony")
def would(match: Match) -> Rewrite:
    return [match.one("subject"), Token(Kind.WANT)]


@SMALL_WORDS.rule("(WORD | LOOK | 'green') ('space' | 'spaces' | 'area')", example="green space")
def kind_of_space(match: Match) -> Rewrite:
    return _as(Kind.LOOK if has(match.tokens, Kind.LOOK) else Kind.WORD, match)


@SMALL_WORDS.rule("after(ANYWHERE | HOME | 'where') SUBJECT ('can' | 'could')", example="somewhere I can keep hens")
def where_we_can(match: Match) -> Rewrite:
    return _as(Kind.WANT, match)


@SMALL_WORDS.rule("after(COMMA) ('not just' | 'not only')", example="a bathtub, not just a shower")
def not_just(match: Match) -> Rewrite:
    return _as(Kind.INDIFFERENT, match)


@SMALL_WORDS.rule("after(QUALITY) 'looking'", example="an antique-looking armchair")
def looking(match: Match) -> Rewrite:
    return _as(Kind.SUFFIX, match)


@SMALL_WORDS.rule(
    "'rather' liked:(any_but(STOP | LINE | COMMA | 'than'){1,8}) 'than'",
    example="I'd rather camp than share a bathroom",
)
def rather_than(match: Match) -> Rewrite:
    liked = match["liked"] if has(match["liked"], Kind.HAS, Kind.BE) and not has(match["liked"], Kind.NOT) else []
    return [*liked, Token(Kind.COMMA), replace(match.tokens[-1], kind=Kind.AVOID)]


@SMALL_WORDS.rule(
    "after(BE) ('getting' | 'becoming')? FILLER? 'too' (LOOK | WORD)", example="stairs are getting too hard"
)
def too_much_so(match: Match) -> Rewrite:
    return _as(Kind.REJECTED, match)


@SMALL_WORDS.rule("'0' before(AMENITY)", example="zero carpet")
def zero(match: Match) -> Rewrite:
    return _as(Kind.NO, match)


@SMALL_WORDS.rule("FILLER", example="a really big sofa")
def filler(match: Match) -> Rewrite:
    return []


@SMALL_WORDS.rule("'never again' SUBJECT (HAS | VERB)", example="never again will I have a carpet")
def never_again(match: Match) -> Rewrite:
    return _as(Kind.AVOID, match)


@SMALL_WORDS.rule("after(BOUND) (MY | THE) 'current' before(NUMBER)", example="larger than our current 80 sqm")
def compared_with_the_current(match: Match) -> Rewrite:
    return []


@SMALL_WORDS.rule("NOT (BE | 'that' | 'so')? CARE", example="parking doesn't really matter")
def does_not_matter(match: Match) -> Rewrite:
    return _as(Kind.INDIFFERENT, match)


@SMALL_WORDS.rule("CARE", example="stairs are a problem")
def matters(match: Match) -> Rewrite:
    word = match.tokens[0].word
    return _as(Kind.MUST if word == "a priority" else Kind.REJECTED if word.startswith("a") else Kind.APPROVAL, match)


@SMALL_WORDS.rule("NOT ('need' | 'require')", example="I don't really need a desk")
def not_needed(match: Match) -> Rewrite:
    return _as(Kind.NEEDLESS, match)


@SMALL_WORDS.rule(
    "MY ('ideal' | 'perfect' | 'next' | 'new') before(ANYWHERE | HOME)", example="our ideal home has a desk"
)
def home_to_be(match: Match) -> Rewrite:
    return [merged(match.tokens, Kind.WANT), Token(Kind.A)]


@SMALL_WORDS.rule("(MY | THE) owned:(A | AMENITY | ROOM)", example="our own garden")
def of_our_own(match: Match) -> Rewrite:
    owned = match.one("owned")
    if not owned.word.startswith("own"):
        return None
    return [owned] if owned.kind is Kind.A else [Token(Kind.A), owned]


@SMALL_WORDS.rule("condition:(IF (IT | SUBJECT | THE? ANYWHERE)) PAST", example="if it had a balcony")
def wishful_past(match: Match) -> Rewrite:
    return [*match["condition"], Token(Kind.WANT)]


@SMALL_WORDS.rule("'no more' COMMA? AND? NO ('fewer' | 'than')?", example="two bedrooms, no more, no less")
def no_more_no_less(match: Match) -> Rewrite:
    return [merged(match.tokens, Kind.BOUND, "exactly")]


# Negation inside words and verbs


@IDIOMS.rule(
    f"thing:({NAME} | QUALITY | WORD | SURFACE | WHO) ('free' | 'less') not_before({NAME} not_after(ROOM)) room:ROOM?",
    example="carpet-free bedroom",
)
def free_of(match: Match) -> Rewrite:
    thing, suffix = match.tokens[:2]
    if thing.kind is Kind.WHO:
        thing = merged([thing], Kind.AMENITY, Named(thing.value))
    elif thing.text.endswith("parking") or (thing.kind is Kind.WORD and thing.source[thing.end] != "-"):
        return None
    where = [Token(Kind.IN), Token(Kind.THE, "the"), *match["room"]] if match["room"] else []
    return [Token(Kind.COMMA), replace(suffix, kind=Kind.NO), thing, *where, Token(Kind.COMMA)]


@IDIOMS.rule(f"one:{NAME} OR (NO | NOT) (other:{NAME} | before({BOUNDARY} | END))", example="lift or no lift")
def either_way(match: Match) -> Rewrite:
    is_same = all(other.value == match.one("one").value for other in match["other"])
    return _as(Kind.TOPIC, match) if is_same else None


@IDIOMS.rule(f"'keep' thing:(any_but({BOUNDARY}){{1,4}}) 'out' OF?", example="keep the TV out of the bedroom")
def keep_out(match: Match) -> Rewrite:
    return [Token(Kind.NO), *match["thing"], Token(Kind.IN)]


@IDIOMS.rule("'non' qualities:(QUALITY SUFFIX?) piece:PIECE", example="non-leather sofa")
def piece_that_is_not(match: Match) -> Rewrite:
    return [match.one("piece"), Token(Kind.NOT), *match["qualities"]]


@IDIOMS.rule(
    "(NO | NOT | WITHOUT | AVOID) qualities:(QUALITY (OR? QUALITY)? SUFFIX?) (FOR | IN) THE piece:PIECE",
    example="anything but leather for the sofa",
)
def not_for_that_piece(match: Match) -> Rewrite:
    return piece_that_is_not(match)


@IDIOMS.rule(
    f"thing:({NAME} | HOME) mark:(COMMA | QUESTION) before((QUALITY SUFFIX? | NO | SUBJECT?"
    " (INDIFFERENT | NEEDLESS | AVOID | REJECTED | NOT WANT?) IT?) (COMMA | STOP | LINE | END))",
    example="Balcony? No thanks.",
)
def answer(match: Match) -> Rewrite:
    mark = match.one("mark")
    return [match.one("thing"), Token(Kind.COLON)] if mark.kind is Kind.QUESTION or mark.word == DASH else None


# Those whom a policy admits


@IDIOMS.rule(
    "WHO before(any_but(STOP | WHO){0,8} ('kennels' | 'kennel' | 'sitter' | 'behind' | 'died' | 'passed'"
    " | ('staying' | 'stays') WITH | NOT 'coming' | NEEDLESS (WHO | ALLOW)))"
    " | ('lost' | 'rehomed' | 'buried' | 'miss') MY (WORD | LOOK){0,2} WHO"
    " | ('neighbor' | 'neighbors' | 'neighbour') WHO",
    example="the dog is going to kennels",
)
def left_behind(match: Match) -> Rewrite:
    """An animal that is not coming along asks for nothing."""
    return _as(Kind.PERSON, match)


_WEIGHT = "(COUNT | TOPIC) ('lb' | 'lbs' | 'kg' | 'kilo' | 'kilos')"


@IDIOMS.rule(f"{_WEIGHT} WORD? WHO | WHO (IT | BE | OPEN | COMMA | 'weighs'){{0,2}} {_WEIGHT}", example="a 70 lb lab")
def dog_by_weight(match: Match) -> Rewrite:
    weight, unit = next(pair for pair in pairwise(match.tokens) if pair[0].kind in (Kind.COUNT, Kind.TOPIC))
    [admitted] = values(match.tokens, Kind.WHO)
    pounds = weight.value.low * (POUNDS_IN_A_KILO if unit.word.startswith("k") else 1) if weight.value else 0
    return [merged(match.tokens, Kind.WHO, AMENITIES["large_dogs"] if pounds >= LARGE_DOG else admitted)]


@IDIOMS.rule("(BOTH | COUNT) (OF? MY)? (WORD | LOOK)? who:WHO", example="both our spaniels")
def several_dogs(match: Match) -> Rewrite:
    many = has(match.tokens, Kind.BOTH) or match.tokens[0].value.low > 1
    return (
        [merged(match.tokens, Kind.WHO, AMENITIES["several_dogs"])]
        if many and match.one("who").value.key == "dogs"
        else None
    )


@IDIOMS.rule(
    "WHO ((AND | OR) WHO)? must:MUST? (WANT | BE){0,2} ALLOW"
    " | ALLOW (A | MY | COUNT | WORD | LOOK){0,3} WHO ((AND | OR) (A | MY)? WHO)?",
    example="kids must be welcome",
)
def policy(match: Match) -> Rewrite:
    admitted = [merged(match.tokens, Kind.AMENITY, Named(amenity)) for amenity in values(match.tokens, Kind.WHO)]
    asked = [] if match.preceding.kind in (Kind.NO, Kind.NOT) else match["must"] or [Token(Kind.WANT)]
    return [*asked, admitted[0], *([Token(Kind.AND), admitted[1]] if admitted[1:] else [])]


@IDIOMS.rule("(NO | AVOID) who:WHO TOPIC? BE A? REJECTED", example="a place that bans pets is no good")
def ban_rejected(match: Match) -> Rewrite:
    return [Token(Kind.MUST), merged(match.tokens, Kind.AMENITY, Named(match.one("who").value))]


@IDIOMS.rule("WHO", example="we have a dog")
def policy_implied(match: Match) -> Rewrite:
    """To have a dog is to need a home that takes one. "No pets" is as often said of oneself, so it asks nothing."""
    [token] = match.tokens
    is_denied = match.preceding.kind in (Kind.NO, Kind.WITHOUT, Kind.AVOID, Kind.OR)
    if token.value.key == "smoking" or (token.value.implied and not is_denied):
        return [replace(token, kind=Kind.AMENITY, value=Named(token.value))]
    return [replace(token, kind=Kind.PERSON)]


@IDIOMS.rule("('allow' | 'allows' | 'permit') (LOOK | WORD){0,2} (ANYWHERE | WORD)", example="it must allow chickens")
def unlisted_policy(match: Match) -> Rewrite:
    return _as(Kind.FREE, match)


@IDIOMS.rule("ALLOW", example="I would take a studio")
def allows_no_one(match: Match) -> Rewrite:
    [token] = match.tokens
    kinds = {"take": Kind.WANT, "accept": Kind.WANT, "bringing": Kind.CURRENT, "bring": Kind.VERB}
    return [replace(token, kind=kinds.get(token.word, Kind.APPROVAL))]


# Counting rooms


@IDIOMS.rule(
    "people:COUNT PERSON any_but(ROOM | STOP){0,6} (A | '1') ROOM (AND (A | '1')? ROOM)? ('per' PERSON | 'each')",
    example="three couples, a bedroom per couple",
)
def a_room_per_head(match: Match) -> Rewrite:
    count = merged(match.tokens, Kind.COUNT, exactly(match.one("people").value.low, "least"))
    rooms = [token for token in match.tokens if token.kind is Kind.ROOM]
    return [token for room in rooms for token in (Token(Kind.COMMA), Token(Kind.WANT), count, room)]


@IDIOMS.rule(
    "(A | '1') room:ROOM FOR (MY? (PERSON | WORD))? (COMMA | AND | 'me and'){1,2}"
    " ('another' | A ('spare' | ORDINAL)? '1'"
    " | A 'spare' | '1') before(FOR | TO | BECAUSE | COMMA | STOP | END)",
    example="a bedroom for me and another for my son",
)
def and_another(match: Match) -> Rewrite:
    count = merged(match.tokens, Kind.COUNT, exactly(2, "least"))
    return [Token(Kind.WANT), count, match.one("room")]


@IDIOMS.rule(
    "after(ROOM) (COMMA | WITH | AND){1,2} '1' OF? IT? BE? (IN THE)?"
    " ('downstairs' | 'main' ('floor' | 'level') | FIGURE)",
    example="four bedrooms, one of them downstairs",
)
def one_downstairs(match: Match) -> Rewrite:
    if match.preceding.value.key != "bedrooms" or any(each.low for each in values(match.tokens, Kind.FIGURE)):
        return None
    return [Token(Kind.COMMA), merged(match.tokens[1:], Kind.AMENITY, Named(AMENITIES["downstairs_bedroom"]))]


@IDIOMS.rule(
    "('each' | BOTH) (WANT | MUST) HAS? (A | MY){0,2} (ROOM | ROOMS)"
    " bath:(AND (A | MY){0,2} ('bath' | 'bathroom' | 'full bath' | 'full bathroom' | 'own bath' | 'own bathroom'))?",
    example="we each need a bedroom",
)
def each_needs_a_room(match: Match) -> Rewrite:
    """Children who are counted have parents, who need one too."""
    pairs = pairwise(match.context)
    children = [one.value.low for one, word in pairs if one.kind is Kind.COUNT and word.word in ("kids", "children")]
    people = children[0] + 1 if children else people_in(match.context) or 2
    count = merged(match.tokens, Kind.COUNT, exactly(people, "least"))
    room = next(iter(values(match.tokens[: len(match.tokens) - len(match["bath"])], Kind.ROOM)), None)
    tokens = [Token(Kind.WANT), count, merged(match.tokens, Kind.ROOM, room or choice("room", "bedrooms"))]
    if match["bath"]:
        tokens += [Token(Kind.AND), count, merged(match["bath"], Kind.ROOM, choice("room", "bathrooms"))]
    return tokens


@IDIOMS.rule(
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


@IDIOMS.rule(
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


@IDIOMS.rule("COUNT OF THE before(ROOM)", example="one of the bedrooms has a desk")
def one_of_the_rooms(match: Match) -> Rewrite:
    return _as(Kind.A, match)


@IDIOMS.rule(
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


# Names


@IDIOMS.rule(
    "low:(FIGURE (HOME | ANYWHERE)?) COMMA? (OR | 'or higher' | 'or above')"
    " any_but(STOP | AMENITY | ROOM | PRICE){0,6} (IF | WITH)"
    " (IT | BE | HAS | A | THE | ANYWHERE){0,4} lift:('lift' | 'elevator')",
    example="ground floor, or higher up if there is a lift",
)
def low_or_with_a_lift(match: Match) -> Rewrite:
    figure, *home = match["low"]
    rest = merged(match.tokens[len(match["low"]) :], Kind.AMENITY, match.one("lift").value)
    return [*home, Token(Kind.COMMA), figure, Token(Kind.OR), rest]


@IDIOMS.rule("'victorian terrace' | 'edwardian terrace'", example="a Victorian terrace")
def terrace_of_an_era(match: Match) -> Rewrite:
    [home] = match.tokens
    era = home.word.split()[0]
    return [Token(Kind.LOOK, era, None, home.start, home.start + len(era), home.source), home]


@IDIOMS.rule("facing:AMENITY before(ROOM | AMENITY)", example="a south-facing garden")
def aspect_of_a_thing(match: Match) -> Rewrite:
    return _as(Kind.LOOK, match) if match.one("facing").value.amenity.key.endswith("_facing") else None


@IDIOMS.rule(
    "first:PIECE between:((QUALITY | LOOK | SUFFIX){0,4}) last:PIECE | room:ROOM same:(ROOM | ROOMS)",
    example="L-shaped leather sofa",
)
def one_name_in_two_parts(match: Match) -> Rewrite:
    first, last = match.tokens[0], match.tokens[-1]
    if last.kind is not Kind.ROOMS and not first.value.core <= last.value.core:
        return None
    return [*match["between"], merged([first, last], first.kind, first.value, last.word)]


@IDIOMS.rule("after(PIECE) (WITH A? QUALITY{1,3}) 'headboard'", example="bed with a leather headboard")
def part_of_the_bed(match: Match) -> Rewrite:
    return [*match.tokens[:-1], replace(match.tokens[-1], kind=Kind.SUFFIX)]


@IDIOMS.rule("count:COUNT (SEATS | PERSON) piece:((QUALITY | LOOK){0,3} PIECE)", example="six-seater table")
def seats_before_the_table(match: Match) -> Rewrite:
    if "Dining Table" not in match["piece"][-1].value.core:
        return None
    return [*match["piece"], Token(Kind.SEATS), match.one("count")]


@IDIOMS.rule(
    "piece:PIECE between:(any_but(PIECE | ROOM | HOME | ANYWHERE | STOP){0,12} (QUALITY SUFFIX? | LOOK))"
    " one:('1' | 'ones') not_before(QUALITY | LOOK | ROOM | PIECE | ROOMS)",
    example="a stone table or a glass one",
)
def that_one(match: Match) -> Rewrite:
    one, piece = match.one("one"), match.one("piece")
    return [piece, *match["between"], replace(one, kind=Kind.PIECE, value=piece.value, word=piece.word)]


@IDIOMS.rule("after(SUBJECT) (ROOM | PIECE) | QUALITY before(PERSON)", example="I study late")
def not_about_the_home(match: Match) -> Rewrite:
    return _as(Kind.TOPIC, match)


@IDIOMS.rule(
    "WORD ((WORD | LOOK | SURFACE | COUNT | TO | IN | OF | PREPOSITION | TOPIC | NEAR){1,4})"
    " | (LOOK | SURFACE | COUNT | PREPOSITION | IN) (WORD | TO | TOPIC | SURFACE){1,4}",
    example="a wall-to-wall aquarium",
)
def hyphenated(match: Match) -> Rewrite:
    """Words that hyphens join are one word, unless the tables knew them."""
    chains = [[match.tokens[0]]]
    for first, second in pairwise(match.tokens):
        if first.source and first.source[first.end : second.start] == "-":
            chains[-1].append(second)
        else:
            chains.append([second])
    if len(chains) == len(match.tokens):
        return None
    return [merged(chain, Kind.WORD) if len(chain) > 1 else chain[0] for chain in chains]


@IDIOMS.rule(
    "'farmhouse' not_before(PIECE | ROOM | QUALITY | SUFFIX | FURNITURE | WORD)"
    " | (after('bed' | 'bedroom') | HOME (COMMA | OR | BUT | BOUND | NOT | NO | A){1,4}) 'terrace'",
    example="a semi or a terrace",
)
def kind_with_two_meanings(match: Match) -> Rewrite:
    *before, word = match.tokens
    if before and (before[0].value.axis != "walls" or not has(before, Kind.OR, Kind.NOT)):
        return None
    return [*before, merged([word], Kind.HOME, HOME_KINDS["terraced" if word.word == "terrace" else "farmhouse"])]


@IDIOMS.rule(
    "HOME SUFFIX | after(START | COMMA | AND) 'like' A (WORD | LOOK | PLACE | HOME | QUALITY | AMENITY){1,4}",
    example="like a boutique hotel",
)
def simile(match: Match) -> Rewrite:
    return [merged(match.tokens[2:] or match.tokens, Kind.LOOK)]


@IDIOMS.rule("(THE | MY) (WORD | LOOK)? HOME", example="a toddler in the house")
def the_home_in_question(match: Match) -> Rewrite:
    first, *adjective, home = match.tokens
    if first.kind is Kind.THE and adjective and home.value.key not in ("house", "flat"):  # "the grandest treehouse"
        return None
    return [*match.tokens[:-1], replace(match.tokens[-1], kind=Kind.ANYWHERE)]


@IDIOMS.rule(f"SORT before({NAME} | SURFACE)", example="the biggest garden")
def superlative(match: Match) -> Rewrite:
    return _as(Kind.LOOK, match)


@IDIOMS.rule("HOME HOME | AMENITY AMENITY", example="a freestanding house")
def sort_and_its_kind(match: Match) -> Rewrite:
    first, last = match.tokens
    if first.kind is Kind.HOME:
        is_wider = last.value in first.value.lineage
    else:
        is_wider = last.value.amenity.key in first.value.amenity.within
    return [merged(match.tokens, first.kind, first.value)] if is_wider else None


@IDIOMS.rule(f"after(TO | NOT) ('share' | 'sharing') (A | THE)? {NAME}", example="I don't want to share a fridge")
def sharing(match: Match) -> Rewrite:
    return _as(Kind.FREE, match)


@IDIOMS.rule("WORD before(A | THE | MY)", example="I don't relish a balcony")
def unknown_verb(match: Match) -> Rewrite:
    leads = (Kind.SUBJECT, Kind.NOT, Kind.TO, Kind.WANT, Kind.IT, Kind.PERSON, Kind.MUST)
    return (
        _as(Kind.VERB, match) if match.preceding.kind in leads or match.tokens[0].word.endswith(("s", "ing")) else None
    )


# Places and surroundings

_NAME_PART = "(WORD | LOOK | TOPIC | QUALITY | SURFACE | PLACE | NEAR)"


@IDIOMS.rule("WORD", example="SW11 or SW12")
def british_postcode(match: Match) -> Rewrite:
    [token] = match.tokens
    is_clear = token.text.isupper() or match.preceding.kind is Kind.IN or len(token.word) > 2
    return (
        [replace(token, kind=Kind.PLACE, value=token.text.upper())]
        if POSTCODE.fullmatch(token.word) and is_clear and token.word[0].isalpha()
        else None
    )


@IDIOMS.rule(f"after('in' | 'around') {_NAME_PART}{{1,3}}", example="in Braga")
def unlisted_place(match: Match) -> Rewrite:
    name = match.tokens
    while name and not name[-1].text[:1].isupper():
        name = name[:-1]
    if match.following.kind in (Kind.SUFFIX, Kind.HOME):  # "in Georgian style"
        return None
    if not has(name, Kind.WORD) or name[0].text.islower() or name[0].source.isupper():
        return None
    place = merged(name, Kind.PLACE)
    return [replace(place, value=place.text), *match.tokens[len(name) :]]


@IDIOMS.rule(
    "WORD{1,2} before((OR | COMMA) PLACE) | (PLACE (OR | COMMA | COMMA? BUT? NOT IN?)) other:(WORD{1,2})",
    example="in Lisbon or Braga",
)
def place_among_places(match: Match) -> Rewrite:
    words = match["other"] or match.tokens
    joint = match.tokens[1] if match["other"] else match.following
    name = merged(words, Kind.PLACE)
    begins = match.preceding.kind in (Kind.START, Kind.STOP, Kind.LINE) and not match["other"]
    if joint.kind is not Kind.OR and (begins or not name.text.istitle()):
        return None
    return [*match.tokens[: -len(words)], replace(name, value=name.text)]


@IDIOMS.rule(
    "('north' | 'south' | 'east' | 'west' | 'central' | 'inner' | 'downtown'){1,2} place:PLACE", example="north Lisbon"
)
def part_of_a_place(match: Match) -> Rewrite:
    if match.preceding.kind is Kind.OR or match.following.kind is Kind.OR or has(match.context, Kind.NOT, Kind.WITHOUT):
        return [merged(match.tokens, Kind.FREE, word="near")]
    return [match.one("place"), Token(Kind.COMMA), merged(match.tokens, Kind.FREE, word="near")]


@IDIOMS.rule("('around' | 'outside') OF? before(PLACE)", example="in or around Lisbon")
def around_a_place(match: Match) -> Rewrite:
    return _as(Kind.NEAR, match)


@IDIOMS.rule(
    "after(ROOM | PIECE) NEAR before((A | THE)? (QUALITY | LOOK){0,3} (ROOM | PIECE))",
    example="a nursery next to the master bedroom",
)
def side_by_side(match: Match) -> Rewrite:
    neighbour = next(
        token for token in match.context if token.start >= match.tokens[0].end and token.kind in (Kind.ROOM, Kind.PIECE)
    )
    is_outside = neighbour.value.core <= EXTRAS or neighbour.word == "library"
    return None if is_outside else [Token(Kind.COMMA)]


_LANDMARK_WORD = f"(WORD | LOOK | QUALITY | TOPIC | SURFACE | PERSON | {NAME} not_before({NAME}))"
_LANDMARK = f"((A | THE | MY | APPROVAL){{0,2}} {_LANDMARK_WORD}){{1,3}}"


@IDIOMS.rule(
    f"NEAR {_LANDMARK} ((OR {_LANDMARK}) | AND (A | THE)? WORD)? | (A? (WORD | {NAME})) ('nearby' | 'close by')",
    example="close to a gym",
)
def surroundings(match: Match) -> Rewrite:
    """A gym nearby is no gym in the home."""
    settings = [named for named in values(match.tokens, Kind.AMENITY) if named.amenity.setting]
    if settings and match.tokens[0].word not in ("overlooking", "facing", "view of", "view over"):
        return [merged(match.tokens, Kind.AMENITY, settings[0])]
    return [merged(match.tokens, Kind.FREE, word="near")]


@IDIOMS.rule(
    f"SPACE (A | MY | COUNT)? (WORD | LOOK | QUALITY){{0,2}} ({NAME} | HOME | WORD | TOPIC)"
    " | after(ROOM | PIECE | AMENITY) FOR (A | MY) HOME",
    example="room for a piano",
)
def space_for(match: Match) -> Rewrite:
    return _as(Kind.FREE, match)
