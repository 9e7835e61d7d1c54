"""Ways to spoil a good photo, each giving one flaw. A spoilt copy is a free example whose label is exact."""

import math
import string
from collections.abc import Callable
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

SALES_WORDS = ("Book now", "Hotel", "SPECIAL OFFER", "Call", "Best price", "Resort & Spa", "Photo by", "SAMPLE", "©")


def darkened(picture: Image.Image, rng: Random) -> Image.Image:
    gain, gamma = rng.uniform(0.12, 0.55), rng.uniform(1.0, 1.3)
    return _from_light(gain * _light(picture) ** gamma)


def dazzled(picture: Image.Image, rng: Random) -> Image.Image:
    """Overexposed as a whole, or washed out round one bright spot."""
    light = _light(picture)
    if rng.random() < 0.5:
        return _from_light(light * rng.uniform(1.6, 2.6) + rng.uniform(0.0, 0.15))
    rows, columns = np.ogrid[: picture.height, : picture.width]
    x, y = rng.uniform(0.15, 0.85) * picture.width, rng.uniform(0.1, 0.6) * picture.height
    spot = np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / (rng.uniform(0.2, 0.45) * max(picture.size)) ** 2)
    return _from_light(light * rng.uniform(1.0, 1.3) + rng.uniform(0.8, 1.4) * spot[..., None])


def blurred(picture: Image.Image, rng: Random) -> Image.Image:
    """Out of focus, or shaken along one axis."""
    radius = 0.003 * 4 ** rng.random() * max(picture.size)
    shake = rng.choice([(2 * radius, 0), (0, 2 * radius)])
    return picture.filter(ImageFilter.GaussianBlur(radius) if rng.random() < 0.7 else ImageFilter.BoxBlur(shake))


def tilted(picture: Image.Image, rng: Random) -> Image.Image:
    """Mostly cropped as a camera would frame it; sometimes with the empty corners that an editor leaves."""
    degrees = rng.uniform(6, 22)
    corners = rng.choice(["black", "white"])
    turned = picture.rotate(rng.choice([-1, 1]) * degrees, Image.Resampling.BICUBIC, fillcolor=corners)
    if rng.random() < 0.15:
        return turned
    angle, aspect = math.radians(degrees), max(picture.size) / min(picture.size)
    margin = (1 - 1 / (math.cos(angle) + aspect * math.sin(angle))) / 2
    x, y = margin * picture.width, margin * picture.height
    return turned.resize(picture.size, Image.Resampling.LANCZOS, (x, y, picture.width - x, picture.height - y))


def turned_sideways(picture: Image.Image, rng: Random) -> Image.Image:
    return picture.rotate(rng.choice([90, 180, 270]), expand=True)


def overprinted(picture: Image.Image, rng: Random) -> Image.Image:
    """A caption, a phone number or a watermark, in any place, size and colour."""
    words = _sales_text(rng)
    share_of_width = rng.uniform(0.25, 0.9)
    size = share_of_width * picture.width * 100 / ImageFont.load_default(100).getlength(words)
    font = ImageFont.load_default(max(min(size, picture.height / 6), picture.height / 24, 8))
    layer = Image.new("RGBA", picture.size)
    draw = ImageDraw.Draw(layer)
    *_, width, height = draw.textbbox((0, 0), words, font)
    x = rng.uniform(0, max(picture.width - width, 0))
    y = rng.choice([0.03, 0.97, rng.random()]) * (picture.height - height)
    ink = rng.choice([(255, 255, 255), (255, 255, 255), (0, 0, 0), (230, 20, 20), (255, 225, 0)])
    behind = (255, 255, 255) if ink == (0, 0, 0) else (0, 0, 0)
    if rng.random() < 0.25:
        draw.rectangle((0, y - height / 4, picture.width, y + height * 1.25), (*behind, rng.randint(110, 255)))
    outline = rng.choice([ink, behind])
    opacity = rng.randint(160, 255)
    draw.text((x, y), words, (*ink, opacity), font, stroke_width=rng.choice([0, 1, 1]), stroke_fill=(*outline, opacity))
    return Image.alpha_composite(picture.convert("RGBA"), layer).convert("RGB")


SPOILERS: dict[str, Callable[[Image.Image, Random], Image.Image]] = {
    "dark": darkened,
    "glare": dazzled,
    "blurred": blurred,
    "tilted": tilted,
    "sideways": turned_sideways,
    "text": overprinted,
}


def _sales_text(rng: Random) -> str:
    number = " ".join("".join(rng.choices(string.digits, k=length)) for length in (3, 3, 4))
    name = "".join(rng.choice("bcdglmnprstv") + rng.choice("aeiou") for _ in range(rng.randint(2, 5)))
    details = [number, f"+{rng.randint(1, 99)} {number}", f"www.{name}.com", name.title(), name.upper()]
    return f"{rng.choice(SALES_WORDS) if rng.random() < 0.6 else ''} {rng.choice(details)}".strip()


def _light(picture: Image.Image) -> np.ndarray:
    return np.asarray(picture, np.float32) / 255


def _from_light(light: np.ndarray) -> Image.Image:
    return Image.fromarray((255 * light.clip(0, 1)).astype(np.uint8))
