"""The walls of one storey: as a cut through the building shows them, and as seen from inside a room. In metres."""

from dataclasses import dataclass

import numpy as np
import shapely
from scipy import ndimage
from shapely.affinity import rotate

from engine.scenes.geometry import UP, unit
from engine.scenes.scene import Opening, Room
from engine.scenes.survey.soup import Soup, weighted_quantile

HAIRLINE = 0.012  # half the width that a cut face is given: closes the cracks between walls that should meet
SHORTEST = 0.2  # an object narrower than this is a cord, a stem or a leaf
CUPBOARD_TOP, CUPBOARD_WIDTH = 2.45, 3.6  # the most; a wardrobe or a curtain reaches above the doors, but is no wall
WALL_SHARE = 0.75  # of what is cut reaches at least as high as the lowest walls
MAX_SEGMENTS = 20_000  # enough for the scan of a large flat; a wood round a house has more, and would take minutes
STEP = 0.05  # between rays at a wall
STAND_BACK = 0.1
THICKEST = 0.55  # a ray that gets this far into a wall has gone through it
USUAL_DEPTH = 0.2
MULLION = 0.12  # bars up to this width do not divide a window
MIN_OPENING = 0.4
FILLED = 0.6  # of its box, for a gap to be an opening: an arch is, the sky above a sloping wall is not
MAX_OPENING_HEIGHT = 4.0


def cut_walls(soup: Soup, floor: float, height: float) -> tuple[shapely.Geometry, shapely.Geometry]:
    """The walls at `height` above `floor`, and the rectangle round them, turned as they are."""
    level = np.float64(floor + height)  # a plain float would be rounded to compare it with float32
    crossing = np.flatnonzero((soup.face_bounds[:, 0, 1] < level) & (soup.face_bounds[:, 1, 1] >= level))
    starts = soup.triangles[crossing].astype(float)
    ends = np.roll(starts, 1, axis=1)
    crosses = (starts[..., 1] < level) != (ends[..., 1] < level)  # two edges of each triangle
    starts, ends = starts[crosses], ends[crosses]
    points = starts + (ends - starts) * ((level - starts[:, 1]) / (ends[:, 1] - starts[:, 1]))[:, None]
    segments = points[:, ::2].reshape(-1, 2, 2)
    dx, dz = (segments[:, 1] - segments[:, 0]).T
    lengths, bounds = np.hypot(dx, dz), soup.object_bounds[soup.object[crossing]]

    tops, widths = bounds[:, 1, 1], np.ptp(bounds[:, :, ::2], axis=1).max(axis=1)
    lowest_walls = min(weighted_quantile(tops, lengths, 1 - WALL_SHARE), floor + CUPBOARD_TOP)
    is_wall = (widths >= SHORTEST) & ((tops >= lowest_walls - STEP) | (widths > CUPBOARD_WIDTH)) & (lengths > 0)
    longest = np.flatnonzero(is_wall)[np.argsort(-lengths[is_wall])[:MAX_SEGMENTS]]
    if not len(longest):
        return shapely.Polygon(), shapely.Polygon()
    lines = shapely.line_merge(shapely.multilinestrings(segments[longest].round(4))).simplify(HAIRLINE / 2)
    walls = shapely.union_all(shapely.buffer(shapely.get_parts(lines), HAIRLINE, cap_style="square", quad_segs=1))
    # Walls meet at right angles, so four times their bearing is the same for all.
    bearing = np.angle(np.sum((lengths * np.exp(4j * np.arctan2(dz, dx)))[longest])) / 4
    box = rotate(walls, -bearing, (0, 0), use_radians=True).envelope
    return walls, rotate(box, bearing, (0, 0), use_radians=True)


@dataclass(frozen=True)
class Edge:
    """One side of an outline: (n, 3) points along it at height 0, and its unit directions."""

    points: np.ndarray
    along: np.ndarray
    outward: np.ndarray

    def probe(self, soup: Soup, heights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(n, heights) twice: where something closes this side, and the face that does."""
        origins = (self.points - STAND_BACK * self.outward)[:, None] + heights[:, None] * UP
        face, distance, _ = soup.rays.cast(origins, self.outward)
        return distance < STAND_BACK + THICKEST, face


def edges_of(outline: shapely.Polygon, step: float = STEP) -> list[Edge]:
    corners = np.insert(shapely.get_coordinates(shapely.orient_polygons(outline).exterior), 1, 0, axis=1)
    edges = []
    for start, run in zip(corners, np.diff(corners, axis=0), strict=False):
        along, count = unit(run), max(round(np.linalg.norm(run) / step), 1)
        edges.append(Edge(start + (np.arange(count)[:, None] + 0.5) / count * run, along, np.cross(UP, along)))
    return edges


def find_openings(soup: Soup, room: Room, rooms: list[Room]) -> list[Opening]:
    """Holes and glass in a room's walls. One that leads to no other room lets in daylight, and so is a window."""
    heights = room.floor + np.arange(STEP / 2, min(room.ceiling - room.floor, MAX_OPENING_HEIGHT), STEP)
    bar, openings = round(MULLION / STEP) + 1, []
    for edge in edges_of(room.outline):
        if len(edge.points) * STEP < MIN_OPENING:
            continue
        closed, face = edge.probe(soup, heights)
        gaps = ndimage.grey_closing(~closed | soup.glass[face], bar)
        for columns, rows in ndimage.find_objects(ndimage.label(gaps)[0]):
            width, height = np.array(gaps[columns, rows].shape) * STEP
            if min(width, height) >= MIN_OPENING and gaps[columns, rows].mean() >= FILLED:
                sill = edge.points[columns].mean(axis=0) + (heights[rows.start] - STEP / 2) * UP
                beyond = sill + THICKEST * edge.outward + height / 2 * UP
                indoors = any(other.holds(beyond) for other in rooms)
                centre = sill + USUAL_DEPTH / 2 * edge.outward
                openings.append(Opening(not indoors, centre, edge.along, width, height, USUAL_DEPTH))
    return openings
