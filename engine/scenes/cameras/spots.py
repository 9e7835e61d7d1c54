"""Where a photographer could stand in a room."""

import numpy as np
import shapely

from engine.scenes.cameras.sight import Sight
from engine.scenes.geometry import UP
from engine.scenes.scene import Role, Room

# Lengths are in metres.
EYE_HEIGHT = 1.25  # where listing photographers hold a level camera: more floor than ceiling
BELOW_EYE, ABOVE_EYE = 0.4, 0.2  # a piece that reaches into this band blocks the lens; one can shoot over a lower one
WALL_GAP = 0.22  # clears curtains, pictures and skirting
FURNITURE_GAP = 0.15
STEP = 0.3  # between the places tried along the edge of the free floor
ELBOW_ROOM = 0.1  # in every direction, so that the near plane cuts nothing
OUTLOOK = 0.6  # in some level direction: with less, the spot is inside a cabinet
SPOTS = 14  # in the smallest room
AREA_PER_SPOT = 4  # square metres for each further one
MAX_SPOTS = 3 * SPOTS  # each costs a panorama of rays
SPOT_GAP = 0.4  # closer spots give the same pictures
_COMPASS = np.array([[x, y, z] for x in (-1, 0, 1) for y in (-1, 0, 1) for z in (-1, 0, 1) if x or y or z])


def find_spots(sight: Sight, room: Room) -> np.ndarray:
    """(n, 3) eye positions spread over the free floor, which favours its corners and edges."""
    free = _free_floor(sight, room)
    if free.is_empty:
        return np.empty((0, 3))
    points = shapely.get_coordinates([free.segmentize(STEP), free.point_on_surface()])
    spots = np.insert(points, 1, room.floor + EYE_HEIGHT, axis=1)
    spots = spots[_in_the_open(sight, spots)]
    return _spread(spots, min(SPOTS + int(room.outline.area // AREA_PER_SPOT), MAX_SPOTS)) if len(spots) else spots


def _free_floor(sight: Sight, room: Room) -> shapely.Geometry:
    eye = room.floor + EYE_HEIGHT
    in_the_way = [
        part.role is Role.FURNITURE and part.bounds[0, 1] < eye + ABOVE_EYE and part.bounds[1, 1] > eye - BELOW_EYE
        for part in sight.scene.parts
    ]
    furniture = shapely.union_all(sight.footprints[in_the_way]).buffer(FURNITURE_GAP, join_style="mitre")
    return room.outline.buffer(-WALL_GAP, join_style="mitre").difference(furniture)


def _in_the_open(sight: Sight, spots: np.ndarray) -> np.ndarray:
    """Fitted cabinets and feature walls have no footprint to go by, so ask the rays whether a spot is hemmed in."""
    distance = sight.cast(spots[:, None], _COMPASS).distance
    on_a_worktop = sight.roles[sight.cast(spots, -UP).part] == Role.BUILT_IN.value
    roomy = (distance.min(axis=1) > ELBOW_ROOM) & (distance[:, _COMPASS[:, 1] == 0].max(axis=1) > OUTLOOK)
    return roomy & ~on_a_worktop


def _spread(spots: np.ndarray, count: int) -> np.ndarray:
    """Up to `count` of the spots, each the farthest from those before it."""
    chosen = [int(np.linalg.norm(spots - spots.mean(axis=0), axis=1).argmax())]
    gap = np.full(len(spots), np.inf)
    while len(chosen) < count:
        gap = np.minimum(gap, np.linalg.norm(spots - spots[chosen[-1]], axis=1))
        if gap.max() < SPOT_GAP:
            break
        chosen.append(int(gap.argmax()))
    return spots[chosen]
