"""From placed meshes to a `Scene`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from engine.scenes import finishes
from engine.scenes.axes import METRES, UNIT_NAMES, Units, Up
from engine.scenes.geometry import bounds_of, faceted, level_triangles, moved
from engine.scenes.scene import DEFAULT_HEIGHT, MAX_ROOMS, Node, Part, Role, Room, Scene, check_extent, counted
from engine.scenes.survey.parts import sort_parts
from engine.scenes.survey.rooms import HIGHEST, MIN_AREA, SAME_LEVEL, Space, as_rooms, find_spaces, indoors, open_floor
from engine.scenes.survey.soup import Soup, weighted_quantile
from engine.scenes.survey.upright import TURNS, find_up, wall_height
from engine.scenes.survey.walls import find_openings
from engine.storage.errors import RoomlensError

# The smallest first: read too small, a home has no headroom; read too large, each of its drawers is a room.
SMALLER_UNITS: tuple[Units, ...] = ("mm", "cm", "in")
BULK = (0.05, 0.95)  # of the triangles along each axis
SPECK = 0.5  # metres: if the bulk is smaller, what looks like a room is the dome of a sky
LOFTY = 4.5  # metres: a higher room is a hall, or is not in metres
TABLE_TOPS = 1.4  # metres: in a real hall, most of the lower things end under this
ADVICE = "If it is a home, say how to read it with --up and --units."
LID_OVERLAP = 0.05  # metres by which an added ceiling rests on the walls


@dataclass(frozen=True)
class _Reading:
    """The model at `scale` metres to the unit, the spaces that it has then, and what to tell of that scale."""

    scale: float
    soup: Soup
    spaces: list[Space]
    note: str

    @property
    def believable(self) -> bool:
        largest = max((s for s in self.spaces if s.enclosed), key=lambda space: space.outline.area, default=None)
        if not largest:
            return False
        height, tops = largest.ceiling - largest.floor, self.soup.object_bounds[:, 1, 1] - largest.floor
        lower = (tops > SAME_LEVEL) & (tops < height / 2)
        is_hall = height < HIGHEST - 1 and weighted_quantile(tops, self.soup.object_sizes * lower) < TABLE_TOPS
        return height <= LOFTY or is_hall


def survey(path: Path, nodes: Sequence[Node], up: Up | None, units: Units | None) -> Scene:
    """Whatever had to be guessed is among the warnings."""
    soup, notes = Soup.of([surface for node in nodes for surface in node.surfaces]), []
    axis = up or find_up(soup)
    if not up and axis != "y":
        notes.append(f"It seems to have {axis.upper()} up, and was turned upright. If that is wrong, use --up y")
    soup = soup.moved(TURNS[axis])
    reading = _read(soup, METRES[units]) if units else _find_scale(soup)
    soup, spaces = reading.soup, reading.spaces
    inside = sorted(indoors(spaces) or open_floor(soup), key=lambda space: -space.outline.area)
    if not inside:
        raise RoomlensError(f"{path.name} has no floor of {MIN_AREA} m² or more. {ADVICE}")
    notes += [
        reading.note,
        "" if spaces else "It has no walls round a floor, so its largest level is taken for one room",
    ]
    notes += counted(
        {
            "Spaces that are outdoors, given no picture": max(len(spaces) - len(inside), 0),
            f"Rooms beyond the {MAX_ROOMS} largest, given no picture": max(len(inside) - MAX_ROOMS, 0),
        }
    )
    rooms = as_rooms(inside[:MAX_ROOMS])
    check_extent(path.name, rooms, ADVICE)
    linear = reading.scale * TURNS[axis]
    nodes = [replace(node, surfaces=tuple(moved(s, linear, np.zeros(3)) for s in node.surfaces)) for node in nodes]
    lids = [_lid(room) for room, space in zip(rooms, inside, strict=False) if not space.roofed]
    openings = tuple(opening for room in rooms for opening in find_openings(soup, room, rooms))
    return Scene(
        path.stem, tuple(rooms), (*sort_parts(nodes, soup, rooms), *lids), openings, None, tuple(filter(None, notes))
    )


def _read(soup: Soup, scale: float, note: str = "") -> _Reading:
    scaled = soup.moved(scale * np.eye(3))
    return _Reading(scale, scaled, find_spaces(scaled), note)


def _find_scale(soup: Soup) -> _Reading:
    """The first unit in which the model has a believable room; else the scale at which its walls are usual."""
    bulk = np.ptp(np.quantile(soup.triangles[:, 0], BULK, axis=0), axis=0).max()
    for units in SMALLER_UNITS:
        note = f"It seems to be in {UNIT_NAMES[units]}, and was read so. If that is wrong, use --units"
        if bulk * METRES[units] > SPECK and (reading := _read(soup, METRES[units], note)).believable:
            return reading
    in_metres = _read(soup, 1)
    if in_metres.believable or not (height := wall_height(soup)):
        return in_metres
    note = (
        f"Its walls are {height:.3g} units high, and were taken for {DEFAULT_HEIGHT} m, so its areas are estimates. "
        "If you know its unit, use --units"
    )
    guessed = _read(soup, DEFAULT_HEIGHT / height, note)
    # Scaled to the height of a wall, any crate is one bare room.
    is_a_home = len(guessed.spaces) > 1 or any(space.furnished for space in guessed.spaces)
    return guessed if is_a_home and guessed.believable else in_metres


def _lid(room: Room) -> Part:
    outline = room.outline.buffer(LID_OVERLAP, join_style="mitre")
    surface = faceted(level_triangles(outline, room.ceiling), finishes.CEILING)
    return Part(Role.CEILING, room.id, (surface,), bounds_of([surface]))
