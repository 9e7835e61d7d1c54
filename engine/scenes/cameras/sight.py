"""What a camera would see, by ray casts: far cheaper than a picture, and without OpenGL."""

from dataclasses import dataclass

import numpy as np
import shapely

from engine.homes.views import Camera
from engine.scenes.geometry import UP, stacked_faces, unit
from engine.scenes.rays import Rays
from engine.scenes.scene import Role, Scene

FAR = 60.0  # metres: beyond the longest view in any home
SKY = -1  # the part number of a ray that meets nothing
OTHER, FLOOR, CEILING, LEFT, AHEAD, RIGHT = PLANES = range(6)
PLANE_SHARE = 0.02  # of the frame, for a plane to count as seen
PIECE_SHARE = 0.001  # for a piece to: about 17 pixels square at 640x480
UPRIGHT = 0.3  # the most that a wall's normal points up or down: a lean of 17 degrees
SCOUTS = (96, 16)  # columns and rows of the rays that find which parts to draw; only each column's longest counts
SCOUT_WIDENING = 1.02  # puts the outermost column on the frame's edge
SCOUT_GAP = 0.3  # metres: a part this near to a scout may show between two of them


@dataclass(frozen=True)
class Hits:
    """For each ray: the index into `Scene.parts`, the distance in lengths of the ray, the (3,) normal facing it."""

    part: np.ndarray
    distance: np.ndarray
    normal: np.ndarray


def lens(camera: Camera, aspect: float) -> np.ndarray:
    """(3, 3) rows right, up, forward, such that (x, y, 1) @ lens is the ray through a frame from -1 to 1."""
    forward = unit(np.subtract(camera.target, camera.position))
    right = unit(np.cross(forward, UP))
    half = np.tan(np.radians(camera.fov) / 2)
    return np.array([right * half * aspect, np.cross(right, forward) * half, forward])


def frame_points(columns: int, rows: int) -> np.ndarray:
    """(rows, columns, 3): (x, y, 1) of each cell's centre, top row first."""
    x, y = np.meshgrid((np.arange(columns) + 0.5) / columns * 2 - 1, 1 - (np.arange(rows) + 0.5) / rows * 2)
    return np.stack([x, y, np.ones_like(x)], axis=-1)


def planes(role: np.ndarray, up: np.ndarray, rightward: np.ndarray, backward: np.ndarray) -> np.ndarray:
    """Which of `PLANES` each sample lies on, from its `Role` value and its normal as a level camera sees it.

    Walls count by the way they face, and a run of fitted cabinets is its wall. A floor from below is a ceiling.
    """
    wall = np.where(backward > np.abs(rightward), AHEAD, np.where(rightward > 0, LEFT, RIGHT))
    upright = (np.abs(up) < UPRIGHT) & (role != Role.FURNITURE.value) & (role > 0)
    overhead = (role == Role.CEILING.value) | ((role == Role.FLOOR.value) & (up < -UPRIGHT))
    flat = np.where(overhead, CEILING, np.where(role == Role.FLOOR.value, FLOOR, OTHER))
    return np.where(upright & (flat == OTHER), wall, flat)


class Sight:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.roles = np.array([*(part.role.value for part in scene.parts), 0], dtype=np.int8)  # SKY indexes the 0
        bounds = np.array([part.bounds for part in scene.parts])
        self.centres = bounds.mean(axis=1)
        self.footprints = shapely.box(*bounds[:, 0, ::2].T, *bounds[:, 1, ::2].T)
        solid = [
            (number, surface)
            for number, part in enumerate(scene.parts)
            for surface in part.surfaces
            if part.role in (Role.FURNITURE, Role.FLOOR) or not surface.material.glass
        ]
        numbers, surfaces = zip(*solid, strict=True)
        self._part_of_face = np.append(np.repeat(numbers, [len(surface.faces) for surface in surfaces]), SKY)
        self._rays = Rays(np.concatenate([surface.vertices for surface in surfaces]), stacked_faces(surfaces))

    def cast(self, origins: np.ndarray, directions: np.ndarray) -> Hits:
        """Both are (..., 3), and broadcast against each other."""
        face, distance, normal = self._rays.cast(origins, directions)
        return Hits(np.where(distance < FAR, self._part_of_face[face], SKY), np.minimum(distance, FAR), normal)

    def parts_in_view(self, camera: Camera, aspect: float) -> np.ndarray:
        """Indices of the parts that a level camera may show, nearest first: those on the ground that it overlooks."""
        rays = frame_points(*SCOUTS) @ lens(camera, aspect * SCOUT_WIDENING)
        reach = self.cast(np.array(camera.position), rays).distance.max(axis=0)
        eye = np.array(camera.position[::2])
        overlooked = shapely.linestrings(np.stack(np.broadcast_arrays(eye, eye + rays[0, :, ::2] * reach[:, None]), 1))
        near = np.unique(shapely.STRtree(overlooked).query(self.footprints, "dwithin", SCOUT_GAP)[0])
        return near[np.argsort(shapely.distance(self.footprints[near], shapely.Point(eye)))]
