"""Cameras chosen by informativeness: the planes and the kinds of furniture that they show.

Each spot in a room gets one panorama of rays. Every heading from that spot is then a look-up into it.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
import shapely

from engine.scenes import sight as seen
from engine.scenes.scene import Role, Room
from engine.scenes.sight import Sight
from engine.scenes.views import Camera
from engine.vocabulary.tables import LIVING_ROOMS, component

EYE_HEIGHT = 1.3  # where listing photographers hold a level camera: more floor than ceiling
WALL_GAP = 0.22
SPOTS = 14
HEADINGS = 24
COLUMNS, ROWS = 120, 28  # of a panorama
FRAME = (32, 24)  # samples of one candidate
MAX_WALL_SHARE = 0.45
SURE_SHARE = 0.0025  # of the samples, to be sure of a thousandth of the pixels
SMALL_ROOM = 9.0  # square metres; such a room needs the wider lens
LARGE_ROOM = 11.0  # worth a second picture even if the first shows every piece


@dataclass(frozen=True)
class Shot:
    room: Room
    camera: Camera


@dataclass(frozen=True)
class _Candidates:
    """A room's (n,) candidates; `shows` is (n, parts)."""

    room: Room
    fov: float
    positions: np.ndarray
    yaws: np.ndarray
    quality: np.ndarray
    shows: np.ndarray
    kinds: np.ndarray

    def shot(self, index: int) -> Shot:
        return Shot(self.room, level_camera(self.positions[index], self.yaws[index], self.fov))


def level_camera(position: np.ndarray, yaw: float, fov: float) -> Camera:
    """Yaw 0 looks along +X, a quarter turn along +Z."""
    x, y, z = np.round(position, 3).tolist()
    return Camera((x, y, z), (round(x + 2 * float(np.cos(yaw)), 3), y, round(z + 2 * float(np.sin(yaw)), 3)), fov)


def field_of_view(room: Room) -> float:
    return 72.0 if room.outline.area < SMALL_ROOM else 62.0


def choose_shots(sight: Sight, aspect: float, max_views: int) -> list[Shot]:
    """The few views that together show the most: the cover first, then room by room."""
    scene = sight.scene
    # A room with nothing to draw has unknown contents, so a picture of it bare would mislead, unless all are bare.
    furnished = {part.room_id for part in scene.parts if part.role in (Role.FURNITURE, Role.BUILT_IN)}
    rooms = [room for room in scene.rooms if room.id in furnished] or list(scene.rooms)
    pools = [pool for room in rooms if (pool := _candidates(sight, room, aspect))]
    unseen = (sight.roles == Role.FURNITURE.value).astype(np.float32)
    taken: list[list[int]] = [[] for _ in pools]
    for _ in range(max_views if pools else 0):
        gains = [_gains(pool, chosen, unseen) for pool, chosen in zip(pools, taken, strict=True)]
        best = int(np.argmax([gain.max() for gain in gains]))
        if gains[best].max() <= 0:
            break
        taken[best].append(int(gains[best].argmax()))
        unseen *= ~pools[best].shows[taken[best][-1]]
    ranked = [[(_appeal(pool, i), pool.shot(i)) for i in chosen] for pool, chosen in zip(pools, taken, strict=True)]
    ranked = [sorted(shots, key=lambda pair: -pair[0]) for shots in ranked if shots]
    return [shot for shots in sorted(ranked, key=lambda shots: -shots[0][0]) for _, shot in shots]


def _appeal(pool: _Candidates, index: int) -> float:
    """People expect a listing to open on its living room, and on a large room before a small one."""
    return pool.quality[index] + 4 * (pool.room.type in LIVING_ROOMS) + 2 * np.log(pool.room.outline.area)


def _gains(pool: _Candidates, chosen: list[int], unseen: np.ndarray) -> np.ndarray:
    """What each candidate would add to the gallery; 0 for nothing."""
    new = pool.shows @ unseen
    if not chosen:  # every room's first picture comes before any room's second
        return 1000 + pool.quality + 0.1 * new
    turn = np.abs((pool.yaws[:, None] - pool.yaws[chosen] + np.pi) % (2 * np.pi) - np.pi).min(axis=1)
    fresh = turn >= np.radians(50)
    second_angle = fresh & (pool.kinds >= 2) & (len(chosen) == 1 and pool.room.outline.area > LARGE_ROOM)
    return np.where((new > 0) | second_angle, np.maximum(100 + pool.quality + 1.2 * new + 2 * fresh, 0), 0)


def _candidates(sight: Sight, room: Room, aspect: float) -> _Candidates | None:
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
    inside = np.zeros((HEADINGS, len(directions)), np.float32)
    np.put_along_axis(inside, lookup, 1, axis=1)
    around = np.stack([np.eye(parts, dtype=np.float32)[spot] for spot in part])
    whole = ((inside @ around) / np.maximum(around.sum(axis=1, keepdims=True), 1)).reshape(count, parts)

    quality, kinds = _quality(sight, room, share, whole, plane, distance)
    wall = plane[:, seen.LEFT :].max(axis=1)
    keep = np.flatnonzero(wall <= max(MAX_WALL_SHARE, wall.min()))
    positions = np.repeat(spots, HEADINGS, axis=0)
    return _Candidates(room, fov, positions[keep], yaws[keep], quality[keep], share[keep] >= SURE_SHARE, kinds[keep])


def _quality(
    sight: Sight, room: Room, share: np.ndarray, whole: np.ndarray, plane: np.ndarray, distance: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The score of each candidate, and the number of kinds of component that it shows."""
    parts = sight.scene.parts
    own = [
        i for i, part in enumerate(parts) if part.room_id == room.id and part.role in (Role.FURNITURE, Role.BUILT_IN)
    ]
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
    framing = (whole[:, own] ** 2 * np.minimum(share[:, own] / (0.22 * weight + 1e-9), 1)) @ weight
    cut_off = (share[:, own] * (1 - whole[:, own])).sum(axis=1)
    looming = np.maximum(share[:, own] - np.where(of_kind == "bed", 0.33, 0.2), 0).sum(axis=1)

    legibility = np.minimum(plane[:, seen.FLOOR :] / seen.PLANE_SHARE, 1).sum(axis=1)
    daylight = np.minimum(share[:, -1] / 0.04, 1)
    obstructed = np.clip(1.2 - distance, 0, 1).mean(axis=1)
    depth = np.minimum(distance, 5).mean(axis=1)
    one_wall = np.maximum(plane[:, seen.LEFT :].max(axis=1) - 0.28, 0)
    rewards = 0.5 * legibility + 0.6 * kinds + 5 * framing + 1.2 * daylight + 0.6 * depth
    return rewards - 22 * obstructed - 6 * cut_off - 10 * looming - 8 * one_wall, kinds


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
    reach = sight.cast(spots[:, None], compass).distance
    spots = spots[(reach.min(axis=1) > 0.1) & (reach[:, compass[:, 1] == 0].max(axis=1) > 0.6)]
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


def _shares(labels: np.ndarray, classes: int) -> np.ndarray:
    """(n, classes): the share of each row of `labels` that each class takes."""
    rows, samples = labels.shape
    flat = (labels + np.arange(rows)[:, None] * classes).ravel()
    return np.bincount(flat, minlength=rows * classes).reshape(rows, classes) / samples
