"""Where a room's light comes from: its windows, the sun, a soft glow from the ceiling, and its lamps."""

from dataclasses import dataclass

import numpy as np
import shapely
from PIL import Image

from engine.homes.vocabulary.tables import OUTDOOR_ROOMS
from engine.scenes.cameras.sight import Sight
from engine.scenes.geometry import UP, bounds_of, unit
from engine.scenes.scene import Material, Opening, Role, Room, Scene

WINDOWS = 2  # as in the shaders
LAMPS = 3
DAYLIGHT_TILT = 0.4  # how far window light falls for each metre that it travels
WELL_GLAZED = 0.12  # square metres of window for each of floor
ALL_GLASS, GLARE = 0.4, 0.8  # beyond that much, as where a model leaves out a wall, the exposure falls at this rate
SUN_TILT = 0.75


@dataclass(frozen=True)
class Beam:
    """Parallel light. `matrix` (4, 4) takes the room into the unit cube, z along the light; `casters` are parts."""

    matrix: np.ndarray
    casters: np.ndarray


@dataclass(frozen=True)
class Rig:
    """`beams` come from above, from the main window and from the sun; `uniforms` are named as in the shaders."""

    beams: tuple[Beam, Beam, Beam]
    uniforms: dict[str, np.ndarray | float]


def light_room(sight: Sight, room: Room) -> Rig:
    scene, footprints = sight.scene, sight.footprints
    left, back, right, front = room.outline.bounds
    low, high = np.array([left, room.floor, back]), np.array([right, room.ceiling, front])
    windows = _windows(scene, room)
    inward = windows[0][1] if windows else np.array([1.0, 0.0, 0.0])
    sun = unit(inward + 0.55 * np.cross(inward, UP) - SUN_TILT * UP)

    inside = np.flatnonzero(shapely.intersects(footprints, room.outline.buffer(-0.05)))
    # What hangs, hangs among the lights: a pendant lamp would throw a blot on the floor, a curtain dim the whole room.
    standing = [
        index
        for index in inside
        if (part := scene.parts[index]).role in (Role.FURNITURE, Role.BUILT_IN)
        and part.bounds[0, 1] < room.floor + 1.55
        and part.category != "Curtain"
    ]
    outdoors = room.type in OUTDOOR_ROOMS
    around = np.flatnonzero(shapely.dwithin(footprints, room.outline, 0.02) & (sight.roles[:-1] != Role.SCENERY.value))
    casters: tuple[list | np.ndarray, ...] = (
        standing,
        standing if windows else [],
        around if windows or outdoors else [],
    )
    directions = (-UP, unit(inward - DAYLIGHT_TILT * UP), sun)
    above, daylight, sunlight = (
        Beam(_beam_matrix(direction, low, high), np.array(parts, dtype=int))
        for direction, parts in zip(directions, casters, strict=True)
    )

    centres, normals, sizes = np.zeros((WINDOWS, 3)), np.zeros((WINDOWS, 3)), np.zeros((WINDOWS, 3))
    for slot, (window, normal) in enumerate(windows):
        centres[slot], normals[slot] = window.centre + UP * window.height / 2, normal
        sizes[slot] = window.width, window.height, window.width * window.height
    glowing = [surface for index in inside for surface in scene.parts[index].surfaces if surface.material.glows]
    bulbs = [centre for surface in glowing if room.spans((centre := bounds_of([surface]).mean(axis=0))[1])][-LAMPS:]
    lamps = np.full((LAMPS, 3), -1e3)
    lamps[: len(bulbs)] = np.reshape(bulbs, (-1, 3))
    # The less daylight it has, the more the rest of its light counts.
    daylit = min(sizes[:, 2].sum() / (WELL_GLAZED * room.outline.area + 1.5), 1)
    glare = 1 + GLARE * max(sizes[:, 2].sum() / room.outline.area - ALL_GLASS, 0)
    uniforms = {
        "fill": 1.35 if outdoors else 1.28 - 0.28 * daylit,
        "exposure": float(np.interp(_paleness(scene, room), (0.35, 0.8), (1.08, 0.86))) / glare,
        "window_centre": centres,
        "window_normal": normals,
        "window_size": sizes,
        "lamps": lamps,
        "room_low": low,
        "room_high": high,
        "sun": -sun * bool(windows or outdoors),
    }
    return Rig((above, daylight, sunlight), uniforms)


def _windows(scene: Scene, room: Room) -> list[tuple[Opening, np.ndarray]]:
    """The largest openings that let daylight in, each with its inward normal. A door to a balcony is one."""
    outdoors = [other for other in scene.rooms if other.type in OUTDOOR_ROOMS and other is not room]
    found = [
        (opening, normal)
        for opening in scene.openings
        if (normal := opening.inward(room)) is not None
        and (
            opening.is_window or (opening.width > 1.2 and any(opening.inward(other) is not None for other in outdoors))
        )
    ]
    return sorted(found, key=lambda pair: -pair[0].width * pair[0].height)[:WINDOWS]


def _paleness(scene: Scene, room: Room) -> float:
    """How much light the floor and walls give back, 0 to 1: a white room needs less exposure to keep its detail."""
    shades = []
    for part in scene.parts:
        # A GLB's floors and walls belong to no one room, and its walls are not told from their trim.
        if (part.room_id, part.role) in (
            (room.id, Role.FLOOR),
            (room.id, Role.WALL),
            ("", Role.FLOOR),
            ("", Role.TRIM),
        ):
            areas = [surface.area + 1e-9 for surface in part.surfaces]
            shades.append(np.average([_shade(surface.material) for surface in part.surfaces], weights=areas))
    return float(np.mean(shades or 0.5))


def _shade(material: Material) -> float:
    texels = np.array(material.texture.resize((8, 8), Image.Resampling.NEAREST))[..., :3] if material.texture else 255
    return float(np.mean(material.colour) * np.mean(texels) / 255) ** 2


def _beam_matrix(direction: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    side = unit(np.cross(direction, UP if abs(direction[1]) < 0.99 else [0.0, 0.0, 1.0]))
    axes = np.array([side, np.cross(direction, side), direction])
    matrix = np.eye(4)
    matrix[:3, :3] = axes / ((np.abs(axes) @ (high - low)).max() + 0.6)  # one scale for all axes keeps angles
    matrix[:3, 3] = 0.5 - matrix[:3, :3] @ (low + high) / 2
    return matrix
