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

    sky = _mix((232, 241, 249), (140, 188, 240), np.broadcast_to(slope * 1.9, (HEIGHT, WIDTH)))
    picture = _mix(sky, (253, 253, 254), cloudy((12, 14), (36, 30), (110, 70)) * 0.6 - 0.1)
    picture = _mix(picture, (188, 205, 214), (0.055 + 0.014 * cloudy((12, 1), (40, 1)) - slope) * 200)
    for top, spread, cell, shadow, light in (
        (0.02, 0.012, 90, (150, 178, 160), (184, 205, 172)),
        (-0.04, 0.04, 36, (104, 142, 100), (184, 208, 138)),
    ):
        leaves = cloudy((cell * 2, cell // 2), (cell * 6, cell * 3 // 2), (cell * 16, cell * 4))
        crowns = top + spread * (cloudy((cell, 1), (cell * 3, 1)) + 0.35 * leaves)
        picture = _mix(picture, _mix(shadow, light, 0.5 + 0.25 * leaves), (crowns - slope) * 200)
    return Image.fromarray(picture.astype(np.uint8))


def _mix(under: np.ndarray | tuple, over: np.ndarray | tuple, amount: np.ndarray) -> np.ndarray:
    below, above = np.asarray(under, np.float32), np.asarray(over, np.float32)
    return below + (above - below) * np.clip(amount, 0, 1).astype(np.float32)[..., None]
