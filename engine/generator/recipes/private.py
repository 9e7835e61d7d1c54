"""Bedrooms, studies and walk-in closets."""

from engine.generator.furniture.parts import SIDES
from engine.generator.layout import Layout
from engine.generator.recipes.groups import add_bed, add_extras, add_light, add_piano, hang_above
from engine.generator.walls import Frame


def bedroom(room: Layout) -> bool:
    room.hang_curtains()
    beds = {
        "KidsRoom": ("kids bed", "kids bed", "bunk bed"),
        "SecondBedroom": ("double bed", "double bed", "single bed"),
    }
    is_small = room.floor.area < 12.5
    name = room.rng.choice(beds.get(room.room.type, ("double bed", "single bed") if is_small else ("double bed",)))
    steps = [lambda: add_bed(room, name), lambda: _wardrobe(room)]
    if not all(step() for step in steps[:: room.rng.choice(SIDES)]):
        return False
    if name != "double bed" or room.chance(0.2):
        _desk(room)
    elif room.chance(0.45):
        room.against_wall(room.piece("dressing table"), room.piece("dressing chair", z=0.66))
    if room.chance(0.6):
        hang_above(room, room.against_wall(room.piece("chest")), "print")
    centre = room.room.zones["main"].centre
    if name != "double bed":
        room.in_the_open(centre, (0, 90), room.piece("rug", z=0, width=1.7))
    if room.room.type == "KidsRoom":
        add_extras(room, {"shelf": 0.8, "toy": 1})
    else:
        add_extras(room, {"armchair": 0.3, "plant": 0.6, "tall mirror": 0.25})
    add_light(room, room.rng.choice(("pendant", "ceiling lamp")))
    return True


def _wardrobe(room: Layout) -> bool:
    widths = (2.4, 1.9, 1.45, 1.0)[room.rng.randrange(4) :]
    return any(room.against_wall(room.piece("wardrobe", width=width), corner=True) for width in widths)


def _desk(room: Layout) -> Frame | None:
    chair = room.piece("chair" if room.look.style == "Kids" else "office chair", z=0.89, yaw=180)
    return room.against_wall(room.piece("desk"), chair)


def study(room: Layout) -> bool:
    room.hang_curtains()
    desk = _desk(room)
    cases = room.against_wall(*(room.piece("bookcase", x) for x in (-0.45, 0.45)))
    hang_above(room, desk)
    seat = room.rng.choice(("armchair", "armchair", "loveseat"))
    frame = room.against_wall(
        room.piece(seat), room.piece("floor lamp", 0.65 if seat == "armchair" else 1.08), corner=True
    )
    hang_above(room, frame, "print")
    room.in_the_open(room.room.zones["main"].centre, (0, 90), room.piece("rug", z=0, width=1.7))
    if room.chance(0.25):
        add_piano(room, room.walls)
    add_extras(room, {"plant": 0.9})
    add_light(room, "pendant")
    return bool(desk and cases)


def closet(room: Layout) -> bool:
    racks = [room.against_wall(room.piece("clothes rack"), corner=True) for _ in range(2)]
    add_extras(room, {"chest": 0.8, "tall mirror": 1, "dressing chair": 0.7})
    add_light(room, "ceiling lamp")
    return any(racks)
