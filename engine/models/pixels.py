"""Pictures as the squares that encoders take."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from PIL import Image


def squashed(pictures: Sequence[Image.Image], size: tuple[int, int]) -> list[Image.Image]:
    """Never cropped: what the frame cuts off is part of the answer. On threads, or a GPU would wait for it."""
    with ThreadPoolExecutor() as pool:
        return list(pool.map(lambda picture: picture.resize(size, Image.Resampling.BICUBIC), pictures))
