"""Floor plans: a living room with its kitchen and balcony, and a hallway with a row of rooms on either side.

Rectangles follow the walls' centre lines. While a plan is drawn, north is -Z and the hallway runs east from x = 0.
"""

import random
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import shapely

WALL = 0.16
HALL = 1.4
NORTH = -3.7  # the far wall of the northern row
DOOR_WIDTH, DOOR_HEIGHT, WINDOW_HEAD = 0.85, 2.1, 2.3
BEDROOM_COUNTS = (0, 0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4)
WINDOWS = {  # width and sill, by the end of the room's type
    "Bathroom": (0.7, 1.35),
    "LaundryRoom": (0.9, 1.25),
    "Kitchen": (1.4, 1.25),
    "": (1.7, 0.8),
}
WIDTHS = {  # by the end of the room's type
    "Bathroom": (2.1, 2.6),
    "LaundryRoom": (2.0, 2.2),
    "Hallway": (1.7, 2.0),
    "MasterBedroom": (3.8, 4.4),
    "Bedroom": (3.3, 3.9),
    "": (3.0, 3.5),
}


class Rect(NamedTuple):
    x0: float
    z0: float
    x1: float
    z1: float

    @property
    def centre(self) -> tuple[float, float]:
        return (self.x0 + self.x1) / 2, (self.z0 + self.z1) / 2

    @property
    def length(self) -> float:
        return max(self.x1 - self.x0, self.z1 - self.z0)

    def side(self, compass: str) -> "Rect":
        x0, z0, x1, z1 = self
        return Rect(
            *{"N": (x0, z0, x1, z0), "S": (x0, z1, x1, z1), "W": (x0, z0, x0, z1), "E": (x1, z0, x1, z1)}[compass]
        )

    def stretch_of(self, width: float, share: float = 0.5) -> "Rect":
        """Part of a side: at its start for a `share` of 0 and at its end for 1, clear of the corners."""
        start = 0.22 + share * (self.length - 0.44 - width)
        if self.z0 == self.z1:
            return Rect(self.x0 + start, self.z0, self.x0 + start + width, self.z0)
        return Rect(self.x0, self.z0 + start, self.x0, self.z0 + start + width)


@dataclass(frozen=True)
class PlannedOpening:
    """`type` is a 3D-FRONT mesh type: Door, Hole or Window. A window without a sill is a glass door."""

    type: str
    line: Rect
    sill: float = 0
    head: float = DOOR_HEIGHT


@dataclass(frozen=True)
class PlannedRoom:
    """`zones` are the rectangles that it is made of, by what they are for."""

    type: str
    zones: dict[str, Rect]

    @property
    def outline(self) -> shapely.Polygon:
        return shapely.union_all([shapely.box(*zone) for zone in self.zones.values()], grid_size=0.001).simplify(1e-4)


@dataclass
class Plan:
    rooms: list[PlannedRoom] = field(default_factory=list)
    openings: list[PlannedOpening] = field(default_factory=list)

    def add(self, room_type: str, **zones: Rect) -> PlannedRoom:
        self.rooms.append(PlannedRoom(room_type, zones))
        return self.rooms[-1]

    def door(self, side: Rect, share: float) -> None:
        self.openings.append(PlannedOpening("Door", side.stretch_of(DOOR_WIDTH, share)))

    def arch(self, side: Rect, width: float) -> None:
        self.openings.append(PlannedOpening("Hole", side.stretch_of(width), head=WINDOW_HEAD))

    def window(self, side: Rect, width: float, sill: float, share: float = 0.5) -> None:
        self.openings.append(PlannedOpening("Window", side.stretch_of(width, share), sill, WINDOW_HEAD))


def draw_plan(rng: random.Random) -> Plan:
    plan, bedrooms = Plan(), rng.choice(BEDROOM_COUNTS)
    south = HALL + _between(rng, 4.0, 4.5)
    living = _living_wing(plan, rng, bedrooms, south)
    if bedrooms:
        _private_wing(plan, rng, bedrooms, south)
    else:
        _studio_wing(plan, rng, living)
    flips = rng.choice((1, -1)), rng.choice((1, -1))
    rooms = [
        PlannedRoom(room.type, {use: _flip(zone, flips) for use, zone in room.zones.items()}) for room in plan.rooms
    ]
    return Plan(rooms, [replace(opening, line=_flip(opening.line, flips)) for opening in plan.openings])


def _living_wing(plan: Plan, rng: random.Random, bedrooms: int, south: float) -> PlannedRoom:
    has_island = bedrooms >= 2 and rng.random() < 0.35
    width = _between(rng, 4.4, 4.6) if has_island else _between(rng, 4.0, 4.5 if bedrooms > 1 else 4.1)
    lounge = Rect(-width, HALL, 0, south + rng.choice((0, 0, 0.6)) if bedrooms else HALL + 3.9)
    spread = width + rng.choice((0, 0, 0.7, 1.1)) if bedrooms > 1 else width
    if bedrooms >= 2 and rng.random() < 0.25:
        living = plan.add("LivingRoom", lounge=lounge, entry=Rect(-spread, 0, 0, HALL))
        dining = plan.add("DiningRoom", dining=Rect(-spread, NORTH, 0, 0)).zones["dining"]
        plan.arch(dining.side("S"), 2.2)
    else:
        dining = Rect(-spread, -_between(rng, 1.9, 2.4) if bedrooms else -0.7, 0, HALL)
        living = plan.add("LivingDiningRoom", lounge=lounge, dining=dining)

    outlook = rng.choice("NW") if bedrooms and not has_island else "N"
    if has_island:
        kitchen = Rect(-spread, dining.z0 - 4.1, 0, dining.z0)
    elif outlook == "N":
        kitchen = Rect(
            -_between(rng, 3.1, 3.5), dining.z0 - (_between(rng, 2.8, 3.2) if bedrooms else 2.7), 0, dining.z0
        )
    else:
        kitchen = dining._replace(x0=dining.x0 - _between(rng, 2.8, 3.2), x1=dining.x0)
    plan.add("Kitchen", kitchen=kitchen)
    plan.arch(kitchen.side("S" if outlook == "N" else "E"), 2.2 if has_island else rng.choice((1.0, 1.4)))
    plan.window(kitchen.side(outlook), *WINDOWS["Kitchen"])
    if bedrooms:
        plan.window(dining.side("W" if outlook == "N" else "N"), *WINDOWS[""])

    has_balcony = rng.random() < 0.5
    plan.window(lounge.side("S"), rng.choice((2.2, 2.6)), 0 if has_balcony else rng.choice((0.3, 0.7)))
    if has_balcony:
        plan.add("Balcony", balcony=Rect(-width, lounge.z1, 0, lounge.z1 + _between(rng, 2.0, 2.4)))
    return living


def _studio_wing(plan: Plan, rng: random.Random, living: PlannedRoom) -> None:
    """The bed stands in an alcove of the one room."""
    alcove = living.zones["sleep"] = Rect(0, HALL, _between(rng, 3.1, 3.4), living.zones["lounge"].z1)
    plan.window(alcove.side("S"), 1.4, 0.8)
    hall = Rect(0, 0, _between(rng, 2.1, 2.2), HALL)
    _row_room(plan, rng, "Bathroom", Rect(0, -3.4, hall.x1, 0))
    plan.add("Hallway", hall=hall)
    plan.arch(hall.side("W"), 0.95)
    plan.door(hall.side("E"), 0.5)


def _private_wing(plan: Plan, rng: random.Random, bedrooms: int, south: float) -> None:
    others = ["SecondBedroom", "KidsRoom" if rng.random() < 0.6 else "Bedroom", "Bedroom"][: bedrooms - 1]
    if bedrooms == 2 and rng.random() < 0.3:
        others = ["KidsRoom"]
    extras = [("Library", 0.3), ("LaundryRoom", 0.25 if bedrooms < 4 else 0)]
    others += [room_type for room_type, chance in extras if rng.random() < chance]
    annexes = [("MasterBathroom", (0, 0.1, 0.45, 0.8, 1)[bedrooms]), ("CloakRoom", 0.22)]
    suite = [room_type for room_type, chance in annexes if rng.random() < chance]
    has_foyer = rng.random() < 0.4

    # Each room joins the shorter row, counting the main bedroom that will end the south one.
    ends, last_door = {"N": 0.0, "S": 0.0}, 0.0
    hall_zones = {}
    main = "MasterBedroom" if bedrooms > 1 else "Bedroom"
    queue = [*["Hallway"] * has_foyer, "Bathroom", *others, main]
    for number, room_type in enumerate(queue, 1):
        is_main = number == len(queue)
        is_service = room_type in ("Hallway", "Bathroom", "LaundryRoom")
        row = "S" if is_main or (not is_service and ends["S"] + 2.5 < ends["N"]) else "N"
        start = ends[row]
        ends[row] = round(start + _between(rng, *_lookup(WIDTHS, "MasterBedroom" if is_main else room_type)), 1)
        rect = Rect(start, NORTH, ends[row], 0) if row == "N" else Rect(start, HALL, ends[row], south)
        last_door = max(last_door, start + 1.3)
        if room_type == "Hallway":
            hall_zones["foyer"] = rect
            plan.door(rect.side("N"), 0.5)
        else:
            _row_room(plan, rng, room_type, rect)

    # With the front door in a foyer, the main bedroom may take the end of the hallway, and turn L-shaped.
    takes_end = has_foyer and ends["S"] - last_door >= 2
    if takes_end:
        plan.rooms[-1].zones["nook"] = Rect(last_door, 0, ends["S"], HALL)
    if suite:
        ends["S"] = _suite(plan, suite, Rect(ends["S"], 0 if takes_end else HALL, ends["S"] + 2.9, south))
    hall = Rect(0, 0, last_door if takes_end else max(last_door, min(ends.values()), 2.2), HALL)
    plan.add("Hallway", hall=hall, **hall_zones)
    plan.arch(hall.side("W"), 0.95)
    if not has_foyer:
        plan.door(hall.side("E"), 0.5)


def _row_room(plan: Plan, rng: random.Random, room_type: str, rect: Rect) -> None:
    inner, outer = "SN" if rect.z0 < 0 else "NS"
    plan.add(room_type, main=rect)
    plan.door(rect.side(inner), 0)
    width, sill = _lookup(WINDOWS, room_type)
    plan.window(rect.side(outer), width, sill, rng.choice((0, 1)) if room_type == "Bathroom" else 0.5)


def _suite(plan: Plan, room_types: list[str], block: Rect) -> float:
    """The rooms behind the main bedroom, entered near its corners. Returns their east end."""
    middle = round((block.z0 + block.z1) / 2, 1)
    rects = [block._replace(z0=middle), block._replace(z1=middle)]
    if len(room_types) == 1:
        rects = [block._replace(x1=block.x0 + 2.4)]
    for index, (room_type, rect) in enumerate(zip(room_types, rects, strict=True)):
        plan.add(room_type, main=rect)
        plan.door(rect.side("W"), int(index == 0 and len(rects) == 2))
        if room_type == "MasterBathroom":
            plan.window(rect.side("E" if len(rects) == 2 else "S"), *WINDOWS["Bathroom"], share=1)
    return rects[0].x1


def _lookup(table: dict[str, tuple[float, float]], room_type: str) -> tuple[float, float]:
    return next(row for ending, row in table.items() if room_type.endswith(ending))


def _between(rng: random.Random, low: float, high: float) -> float:
    return round(rng.uniform(low, high), 1)


def _flip(rect: Rect, flips: tuple[int, int]) -> Rect:
    x0, x1 = sorted(round(x * flips[0], 3) for x in (rect.x0, rect.x1))
    z0, z1 = sorted(round(z * flips[1], 3) for z in (rect.z0, rect.z1))
    return Rect(x0, z0, x1, z1)
