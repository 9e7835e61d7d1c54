"""Fitted cabinets. 3D-FRONT stores their worktops, fronts and plinths, but not the boxes that carry them. In metres."""

from collections.abc import Sequence

import numpy as np
import shapely

from engine.scenes import finishes
from engine.scenes.geometry import bounds_of, faceted, ground_cover, hull, prism, unit
from engine.scenes.scene import Room, Surface

WORKTOP_HEIGHTS = (0.7, 1.0)
OVERHANG = 0.05  # of a worktop, beyond its carcass: room for the fronts
THICKEST_FRONT, SMALLEST_FRONT = 0.06, 0.12  # the second rules out plinths and cornices
DEEPEST = 0.75  # a front that is further from a wall belongs to an island
REVEAL = 0.002  # keeps a carcass out of the planes of what the file does draw


def is_worktop(triangles: np.ndarray, floor: float = 0) -> bool:
    heights = triangles[:, :, 1] - floor
    return bool(heights.min() > WORKTOP_HEIGHTS[0] and heights.max() < WORKTOP_HEIGHTS[1])


def carcasses(cabinets: Sequence[Surface], room: Room) -> list[Surface]:
    """A box from each worktop down to the floor, and from each front back to its wall."""
    boxes = [box for surface in cabinets for box in (_under(surface, room), _behind(surface, room)) if len(box)]
    return [faceted(box, finishes.CABINET) for box in boxes]


def _under(worktop: Surface, room: Room) -> np.ndarray:
    if not is_worktop(worktop.triangles, room.floor):
        return np.empty((0, 3, 3))
    slabs = shapely.get_parts(ground_cover(worktop.triangles))
    whole = shapely.union_all(shapely.polygons(shapely.get_exterior_ring(slabs)))  # the sink's cupboard too
    return prism(whole.buffer(-OVERHANG, join_style="mitre"), room.floor, worktop.vertices[:, 1].min() - REVEAL)


def _behind(front: Surface, room: Room) -> np.ndarray:
    bottom, top = bounds_of([front])[:, 1]
    corners = shapely.get_coordinates(shapely.oriented_envelope(hull([front]).buffer(REVEAL, cap_style="square")))
    across, along = sorted(np.diff(corners[:3], axis=0), key=lambda edge: edge @ edge)
    thickness, width, centre = np.linalg.norm(across), np.linalg.norm(along), corners[:4].mean(axis=0)
    if thickness > THICKEST_FRONT or min(width, top - bottom) < SMALLEST_FRONT:
        return np.empty((0, 3, 3))

    def to_the_wall(direction: np.ndarray) -> float:
        met = shapely.LineString([centre, centre + DEEPEST * direction]).intersection(room.outline.boundary)
        return np.inf if met.is_empty else met.distance(shapely.Point(centre))

    back = min(unit(across), -unit(across), key=to_the_wall)
    depth, half = to_the_wall(back), unit(along) * (width / 2 - 2 * REVEAL)
    if not thickness < depth < np.inf:
        return np.empty((0, 3, 3))
    near, far = centre + back * thickness / 2, centre + back * depth
    return prism(shapely.Polygon([near - half, near + half, far + half, far - half]), bottom + REVEAL, top - REVEAL)
