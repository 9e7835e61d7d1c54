"""A home as geometry, whatever file it came from. Metres, +Y up; on the ground, points are (x, z)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

import numpy as np
import shapely
import trimesh
from PIL import Image

from engine.homes.facts import Facts
from engine.storage.errors import RoomlensError

MAX_BYTES = 200 * 2**20  # of a scene file
MAX_TRIANGLES = 5_000_000  # twenty times a usual home
MAX_ROOMS = 100
MAX_EXTENT = 200.0  # metres; anything wider is in another unit, or no home
DEFAULT_HEIGHT = 2.7
HEADROOM = 1.88  # the least that one can walk under, and so the least between two storeys
GLASS_OPACITY = 0.22
_HAIR = 0.005

Colour = tuple[float, float, float]


class Wrap(Enum):
    """What a texture does beyond its edge, by the numbers that OpenGL and glTF share."""

    REPEAT = 10497
    CLAMP = 33071
    MIRROR = 33648


REPEATING = (Wrap.REPEAT, Wrap.REPEAT)


@dataclass(frozen=True, eq=False)
class Material:
    """`colour` (sRGB, 0 to 1) multiplies the RGB or RGBA `texture`."""

    colour: Colour = (1.0, 1.0, 1.0)
    texture: Image.Image | None = None
    gloss: float = 0.0  # how much of a window the surface mirrors
    glass: bool = False
    glows: bool = False
    opacity: float = GLASS_OPACITY  # of glass; it multiplies the texture's alpha
    wrap: tuple[Wrap, Wrap] = REPEATING  # along u and v
    one_sided: bool = False  # its back gives way to any face in the same place

    @property
    def cut_out(self) -> bool:
        """Solid but for the holes in its texture, as leaves are."""
        return not self.glass and self.texture is not None and self.texture.mode == "RGBA"


@dataclass(frozen=True, eq=False)
class Surface:
    """Triangles of one material: (n, 3) `vertices` and unit `normals`, (n, 2) `uv`, (m, 3) `faces`.

    (n, 3) `colours` (sRGB, 0 to 1) multiply the material's.
    """

    vertices: np.ndarray
    normals: np.ndarray
    uv: np.ndarray
    faces: np.ndarray
    material: Material
    colours: np.ndarray | None = None

    @property
    def triangles(self) -> np.ndarray:
        """(m, 3, 3) corners."""
        return self.vertices[self.faces]

    @cached_property
    def area(self) -> float:
        return float(trimesh.triangles.area(self.triangles).sum())


@dataclass(frozen=True, eq=False)
class Node:
    """A named mesh in its place, before it is known whether it is building or furniture."""

    name: str
    surfaces: tuple[Surface, ...]


class Role(Enum):
    FLOOR = auto()
    CEILING = auto()
    WALL = auto()  # seen from its front only
    TRIM = auto()
    BUILT_IN = auto()  # fitted cabinets: part of the building, but worth a picture
    FURNITURE = auto()
    SCENERY = auto()  # a lawn, a tree or a painted sky: seen from the windows, and left out of the 3D view


@dataclass(frozen=True, eq=False)
class Part:
    """Part of the building, or a piece of furniture. `bounds` is (2, 3); `item` indexes its room's facts."""

    role: Role
    room_id: str
    surfaces: tuple[Surface, ...]
    bounds: np.ndarray
    instance_id: str = ""
    category: str | None = None
    item: int | None = None
    front: tuple[float, float] = (0.0, 0.0)  # the way a piece faces on the ground, where that is known


@dataclass(frozen=True, eq=False)
class Room:
    """A room with a floor. `floor` and `ceiling` are heights; a GLB's rooms have no `type`."""

    id: str
    type: str | None
    outline: shapely.Geometry
    floor: float
    ceiling: float

    def spans(self, heights: np.ndarray) -> np.ndarray:
        """Which heights are on its storey. A rug may lie a hair under its floor, and so under the ceiling below."""
        return (heights >= self.floor - _HAIR) & (heights < self.ceiling - _HAIR)

    def holds(self, points: np.ndarray) -> np.ndarray:
        """Which of (..., 3) points are in it."""
        return self.spans(points[..., 1]) & shapely.contains_xy(self.outline, points[..., 0], points[..., 2])


@dataclass(frozen=True, eq=False)
class Opening:
    """A hole through a wall. `centre` is the middle of its bottom edge, `along` the wall's unit direction."""

    is_window: bool
    centre: np.ndarray
    along: np.ndarray
    width: float
    height: float
    depth: float

    @property
    def across(self) -> np.ndarray:
        return np.array([-self.along[2], 0.0, self.along[0]])

    def inward(self, room: Room) -> np.ndarray | None:
        """The direction in which the opening leads into `room`, if it does."""
        for direction in (self.across, -self.across):
            if room.holds(self.centre + direction * (self.depth / 2 + 0.15) + (0, self.height / 2, 0)):
                return direction
        return None


@dataclass(frozen=True, eq=False)
class Scene:
    """`facts` is None for a source that holds only geometry. `warnings` name what was left out or guessed.

    `missing_files` counts the models and textures that it names, but that are absent or unreadable.
    """

    name: str
    rooms: tuple[Room, ...]
    parts: tuple[Part, ...]
    openings: tuple[Opening, ...]
    facts: Facts | None
    warnings: tuple[str, ...] = ()
    missing_files: int = 0

    @property
    def pieces(self) -> tuple[Part, ...]:
        """The furniture that can be drawn."""
        return tuple(part for part in self.parts if part.role is Role.FURNITURE)


def storeys_of(rooms: Sequence[Room]) -> list[list[Room]]:
    """The rooms of each storey, the lowest first. A few steps up or down make no new storey."""
    storeys, rest = [], list(rooms)
    while rest:
        next_storey = min(room.floor for room in rest) + HEADROOM
        storeys.append([room for room in rest if room.floor < next_storey])
        rest = [room for room in rest if room.floor >= next_storey]
    return storeys


def counted(counts: Mapping[str, int]) -> list[str]:
    """A warning for each count that is not zero."""
    return [f"{what}: {count}" for what, count in counts.items() if count]


def check_bytes(path: Path) -> None:
    if path.stat().st_size > MAX_BYTES:
        raise RoomlensError(f"{path.name} is larger than the limit of {MAX_BYTES // 2**20} MB.")


def check_triangles(name: str, count: int) -> None:
    if count > MAX_TRIANGLES:
        raise RoomlensError(f"{name} has more than the limit of {MAX_TRIANGLES:,} triangles.")


def check_extent(name: str, rooms: Sequence[Room], advice: str) -> None:
    extent = np.ptp(shapely.total_bounds([room.outline for room in rooms]).reshape(2, 2), axis=0).max()
    if not extent <= MAX_EXTENT:
        raise RoomlensError(f"{name} is {extent:.0f} m across, and the limit is {MAX_EXTENT:.0f} m. {advice}")
