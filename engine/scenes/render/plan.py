"""A labelled floor plan, drawn without OpenGL. It is seen from above: +X runs right and +Z down."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFont

from engine.homes.vocabulary.tables import BATHROOMS, BEDROOMS, LIVING_ROOMS, OUTDOOR_ROOMS, ROOMS, component
from engine.scenes.geometry import ground_cover, hull
from engine.scenes.scene import Opening, Role, Room, Scene, storeys_of

SIZE = (960, 720)
MARGIN = 52
OVERSAMPLE = 2  # Pillow draws polygons without anti-aliasing
WALL = 0.13  # metres on each side of a room, which closes the usual 0.24 m between two
PAPER, INK, SOFT_INK, LINE, GLAZING = "#ffffff", "#33373d", "#666b73", "#a39d93", "#cfe4f2"
TINTS = (
    (LIVING_ROOMS, "#f6ead7"),
    (BEDROOMS, "#f1e3de"),
    (BATHROOMS, "#dfecf1"),
    (OUTDOOR_ROOMS, "#e1eedb"),
    ({"Kitchen"}, "#f3efd9"),
)
OTHER_TINT = "#efedea"


def floor_plans(scene: Scene) -> list[Image.Image]:
    """One for each storey, the lowest first, all to one scale and in the same place on the sheet."""
    storeys, extent = storeys_of(scene.rooms), _walls(scene.rooms)
    return [
        _plan(_storey(scene, rooms), _Sheet(extent), f"Storey {number} of {len(storeys)}" * (len(storeys) > 1))
        for number, rooms in enumerate(storeys, 1)
    ]


def _storey(scene: Scene, rooms: list[Room]) -> Scene:
    elsewhere = {room.id for room in scene.rooms if room not in rooms}
    parts = tuple(part for part in scene.parts if part.room_id not in elsewhere)
    openings = tuple(o for o in scene.openings if any(room.spans(o.centre[1] + o.height / 2) for room in rooms))
    return replace(scene, rooms=tuple(rooms), parts=parts, openings=openings)


def _walls(rooms: Sequence[Room]) -> shapely.Geometry:
    return shapely.union_all([room.outline.buffer(WALL, join_style="mitre") for room in rooms])


def _plan(scene: Scene, sheet: "_Sheet", title: str) -> Image.Image:
    walls = _walls(scene.rooms)
    sheet.draw.text((MARGIN, MARGIN), title, INK, _font(18), "lm")
    sheet.shape(walls, INK)
    tints = {room: next((tint for types, tint in TINTS if room.type in types), OTHER_TINT) for room in scene.rooms}
    for room in sorted(scene.rooms, key=lambda room: -room.outline.envelope.area):  # a room may surround another
        sheet.shape(room.outline, tints[room])
    floors = shapely.union_all([room.outline for room in scene.rooms])
    for opening in scene.openings:
        _draw_opening(sheet, opening, walls.difference(floors))
    furniture = _furniture(scene)
    for outline, solid in furniture:
        sheet.shape(outline.intersection(floors), PAPER if solid else None, LINE)
    occupied = shapely.union_all([outline for outline, solid in furniture if solid])
    for room in scene.rooms:
        _label(sheet, room, occupied, tints[room])
    bar = 2 * sheet.scale
    y = SIZE[1] * OVERSAMPLE - MARGIN
    sheet.draw.line([(MARGIN, y - 8), (MARGIN, y), (MARGIN + bar, y), (MARGIN + bar, y - 8)], SOFT_INK, 3)
    sheet.draw.text((MARGIN + bar + 14, y + 2), "2 m", SOFT_INK, _font(15), "ls")
    total = sum(room.outline.area for room in scene.rooms)
    sheet.area((SIZE[0] * OVERSAMPLE - 2 * MARGIN, y - 8), f"{total:.0f}", 18, None)
    return sheet.image.reduce(OVERSAMPLE)


class _Sheet:
    def __init__(self, content: shapely.Geometry) -> None:
        corners, size = np.reshape(content.bounds, (2, 2)), np.array(SIZE) * OVERSAMPLE
        self.scale = float(((size - 2 * MARGIN * OVERSAMPLE) / np.ptp(corners, axis=0)).min())
        self._origin = size / 2 - corners.mean(axis=0) * self.scale
        self.image = Image.new("RGB", tuple(size), PAPER)
        self.draw = ImageDraw.Draw(self.image)

    def pixels(self, geometry: shapely.Geometry) -> list[float]:
        return (shapely.get_coordinates(geometry) * self.scale + self._origin).ravel().tolist()

    def shape(self, geometry: shapely.Geometry, fill: str | None, line: str | None = None) -> None:
        for polygon in shapely.get_parts(geometry):
            if polygon.area:
                if fill:
                    self.draw.polygon(self.pixels(polygon.exterior), fill)
                if line:
                    self.draw.line(self.pixels(polygon.exterior), line, OVERSAMPLE)

    def area(self, centre: tuple[float, float], number: str, size: int, halo: str | None) -> None:
        """Pillow's own font has no superscript two, so a small 2 is raised by hand."""
        text, font, (x, y) = f"{number} m", _font(size), centre
        self.draw.text((x - size / 2, y), text, SOFT_INK, font, "mm", stroke_width=3 * bool(halo), stroke_fill=halo)
        self.draw.text((x - size / 2 + font.getlength(text) / 2, y - size / 2), "2", SOFT_INK, _font(size * 0.65), "lm")


def _draw_opening(sheet: _Sheet, opening: Opening, walls: shapely.Geometry) -> None:
    half = opening.along * opening.width / 2
    line = shapely.LineString([(opening.centre - half)[::2], (opening.centre + half)[::2]])
    gap = line.buffer(opening.depth / 2 + WALL, cap_style="flat").intersection(walls)
    if opening.is_window:
        sheet.shape(gap, GLAZING, SOFT_INK)
    else:
        sheet.shape(gap, OTHER_TINT)


def _furniture(scene: Scene) -> list[tuple[shapely.Geometry, bool]]:
    """Outlines of what stands on the floor, the lowest first, and whether each is solid, unlike a rug."""
    floors = {room.id: room.floor for room in scene.rooms}
    outlines = []
    for part in sorted(scene.parts, key=lambda part: part.bounds[1, 1]):
        bottom, top = part.bounds[:, 1] - floors.get(part.room_id, 0)
        if part.role is Role.BUILT_IN:
            triangles = np.concatenate([surface.triangles for surface in part.surfaces])
            outlines.append((ground_cover(triangles), True))
        elif part.role is Role.FURNITURE and bottom < 0.5 and part.category != "Curtain":
            outline = hull(part.surfaces)
            outlines.append((outline, top > 0.1))
            if component(part.category) == "bed" or "Sofa" in (part.category or ""):
                outlines.append((outline.buffer(-0.1), True))
    return outlines


def _label(sheet: _Sheet, room: Room, occupied: shapely.Geometry, tint: str) -> None:
    name = ROOMS.display(room.type) if room.type else ""
    name = name[:1].upper() + name[1:]
    free = room.outline.difference(occupied)
    wrapped = "\n".join(name.rsplit(" ", 1))
    layouts = [
        (place, text, size)
        for place, sizes in ((free, (16, 14, 12)), (room.outline, (14, 12, 11)))
        for size in sizes
        for text in (name, wrapped)
    ]
    spot = room.outline.point_on_surface()
    for place, text, size in layouts:
        width = max(_font(size).getlength(line) for line in [*text.split("\n"), "00.0 m2"]) + 12
        height = (text.count("\n") + 2) * size * OVERSAMPLE * 1.2
        if found := _space_for(place, room.outline.centroid, width / sheet.scale, height / sheet.scale):
            spot = found
            break
    x, y = sheet.pixels(spot)
    lines, step = text.splitlines(), size * OVERSAMPLE * 1.2
    for row, line in enumerate(lines):
        at = (x, y + (row - len(lines) / 2) * step)
        sheet.draw.text(at, line, INK, _font(size), "mm", stroke_width=3, stroke_fill=tint)
    sheet.area((x, y + len(lines) / 2 * step), f"{room.outline.area:.1f}", size - 2, tint)


def _space_for(place: shapely.Geometry, near: shapely.Point, width: float, height: float) -> shapely.Point | None:
    """The centre closest to `near` at which a box of this size lies within `place`."""
    if place.is_empty:
        return None
    left, back, right, front = place.bounds
    x, z = (axis.ravel() for axis in np.meshgrid(np.linspace(left, right, 21), np.linspace(back, front, 21)))
    shapely.prepare(place)
    fits = shapely.contains(place, shapely.box(x - width / 2, z - height / 2, x + width / 2, z + height / 2))
    centres = shapely.points(x[fits], z[fits])
    return centres[shapely.distance(centres, near).argmin()] if fits.any() else None


def _font(size: float) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size * OVERSAMPLE)
