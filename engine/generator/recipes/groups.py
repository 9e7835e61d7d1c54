"""Arrangements that several kinds of room share."""

from engine.generator.furniture.parts import SIDES
from engine.generator.layout import Layout
from engine.generator.walls import Frame, Wall


def add_bed(room: Layout, name: str, near: tuple[float, float] | None = None) -> bool:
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
    hang_above(room, frame, "picture" if is_double else "print")
    if is_double and room.chance(0.4):
        room.put(frame, room.piece("bench", z=length + 0.24))
    if is_double and room.chance(0.8):
        room.put(frame, room.piece("rug", z=length - 0.45))
    return True


def add_piano(room: Layout, walls: list[Wall]) -> None:
    room.against_wall(room.piece("piano"), room.piece("dressing chair", z=0.85), walls=walls)


def add_extras(room: Layout, chances: dict[str, float]) -> None:
    for name, chance in chances.items():
        if room.chance(chance):
            room.against_wall(room.piece(name), corner=name != "tall mirror")


def hang_above(room: Layout, frame: Frame | None, name: str = "picture") -> None:
    if frame:
        room.against_wall(room.piece(name), near=(frame.x, frame.z), reach=0.07)


def add_light(room: Layout, name: str) -> None:
    room.in_the_open(next(iter(room.room.zones.values())).centre, (0,), room.piece(name, z=0))
