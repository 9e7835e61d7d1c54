"""The storeys and indoor rooms of a building that is only triangles. In metres, with +Y up.

A storey is a level on which one can stand between walls. Its rooms are what the walls divide it into above the doors,
where they have no gaps.
"""

from dataclasses import dataclass

import numpy as np
import shapely

from engine.scenes.geometry import UP
from engine.scenes.scene import DEFAULT_HEIGHT, HEADROOM, MAX_EXTENT, Room
from engine.scenes.survey.soup import LEVEL, Soup
from engine.scenes.survey.walls import HAIRLINE, STEP, cut_walls, edges_of

MIN_AREA = 1.5  # square metres, of a room
MIN_WIDTH = 0.66  # drops the floor that runs on inside walls and wardrobes, and keeps the narrowest corridor
ABOVE_DOORS = (2.18, 2.33)  # the first is under any ceiling, the second over tall doors too
WAIST = 0.98  # for an attic, or a model whose walls are cut off
NEARLY_ALL = 0.9  # of the area: the higher cut finds less if it runs through a lowered ceiling
HIGHEST = 15.0  # anything further up is sky, not ceiling

PROBES = 20_000  # points on level faces, among which the floors are looked for
MAX_FACE_AREA = 25.0  # a larger face gets no more of them, or a lawn would get all
MAX_LEVELS = 16  # tried, table tops and terraces included
SAME_LEVEL = 0.08  # takes in rugs, thresholds and the noise of a scan
WALL_REACH, WALLS_IN_SIGHT = 15.0, 3  # of the eight directions, even a room with two walls has these
_COMPASS = np.array([[np.cos(turn), 0, np.sin(turn)] for turn in np.arange(8) * np.pi / 4 + 0.1])

CELL, MAX_CELLS = 0.1, 10_000  # of the grid on which a space's floor is sounded
SUNKEN = 1.0  # a deeper drop is a stairwell or a void, not floor
BARE_FLOOR = 0.1  # the least share of a room in which the floor is seen from above
FURNISHED = 0.03  # the least share of a floor that low furniture covers
WALLED = 0.3  # the least share of a room's outline that is wall: two sides of four, less their windows
UPRIGHT = 0.15  # radians, within which a wall is plumb and a table level
BOXED = 0.6  # of the outline has plumb walls; a loft has less, as only its gables are
PITCHED = 0.05  # the spread of heights above which a ceiling is not flat
BEYOND, OPEN_TO_GROUND = 0.5, 0.2  # a space is outdoors if its floor runs on this far, past this share of its outline


@dataclass(frozen=True, eq=False)
class Space:
    """A room, or a garden or terrace that looks like one."""

    outline: shapely.Polygon
    floor: float
    ceiling: float
    roofed: bool = False
    enclosed: bool = False  # by walls of full height, or by the end of its floor
    walled_in: bool = False  # by walls alone
    furnished: bool = False


def find_spaces(soup: Soup) -> list[Space]:
    """Every walled space, on every level."""
    if np.ptp(soup.object_bounds[:, :, 1]) < WAIST:
        return []
    points = _standing_points(soup)
    points = points[(soup.distance(points[:, None] + WAIST * UP, _COMPASS) < WALL_REACH).sum(axis=1) >= WALLS_IN_SIGHT]
    spaces: list[Space] = []
    for _ in range(MAX_LEVELS):
        if not len(points):
            break
        level = _commonest(points[:, 1])
        here = np.abs(points[:, 1] - level) <= SAME_LEVEL
        found = [space for space in _spaces_at(soup, level) if not any(_overlap(space, other) for other in spaces)]
        for space in found:
            within = shapely.contains_xy(space.outline.buffer(MIN_WIDTH), points[:, 0], points[:, 2])
            here |= within & (points[:, 1] > space.floor) & (points[:, 1] < space.floor + HEADROOM)
        spaces, points = spaces + found, points[~here]
    return spaces


def indoors(spaces: list[Space]) -> list[Space]:
    """Where the top storey has a roof, a space without one is a yard, unless it is plainly lived in.

    Many models leave the roof off, or some ceilings, to be looked into.
    """
    rooms = [space for space in spaces if space.enclosed] or spaces
    top = max((room.floor for room in rooms), default=0) - HEADROOM
    roofs = [room.roofed for room in rooms if room.floor > top]
    if 2 * sum(roofs) < len(roofs):
        return rooms
    return [room for room in rooms if room.roofed or (room.walled_in and room.furnished)]


def open_floor(soup: Soup) -> list[Space]:
    """The largest level, for a model without walls."""
    points = _standing_points(soup)
    if not len(points):
        return []
    level = _commonest(points[:, 1])
    outline = shapely.oriented_envelope(shapely.multipoints(points[np.abs(points[:, 1] - level) <= SAME_LEVEL, ::2]))
    return [Space(outline, level, level + DEFAULT_HEIGHT)] if outline.area >= MIN_AREA else []


def as_rooms(spaces: list[Space]) -> list[Room]:
    return [Room(f"room-{number}", None, s.outline, s.floor, s.ceiling) for number, s in enumerate(spaces, 1)]


def _standing_points(soup: Soup) -> np.ndarray:
    """(n, 3) points on level faces with headroom. Either side of a face may be up, as modellers seldom care."""
    weights = np.minimum(soup.areas, MAX_FACE_AREA) * (np.abs(soup.normals[:, 1]) > LEVEL)
    if weights.sum() < MIN_AREA:
        return np.empty((0, 3))
    random = np.random.default_rng(0)
    faces = random.choice(len(weights), PROBES, p=weights / weights.sum())
    points = np.einsum("nc,ncx->nx", random.dirichlet((1, 1, 1), PROBES), soup.triangles[faces])
    return points[soup.distance(points + SAME_LEVEL / 2 * UP, UP) > HEADROOM]


def _commonest(heights: np.ndarray) -> float:
    heights = np.sort(heights)
    ends = np.searchsorted(heights, heights + SAME_LEVEL, side="right")
    first = np.argmax(ends - np.arange(len(heights)))
    return float(np.median(heights[first : ends[first]]))


def _overlap(one: Space, other: Space) -> bool:
    shared = one.outline.intersection(other.outline).area
    return one.floor < other.floor + HEADROOM and other.floor < one.floor + HEADROOM and shared > one.outline.area / 2


def _spaces_at(soup: Soup, level: float) -> list[Space]:
    lower, higher = (_cut_into_spaces(soup, level, height) for height in ABOVE_DOORS)
    area_lower, area_higher = (sum(space.outline.area for space in spaces) for spaces in (lower, higher))
    if len(higher) > len(lower) and area_higher >= NEARLY_ALL * area_lower:
        return higher
    return lower or _cut_into_spaces(soup, level, HEADROOM) or _cut_into_spaces(soup, level, WAIST)


def _cut_into_spaces(soup: Soup, level: float, height: float) -> list[Space]:
    walls, box = cut_walls(soup, level, height)
    parts = [part for whole in _wide_parts(box.difference(walls)) for part in _floored(soup, whole, level)]
    outlines = shapely.buffer(parts, HAIRLINE, join_style="mitre")
    return [space for outline in outlines if (space := _measured(soup, outline, level, walls, height))]


def _wide_parts(ground: shapely.Geometry) -> list[shapely.Polygon]:
    """Without the holes that lamps and pillars leave."""
    parts = []
    for polygon in shapely.get_parts(ground):
        if polygon.area >= MIN_AREA:
            holes = [ring for ring in polygon.interiors if shapely.Polygon(ring).area >= MIN_AREA]
            whole = shapely.Polygon(polygon.exterior, holes)
            cores = shapely.get_parts(whole.buffer(-MIN_WIDTH / 2, join_style="mitre"))
            regrown = shapely.intersection(shapely.buffer(cores, MIN_WIDTH / 2, join_style="mitre"), whole)
            parts += [part.simplify(STEP / 2) for part in shapely.get_parts(regrown) if part.area >= MIN_AREA]
    return parts


def _sound(soup: Soup, outline: shapely.Polygon, level: float) -> tuple[np.ndarray, float]:
    """(n, 3) where a grid of plumb lines from head height lands, at -inf if nowhere; and the grid's step."""
    left, back, right, front = outline.bounds
    cell = max(CELL, np.sqrt(outline.envelope.area / MAX_CELLS))
    x, z = np.meshgrid(np.arange(left + cell / 2, right, cell), np.arange(back + cell / 2, front, cell))
    inside = shapely.contains_xy(outline, x, z)
    points = np.column_stack([x[inside], np.full(inside.sum(), level + HEADROOM), z[inside]])
    points[:, 1] -= soup.distance(points, -UP)
    return points, cell


def _floored(soup: Soup, outline: shapely.Polygon, level: float) -> list[shapely.Polygon]:
    """The parts of `outline` that have a floor."""
    if np.ptp(np.reshape(outline.bounds, (2, 2)), axis=0).max() > MAX_EXTENT:
        return []
    points, cell = _sound(soup, outline, level)
    void = points[:, 1] < level - SUNKEN
    if void.mean() > 1 - BARE_FLOOR:
        return []
    if void.sum() * cell**2 < MIN_AREA:
        return [outline]
    # One box for each run of cells in a row, as a union of single cells is slow. They overlap, so that they join.
    cells, reach = points[void, ::2], cell * 0.51
    breaks = np.flatnonzero(~np.isclose(np.diff(cells, axis=0), (cell, 0)).all(axis=1))
    firsts, lasts = cells[np.append(0, breaks + 1)], cells[np.append(breaks, -1)]
    voids = shapely.union_all(shapely.box(*(firsts - reach).T, *(lasts + reach).T))
    return _wide_parts(outline.difference(voids.simplify(cell)))


def _measured(soup: Soup, outline: shapely.Polygon, level: float, walls: shapely.Geometry, cut: float) -> Space | None:
    """None unless it has a floor at `level` and walls that come down to it, unlike the ground under a tree."""
    points, _ = _sound(soup, outline, level)
    bare = np.abs(points[:, 1] - level) <= SAME_LEVEL
    if bare.mean() < BARE_FLOOR:
        return None
    floor = float(np.median(points[bare, 1]))
    edges, heights = edges_of(outline, MIN_WIDTH / 2), np.arange(WAIST, HIGHEST, STEP)
    closed, faces = map(np.concatenate, zip(*(edge.probe(soup, floor + heights) for edge in edges), strict=True))
    walled = closed.mean(axis=0)
    if walled[0] < WALLED:
        return None

    overhead = soup.distance(points[bare] + HEADROOM * UP, UP) + HEADROOM
    roofed = bool(np.median(overhead) < HIGHEST)
    furnished = _furnished(soup, points, floor)
    boxed = np.mean(closed[:, 0] & (np.abs(soup.normals[faces[:, 0], 1]) < UPRIGHT)) >= BOXED
    if roofed and not boxed and np.std(overhead[overhead < HIGHEST]) > PITCHED and not furnished:
        return None  # a loft that nobody lives in, or the crown of a tree
    height = np.median(overhead) if roofed else heights[walled >= WALLED].max()
    ceiling = floor + float(height if height > HEADROOM else DEFAULT_HEIGHT)

    rim = np.concatenate([edge.points for edge in edges])
    beyond = np.concatenate([edge.points + BEYOND * edge.outward for edge in edges]) + (floor + HEADROOM) * UP
    no_wall = ~shapely.dwithin(walls, shapely.points(rim[:, ::2]), 2 * STEP)
    runs_on = np.abs(soup.distance(beyond, -UP) - HEADROOM) <= SAME_LEVEL
    enclosed = (no_wall & runs_on).mean() <= OPEN_TO_GROUND and (roofed or cut > WAIST)
    return Space(outline, floor, ceiling, roofed, bool(enclosed), bool(no_wall.mean() <= OPEN_TO_GROUND), furnished)


def _furnished(soup: Soup, landings: np.ndarray, floor: float) -> bool:
    """Whether plumb lines have landed on seats, beds or tables."""
    low = landings[(landings[:, 1] > floor + 2 * SAME_LEVEL) & (landings[:, 1] < floor + WAIST)]
    _, _, normals = soup.rays.cast(low + STEP * UP, -UP)
    return bool(np.sum(normals[:, 1] > np.cos(UPRIGHT)) >= FURNISHED * len(landings))
