"""From placed meshes to a `Scene`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.scenes import finishes
from engine.scenes.axes import METRES, Units, Up
from engine.scenes.geometry import bounds_of, faceted, level_triangles, moved
from engine.scenes.scene import MAX_ROOMS, Node, Part, Role, Room, Scene, check_extent, counted
from engine.scenes.survey.parts import sort_parts
from engine.scenes.survey.rooms import MIN_AREA, as_rooms, indoors, open_floor
from engine.scenes.survey.scale import find_scale, read_at
from engine.scenes.survey.soup import Soup
from engine.scenes.survey.upright import TURNS, find_up
from engine.scenes.survey.walls import find_openings
from engine.storage.errors import RoomlensError

ADVICE = "If it is a home, say how to read it with --up and --units."
LID_OVERLAP = 0.05  # metres by which an added ceiling rests on the walls


def survey(path: Path, nodes: Sequence[Node], up: Up | None, units: Units | None) -> Scene:
    """Whatever had to be guessed is among the warnings."""
    soup, notes = Soup.of([surface for node in nodes for surface in node.surfaces]), []
    axis = up or find_up(soup)
    if not up and axis != "y":
        notes.append(f"It seems to have {axis.upper()} up, and was turned upright. If that is wrong, use --up y")
    soup = soup.moved(TURNS[axis])
    reading = read_at(soup, METRES[units]) if units else find_scale(soup)
    soup, spaces = reading.soup, reading.spaces
    inside = sorted(indoors(spaces) or open_floor(soup), key=lambda space: -space.outline.area)
    if not inside:
        raise RoomlensError(f"{path.name} has no floor of {MIN_AREA} m² or more. {ADVICE}")
    if reading.note:
        notes.append(reading.note)
    if not spaces:
        notes.append("It has no walls round a floor, so its largest level is taken for one room")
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
    return Scene(path.stem, tuple(rooms), (*sort_parts(nodes, soup, rooms), *lids), openings, None, tuple(notes))


def _lid(room: Room) -> Part:
    outline = room.outline.buffer(LID_OVERLAP, join_style="mitre")
    surface = faceted(level_triangles(outline, room.ceiling), finishes.CEILING)
    return Part(Role.CEILING, room.id, (surface,), bounds_of([surface]))
