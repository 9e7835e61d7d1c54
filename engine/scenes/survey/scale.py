"""How long a file's unit is. glTF prescribes metres, but exporters keep whatever the modeller used."""

from dataclasses import dataclass

import numpy as np

from engine.scenes.axes import METRES, UNIT_NAMES, Units
from engine.scenes.scene import DEFAULT_HEIGHT
from engine.scenes.survey.rooms import HIGHEST, SAME_LEVEL, Space, find_spaces
from engine.scenes.survey.soup import Soup, weighted_quantile
from engine.scenes.survey.upright import wall_height

# The smallest first: read too small, a home has no headroom; read too large, each of its drawers is a room.
SMALLER_UNITS: tuple[Units, ...] = ("mm", "cm", "in")
BULK = (0.05, 0.95)  # of the triangles along each axis
SPECK = 0.5  # metres: if the bulk is smaller, what looks like a room is the dome of a sky
LOFTY = 4.5  # metres: a higher room is a hall, or is not in metres
TABLE_TOPS = 1.4  # metres: in a real hall, most of the lower things end under this


@dataclass(frozen=True)
class Reading:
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


def read_at(soup: Soup, scale: float, note: str = "") -> Reading:
    scaled = soup.moved(scale * np.eye(3))
    return Reading(scale, scaled, find_spaces(scaled), note)


def find_scale(soup: Soup) -> Reading:
    """The first unit in which the model has a believable room; else the scale at which its walls are usual."""
    bulk = np.ptp(np.quantile(soup.triangles[:, 0], BULK, axis=0), axis=0).max()
    for units in SMALLER_UNITS:
        note = f"It seems to be in {UNIT_NAMES[units]}, and was read so. If that is wrong, use --units"
        if bulk * METRES[units] > SPECK and (reading := read_at(soup, METRES[units], note)).believable:
            return reading
    in_metres = read_at(soup, 1)
    if in_metres.believable or not (height := wall_height(soup)):
        return in_metres
    note = (
        f"Its walls are {height:.3g} units high, and were taken for {DEFAULT_HEIGHT} m, so its areas are estimates. "
        "If you know its unit, use --units"
    )
    guessed = read_at(soup, DEFAULT_HEIGHT / height, note)
    # Scaled to the height of a wall, any crate is one bare room.
    is_a_home = len(guessed.spaces) > 1 or any(space.furnished for space in guessed.spaces)
    return guessed if is_a_home and guessed.believable else in_metres
