"""Edits as a hotelier might make them. Written apart from the spoilings of training, so as to test more than memory."""

import math
from collections.abc import Callable
from random import Random

from PIL import Image, ImageDraw, ImageEnhance, ImageFilter

Edit = Callable[[Image.Image, Random], Image.Image]
CAPTIONS = ("Tel. 0161 496 0734", "SEAVIEW GUEST HOUSE", "From $49 a night!", "bookdirect.example", "Sunny Rooms")


def _exposed(least: float, most: float) -> Edit:
    return lambda picture, rng: ImageEnhance.Brightness(picture).enhance(rng.uniform(least, most))


def _blurred(picture: Image.Image, rng: Random) -> Image.Image:
    if rng.random() < 0.5:
        return picture.filter(ImageFilter.GaussianBlur(rng.uniform(0.004, 0.012) * max(picture.size)))
    return picture.reduce(rng.randint(5, 9)).resize(picture.size, Image.Resampling.BICUBIC)


def _tilted(picture: Image.Image, rng: Random) -> Image.Image:
    """Cropped, so that no empty corner gives it away."""
    degrees = rng.uniform(8, 20)
    zoom = math.cos(math.radians(degrees)) + max(picture.size) / min(picture.size) * math.sin(math.radians(degrees))
    large = picture.resize((math.ceil(picture.width * zoom), math.ceil(picture.height * zoom)))
    left, top = (large.width - picture.width) // 2, (large.height - picture.height) // 2
    turned = large.rotate(rng.choice([-1, 1]) * degrees, Image.Resampling.BICUBIC)
    return turned.crop((left, top, left + picture.width, top + picture.height))


def _overprinted(picture: Image.Image, rng: Random) -> Image.Image:
    copy = picture.copy()
    draw, size = ImageDraw.Draw(copy), picture.width * rng.uniform(0.045, 0.09)
    y = picture.height * rng.choice([0.1, 0.5, 0.88])
    if rng.random() < 0.3:
        draw.rectangle((0, y - size, picture.width, y + size), rng.choice(["navy", "darkred"]))
    ink = rng.choice(["white", "yellow", "orange"])
    draw.text((picture.width / 2, y), rng.choice(CAPTIONS), ink, anchor="mm", font_size=size)
    return copy


def _cropped(picture: Image.Image, rng: Random) -> Image.Image:
    width, height = (side * rng.uniform(0.6, 0.92) for side in picture.size)
    left, top = rng.uniform(0, picture.width - width), rng.uniform(0, picture.height - height)
    return picture.crop((left, top, left + width, top + height))


SPOILINGS: dict[str, Edit] = {
    "dark": _exposed(0.1, 0.4),
    "glare": _exposed(1.9, 2.6),
    "blurred": _blurred,
    "tilted": _tilted,
    "sideways": lambda picture, rng: picture.rotate(rng.choice([90, 180, 270]), expand=True),
    "text": _overprinted,
}
COPYINGS: dict[str, Edit] = {"cropped": _cropped, "brightened": _exposed(1.15, 1.45), "text": _overprinted}
