"""A room's candidate cameras, and what each would show.

Each spot in a room gets one panorama of rays. Every heading from that spot is then a look-up into it.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
import shapely

from engine.homes.views import Camera
from engine.homes.vocabulary.tables import OUTDOOR_ROOMS, component
from engine.scenes.cameras import sight as seen
from engine.scenes.cameras.quality import Frames, rate
from engine.scenes.cameras.sight import Sight
from engine.scenes.cameras.spots import find_spots
from engine.scenes.scene import Role, Room

HEADINGS = 24  # 15 degrees apart, a fifth of a frame
COLUMNS, ROWS = 120, 28  # of a panorama: a ray every 3 degrees, and a whole number of columns to a heading
FRAME = (36, 28)  # samples of one candidate, about as fine as the panorama
OVERSCAN = 14  # degrees that a panorama reaches above and below the frame, to tell what the frame cuts off
MAX_WALL_SHARE = 0.45  # under half, with a margin for the coarse rays
MAX_WINDOW_SHARE = 0.3  # of what is seen through it; with its frame and reveals, a window then takes about half
SURE_SHARE = 0.0025  # of the samples, to be sure of a thousandth of the pixels
MIN_OWN_SHARE = 0.6  # a picture that mostly looks through a door is not a picture of its room
OWN_WALLS = 0.1  # metres beyond a room's floor that still belong to it
OUTER_WALLS = 0.6  # and beyond all floors, that still belong to the home
PASSAGES = ("Hallway", "Corridor", "Aisle")
LENS, WIDE_LENS = 62.0, 72.0  # vertical degrees: about 22 and 18 mm on full frame, as estate agents use
SMALL_ROOM = 9.0  # square metres; such a room needs the wider lens
TARGET_DISTANCE = 2  # metres; only the direction matters
DIGITS = 3  # cameras are stored to the millimetre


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
    x, y, z = np.round(position, DIGITS).tolist()
    dx, dz = TARGET_DISTANCE * float(np.cos(yaw)), TARGET_DISTANCE * float(np.sin(yaw))
    return Camera((x, y, z), (round(x + dx, DIGITS), y, round(z + dz, DIGITS)), fov)


def field_of_view(room: Room) -> float:
    return WIDE_LENS if room.outline.area < SMALL_ROOM else LENS


def candidates(sight: Sight, room: Room, aspect: float, strict: bool = True) -> Candidates | None:
    """None if there is nowhere to stand or, if `strict`, nothing but poor views."""
    spots = find_spots(sight, room)
    if not len(spots):
        return None
    fov, yaws = field_of_view(room), np.tile(np.arange(HEADINGS) * 2 * np.pi / HEADINGS, len(spots))
    frames = _frames(sight, room, spots, yaws, *_panorama(fov, aspect))
    poor = (frames.largest_wall > MAX_WALL_SHARE) | (frames.own < MIN_OWN_SHARE) | (frames.window > MAX_WINDOW_SHARE)
    keep = ~(poor & strict)
    if not keep.any():
        return None
    quality, kinds = rate(sight, room, frames)
    share = frames.share[keep] * (sight.roles == Role.FURNITURE.value)
    shows, minor = share >= SURE_SHARE, _is_minor(sight, room)
    return Candidates(room, fov, frames.eyes[keep], yaws[keep], quality[keep], share, shows, kinds[keep], minor)


def _is_minor(sight: Sight, room: Room) -> bool:
    pieces = [piece for piece in sight.scene.pieces if piece.room_id == room.id]
    only_decoration = not any(component(piece.category) for piece in pieces)
    return room.type in PASSAGES and only_decoration and 0 < len(pieces) < len(sight.scene.pieces)


def _is_open_air(sight: Sight, room: Room) -> bool:
    """A balcony with a window in its outer wall is a small glazed room."""
    indoors = [other for other in sight.scene.rooms if other is not room]
    own_windows = (
        opening.is_window and opening.inward(room) is not None and all(opening.inward(o) is None for o in indoors)
        for opening in sight.scene.openings
    )
    return room.type in OUTDOOR_ROOMS and not any(own_windows)


def _frames(
    sight: Sight, room: Room, spots: np.ndarray, yaws: np.ndarray, directions: np.ndarray, lookup: np.ndarray
) -> Frames:
    """Every heading from every spot; `directions` and `lookup` are a `_panorama`."""
    hits = sight.cast(spots[:, None], directions)
    count, parts = len(yaws), len(sight.roles)

    def framed(values: np.ndarray) -> np.ndarray:
        return values[:, lookup].reshape(count, -1)

    part = hits.part % parts  # SKY becomes the last
    x, y, z = (framed(hits.normal[..., axis]) for axis in range(3))
    cos, sin = np.cos(yaws, dtype=np.float32)[:, None], np.sin(yaws, dtype=np.float32)[:, None]
    plane = seen.planes(framed(sight.roles[part]), y, z * cos - x * sin, -x * cos - z * sin)

    once = 1 / np.bincount(lookup[0])[lookup[0]]  # several samples can look up one ray
    rays_in_frame = _shares(framed(part), parts, np.tile(once, count)) * lookup.shape[1]
    rays_all_round = np.repeat(_shares(part, parts) * len(directions), HEADINGS, axis=0)

    ends = spots[:, None, ::2] + directions[:, ::2] * hits.distance[..., None]
    within = shapely.contains_xy(room.outline.buffer(OWN_WALLS, join_style="mitre"), ends[..., 0], ends[..., 1])
    home = shapely.union_all([other.outline.buffer(OUTER_WALLS, join_style="mitre") for other in sight.scene.rooms])
    outside = (hits.part == seen.SKY) | ~shapely.contains_xy(home, ends[..., 0], ends[..., 1])
    outside_share = framed(outside).mean(axis=1)
    return Frames(
        eyes=np.repeat(spots, HEADINGS, axis=0),
        share=_shares(framed(part), parts),
        whole=rays_in_frame / np.maximum(rays_all_round, 1),
        plane=_shares(plane, len(seen.PLANES)),
        distance=framed(hits.distance.astype(np.float32)),
        own=framed(within | outside).mean(axis=1),
        outside=outside_share,
        window=outside_share * (not _is_open_air(sight, room)),
    )


@cache
def _panorama(fov: float, aspect: float) -> tuple[np.ndarray, np.ndarray]:
    """Unit rays all round, (COLUMNS * ROWS, 3), and for each heading the nearest ray to each sample of its frame."""
    limit = np.radians(fov / 2 + OVERSCAN)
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
