"""Floor and wall finishes for homes that come without their textures."""

import zlib
from functools import cache

import numpy as np
from PIL import Image

from engine.scenes.scene import Material

SIDE = 512  # texels, for one square metre
PAINT = Material((0.93, 0.915, 0.885))
CEILING = Material((0.97, 0.97, 0.96))
JOINERY = Material((0.96, 0.96, 0.95), gloss=0.2)
CABINET = Material((0.72, 0.77, 0.74), gloss=0.3)
WORKTOP = Material((0.33, 0.33, 0.34), gloss=0.8)
METAL = Material((0.3, 0.3, 0.32), gloss=0.8)
PANE = Material((0.9, 0.96, 1.0), gloss=1.0, glass=True)
_ACCENTS = tuple(
    Material(colour) for colour in ((0.78, 0.74, 0.68), (0.66, 0.71, 0.69), (0.84, 0.8, 0.74), (0.64, 0.68, 0.73))
)
FLOOR_GLOSS = 0.7


def accent(name: str) -> Material:
    """A muted colour, always the same for one name, so that the panels of a feature wall stand apart."""
    return _ACCENTS[zlib.crc32(name.encode(errors="replace")) % len(_ACCENTS)]


@cache
def oak() -> Material:
    random = np.random.default_rng(0)
    boards, width = 8, SIDE // 8
    shade = 1 + 0.035 * noise(random, (4, 190), (SIDE, SIDE)) + 0.02 * noise(random, (9, 40), (SIDE, SIDE))
    for board in range(boards):
        strip = shade[board * width : (board + 1) * width]
        strip *= random.uniform(0.95, 1.04)
        strip[0] *= 0.8
        strip[:, 0] *= 0.86
        strip[:] = np.roll(strip, board * 3 % boards * width, axis=1)
    return Material((0.72, 0.57, 0.42), _grey(shade), FLOOR_GLOSS)


@cache
def tiles(on_floor: bool) -> Material:
    shade = 1 + 0.005 * noise(np.random.default_rng(1), (14, 14), (SIDE, SIDE))
    for line in (0, 1):
        shade[line :: SIDE // (2 if on_floor else 4)] = shade[:, line :: SIDE // 2] = 0.84
    return Material((0.7, 0.68, 0.64) if on_floor else (0.98, 0.98, 0.97), _grey(shade), FLOOR_GLOSS)


def noise(random: np.random.Generator, cells: tuple[int, int], size: tuple[int, int]) -> np.ndarray:
    """Smooth (height, width) noise of about unit spread. Both arguments are (width, height)."""
    coarse = Image.fromarray(random.standard_normal(cells[::-1], dtype=np.float32))
    return np.array(coarse.resize(size, Image.Resampling.BICUBIC))


def _grey(shade: np.ndarray) -> Image.Image:
    return Image.fromarray(np.clip(shade * 238, 0, 255).astype(np.uint8)).convert("RGB")
