"""What must hold for every seed, checked with geometry of the test's own."""

import random
from collections import Counter
from itertools import combinations

import pytest
import shapely
from shapely import affinity

from engine.generator.furnish import furnish
from engine.generator.kit import KIT
from engine.generator.plan import WALL, draw_plan

SEEDS = range(150)
ESSENTIALS = {
    "Living": ["Sofa", "Coffee Table"],
    "Dining": ["Dining Table", "Dining Chair"],
    "Bedroom": ["bed", "Wardrobe", "Nightstand"],
    "Kids": ["bed", "Wardrobe"],
    "Kitchen": ["Sink", "Stove", "Fridge"],
    "Bathroom": ["Toilet", "Vanity", "Mirror"],
    "Library": ["Desk", "Bookcase"],
    "Laundry": ["Washing Machine"],
    "Cloak": ["Clothes Rack"],
    "Balcony": ["Chair"],
}


@pytest.fixture(scope="module")
def homes():
    plans = [(draw_plan(rng), rng) for rng in map(random.Random, SEEDS)]
    return [(plan, furnish(plan, rng)) for plan, rng in plans]


@pytest.fixture(scope="module")
def rooms(homes):
    return [(seed, room) for seed, (_, layouts) in zip(SEEDS, homes, strict=True) for room in layouts]


def footprint(piece):
    width, _, depth = piece.spec.size
    half = width * piece.stretch / 2
    turned = affinity.rotate(shapely.box(-half, -depth / 2, half, depth / 2), -piece.frame.yaw)
    return affinity.translate(turned, piece.frame.x, piece.frame.z)


def line(opening):
    return shapely.LineString([opening.line[:2], opening.line[2:]])


def beside(opening, layouts):
    return [room for room in layouts if room.floor.distance(line(opening).centroid) < WALL]


def obstacles(room):
    """Curtains hang drawn open, and rugs are walked on."""
    return [p for p in room.pieces if p.lift < 1.9 and KIT[p.spec.kind].category not in ("Rug", "Curtain")]


def test_rooms_do_not_overlap_or_leave_holes(homes):
    for _, layouts in homes:
        outlines = [room.room.outline for room in layouts]
        whole = shapely.union_all(outlines)
        assert whole.area == pytest.approx(sum(outline.area for outline in outlines))
        assert not whole.interiors


def test_one_front_door_leads_to_every_room(homes):
    for plan, layouts in homes:
        links = [beside(opening, layouts) for opening in plan.openings if opening.sill == 0]
        (reached,) = [list(link) for link in links if len(link) == 1]
        for room in reached:
            reached += [other for link in links if room in link for other in link if other not in reached]
        assert len(reached) == len(layouts)


def test_openings_are_cut_on_both_sides_and_windows_look_outdoors(homes):
    for plan, layouts in homes:
        cuts = Counter(gap.opening for room in layouts for wall in room.walls for gap in wall.gaps)
        indoors = shapely.union_all([room.room.outline for room in layouts if room.room.type != "Balcony"])
        for opening in plan.openings:
            assert cuts[opening] == len(beside(opening, layouts)) > 0
            assert opening.type != "Window" or indoors.exterior.buffer(0.01).contains(line(opening))
        dark = {room.room.type for room in layouts if not any(wall.window for wall in room.walls)}
        assert dark <= {"Hallway", "CloakRoom"}


def test_pieces_stay_in_their_room_and_out_of_each_other(rooms):
    for seed, room in rooms:
        solids = [(piece, footprint(piece).buffer(-0.005)) for piece in room.pieces]
        assert all(room.floor.contains(shape) for _, shape in solids), seed
        for (a, first), (b, second) in combinations(solids, 2):
            shared = min(a.lift + a.spec.size[1], b.lift + b.spec.size[1]) - max(a.lift, b.lift)
            both_rugs = KIT[a.spec.kind].category == KIT[b.spec.kind].category == "Rug"
            assert not ((shared > 0.015 or both_rugs) and first.intersects(second)), (seed, a.spec.kind, b.spec.kind)


def test_doors_are_clear_and_a_person_can_walk_between_them(rooms):
    for seed, room in rooms:
        taken = shapely.union_all([footprint(piece) for piece in obstacles(room) if piece.lift == 0])
        ways = [gap.opening for wall in room.walls for gap in wall.gaps if gap.opening.sill == 0]
        for opening in ways:
            swing = line(opening).buffer(0.85, cap_style="flat").intersection(room.floor)
            assert opening.type == "Window" or not any(swing.intersects(footprint(p)) for p in obstacles(room)), seed
        parts = shapely.get_parts(room.floor.difference(taken).buffer(-0.24))
        assert any(all(part.distance(line(opening)) < 0.5 for opening in ways) for part in parts), seed


def test_every_room_has_its_essentials(rooms):
    for seed, room in rooms:
        contents = " ".join(KIT[piece.spec.kind].category for piece in room.pieces).lower()
        needed = [word for name, words in ESSENTIALS.items() if name in room.room.type for word in words]
        needed += ["bed", "Wardrobe"] * ("sleep" in room.room.zones)
        assert [word for word in needed if word.lower() not in contents] == [], (seed, room.room.type)
        assert "Bathroom" not in room.room.type or "shower" in contents or "bathtub" in contents


def test_homes_vary(homes, rooms):
    bedrooms = {sum(room.type.endswith(("Bedroom", "KidsRoom")) for room in plan.rooms) for plan, _ in homes}
    assert bedrooms == {0, 1, 2, 3, 4}
    assert len({layouts[0].look.style for _, layouts in homes}) == 10
    assert {piece.spec.kind for _, room in rooms for piece in room.pieces} == set(KIT)
    assert {room.room.type for _, room in rooms if len(room.walls) > 4} >= {"LivingDiningRoom", "MasterBedroom"}
