"""Triangle primitives in metres, +Y up, wound counter-clockwise as seen from outside."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

Vector = tuple[float, float, float]
Profile = Sequence[tuple[float, float]]

SOFT_RADIUS = 0.05  # from here on, two facets per corner would show in the outline


@dataclass(frozen=True)
class Shape:
    """(n, 3) points and unit normals, (n, 2) uv in metres with u along the grain, and (m, 3) faces."""

    points: np.ndarray
    normals: np.ndarray
    uv: np.ndarray
    faces: np.ndarray

    def at(self, x: float = 0, y: float = 0, z: float = 0) -> "Shape":
        return Shape(self.points + np.array((x, y, z)), self.normals, self.uv, self.faces)

    def turned(self, yaw: float = 0, pitch: float = 0, roll: float = 0) -> "Shape":
        """Degrees about Z (roll), then X (pitch), then Y (yaw)."""
        matrix = _rotation(2, roll) @ _rotation(0, pitch) @ _rotation(1, yaw)
        return Shape(self.points @ matrix, self.normals @ matrix, self.uv, self.faces)

    def scaled(self, x: float, y: float, z: float) -> "Shape":
        scale = np.array((x, y, z))
        return Shape(self.points * scale, _unit(self.normals / scale), self.uv, self.faces)

    def two_sided(self) -> "Shape":
        back = Shape(self.points - 0.001 * self.normals, -self.normals, self.uv, self.faces[:, ::-1])
        return join([self, back])


def join(shapes: Sequence[Shape]) -> Shape:
    starts = np.cumsum([0, *(len(shape.points) for shape in shapes[:-1])])
    return Shape(
        np.concatenate([shape.points for shape in shapes]),
        np.concatenate([shape.normals for shape in shapes]),
        np.concatenate([shape.uv for shape in shapes]),
        np.concatenate([shape.faces + start for shape, start in zip(shapes, starts, strict=True)]),
    )


def sheet(points: np.ndarray, uv: np.ndarray, normals: np.ndarray | None = None) -> Shape:
    """A (rows, columns, 3) grid. It faces whoever sees its columns run to the right and its rows run up."""
    rows, columns = points.shape[:2]
    if normals is None:
        normals = _unit(np.cross(np.gradient(points, axis=1), np.gradient(points, axis=0)))
    return Shape(points.reshape(-1, 3), normals.reshape(-1, 3), uv.reshape(-1, 2), _grid_faces(rows, columns))


def panel(width: float, height: float) -> Shape:
    """An upright rectangle that faces +Z."""
    uv = np.array([[(-width / 2, y), (width / 2, y)] for y in (0, height)], dtype=float)
    return sheet(np.dstack([uv, np.zeros((2, 2))]), uv, np.tile((0.0, 0.0, 1.0), (4, 1)))


@lru_cache(maxsize=4096)
def box(width: float, height: float, depth: float, radius: float = 0) -> Shape:
    """A box on y = 0 whose edges are rounded by `radius`."""
    half = np.array((width, height, depth)) / 2
    radius = min(radius, 0.98 * half.min())
    corners, bevel, facing, across, faces = _cube(0 if not radius else 1 if radius < SOFT_RADIUS else 2)
    normals = _unit(bevel) if radius else facing
    points = corners * (half - radius) + radius * normals
    longest_first = np.where((half[across[:, 0]] >= half[across[:, 1]])[:, None], across, across[:, ::-1])
    return Shape(points, normals, np.take_along_axis(points, longest_first, axis=1), faces).at(y=half[1])


def lathe(profile: Profile, segments: int = 16) -> Shape:
    """Spin (radius, y) points about Y, the solid lying to their left. A repeated point makes a sharp edge."""
    line = np.array(profile, dtype=float)
    slope = _unit(np.gradient(line, axis=0))
    angle = np.linspace(0, 2 * np.pi, segments + 1)
    outward, up = np.stack([np.sin(angle), 0 * angle, np.cos(angle)], axis=1), np.array((0, 1, 0))
    points = line[:, :1, None] * outward + line[:, 1:, None] * up
    normals = slope[:, 1:, None] * outward - slope[:, :1, None] * up
    is_flat = np.ptp(line[:, 1]) < line[:, 0].max() / 2
    around = np.dstack(np.broadcast_arrays(line[:, 1:], angle * line[:, 0].max()))
    return sheet(points, points[..., ::2] if is_flat else around, normals)


def cylinder(radius: float, height: float, segments: int = 16) -> Shape:
    return lathe([(0, 0), (radius, 0), (radius, 0), (radius, height), (radius, height), (0, height)], segments)


def ball(radius: float, segments: int = 10) -> Shape:
    """Centred on the origin."""
    angles = np.linspace(0, np.pi, segments // 2 + 2)
    return lathe([(radius * math.sin(angle), -radius * math.cos(angle)) for angle in angles], segments)


def rod(start: Vector, end: Vector, radius: float, end_radius: float | None = None) -> Shape:
    """An open-ended round bar."""
    x, y, z = np.subtract(end, start)
    bar = _bar(radius, end_radius or radius, round(math.hypot(x, y, z), 4))
    return bar.turned(math.degrees(math.atan2(x, z)), math.degrees(math.atan2(math.hypot(x, z), y))).at(*start)


def tube(path: Sequence[Vector], radius: float) -> Shape:
    return join([rod(path[index], path[index + 1], radius) for index in range(len(path) - 1)])


@lru_cache(maxsize=64)
def pillow(width: float, height: float, thickness: float) -> Shape:
    """An upright stuffed cushion with pinched corners."""
    steps = np.sin(np.linspace(-np.pi / 2, np.pi / 2, 8))
    u, v = np.meshgrid(steps, steps)
    x, y = u * (0.93 + 0.07 * v**2) * width / 2, v * (0.93 + 0.07 * u**2) * height / 2
    z = ((1 - u**2) * (1 - v**2)).clip(0) ** 0.45 * thickness / 2
    face = sheet(np.dstack([x, y + height / 2, z]), np.dstack([x, y]))
    return join([face, face.turned(180)])


def drape(width: float, back: float, front: float, drop: float, lift: float = 0, over_front: bool = False) -> Shape:
    """Cloth that lies at y = 0 from z = `back` to `front` and hangs over the sides. Layers differ in `lift`."""
    radius = 0.06
    edge, bend = width / 2 - radius, radius * np.pi / 2
    hang = np.array((bend / 3, 2 * bend / 3, bend, (bend + drop) / 2, drop))
    along = np.linspace(back, front, 2 + int((front - back) / 0.12))
    across = np.r_[-edge - hang[::-1], np.linspace(-edge, edge, 11), edge + hang]
    s, t = np.meshgrid(across, (np.r_[along, front + hang] if over_front else along)[::-1])
    x, z = s.clip(-edge, edge), np.minimum(t, front)
    excess = np.hypot(s - x, t - z)
    angle, fall = np.minimum(excess / radius, np.pi / 2), (np.minimum(excess, drop * 1.1) - bend).clip(0)
    reach = ((radius + lift) * np.sin(angle) + 0.05 * fall * (1 + np.sin(13 * (x + z)))) / np.maximum(excess, 1e-9)
    wrinkles = 0.007 * np.sin(7 * x + 9 * z + 2 * np.sin(5 * z)) + 0.005 * np.sin(11 * z - 6 * x)
    y = (radius + lift) * np.cos(angle) - radius - fall + wrinkles
    return sheet(np.dstack([x + (s - x) * reach, y, z + (t - z) * reach]), np.dstack([s, t]))


@lru_cache(maxsize=1024)
def _bar(radius: float, end_radius: float, length: float) -> Shape:
    return lathe([(radius, 0), (end_radius, length)], 8 if radius > 0.011 else 5)


@lru_cache
def _cube(facets: int) -> tuple[np.ndarray, ...]:
    """Per vertex of six grids: its corner, its direction from that corner, its face's normal and its face's axes."""
    bend = np.tan(np.linspace(np.pi / 4, 0, facets + 1))
    side, steps = np.repeat((-1, 1), facets + 1), np.r_[-bend, bend[::-1]]
    corners, grids, axes = [], [], []
    for axis in range(3):
        for sign in (1, -1):
            first, second = [(axis + 1) % 3, (axis + 2) % 3][::sign]
            corner, bevel, facing = np.zeros((3, len(side), len(side), 3))
            corner[..., axis] = bevel[..., axis] = facing[..., axis] = sign
            corner[..., first], corner[..., second] = np.meshgrid(side, side)
            bevel[..., first], bevel[..., second] = np.meshgrid(steps, steps)
            corners.append(corner.reshape(-1, 3))
            grids.append(sheet(bevel, bevel[..., :2], facing))
            axes += [(first, second)] * len(side) ** 2
    cube = join(grids)
    return np.concatenate(corners), cube.points, cube.normals, np.array(axes), cube.faces


@lru_cache
def _grid_faces(rows: int, columns: int) -> np.ndarray:
    corner = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    return (corner + np.array((0, 1, columns + 1, 0, columns + 1, columns))).reshape(-1, 3)


@lru_cache(maxsize=1024)
def _rotation(axis: int, degrees: float) -> np.ndarray:
    """For row vectors."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.roll([[1, 0, 0], [0, cos, sin], [0, -sin, cos]], axis, axis=(0, 1))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
