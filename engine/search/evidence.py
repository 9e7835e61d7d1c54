"""The grounds for one home's verdict, in a few words, and the picture that shows them."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from engine.homes.facts import Facts, Item, RoomFacts
from engine.homes.home import Home
from engine.homes.vocabulary.tables import FURNITURE, ROOMS
from engine.search.claims import Claim, bounds_from
from engine.search.judge import area_of
from engine.search.results import Finding
from engine.wishes.lexicon import TABLES
from engine.wishes.wish import Area, Condition, Look, Pieces, Place, Price, Rooms, Verdict

MOST_NAMED = 3

Evidence = tuple[str, int | None]


def explain(home: Home, claims: list[Claim], condition: Condition, verdict: Verdict) -> Evidence:
    listing = home.listing
    match condition:
        case Area():
            return f"{area:.0f} m²" if (area := area_of(home)) else "the area is not given", None
        case Price():
            if listing.price is None:
                return "the price is not given", None
            other = ", in another currency" if verdict is Verdict.UNKNOWN else ""
            return f"{listing.price:,.10g} {listing.currency or ''}".strip() + other, None
        case Place():
            return listing.location or "the location is not given", None
    if claim := bounds_from(claims, condition)[2]:
        return claim.note, claim.view
    if isinstance(condition, Look):
        return "cannot be checked; matched against the pictures" if home.views else "no pictures to match", None
    if home.facts is None:
        return "neither the listing nor its photos say", None
    if isinstance(condition, Rooms):
        return _rooms(home, home.facts, condition)
    return _pieces(home, home.facts, condition, verdict)


def cover(home: Home, findings: Sequence[Finding]) -> int | None:
    """The view that shows most of what is wished for. Looks and furniture count for more than rooms."""
    votes: dict[int, int] = defaultdict(int)
    for finding in findings:
        wish = finding.wish
        if finding.view is not None and wish.picture and wish.wanted and finding.verdict is not Verdict.MISSED:
            votes[finding.view] += 2 if wish.kind == "room" else 3
    return max(votes, key=votes.__getitem__, default=0 if home.views else None)


def _rooms(home: Home, facts: Facts, condition: Rooms) -> Evidence:
    rooms = [room for room in facts.rooms if condition.types is None or room.type in condition.types]
    if condition.types is None:
        return f"{len(rooms)} room{'s' * (len(rooms) != 1)}", None
    if not rooms:
        return "none among its rooms", None
    ids = {room.id for room in rooms}
    view = next((number for number, view in enumerate(home.views) if view.room_id in ids), None)
    if condition.area:
        return _listed([f"{room.area:.0f} m²" if room.area else "area not given" for room in rooms]), view
    counts = Counter(room.type for room in rooms)
    return _listed([f"{count} {ROOMS.display(name, count)}" for name, count in counts.items()]), view


def _pieces(home: Home, facts: Facts, condition: Pieces, verdict: Verdict) -> Evidence:
    rooms = [room for room in facts.rooms if condition.rooms is None or room.type in condition.rooms]
    listed = [room for room in rooms if room.furniture is not None]
    if not listed:
        return "no inventory of the furniture there" if rooms else "it has no such room", None
    pieces = [(room, number, item) for room in listed for number, item in enumerate(room.furniture or ())]
    found = [piece for piece in pieces if all(getattr(piece[2], name) in values for name, values in condition.traits)]
    # "A fabric sofa" tells more than "no leather sofa".
    categories = condition.categories or ()
    instead = [piece for piece in pieces if piece[2].category in categories]
    partly = f" (inventory for {len(listed)} of {len(rooms)} rooms)" if len(listed) < len(rooms) else ""
    if not (shown := found or instead):
        return "its inventory does not say" if verdict is Verdict.UNKNOWN else f"none listed{partly}", None
    groups = Counter((_qualities(item, condition), item.category, room.type) for room, _, item in shown)
    note = _listed(
        [
            f"{count} {qualities}{FURNITURE.display(category, count)} in the {ROOMS.display(room_type)}"
            for (qualities, category, room_type), count in groups.most_common()
        ]
    )
    if verdict is Verdict.UNKNOWN:
        note += "; the inventory says no more"
    elif partly and (not found or verdict is Verdict.MISSED) and not condition.every:
        note += partly
    return note, _clearest_view(home, shown)


def _qualities(item: Item, condition: Pieces) -> str:
    """Those that the wish asks about."""
    stated = ((name, getattr(item, name)) for name, _ in condition.traits if name != "category")
    return "".join(f"{TABLES[name].display(value)} " for name, value in stated if value in TABLES[name].terms)


def _clearest_view(home: Home, pieces: Sequence[tuple[RoomFacts, int, Item]]) -> int | None:
    wanted = {(room.id, number) for room, number, _ in pieces}
    shares: dict[int, float] = defaultdict(float)
    for number, view in enumerate(home.views):
        for box in view.boxes:
            if (box.room_id, box.item) in wanted:
                shares[number] += box.share
    return max(shares, key=shares.__getitem__, default=None)


def _listed(parts: list[str]) -> str:
    return ", ".join(parts[:MOST_NAMED]) + (" and more" if len(parts) > MOST_NAMED else "")
