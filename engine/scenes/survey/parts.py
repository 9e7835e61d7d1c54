"""Tells furniture from the building, by size alone. In metres, with +Y up."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import shapely
import trimesh

from engine.scenes.geometry import bounds_of, joined, selected
from engine.scenes.scene import HEADROOM, Node, Part, Role, Room, Surface, storeys_of
from engine.scenes.survey.rooms import HIGHEST, SAME_LEVEL
from engine.scenes.survey.soup import LEVEL, Soup, grouped_bounds

MAX_PIECES = 1_000  # the largest; each is a draw call and a column in the cameras' tables
MAX_FRAGMENTS = 3_000  # likewise, of the legs, boards and cushions that are put together into pieces
MIN_WIDTH, MAX_WIDTH, MIN_HEIGHT = 0.1, 3.6, 0.15  # of a piece: more than a rug or a picture
MAX_FLOOR_SHARE = 0.7
UNDER_CEILING = 0.25  # what comes nearer to the room's full height is a wall or a pillar
SLAB_THICKNESS, SLAB_LENGTH, SLAB_HEIGHT = 0.3, 0.6, 1.2  # thinner, longer and higher: a door or a stretch of wall
LINTEL = 1.8  # a slab that starts above this is one too, however low
TOUCHING = 0.01
AT_THE_WALL = 0.3  # how far outside a room's outline the middle of its furniture can lie
SLOPING = 0.3  # the least upward share of the normal of a roof or a vault
EAVES = 3.0  # what has no face within this of the rooms is scenery
BUILDING = -1  # the piece number of a face that is in none


def sort_parts(nodes: Sequence[Node], soup: Soup, rooms: list[Room]) -> list[Part]:
    """`soup` holds the triangles of the nodes' surfaces, in their order."""
    node_of_face = np.repeat(np.arange(len(nodes)), [sum(len(s.faces) for s in node.surfaces) for node in nodes])
    piece_of_face, homes = _pieces(soup, node_of_face, rooms)
    # Pieces count from 0 and the building's roles down from -1, so that one number sorts every face.
    labels = np.where(piece_of_face == BUILDING, -_roles(soup, rooms), piece_of_face)
    groups: dict[int, list[Surface]] = defaultdict(list)
    names: dict[int, str] = {}
    start = 0
    for node in nodes:
        for surface in node.surfaces:
            own = labels[start : start + len(surface.faces)]
            start += len(own)
            order = np.argsort(own, kind="stable")
            distinct, firsts = np.unique(own[order], return_index=True)
            for label, faces in zip(distinct.tolist(), np.split(order, firsts[1:]), strict=True):
                groups[label].append(selected(surface, faces) if len(distinct) > 1 else surface)
                names.setdefault(label, node.name)

    parts = []
    taken: Counter[str] = Counter()
    for label, group in groups.items():
        surfaces, bounds = tuple(joined(group)), bounds_of(group)
        if label < 0:
            parts.append(Part(Role(-label), "", surfaces, bounds))
        else:
            taken[name := names[label]] += 1
            numbered = f"{name} #{taken[name]}" if taken[name] > 1 else name
            parts.append(Part(Role.FURNITURE, rooms[homes[label]].id, surfaces, bounds, numbered))
    return parts


def _pieces(soup: Soup, node_of_face: np.ndarray, rooms: list[Room]) -> tuple[np.ndarray, np.ndarray]:
    """Each face's piece, and each piece's room. A node is a piece if it has the size; else touching fragments are."""
    node_bounds = grouped_bounds(soup.face_bounds, node_of_face)
    in_whole_node = _is_piece(node_bounds, rooms)[node_of_face]
    loose = np.unique(soup.object[~in_whole_node])
    loose = loose[_could_be_furniture(soup.object_bounds[loose], rooms)]
    loose = loose[np.argsort(-soup.object_sizes[loose], kind="stable")[:MAX_FRAGMENTS]]
    cluster = _touching(soup.object_bounds[loose])
    cluster_of_object = np.full(len(soup.object_bounds), BUILDING)
    cluster_of_object[loose] = len(node_bounds) + cluster
    candidate = np.where(in_whole_node, node_of_face, cluster_of_object[soup.object])

    bounds = np.concatenate([node_bounds, grouped_bounds(soup.object_bounds[loose], cluster)])
    fit = np.flatnonzero(_is_piece(bounds, rooms))
    largest = fit[np.argsort(-np.ptp(bounds[fit], axis=1).prod(axis=1), kind="stable")[:MAX_PIECES]]
    return np.where(np.isin(candidate, largest), candidate, BUILDING), _room_of(bounds, rooms)


def _touching(bounds: np.ndarray) -> np.ndarray:
    """The cluster of each of (n, 2, 3) boxes."""
    if not len(bounds):
        return np.empty(0, int)
    touch = np.ones((len(bounds), len(bounds)), bool)
    for low, high in bounds.T:
        touch &= low[:, None] <= high + TOUCHING
    return trimesh.graph.connected_component_labels(np.argwhere(touch & touch.T), len(bounds))


def _room_of(bounds: np.ndarray, rooms: list[Room]) -> np.ndarray:
    """The index of the room that each box is in, or -1."""
    x, y, z = bounds.mean(axis=1).T
    found = np.full(len(bounds), -1)
    for reach in (AT_THE_WALL, 0):
        for index, room in enumerate(rooms):
            found[room.spans(y) & shapely.contains_xy(room.outline.buffer(reach), x, z)] = index
    return found


def _could_be_furniture(bounds: np.ndarray, rooms: list[Room]) -> np.ndarray:
    """In a room, well short of its size, and no slab."""
    home = _room_of(bounds, rooms)
    area, floor, ceiling = np.array([(room.outline.area, room.floor, room.ceiling) for room in rooms])[home].T
    x, height, z = np.ptp(bounds, axis=1).T
    slab = (np.minimum(x, z) < SLAB_THICKNESS) & (np.maximum(x, z) > SLAB_LENGTH)
    slab &= (height > SLAB_HEIGHT) | (bounds[:, 0, 1] > floor + LINTEL)
    small = (
        (np.maximum(x, z) < MAX_WIDTH) & (x * z < MAX_FLOOR_SHARE * area) & (height < ceiling - floor - UNDER_CEILING)
    )
    return (home >= 0) & small & ~slab & (bounds[:, 1, 1] > floor + MIN_HEIGHT)  # a rug would join all that is on it


def _is_piece(bounds: np.ndarray, rooms: list[Room]) -> np.ndarray:
    x, height, z = np.ptp(bounds, axis=1).T
    return _could_be_furniture(bounds, rooms) & (height > MIN_HEIGHT) & (np.minimum(x, z) > MIN_WIDTH)


def _roles(soup: Soup, rooms: list[Room]) -> np.ndarray:
    """The `Role` value of each face, were it part of the building. A roof counts as ceiling, and so comes off."""
    heights, upward = soup.triangles[:, :, 1].mean(axis=1), np.abs(soup.normals[:, 1])
    roles = np.full(len(heights), Role.TRIM.value)
    for storey in storeys_of(rooms):
        roles[heights > min(room.floor for room in storey) - SAME_LEVEL] = Role.TRIM.value
        roles[(upward > SLOPING) & (heights > max(room.floor for room in storey) + HEADROOM)] = Role.CEILING.value
    plot = shapely.total_bounds([room.outline for room in rooms]).reshape(2, 2) + np.array([[-EAVES], [EAVES]])
    on_the_plot = (soup.face_bounds[:, 0, ::2] > plot[0]).all(axis=1) & (soup.face_bounds[:, 1, ::2] < plot[1]).all(
        axis=1
    )
    on_the_plot &= heights < max(room.ceiling for room in rooms) + HIGHEST
    roles[np.bincount(soup.object, on_the_plot)[soup.object] == 0] = Role.SCENERY.value
    for floor in {round(room.floor, 2) for room in rooms}:
        roles[(upward > LEVEL) & (np.abs(heights - floor) < SAME_LEVEL)] = Role.FLOOR.value
    return roles
