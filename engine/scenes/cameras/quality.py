"""How good a picture each candidate camera would take, in points.

The weights are judgements, not fitted: check a change on contact sheets.
A good view earns about ten points, half of them for its furniture.
"""

from dataclasses import dataclass

import numpy as np

from engine.homes.vocabulary.tables import component
from engine.scenes.cameras import sight as seen
from engine.scenes.cameras.sight import Sight
from engine.scenes.geometry import unit
from engine.scenes.scene import Part, Role, Room

# Rewards
PER_PLANE = 0.5  # floor, ceiling and each of three walls: together they tell the shape of the room
PER_KIND = 0.6  # of furniture: together they tell what the room is for
FRAMING = 5  # for the main pieces whole, large enough and from the front, which is what the picture is for
DAYLIGHT = 1.2  # a window is worth two kinds of furniture
PER_METRE_OF_DEPTH = 0.6  # draws the camera back into a corner, from where a room looks its size

# Penalties, each for a whole frame of the fault
OBSTRUCTED = 22  # the worst: a quarter of the frame blocked undoes perfect framing
LOOMING = 10  # a piece that fills the frame hides the room
GLARE = 10  # so does a window, and its scenery is not even the home's
ONE_WALL = 8  # bare wall says nothing
CUT_OFF = 6  # mild, as nearly every view of a small room cuts something
OTHER_ROOMS = 4  # the mildest: a glimpse through a door also shows how rooms connect

# Shares of the frame
KIND_SHARE = 0.01  # at which a kind of furniture counts in full
WINDOW_SHARE = 0.04  # at which daylight does
MAIN_SHARE = 0.22  # that the main pieces should fill between them
LOOMS = 0.2  # above which one piece is too much
BED_LOOMS, FITTED_LOOMS = 0.33, 0.5  # a bed is expected to dominate its room, and a fitted kitchen to be it
USUAL_WINDOW = 0.15  # a glazed wall takes this from across the room
USUAL_WALL = 0.28  # one wall takes up to this in any view of a corner

# Metres
NEAR = 1.2  # anything nearer obstructs, the more the nearer
TOO_NEAR, TOO_NEAR_EXTRA = 0.7, 0.5  # within arm's reach it is a blot, and counts this much more
DEEP = 5  # further depth adds nothing, or every view would be down a corridor
SEAT_HEIGHT = 0.7  # height beyond this makes a piece no more important

BACKGROUND = 0.3  # the importance of cupboards and ornaments, beside other pieces of their size
SIDE_ON, PER_FACING = 0.8, 0.4  # the worth of a piece seen from its side, and its change with the cosine to its front
THREE_QUARTERS = 0.7  # that cosine at 45 degrees, which shows a piece as well as head-on
_TINY = 1e-9  # keeps a division off zero


@dataclass(frozen=True)
class Frames:
    """What n cameras would see, on a grid of samples."""

    eyes: np.ndarray  # (n, 3)
    share: np.ndarray  # (n, parts + 1): of the frame, the sky last
    whole: np.ndarray  # (n, parts + 1): how much of each part is in the frame, of all that can be seen from there
    plane: np.ndarray  # (n, planes): of the frame
    distance: np.ndarray  # (n, samples)
    own: np.ndarray  # (n,): the share of the frame that is not another room
    outside: np.ndarray  # (n,): the share that is beyond the home, sky or garden
    window: np.ndarray  # (n,): the same, but nothing on an open balcony, where the view is the point

    @property
    def largest_wall(self) -> np.ndarray:
        return self.plane[:, seen.LEFT :].max(axis=1)


def contents(sight: Sight, room: Room) -> list[int]:
    """Indices of the room's fitted cabinets and of the pieces in it, whichever room the file lists them under."""
    inside = room.holds(sight.centres)
    return [
        index
        for index, part in enumerate(sight.scene.parts)
        if (part.role is Role.FURNITURE and inside[index]) or (part.role is Role.BUILT_IN and part.room_id == room.id)
    ]


def rate(sight: Sight, room: Room, frames: Frames) -> tuple[np.ndarray, np.ndarray]:
    """The points of each frame, and the number of kinds of furniture that it shows."""
    own = contents(sight, room)
    pieces, share, whole = [sight.scene.parts[i] for i in own], frames.share[:, own], frames.whole[:, own]
    of_kind = np.array([component(piece.category) or "" for piece in pieces], dtype=str)
    kinds = np.zeros(len(share))
    for kind in sorted(set(of_kind) - {""}):
        kinds += _up_to(share[:, of_kind == kind].sum(axis=1), KIND_SHARE)

    importance = _importance(pieces, of_kind)
    framing = _from_the_front(pieces, frames.eyes) * whole**2 * _up_to(share, MAIN_SHARE * importance + _TINY)
    rewards = (
        PER_PLANE * _up_to(frames.plane[:, seen.FLOOR :], seen.PLANE_SHARE).sum(axis=1)
        + PER_KIND * kinds
        + FRAMING * (framing @ importance)
        + DAYLIGHT * _up_to(frames.outside, WINDOW_SHARE)
        + PER_METRE_OF_DEPTH * np.minimum(frames.distance, DEEP).mean(axis=1)
    )
    fitted = sight.roles[own] == Role.BUILT_IN.value
    looms = np.select([fitted, of_kind == "bed"], [FITTED_LOOMS, BED_LOOMS], LOOMS)
    nearness = np.clip(NEAR - frames.distance, 0, 1) + TOO_NEAR_EXTRA * (frames.distance < TOO_NEAR)
    penalties = (
        OBSTRUCTED * nearness.mean(axis=1)
        + LOOMING * _beyond(share, looms).sum(axis=1)
        + ONE_WALL * _beyond(frames.largest_wall, USUAL_WALL)
        + GLARE * _beyond(frames.window, USUAL_WINDOW)
        + CUT_OFF * (share * (1 - whole)).sum(axis=1)
        + OTHER_ROOMS * (1 - frames.own)
    )
    return rewards - penalties, kinds


def _importance(pieces: list[Part], of_kind: np.ndarray) -> np.ndarray:
    """Adds up to 1. The main pieces take up the floor: a bed or a sofa, more than a tall cupboard or a rug."""
    width, height, depth = np.array([np.ptp(piece.bounds, axis=0) for piece in pieces]).reshape(-1, 3).T
    bulk = width * depth * np.minimum(height, SEAT_HEIGHT) * np.where(np.isin(of_kind, ("", "storage")), BACKGROUND, 1)
    return bulk / max(bulk.sum(), _TINY)


def _from_the_front(pieces: list[Part], eyes: np.ndarray) -> np.ndarray:
    """(n, pieces): the worth of seeing each piece from each eye, about 1 from its front."""
    centres = np.array([piece.bounds.mean(axis=0)[::2] for piece in pieces]).reshape(-1, 2)
    fronts = np.array([piece.front for piece in pieces]).reshape(-1, 2)
    facing = (unit(eyes[:, None, ::2] - centres) * fronts).sum(axis=2)
    return SIDE_ON + PER_FACING * np.minimum(facing, THREE_QUARTERS)


def _up_to(amount: np.ndarray, enough: np.ndarray | float) -> np.ndarray:
    return np.minimum(amount / enough, 1)


def _beyond(amount: np.ndarray, allowed: np.ndarray | float) -> np.ndarray:
    return np.maximum(amount - allowed, 0)
