"""Living and dining rooms, hallways and balconies."""

from engine.generator.furniture.parts import SIDES, spread
from engine.generator.layout import Layout
from engine.generator.plan import WALL
from engine.generator.recipes.groups import add_bed, add_extras, add_light, add_piano, hang_above
from engine.generator.walls import Frame


def living_room(room: Layout) -> bool:
    zones = room.room.zones
    room.hang_curtains()
    if "lounge" in zones and not _lounge(room):
        return False
    if "sleep" in zones and not _alcove(room):
        return False
    if "dining" in zones and not _dining(room):
        return False
    if "lounge" in zones and room.chance(0.35):
        add_piano(room, [wall for wall in room.walls if wall.frame.yaw in (0, 180) or wall.length < 3.8])
    if "dining" in zones and room.chance(0.75):
        hang_above(room, room.against_wall(room.piece("sideboard"), near=zones["dining"].centre, reach=4))
    add_extras(room, {"wine cabinet": 0.25, "bookcase": 0.35, "shelf": 0.2, "plant": 1})
    add_extras(room, {"plant": 0.5})
    if "dining" in zones:
        room.against_wall(room.piece("print"), near=zones["dining"].centre, reach=3)
    return True


def _lounge(room: Layout) -> bool:
    """The sofa faces the television across the room, with the window to one side."""
    zone, rng = room.room.zones["lounge"], room.rng
    across, (x, z) = zone.x1 - zone.x0 - WALL, zone.centre
    sides = [wall for wall in room.walls if wall.frame.yaw in (90, 270)]
    focus = [room.piece("tv stand"), room.piece("tv", z=0.2)] if room.chance(0.78) else [room.piece("fireplace")]
    frame = room.against_wall(*focus, near=(x + rng.uniform(-0.1, 0.1), z), reach=across / 2 + 0.6, walls=sides)
    if frame is None:
        return False
    if len(focus) == 1:
        hang_above(room, frame)
    else:
        room.against_wall(room.piece("print"), near=frame.point(rng.choice(SIDES) * 1.25, 0), reach=0.1)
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
    by_window = -1 if frame.local(x, 0)[0] > 0 else 1  # the hallway's line, z = 0, is at the other end
    table = room.piece(rng.choice(("side table", "end table")), -by_window * (half + 0.28), 0.3)
    room.put(frame, table, *([room.piece("table lamp", table.frame.x, 0.3)] if room.chance(0.6) else []))
    if room.chance(0.7):
        room.put(frame, room.piece("floor lamp", by_window * (half + 0.27), 0.28))
    for end in (by_window, -by_window)[: rng.choice((0, 1, 1, 1, 1, 2))]:
        for reach in (1.4, 1.25, 1.1):
            if room.put(frame, room.piece("armchair", end * reach, 2.05, -end * 110)):
                break
    if not is_studio:
        hang_above(room, frame)
    room.feature_wall = room.wall_behind(frame.moved(0, across, 180) if is_studio else frame)
    return True


def _alcove(room: Layout) -> bool:
    zone = room.room.zones["sleep"]
    mouth = min(zone.x0, zone.x1, key=abs), min(zone.z0, zone.z1, key=abs)
    walls = [wall for wall in room.walls if wall.frame.yaw in (0, 180)]
    wardrobe = room.against_wall(room.piece("wardrobe", width=1.45), near=mouth, reach=1.5, walls=walls)
    return wardrobe is not None and add_bed(room, "double bed", zone.centre)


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
    frame = room.in_the_open((x, z), (0, 90), *group, room.piece("pendant", z=0))
    if frame and seats > 2 and room.chance(0.45):
        room.put(frame, room.piece("dining rug", z=0))
    return frame is not None


def hallway(room: Layout) -> bool:
    if "foyer" in room.room.zones:
        hang_above(room, room.against_wall(room.piece("sideboard"), near=room.room.zones["foyer"].centre, reach=1.2))
    room.against_wall(room.piece("print"))
    add_light(room, "ceiling lamp")
    return True


def balcony(room: Layout) -> bool:
    chairs = [room.piece("garden chair", side * 0.62, 0.42, -side * 12) for side in SIDES]
    done = room.against_wall(room.piece("end table", z=0.35), *chairs)
    for _ in range(3):
        add_extras(room, {"plant": 0.9})
    return done is not None
