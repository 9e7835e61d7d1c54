"""The faces of a room's walls, each a frame of reference: x runs along it and z into the room."""

import math
from dataclasses import dataclass
from itertools import pairwise

import shapely

from engine.generator.plan import WALL, PlannedOpening


@dataclass(frozen=True)
class Frame:
    """A place on the floor, and a heading in degrees about +Y (0 faces +Z)."""

    x: float
    z: float
    yaw: float = 0

    def point(self, x: float, z: float) -> tuple[float, float]:
        """From this frame to the world, rounded so that no platform's sine decides a layout."""
        cos, sin = math.cos(math.radians(self.yaw)), math.sin(math.radians(self.yaw))
        return round(self.x + x * cos + z * sin, 4), round(self.z - x * sin + z * cos, 4)

    def local(self, x: float, z: float) -> tuple[float, float]:
        return Frame(0, 0, -self.yaw).point(x - self.x, z - self.z)

    def moved(self, x: float = 0, z: float = 0, yaw: float = 0) -> "Frame":
        return Frame(*self.point(x, z), (self.yaw + yaw) % 360)


@dataclass(frozen=True)
class Gap:
    """An opening, as it lies along one wall."""

    start: float
    end: float
    opening: PlannedOpening


@dataclass(frozen=True)
class Wall:
    frame: Frame
    length: float
    gaps: tuple[Gap, ...]

    @property
    def window(self) -> Gap | None:
        return next((gap for gap in self.gaps if gap.opening.type == "Window"), None)


def inset(outline: shapely.Polygon, distance: float) -> shapely.Polygon:
    return shapely.set_precision(outline.buffer(-distance, join_style="mitre"), 0.001).simplify(1e-4)


def walls_of(floor: shapely.Polygon, openings: list[PlannedOpening], outward: bool = False) -> list[Wall]:
    """In order around the room; each starts where the last one ends."""
    ring = shapely.orient_polygons(floor.normalize(), exterior_cw=outward).exterior
    walls = []
    for (x0, z0), (x1, z1) in pairwise(ring.coords):
        frame = Frame(x0, z0, round(math.degrees(math.atan2(z0 - z1, x1 - x0))) % 360)
        length, gaps = round(abs(x1 - x0) + abs(z1 - z0), 4), []
        for opening in openings:
            (start, off), (end, far_off) = sorted((frame.local(*opening.line[:2]), frame.local(*opening.line[2:])))
            if off == far_off and -WALL < off < 0 <= start and end <= length:
                gaps.append(Gap(start, end, opening))
        walls.append(Wall(frame, length, tuple(sorted(gaps, key=lambda gap: gap.start))))
    return walls
