"""How people arrange each kind of room. A recipe returns whether everything essential found a place."""

import random
from collections.abc import Callable
from dataclasses import replace

from train.homes.furniture.parts import SIDES, spread
from train.homes.layout import Layout, Piece
from train.homes.plan import WALL, Plan, Room
from train.homes.styles import HOME_STYLES, Look, choose_look
from train.homes.walls import Frame, Wall

ATTEMPTS = 30
WORKTOP_DEPTH = 0.6


def furnish(plan: Plan, rng: random.Random) -> list[Layout]:
    """Bedrooms and studies have palettes of their own, and now and then a style."""
    home = choose_look(rng.choice(HOME_STYLES), rng)
    layouts = []
    for room in plan.rooms:
        look = home
        if room.type == "KidsRoom":
            look = choose_look("Kids", rng)
        elif room.type.endswith(("Bedroom", "Library")):
            look = choose_look(rng.choice(HOME_STYLES) if rng.random() < 0.12 else home.style, rng)
        layouts.append(_furnish_room(room, plan, look, rng))
    return layouts


def _furnish_room(room: Room, plan: Plan, look: Look, rng: random.Random) -> Layout:
    for _ in range(ATTEMPTS):
        layout = Layout(room, plan.openings, look, rng)
        if RECIPES[room.type](layout):
            break
    return layout


def _living(room: Layout) -> bool:
    zones = room.room.zones
    room.hang_curtains()
    if "lounge" in zones and not _lounge(room):
        return False
    if "sleep" in zones and not (
        _bed(room, "double bed", zones["sleep"].centre) and _wardrobe(room, zones["sleep"].centre)
    ):
        return False
    if "dining" in zones and not _dining(room):
        return False
    if room.chance(0.14):
        room.against_wall(room.piece("piano"), room.piece("dressing chair", z=0.85))
    if room.chance(0.18):
        _hang_above(room, room.against_wall(room.piece("fireplace")))
    if "dining" in zones and room.chance(0.75):
        _hang_above(room, room.against_wall(room.piece("sideboard"), near=zones["dining"].centre))
    _extras(room, {"wine cabinet": 0.25, "bookcase": 0.35, "shelf": 0.2, "plant": 1})
    _extras(room, {"plant": 0.5})
    room.against_wall(room.piece("print"))
    return True


def _lounge(room: Layout) -> bool:
    """The sofa faces the television across the room, with the window to one side."""
    zone, rng = room.room.zones["lounge"], room.rng
    across, (x, z) = zone.x1 - zone.x0 - WALL, zone.centre
    sides = [wall for wall in room.walls if wall.frame.yaw in (90, 270)]
    focus = [room.piece("tv stand"), room.piece("tv", z=0.2)] if room.chance(0.8) else [room.piece("fireplace")]
    frame = room.against_wall(*focus, near=(x + rng.uniform(-0.1, 0.1), z), reach=across / 2 + 0.6, walls=sides)
    if frame is None:
        return False
    frame = frame.moved(0, across, 180)
    is_studio = "sleep" in room.room.zones
    sofa = room.piece(
        "loveseat" if is_studio else rng.choice(("sofa", "sofa", "sofa", "sectional", "sectional", "loveseat"))
    )
    half = sofa.spec.size[0] / 2
    table_at = (0.25 * (1 - 2 * sofa.spec.variant), 1.92) if sofa.spec.kind == "sectional" else (0, 1.65)
    if not room.put(frame, sofa, room.piece("coffee table", *table_at)):
        return False
    room.put(frame, room.piece("rug", z=1.55))
    room.put(frame.moved(z=1.9), room.piece("pendant", z=0))
    side = rng.choice(SIDES)
    table = room.piece(rng.choice(("side table", "end table")), side * (half + 0.28), 0.3)
    room.put(frame, table, *([room.piece("table lamp", table.frame.x, 0.3)] if room.chance(0.6) else []))
    if room.chance(0.7):
        room.put(frame, room.piece("floor lamp", -side * (half + 0.27), 0.28))
    for end in (side, -side)[: rng.choice((0, 1, 2, 2))]:
        room.put(frame, room.piece("armchair", end * 1.35, 2.05, -end * 105))
    if not is_studio:
        _hang_above(room, frame)
    room.feature_wall = room.wall_behind(frame.moved(0, across, 180) if is_studio else frame)
    return True


def _dining(room: Layout) -> bool:
    seats = room.rng.choice((2, 4) if "sleep" in room.room.zones else (4, 4, 4, 6, 6))
    if seats == 4 and room.chance(0.35):
        chairs = [room.piece("chair", z=-0.79).within(Frame(0, 0, yaw)) for yaw in (0, 90, 180, 270)]
        group = [room.piece("round table", z=0), *chairs]
    else:
        length = {2: 0.8, 4: 1.4, 6: 1.9}[seats]
        row = [room.piece("chair", x, -0.7) for x in spread(seats // 2, length - 0.1)]
        group = [room.piece("dining table", z=0, width=length), *row, *(c.within(Frame(0, 0, 180)) for c in row)]
    x, z = room.room.zones["dining"].centre
    if "lounge" in room.room.zones:  # away from the lounge, where people walk through
        z += 0.3 if z > room.room.zones["lounge"].centre[1] else -0.3
    return room.in_the_open((x, z), (0, 90), *group, room.piece("pendant", z=0)) is not None


def _bed(room: Layout, name: str, near: tuple[float, float] | None = None) -> bool:
    bed = room.piece(name)
    width, _, length = bed.spec.size
    beside = [
        [room.piece("nightstand", s * (width / 2 + 0.26)), room.piece("table lamp", s * (width / 2 + 0.26), 0.2)]
        for s in SIDES
    ]
    room.rng.shuffle(beside)
    is_double = name == "double bed"
    walls = [wall for wall in room.walls if not wall.window]
    for stands in ([*beside[0], *beside[1]], beside[0])[0 if is_double else 1 :]:
        if frame := room.against_wall(
            bed, *stands, near=near, reach=2.6 if near else 99, corner=not is_double, walls=walls
        ):
            break
    else:
        return False
    room.feature_wall = room.feature_wall or room.wall_behind(frame)
    _hang_above(room, frame, "picture" if is_double else "print")
    if is_double and room.chance(0.8):
        room.put(frame, room.piece("rug", z=length - 0.45))
    return True


def _wardrobe(room: Layout, near: tuple[float, float] | None = None) -> bool:
    widths = (2.4, 1.9, 1.45, 1.0)[room.rng.randrange(4) :]
    return any(room.against_wall(room.piece("wardrobe", width=width), corner=True, near=near) for width in widths)


def _bedroom(room: Layout) -> bool:
    room.hang_curtains()
    beds = {
        "KidsRoom": ("kids bed", "kids bed", "bunk bed"),
        "SecondBedroom": ("double bed", "double bed", "single bed"),
    }
    is_small = room.floor.area < 12.5
    name = room.rng.choice(beds.get(room.room.type, ("double bed", "single bed") if is_small else ("double bed",)))
    steps = [lambda: _bed(room, name), lambda: _wardrobe(room)]
    if not all(step() for step in steps[:: room.rng.choice(SIDES)]):
        return False
    if name != "double bed" or room.chance(0.2):
        _desk(room)
    elif room.chance(0.45):
        room.against_wall(room.piece("dressing table"), room.piece("dressing chair", z=0.66))
    if room.chance(0.6):
        _hang_above(room, room.against_wall(room.piece("chest")), "print")
    centre = room.room.zones["main"].centre
    if name != "double bed":
        room.in_the_open(centre, (0, 90), room.piece("rug", z=0, width=1.7))
    if room.room.type == "KidsRoom":
        _extras(room, {"shelf": 0.8, "toy": 1})
    else:
        _extras(room, {"armchair": 0.3, "plant": 0.6, "bench": 0.25, "tall mirror": 0.25})
    _light(room, room.rng.choice(("pendant", "ceiling lamp")))
    return True


def _desk(room: Layout) -> Frame | None:
    chair = room.piece("chair" if room.look.style == "Kids" else "office chair", z=0.89, yaw=180)
    return room.against_wall(room.piece("desk"), chair)


def _study(room: Layout) -> bool:
    room.hang_curtains()
    desk = _desk(room)
    cases = room.against_wall(*(room.piece("bookcase", x) for x in (-0.45, 0.45)))
    _hang_above(room, desk)
    seat = room.rng.choice(("armchair", "armchair", "loveseat"))
    frame = room.against_wall(
        room.piece(seat), room.piece("floor lamp", 0.65 if seat == "armchair" else 1.08), corner=True
    )
    _hang_above(room, frame, "print")
    room.in_the_open(room.room.zones["main"].centre, (0, 90), room.piece("rug", z=0, width=1.7))
    _extras(room, {"plant": 0.9})
    _light(room, "pendant")
    return bool(desk and cases)


def _kitchen(room: Layout) -> bool:
    """The sink under the window, with the stove along one side wall and the fridge along the other."""
    index, back = next((index, wall) for index, wall in enumerate(room.walls) if wall.window)
    done = _line_up(room, back, 0, back.length, ["base cabinet", "sink", "base cabinet"])
    runs = [["full cabinet", "stove", "full cabinet"], ["full cabinet", "fridge"]]
    room.rng.shuffle(runs)
    after, before = room.walls[(index + 1) % 4], room.walls[index - 1]
    length = min(after.length - WORKTOP_DEPTH, 2.5)
    done &= _line_up(room, after, WORKTOP_DEPTH, length, runs[0])
    done &= _line_up(room, before, before.length - WORKTOP_DEPTH - length, length, runs[1][::-1])
    if back.length > 4:
        stools = [room.piece("barstool", x, -0.55) for x in (-0.32, 0.32)]
        room.put(back.frame.moved(back.length / 2, 1.95, 180), room.piece("island", z=0), *stools)
    _light(room, "pendant" if back.length > 4 else "ceiling lamp")
    return done


def _line_up(room: Layout, wall: Wall, start: float, length: float, names: list[str]) -> bool:
    """Fill a stretch of wall. The cabinets share whatever the appliances leave."""
    fixed = [room.piece(name).spec.size[0] for name in names if "cabinet" not in name]
    share = round((length - sum(fixed)) / (len(names) - len(fixed)), 3)
    row: list[Piece] = []
    for index, name in enumerate(names):
        piece = room.piece(name, width=max(1, round(share / 0.5)) / 2 if "cabinet" in name else None)
        if "cabinet" in name:
            piece = replace(piece, spec=replace(piece.spec, variant=index // 2), stretch=share / piece.spec.size[0])
        width = piece.spec.size[0] * piece.stretch
        row.append(piece.within(Frame(start + width / 2, 0)))
        start += width
    return room.put(wall.frame, *row)


def _bathroom(room: Layout) -> bool:
    washing = room.rng.choice((["bathtub"], ["shower"], ["bathtub", "shower"] if room.floor.area > 7.5 else ["shower"]))
    far = [wall for wall in room.walls if wall.window]
    first = room.against_wall(room.piece(washing[0]), corner=True, walls=far)
    width = 1.4 if room.floor.area > 8 and room.chance(0.6) else 0.8
    mirrors = [room.piece("mirror", x) for x in spread(round(width / 0.8), width + 0.15)]
    vanity = room.against_wall(room.piece("vanity", width=width), *mirrors)
    if not (first and vanity):
        return False
    toilet = room.against_wall(room.piece("toilet"), near=(first.x, first.z))
    for name in washing[1:]:
        room.against_wall(room.piece(name), corner=True)
    room.put(vanity, room.piece("mat", z=0.8))
    room.against_wall(room.piece("towel rail"), near=(first.x, first.z))
    _light(room, "ceiling lamp")
    return toilet is not None


def _laundry(room: Layout) -> bool:
    pair = [room.piece("washer", -0.46), room.piece("sink", 0.3)]
    done = room.against_wall(*pair, corner=True, walls=[wall for wall in room.walls if wall.window])
    room.against_wall(room.piece("full cabinet"))
    room.against_wall(room.piece("towel rail"))
    _light(room, "ceiling lamp")
    return done is not None


def _closet(room: Layout) -> bool:
    racks = [room.against_wall(room.piece("clothes rack"), corner=True) for _ in range(2)]
    _extras(room, {"chest": 0.8, "tall mirror": 1, "dressing chair": 0.7})
    _light(room, "ceiling lamp")
    return any(racks)


def _hallway(room: Layout) -> bool:
    if "foyer" in room.room.zones:
        _hang_above(room, room.against_wall(room.piece("sideboard"), near=room.room.zones["foyer"].centre, reach=1.2))
    room.against_wall(room.piece("print"))
    _light(room, "ceiling lamp")
    return True


def _balcony(room: Layout) -> bool:
    chairs = [room.piece("garden chair", side * 0.62, 0.42, -side * 12) for side in SIDES]
    done = room.against_wall(room.piece("end table", z=0.35), *chairs)
    for _ in range(3):
        room.look = replace(room.look, taste=room.rng.randrange(1 << 16))
        _extras(room, {"plant": 0.9})
    return done is not None


def _extras(room: Layout, chances: dict[str, float]) -> None:
    for name, chance in chances.items():
        if room.chance(chance):
            room.against_wall(room.piece(name), corner=name not in ("bench", "tall mirror"))


def _hang_above(room: Layout, frame: Frame | None, name: str = "picture") -> None:
    if frame:
        room.against_wall(room.piece(name), near=(frame.x, frame.z), reach=0.07)


def _light(room: Layout, name: str) -> None:
    room.in_the_open(next(iter(room.room.zones.values())).centre, (0,), room.piece(name, z=0))


RECIPES: dict[str, Callable[[Layout], bool]] = {
    **dict.fromkeys(("LivingRoom", "LivingDiningRoom", "DiningRoom"), _living),
    **dict.fromkeys(("MasterBedroom", "SecondBedroom", "Bedroom", "KidsRoom"), _bedroom),
    **dict.fromkeys(("Bathroom", "MasterBathroom"), _bathroom),
    "Library": _study,
    "Kitchen": _kitchen,
    "LaundryRoom": _laundry,
    "CloakRoom": _closet,
    "Hallway": _hallway,
    "Balcony": _balcony,
}
