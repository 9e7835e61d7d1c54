"""Floors, walls, ceilings, doors and trim, as 3D-FRONT's typed meshes in world coordinates."""

import random
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
import shapely

from engine.generator.furniture.parts import SIDES, spread
from engine.generator.kit import CEILING
from engine.generator.layout import Layout
from engine.generator.modelling.shapes import Shape, box, join, panel
from engine.generator.modelling.styles import COLOURS, STYLES, SURFACES, Style
from engine.generator.modelling.textures import Paint, blend
from engine.generator.plan import WALL, Plan
from engine.generator.walls import Gap, Wall, inset, walls_of

TRIM = Paint("#f5f4f0")
RENDER = Paint("#e4ded2")
CUT = Paint("#55534f")
WET_ROOMS = ("Bathroom", "MasterBathroom", "Kitchen", "LaundryRoom")


@dataclass(frozen=True)
class ShellMesh:
    type: str
    paint: Paint
    shape: Shape


@dataclass(frozen=True)
class Finishes:
    """What a whole home shares."""

    style: Style
    floor: Paint
    wall: Paint


def choose_finishes(style: Style, rng: random.Random) -> Finishes:
    return Finishes(style, SURFACES[rng.choice(style.floors)], Paint(rng.choice(style.walls)))


def room_shell(room: Layout, home: Finishes, rng: random.Random) -> list[ShellMesh]:
    if room.room.type == "Balcony":
        return _balcony(room, home)
    floor, dado, dado_height = home.floor, SURFACES.get(home.style.wainscot or "", home.wall), 0.95
    if is_wet := room.room.type in WET_ROOMS:
        floor, dado = (SURFACES[name] for name in rng.choice(home.style.tiles))
        dado_height = 1.25 if dado.pattern == "tiles" else rng.choice((1.25, CEILING))
        if "Bathroom" not in room.room.type:
            would_clash = room.look.kitchen in ("Blue", "Green", "Teal")
            dado, dado_height = SURFACES["subway"] if would_clash else dado, 1.55
    meshes = [
        ShellMesh("Floor", floor, _level(room.floor, 0)),
        ShellMesh("Ceiling", TRIM, _level(room.floor, CEILING, up=False)),
        ShellMesh("WallTop", CUT, _level(room.room.outline.difference(room.floor), CEILING)),
    ]
    feature = _feature(room, rng)
    for wall in room.walls:
        bands = [(dado, 0.0, dado_height), (home.wall, dado_height, CEILING)]
        if feature and wall == room.feature_wall:
            bands = [(feature, 0, CEILING)]
        elif dado == home.wall:
            bands = [(home.wall, 0, CEILING)]
        local = [ShellMesh("WallInner", paint, _face(wall, low, high)) for paint, low, high in bands if low < high]
        if not is_wet:
            local.append(_moulding(wall, 0, 0.09))
            if len(bands) > 1:
                local.append(_moulding(wall, dado_height, 0.04))
        for gap in wall.gaps:
            local += _opening(gap, home.style)
        meshes += _placed(local, wall)
    return _merged(meshes)


def facade(plan: Plan) -> list[ShellMesh]:
    """The outer walls. They stop just short of a balcony's own wall, which would flicker against them."""
    indoors = shapely.union_all([room.outline for room in plan.rooms if room.type != "Balcony"])
    outside = inset(indoors, 0.005 - WALL / 2)
    meshes = [ShellMesh("WallTop", CUT, _level(outside.difference(indoors), CEILING))]
    for wall in walls_of(outside, plan.openings, outward=True):
        solid = replace(wall, gaps=tuple(gap for gap in wall.gaps if gap.opening.type == "Window"))
        meshes += _placed([ShellMesh("WallOuter", RENDER, _face(solid, 0, CEILING))], wall)
    return meshes


def _feature(room: Layout, rng: random.Random) -> Paint | None:
    style, look = STYLES[room.look.style], room.look
    colourful = next((name for name in (look.main, look.accent) if name not in ("White", "Cream", "Black")), "Grey")
    tint = blend(COLOURS[colourful], "#dcdad4", 0.58)
    name = rng.choice(style.features)
    return {"paint": Paint(tint), "wallpaper": Paint(blend(tint, "#f3efe6", 0.3), style.textile, tint), **SURFACES}.get(
        name
    )


def _balcony(room: Layout, home: Finishes) -> list[ShellMesh]:
    meshes = [ShellMesh("Floor", SURFACES["smoked"], _level(room.floor, 0))]
    rail = Paint("#3a3b3e")
    for wall in room.walls:
        middle = wall.length / 2
        if wall.window:
            local = [ShellMesh("WallInner", RENDER, _face(wall, 0, CEILING)), *_opening(wall.window, home.style)]
        else:
            bars = [
                box(0.016, 0.92, 0.016).at(middle + x, 0.12, -0.04)
                for x in spread(round(wall.length / 0.12), wall.length)
            ]
            top = box(wall.length + 0.12, 0.04, 0.05).at(middle, 1.04, -0.04)
            kerb = box(wall.length + 0.15, 0.14, 0.08).at(middle, -0.02, -0.04)
            local = [ShellMesh("Railing", rail, join([top, *bars])), ShellMesh("Railing", RENDER, kerb)]
        meshes += _placed(local, wall)
    return _merged(meshes)


def _level(polygon: shapely.Polygon, y: float, up: bool = True) -> Shape:
    triangles = shapely.orient_polygons(
        shapely.get_parts(shapely.constrained_delaunay_triangles(polygon)), exterior_cw=up
    )
    flat = shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3].reshape(-1, 2)
    normals = np.tile((0.0, 1.0 if up else -1.0, 0.0), (len(flat), 1))
    return Shape(np.insert(flat, 1, y, axis=1), normals, flat[:, ::-1], np.arange(len(flat)).reshape(-1, 3))


def _face(wall: Wall, low: float, high: float) -> Shape:
    """The wall between two heights, less its openings."""
    patches, start = [], 0.0
    for gap in wall.gaps:
        below, above = min(high, gap.opening.sill), max(low, gap.opening.head)
        patches += [(start, gap.start, low, high), (gap.start, gap.end, low, below), (gap.start, gap.end, above, high)]
        start = gap.end
    patches.append((start, wall.length, low, high))
    face = join([panel(x1 - x0, y1 - y0).at((x0 + x1) / 2, y0) for x0, x1, y0, y1 in patches if y0 < y1])
    return replace(face, uv=face.points[:, :2])


def _moulding(wall: Wall, y: float, height: float) -> ShellMesh:
    ends = [0, *(x for gap in wall.gaps if gap.opening.sill <= y for x in (gap.start, gap.end)), wall.length]
    stretches = zip(ends[::2], ends[1::2], strict=True)
    return ShellMesh(
        "Baseboard", TRIM, join([box(x1 - x0, height, 0.012).at((x0 + x1) / 2, y, 0.006) for x0, x1 in stretches])
    )


def _opening(gap: Gap, style: Style) -> list[ShellMesh]:
    """A room's own side of it. An outer window has no other side, so its lining goes right through."""
    opening, width, x = gap.opening, gap.end - gap.start, (gap.start + gap.end) / 2
    depth, height = WALL if opening.sill else WALL / 2, opening.head - opening.sill
    lining = [panel(depth, height).turned(-90 * side).at(side * width / 2, 0, -depth / 2) for side in SIDES]
    lining += [panel(width, depth).turned(pitch=-90), panel(width, depth).turned(pitch=90).at(0, height, -depth)]
    meshes = [ShellMesh(opening.type, TRIM, join(lining))]
    if opening.type == "Door":
        leaf = Paint(style.timber, "wood") if style.legs in ("block", "frame") else TRIM
        casing = [box(0.07, height, 0.018).at(side * (width / 2 + 0.035), 0, 0.009) for side in SIDES]
        casing.append(box(width + 0.14, 0.07, 0.018).at(0, height, 0.009))
        slab = box(width, height, 0.02).at(z=-0.06)
        panels = [box(width - 0.26, tall, 0.012).at(0, y, -0.05) for y, tall in ((0.18, 0.68), (1.02, 0.92))]
        lever = [
            box(0.04, 0.14, 0.012).at(0.07 - width / 2, 0.93, -0.046),
            box(0.13, 0.018, 0.04).at(0.12 - width / 2, 1.01, -0.025),
        ]
        meshes += [
            ShellMesh("Pocket", leaf, join(casing)),
            ShellMesh("DoorLeaf", leaf, slab),
            ShellMesh("DoorLeaf", replace(leaf, colour=blend(leaf.colour, "#000000", 0.05)), join(panels)),
            ShellMesh("DoorLeaf", Paint(style.metal), join(lever)),
        ]
    return [replace(mesh, shape=mesh.shape.at(x, opening.sill)) for mesh in meshes]


def _placed(meshes: list[ShellMesh], wall: Wall) -> list[ShellMesh]:
    return [replace(mesh, shape=mesh.shape.turned(wall.frame.yaw).at(wall.frame.x, 0, wall.frame.z)) for mesh in meshes]


def _merged(meshes: list[ShellMesh]) -> list[ShellMesh]:
    """Fewer meshes draw faster. Doors and windows stay apart, as in the real data."""
    groups = defaultdict(list)
    for index, mesh in enumerate(meshes):
        groups[mesh.type, mesh.paint, index if mesh.type in ("Door", "DoorLeaf", "Hole", "Window") else 0].append(
            mesh.shape
        )
    return [ShellMesh(kind, paint, join(shapes)) for (kind, paint, _), shapes in groups.items()]
