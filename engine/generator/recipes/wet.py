"""Kitchens, bathrooms and laundries."""

from dataclasses import replace

from engine.generator.furniture.parts import spread
from engine.generator.layout import Layout, Piece
from engine.generator.recipes.groups import add_extras, add_light
from engine.generator.walls import Frame, Wall

WORKTOP_DEPTH = 0.6


def kitchen(room: Layout) -> bool:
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
    add_light(room, "pendant" if back.length > 4 else "ceiling lamp")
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


def bathroom(room: Layout) -> bool:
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
    add_extras(room, {"plant": 0.3})
    add_light(room, "ceiling lamp")
    return toilet is not None


def laundry(room: Layout) -> bool:
    pair = [room.piece("washer", -0.46), room.piece("sink", 0.3)]
    done = room.against_wall(*pair, corner=True, walls=[wall for wall in room.walls if wall.window])
    room.against_wall(room.piece("full cabinet"))
    room.against_wall(room.piece("towel rail"))
    add_light(room, "ceiling lamp")
    return done is not None
