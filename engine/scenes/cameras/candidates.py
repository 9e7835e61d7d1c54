"""Candidate cameras, scored by informativeness: the planes and the kinds of furniture that they show.

Each spot in a room gets one panorama of rays. Every heading from that spot is then a look-up into it.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
import shapely

from engine.homes.views import Camera
from engine.homes.vocabulary.tables import component
from engine.scenes.cameras import sight as seen
from engine.scenes.cameras.sight import Sight
from engine.scenes.geometry import UP, unit
from engine.scenes.scene import Role, Room

EYE_HEIGHT = 1.25  # where listing photographers hold a level camera: more floor than ceiling
WALL_GAP = 0.22
SPOTS = 14
HEADINGS = 24
COLUMNS, ROWS = 120, 28  # of a panorama
FRAME = (36, 28)  # samples of one candidate
MAX_WALL_SHARE = 0.45
SURE_SHARE = 0.0025  # of the samples, to be sure of a thousandth of the pixels
MIN_OWN_SHARE = 0.6  # a picture that mostly looks through a door is not a picture of its room
PASSAGES = ("Hallway", "Corridor", "Aisle")
SMALL_ROOM = 9.0  # square metres; such a room needs the wider lens


@dataclass(frozen=True)
class Shot:
    room: Room
    camera: Camera


@dataclass(frozen=True)
class Candidates:
    """A room's (n,) candidates; `share` of the frame and `shows` are (n, parts)."""

    room: Room
    fov: float
    positions: np.ndarray
    yaws: np.ndarray
    quality: np.ndarray
    share: np.ndarray
    shows: np.ndarray
    kinds: np.ndarray
    minor: bool  # a passage with only decoration in it, which gets a picture only if coverage needs one

    def shot(self, index: int) -> Shot:
        return Shot(self.room, level_camera(self.positions[index], self.yaws[index], self.fov))


def level_camera(position: np.ndarray, yaw: float, fov: float) -> Camera:
    """Yaw 0 looks along +X, a quarter turn along +Z."""
    x, y, z = np.round(position, 3).tolist()
    return Camera((x, y, z), (round(x + 2 * float(np.cos(yaw)), 3), y, round(z + 2 * float(np.sin(yaw)), 3)), fov)


def field_of_view(room: Room) -> float:
    return 72.0 if room.outline.area < SMALL_ROOM else 62.0


def candidates(sight: Sight, room: Room, aspect: float) -> Candidates | None:
    spots = _spots(sight, room)
    if not len(spots):
        return None
    fov = field_of_view(room)
    directions, lookup = _panorama(fov, aspect)
    hits = sight.cast(spots[:, None], directions)
    count, parts = len(spots) * HEADINGS, len(sight.roles)
    yaws = np.tile(np.arange(HEADINGS) * 2 * np.pi / HEADINGS, len(spots))

    def framed(values: np.ndarray) -> np.ndarray:
        return values[:, lookup].reshape(count, -1)

    part = hits.part % parts  # SKY becomes the last
    share = _shares(framed(part), parts)
    x, y, z = (framed(hits.normal[..., axis]) for axis in range(3))
    cos, sin = np.cos(yaws, dtype=np.float32)[:, None], np.sin(yaws, dtype=np.float32)[:, None]
    plane = _shares(seen.planes(framed(sight.roles[part]), y, z * cos - x * sin, -x * cos - z * sin), len(seen.PLANES))
    distance = framed(hits.distance.astype(np.float32))

    # How much of each piece lies inside the frame, of all that can be seen of it from the spot.
    once = 1 / np.bincount(lookup[0])[lookup[0]]  # several samples can look up one ray
    around = np.repeat(_shares(part, parts) * len(directions), HEADINGS, axis=0)
    whole = _shares(framed(part), parts, np.tile(once, count)) * lookup.shape[1] / np.maximum(around, 1)

    quality, kinds = _quality(sight, room, np.repeat(spots, HEADINGS, axis=0), share, whole, plane, distance)
    wall = plane[:, seen.LEFT :].max(axis=1)
    ends = spots[:, None, ::2] + directions[:, ::2] * hits.distance[..., None]
    within = shapely.contains_xy(room.outline.buffer(0.1, join_style="mitre"), ends[..., 0], ends[..., 1])
    own = framed(within | (hits.part == seen.SKY)).mean(axis=1)
    quality -= 4 * (1 - own)
    keep = np.flatnonzero((wall <= MAX_WALL_SHARE) & (own >= MIN_OWN_SHARE))
    if not len(keep):
        return None
    share = (share * (sight.roles == Role.FURNITURE.value))[keep]
    pieces = [piece for piece in sight.scene.pieces if piece.room_id == room.id]
    minor = room.type in PASSAGES and bool(pieces) and not any(component(piece.category) for piece in pieces)
    minor &= len(pieces) < len(sight.scene.pieces)
    positions = spots[keep // HEADINGS]
    return Candidates(room, fov, positions, yaws[keep], quality[keep], share, share >= SURE_SHARE, kinds[keep], minor)


def _quality(
    sight: Sight,
    room: Room,
    eyes: np.ndarray,
    share: np.ndarray,
    whole: np.ndarray,
    plane: np.ndarray,
    distance: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The score of each candidate, and the number of kinds of component that it shows."""
    parts = sight.scene.parts
    own = contents(sight, room)
    of_kind = np.array([component(parts[i].category) or "" for i in own], dtype=str)
    kinds = np.zeros(len(share))
    for kind in sorted(set(of_kind) - {""}):
        kinds += np.minimum(share[:, own][:, of_kind == kind].sum(axis=1) / 0.01, 1)

    # The main pieces are the ones that take up the floor: a bed or a sofa, more than a tall cupboard or a rug.
    sizes = np.array([np.ptp(parts[i].bounds, axis=0) for i in own]).reshape(-1, 3)
    weight = (
        sizes[:, 0] * sizes[:, 2] * np.minimum(sizes[:, 1], 0.7) * np.where(np.isin(of_kind, ("", "storage")), 0.3, 1)
    )
    weight /= max(weight.sum(), 1e-9)
    centres = np.array([parts[i].bounds.mean(axis=0)[::2] for i in own]).reshape(-1, 2)
    fronts = np.array([parts[i].front for i in own]).reshape(-1, 2)
    facing = np.minimum((unit(eyes[:, None, ::2] - centres) * fronts).sum(axis=2), 0.7)
    framing = (
        (0.8 + 0.4 * facing) * whole[:, own] ** 2 * np.minimum(share[:, own] / (0.22 * weight + 1e-9), 1)
    ) @ weight
    cut_off = (share[:, own] * (1 - whole[:, own])).sum(axis=1)
    looming = np.maximum(share[:, own] - np.where(of_kind == "bed", 0.33, 0.2), 0).sum(axis=1)

    legibility = np.minimum(plane[:, seen.FLOOR :] / seen.PLANE_SHARE, 1).sum(axis=1)
    daylight = np.minimum(share[:, -1] / 0.04, 1)
    obstructed = (np.clip(1.2 - distance, 0, 1) + 0.5 * (distance < 0.7)).mean(axis=1)
    depth = np.minimum(distance, 5).mean(axis=1)
    one_wall = np.maximum(plane[:, seen.LEFT :].max(axis=1) - 0.28, 0)
    rewards = 0.5 * legibility + 0.6 * kinds + 5 * framing + 1.2 * daylight + 0.6 * depth
    return rewards - 22 * obstructed - 6 * cut_off - 10 * looming - 8 * one_wall, kinds


def contents(sight: Sight, room: Room) -> list[int]:
    """Indices of the room's fitted cabinets and of the pieces in it, whichever room the file lists them under."""
    inside = shapely.contains(room.outline, shapely.centroid(sight.footprints))
    return [
        index
        for index, part in enumerate(sight.scene.parts)
        if (part.role is Role.FURNITURE and inside[index]) or (part.role is Role.BUILT_IN and part.room_id == room.id)
    ]


def _spots(sight: Sight, room: Room) -> np.ndarray:
    """(n, 3) eye positions spread over the free floor, which favours its corners and edges."""
    eye = room.floor + EYE_HEIGHT
    tall = [
        part.role in (Role.FURNITURE, Role.BUILT_IN) and part.bounds[0, 1] < eye + 0.2 and part.bounds[1, 1] > eye - 0.4
        for part in sight.scene.parts
    ]
    floor = room.outline.buffer(-WALL_GAP, join_style="mitre")
    furniture = sight.footprints[np.array(tall) & (sight.roles[:-1] == Role.FURNITURE.value)]
    free = floor.difference(shapely.union_all(furniture).buffer(0.15, join_style="mitre"))
    if free.is_empty:
        return np.empty((0, 3))
    points = np.concatenate(
        [shapely.get_coordinates(free.segmentize(0.3)), shapely.get_coordinates(free.point_on_surface())]
    )
    spots = np.insert(points, 1, eye, axis=1)
    # Fitted cabinets and feature walls have no footprint to go by, so ask the rays whether a spot is hemmed in.
    compass = np.array([[x, y, z] for x in (-1, 0, 1) for y in (-1, 0, 1) for z in (-1, 0, 1) if x or y or z])
    hits = sight.cast(spots[:, None], compass)
    on_a_worktop = sight.roles[sight.cast(spots, -UP).part] == Role.BUILT_IN.value
    roomy = (hits.distance.min(axis=1) > 0.1) & (hits.distance[:, compass[:, 1] == 0].max(axis=1) > 0.6)
    spots = spots[roomy & ~on_a_worktop]
    if not len(spots):
        return spots
    chosen = [int(np.linalg.norm(spots - spots.mean(axis=0), axis=1).argmax())]
    gap = np.full(len(spots), np.inf)
    while len(chosen) < SPOTS + room.outline.area // 4:
        gap = np.minimum(gap, np.linalg.norm(spots - spots[chosen[-1]], axis=1))
        if gap.max() < 0.4 or len(chosen) == 3 * SPOTS:
            break
        chosen.append(int(gap.argmax()))
    return spots[chosen]


@cache
def _panorama(fov: float, aspect: float) -> tuple[np.ndarray, np.ndarray]:
    """Unit rays all round, (COLUMNS * ROWS, 3), and for each heading the nearest ray to each sample of its frame."""
    limit = np.radians(fov / 2 + 14)  # beyond the frame, to tell what it cuts off
    pitch, yaw = np.meshgrid(np.linspace(-limit, limit, ROWS), np.arange(COLUMNS) * 2 * np.pi / COLUMNS)
    directions = np.stack([np.cos(pitch) * np.cos(yaw), np.sin(pitch), np.cos(pitch) * np.sin(yaw)], axis=-1)
    x, y, z = (seen.frame_points(*FRAME).reshape(-1, 3) @ seen.lens(level_camera(np.zeros(3), 0, fov), aspect)).T
    row = np.rint((np.arctan2(y, np.hypot(x, z)) / limit + 1) / 2 * (ROWS - 1)).astype(int)
    column = np.rint(np.arctan2(z, x) / (2 * np.pi) * COLUMNS).astype(int)
    turned = (column + np.arange(HEADINGS)[:, None] * (COLUMNS // HEADINGS)) % COLUMNS
    return directions.reshape(-1, 3), turned * ROWS + row


def _shares(labels: np.ndarray, classes: int, weights: np.ndarray | None = None) -> np.ndarray:
    """(n, classes): the share of each row of `labels` that each class takes."""
    rows, samples = labels.shape
    flat = (labels + np.arange(rows)[:, None] * classes).ravel()
    return np.bincount(flat, weights, minlength=rows * classes).reshape(rows, classes) / samples
