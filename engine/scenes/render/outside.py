"""The view from every window: sky, a far line of hills and nearer trees. It is scenery, never a fact."""

from functools import cache

import numpy as np
from PIL import Image

from engine.scenes.finishes import noise

WIDTH, HEIGHT = 2048, 512  # half a turn, and from 45 degrees down to 45 up


@cache
def panorama() -> Image.Image:
    random = np.random.default_rng(3)
    slope = np.linspace(1, -1, HEIGHT)[:, None]

    def cloudy(*cells: tuple[int, int]) -> np.ndarray:
        layers = (noise(random, size, (WIDTH, HEIGHT)) / 1.7**octave for octave, size in enumerate(cells))
        return sum(layers, np.zeros((HEIGHT, WIDTH), np.float32))

    sky = _mix((232, 241, 249), (150, 193, 240), np.broadcast_to(slope * 1.7, (HEIGHT, WIDTH)))
    picture = _mix(sky, (253, 253, 254), cloudy((9, 14), (26, 34), (80, 80), (240, 170)) * 0.45)
    picture = _mix(picture, (188, 205, 214), (0.055 + 0.014 * cloudy((12, 1), (40, 1)) - slope) * 200)
    for top, spread, cell, shadow, light in (
        (0.01, 0.014, 70, (164, 190, 174), (196, 214, 186)),
        (-0.07, 0.055, 34, (116, 154, 112), (200, 220, 158)),
    ):
        leaves = cloudy((cell * 2, cell), (cell * 5, cell * 3), (cell * 12, cell * 6))
        crowns = top + spread * (np.abs(cloudy((cell, 1))) + 0.25 * leaves)  # the absolute value rounds the tops
        lit_from_above = np.roll(leaves, -3, axis=0) - leaves
        picture = _mix(
            picture, _mix(shadow, light, 0.55 + 0.12 * leaves + 0.25 * lit_from_above), (crowns - slope) * 200
        )
    return Image.fromarray(picture.astype(np.uint8))


def _mix(under: np.ndarray | tuple, over: np.ndarray | tuple, amount: np.ndarray) -> np.ndarray:
    below, above = np.asarray(under, np.float32), np.asarray(over, np.float32)
    return below + (above - below) * np.clip(amount, 0, 1).astype(np.float32)[..., None]
