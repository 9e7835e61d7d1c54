"""Doors and windows. 3D-FRONT stores only the lining of each hole: the frames and leaves are made here."""

from collections.abc import Sequence

import numpy as np
import shapely

from engine.scenes import finishes
from engine.scenes.geometry import UP, bounds_of, cuboid, faceted, hull, unit
from engine.scenes.scene import Opening, Surface

MAX_DEPTH = 0.7  # a thicker outline is a corner window or a bay, which no flat frame fits
MIN_SIDE = 0.25
BAR = 0.05
PANE_WIDTH = 0.85


def find_openings(linings: Sequence[Surface], is_window: bool) -> list[Opening]:
    """Linings that touch belong to one opening: each of two rooms may list its own half."""
    outlines = [hull([lining]).buffer(0.005, cap_style="square", join_style="mitre") for lining in linings]
    tree = shapely.STRtree(outlines)
    openings = []
    for outline in shapely.get_parts(shapely.union_all(outlines)):
        bottom, top = bounds_of([linings[index] for index in tree.query(outline, "intersects")])[:, 1]
        corners = np.insert(shapely.get_coordinates(shapely.oriented_envelope(outline))[:4], 1, bottom, axis=1)
        across, along = sorted(np.diff(corners[:3], axis=0), key=lambda edge: edge @ edge)
        width, depth = float(np.linalg.norm(along)), float(np.linalg.norm(across))
        if depth < MAX_DEPTH and min(width, top - bottom) > MIN_SIDE:
            openings.append(Opening(is_window, corners.mean(axis=0), unit(along), width, top - bottom, depth))
    return openings


def window_frame(opening: Opening) -> list[Surface]:
    """An outer frame with mullions. Clear glass would change no pixel, so there is none."""
    width, height = opening.width, opening.height
    panes = max(1, round(width / PANE_WIDTH))
    uprights = np.linspace(BAR / 2 - width / 2, width / 2 - BAR / 2, panes + 1)
    bars = [_block(opening, x, height / 2, (BAR, height, 0.06)) for x in uprights]
    bars += [_block(opening, 0, y, (width, BAR, 0.07)) for y in (BAR / 2, height - BAR / 2)]
    return [faceted(np.concatenate(bars), finishes.JOINERY)]


def door_leaf(opening: Opening) -> list[Surface]:
    """A closed, panelled door with a handle."""
    width, height, stile = opening.width, opening.height, 0.13
    boards = [_block(opening, 0, height / 2, (width, height, 0.02))]
    boards += [_block(opening, side * (width - stile) / 2, height / 2, (stile, height, 0.05)) for side in (-1, 1)]
    rails = (stile / 2, height * 0.42, height - stile / 2)
    boards += [_block(opening, 0, y, (width - 2 * stile, stile, 0.05)) for y in rails]
    handle = _block(opening, width / 2 - stile, height * 0.48, (0.13, 0.02, 0.13))
    return [faceted(np.concatenate(boards), finishes.JOINERY), faceted(handle, finishes.METAL)]


def _block(opening: Opening, x: float, y: float, size: tuple[float, float, float]) -> np.ndarray:
    edges = np.array([opening.along, UP, opening.across]) * np.array(size)[:, None]
    return cuboid(opening.centre + x * opening.along + y * UP, edges)
