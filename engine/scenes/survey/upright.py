"""Which way is up. glTF prescribes +Y, so another answer needs evidence."""

import numpy as np

from engine.scenes.axes import METRES, Up
from engine.scenes.survey.soup import Soup, weighted_quantile

TURNS: dict[Up, np.ndarray] = {
    "y": np.eye(3),
    "z": np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]]),
    "-z": np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]]),
}
X, Y, Z = range(3)
SQUARE = 0.99  # the cosine within which a face is square to an axis
ALONG = 0.2  # and within which it runs along it
TOUCHING = 0.01  # of a wall's height
PLANE = 0.5  # of that height squared: the least area of a floor or a wall
STOREY = (2.2, 3.6)  # metres
CLEARLY = 0.15  # the lead in standing that Z needs: a fitted kitchen leans on one wall by nearly as much
NOISE = 0.03
TALL = 0.75  # walls are the tallest quarter of what is upright, even in a room full of cupboards


def find_up(soup: Soup) -> Up:
    """Things stand on the floor and stop short of the ceiling, but lean on one wall as often as on its opposite."""
    height_y, height_z = wall_height(soup, Y), wall_height(soup, Z)
    scale = min(height_y, height_z) or max(height_y, height_z)
    starting, ending = np.transpose([_on_planes(soup, axis, scale) for axis in (X, Y, Z)])
    standing = (starting - ending) / ((starting + ending).max() or 1)
    x, y, z = np.abs(standing)
    if _is_storey(height_y):
        turned = _is_storey(height_z) and standing[Z] > max(x, y) + CLEARLY
    elif _is_storey(height_z):
        turned = z > y - NOISE  # the height decides where nothing is seen to stand, as in a scan, which is one object
    else:
        turned = z > max(x, y) + CLEARLY
    if not turned:
        return "y"
    return "-z" if standing[Z] < -NOISE else "z"


def wall_height(soup: Soup, axis: int = Y) -> float:
    """How high the walls would be if `axis` were up: the height of the objects with most of the upright area."""
    heights = np.ptp(soup.object_bounds[:, :, axis], axis=1)
    upright = np.bincount(soup.object, soup.areas * (np.abs(soup.normals[:, axis]) < ALONG))
    return weighted_quantile(heights, upright * heights, TALL)


def _on_planes(soup: Soup, axis: int, scale: float) -> tuple[float, float]:
    """The size of the objects that start, and of those that end, at a large plane square to `axis`."""
    square = np.abs(soup.normals[:, axis]) > SQUARE
    places = soup.triangles[square, 0, axis]
    order = np.argsort(places)
    area_before = np.append(0, soup.areas[square][order].cumsum())
    ends = soup.object_bounds[:, :, axis]
    first, last = (np.searchsorted(places[order], ends + side * TOUCHING * scale) for side in (-1, 1))
    on_a_plane = area_before[last] - area_before[first] >= PLANE * scale**2
    starting, ending = np.minimum(soup.object_sizes, scale) @ on_a_plane
    return starting, ending


def _is_storey(height: float) -> bool:
    """In some unit but feet, as a storey in feet is as long as a flat in metres."""
    return any(STOREY[0] <= height * metres <= STOREY[1] for name, metres in METRES.items() if name != "ft")
