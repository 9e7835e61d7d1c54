"""A home as geometry, whatever file it came from. Metres, +Y up; on the ground, points are (x, z)."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
import shapely
from PIL import Image

from engine.homes.facts import Facts
from engine.storage.errors import RoomlensError

MAX_BYTES = 200 * 2**20  # of a scene file
MAX_TRIANGLES = 5_000_000  # twenty times a usual home
MAX_ROOMS = 100
MAX_EXTENT = 200.0  # metres; anything wider is in another unit, or no home
DEFAULT_HEIGHT = 2.7

Colour = tuple[float, float, float]


@dataclass(frozen=True, eq=False)
class Material:
    """`colour` (sRGB, 0 to 1) multiplies the RGB `texture`. `gloss` is how much of a window the surface mirrors."""

    colour: Colour = (1.0, 1.0, 1.0)
    texture: Image.Image | None = None
    gloss: float = 0.0
    glass: bool = False
    glows: bool = False


@dataclass(frozen=True, eq=False)
class Surface:
    """Triangles of one material: (n, 3) `vertices` and unit `normals`, (n, 2) `uv`, (m, 3) `faces`."""

    vertices: np.ndarray
    normals: np.ndarray
    uv: np.ndarray
    faces: np.ndarray
    material: Material


class Role(Enum):
    FLOOR = auto()
    CEILING = auto()
    WALL = auto()  # seen from its front only
    TRIM = auto()
    BUILT_IN = auto()  # fitted cabinets: part of the building, but worth a picture
    FURNITURE = auto()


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
            x, _, z = self.centre + direction * (self.depth / 2 + 0.15)
            if shapely.contains_xy(room.outline, x, z):
                return direction
        return None


@dataclass(frozen=True, eq=False)
class Scene:
    """`facts` is None for a source that holds only geometry. `warnings` name what was left out."""

    name: str
    rooms: tuple[Room, ...]
    parts: tuple[Part, ...]
    openings: tuple[Opening, ...]
    facts: Facts | None
    warnings: tuple[str, ...] = ()

    @property
    def pieces(self) -> tuple[Part, ...]:
        """The furniture that can be drawn."""
        return tuple(part for part in self.parts if part.role is Role.FURNITURE)


def check_triangles(name: str, count: int) -> None:
    if count > MAX_TRIANGLES:
        raise RoomlensError(f"{name} has more than the limit of {MAX_TRIANGLES:,} triangles.")


def check_extent(name: str, parts: Sequence[Part]) -> None:
    extent = np.ptp(np.concatenate([part.bounds for part in parts]), axis=0).max()
    if not extent <= MAX_EXTENT:
        raise RoomlensError(f"{name} is {extent:.0f} units across. Homes are read in metres, up to {MAX_EXTENT:.0f}.")
