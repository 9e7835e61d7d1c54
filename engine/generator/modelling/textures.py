"""Procedural textures. A pattern gives a brightness and a mix: +1 is the paint's second colour, -1 is paper."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from PIL import ImageColor

PAPER = "#f3efe6"

Layers = tuple[np.ndarray | float, np.ndarray | float]


@dataclass(frozen=True)
class Paint:
    """`group` names the OBJ group: `glass` is see-through and `glow` is lit from within."""

    colour: str
    pattern: str = "plain"
    second: str = PAPER
    group: str = "solid"


@dataclass(frozen=True)
class Pattern:
    """One tile covers `span` metres; with a span of 0 it is stretched over whatever it paints."""

    draw: Callable[[np.ndarray, np.ndarray], Layers]
    span: float
    pixels: int = 128


@lru_cache(maxsize=256)
def tile(paint: Paint) -> np.ndarray:
    """(pixels, pixels, 3) uint8, top row first."""
    shade, mix = _layers(paint.pattern)
    first, second, paper = (np.array(rgb(colour), np.float32) for colour in (paint.colour, paint.second, PAPER))
    colours = first + mix.clip(0, 1) * (second - first) + (-mix).clip(0, 1) * (paper - first)
    return (colours * shade).clip(0, 255).astype(np.uint8)


def rgb(colour: str) -> tuple[int, ...]:
    return ImageColor.getrgb(colour)


def blend(colour: str, other: str, share: float) -> str:
    return "#" + "".join(f"{round(a + share * (b - a)):02x}" for a, b in zip(rgb(colour), rgb(other), strict=True))


@lru_cache
def _layers(name: str) -> list[np.ndarray]:
    pattern = PATTERNS[name]
    steps = (np.arange(pattern.pixels) + 0.5) / pattern.pixels
    u, v = np.meshgrid(steps, steps[::-1])
    return [(layer + 0 * u).astype(np.float32)[..., None] for layer in pattern.draw(u, v)]


def _noise(like: np.ndarray, along: float, across: float) -> np.ndarray:
    """Seamless noise of unit spread, blurred by so many pixels along u and across it."""
    white = np.random.RandomState(0).standard_normal(like.shape)
    blur = (np.fft.rfftfreq(len(like)) * along) ** 2 + (np.fft.fftfreq(len(like))[:, None] * across) ** 2
    noise = np.fft.irfft2(np.fft.rfft2(white) * np.exp(-20 * blur))
    return (noise - noise.mean()) / noise.std()


def _chance(index: np.ndarray) -> np.ndarray:
    """A fixed number between -1 and 1 for each index."""
    return np.random.RandomState(1).uniform(-1, 1, 997)[index.astype(int) % 997]


def _inside(distance: np.ndarray, softness: float = 0.006) -> np.ndarray:
    return (0.5 - distance / softness).clip(0, 1)


def _wave(t: np.ndarray) -> np.ndarray:
    """The distance to the nearest whole number."""
    return abs(t - t.round())


def _wood(u: np.ndarray, v: np.ndarray) -> Layers:
    return 1 + 0.03 * _noise(u, 18, 0.5) + 0.035 * np.sin(v * 44 + 2.2 * _noise(u, 30, 7)), 0


def _cloth(u: np.ndarray, v: np.ndarray) -> Layers:
    return 1 + 0.009 * (_noise(u, 2, 0.3) + _noise(u, 0.3, 2)), 0


def _marble(u: np.ndarray, v: np.ndarray) -> Layers:
    warp = 0.16 * _noise(u, 18, 18) + 0.025 * _noise(u, 3, 3)
    veins = np.exp(-_wave(2 * u + v + warp) * 30) + 0.5 * np.exp(-_wave(u - 3 * v + 1.5 * warp) * 40)
    return 1 + 0.012 * _noise(u, 8, 8), veins * (0.5 + 0.2 * _noise(u, 14, 14)).clip(0)


def _courses(columns: int, rows: int, shift: float, tone: float, u: np.ndarray, v: np.ndarray) -> Layers:
    """Tiles or bricks, with joints in the second colour."""
    x, y = u * columns + shift * np.floor(v * rows), v * rows
    joints = _inside(np.minimum(_wave(x) / columns, _wave(y) / rows) * len(u) - 0.8, 1)
    return 1 + tone * (_chance(np.floor(x) % columns * 31 + np.floor(y)) + 0.25 * _noise(u, 2, 2)), joints


def _planks(u: np.ndarray, v: np.ndarray) -> Layers:
    row = np.floor(v * 14)
    x = 2 * u + _chance(row)
    joints = _inside(np.minimum(_wave(x) / 2, _wave(v * 14) / 14) * len(u) - 0.5, 1)
    return 1 + 0.07 * _chance(np.floor(x) % 2 * 50 + row) + 0.035 * _noise(u, 16, 0.7) - 0.25 * joints, 0


def _chevron(u: np.ndarray, v: np.ndarray) -> Layers:
    y = 12 * v + 6 * _wave(2 * u)
    joints = np.maximum(_inside(_wave(y) - 0.04, 0.06), _inside(_wave(4 * u) - 0.008, 0.01))
    return 1 + 0.09 * _chance(np.floor(y) % 12 + 20 * np.floor(4 * u)) + 0.02 * _noise(u, 2, 1) - 0.22 * joints, 0


def _motif(points: int, depth: float, u: np.ndarray, v: np.ndarray) -> Layers:
    """Staggered flowers or stars."""
    x, y = (u * 6 + 0.5 * np.floor(v * 6)) % 1 - 0.5, v * 6 % 1 - 0.5
    radius, petals = np.hypot(x, y), _wave(points * np.arctan2(x, y) / (2 * np.pi))
    return 1, -_inside(radius - 0.36 + depth * petals, 0.05) + 2 * _inside(radius - 0.08, 0.05)


def _medallion(u: np.ndarray, v: np.ndarray) -> Layers:
    x, y = abs(u - 0.5), abs(v - 0.5)
    edge, ornament = np.maximum(x, y), _inside(_wave(u * 18) + _wave(v * 14) - 0.27, 0.1)
    rings = np.sign(np.sin(55 * np.hypot(x, y) + np.cos(8 * np.arctan2(y, x)))) * (np.hypot(x, y) < 0.2)
    field = np.where(edge > 0.37, 0.85 - 1.5 * ornament, np.where(rings, 0.7 * rings, -0.35 * ornament))
    return 1 + 0.04 * _noise(u, 1, 1), np.where(_wave((edge - 0.37) * 11) * (edge > 0.3) > 0.42, 0, field)


def _hills(u: np.ndarray, v: np.ndarray) -> Layers:
    mix = -0.92 + 1.92 * _inside(np.hypot(u - 0.68, v - 0.76) - 0.09)
    for index, tone in enumerate((-0.7, -0.45, -0.2, 0)):
        ridge = 0.6 - 0.14 * index + 0.07 * np.sin(6 * u + 2.4 * index) + 0.025 * np.sin(17 * u + index)
        mix += (tone - mix) * _inside(v - ridge)
    return 1, mix


def _arches(u: np.ndarray, v: np.ndarray) -> Layers:
    radius = np.hypot(u - 0.4, (v - 0.42).clip(0))
    arch = _inside(radius - 0.3) * _inside(_wave(radius * 14) - 0.36, 0.1) * (v > 0.1)
    return 1, np.maximum(arch - 1, 2 * _inside(np.hypot(u - 0.72, v - 0.72) - 0.18) - 1)


def _fern(u: np.ndarray, v: np.ndarray) -> Layers:
    x = abs(u - 0.5 - 0.25 * (v - 0.4) ** 2)
    leaves = _inside(_wave(9 * (v - 0.7 * x)) - 0.34 * np.sin(np.pi * (x / (0.4 - 0.33 * v)).clip(0, 1)), 0.06)
    frond = np.maximum(leaves * (x < 0.4 - 0.33 * v) * (v - 0.7 * x > 0.17), _inside(x - 0.006)) * (abs(v - 0.5) < 0.42)
    return 1, frond - 1


PATTERNS = {
    "wood": Pattern(_wood, 0.8),
    "cloth": Pattern(_cloth, 0.6),
    "leather": Pattern(lambda u, v: (1 + 0.045 * _noise(u, 9, 9) + 0.015 * _noise(u, 0.7, 0.7), 0), 0.7),
    "suede": Pattern(lambda u, v: (1 + 0.03 * _noise(u, 4, 8), 0), 0.8),
    "marble": Pattern(_marble, 1.2, 256),
    "concrete": Pattern(lambda u, v: (1 + 0.018 * _noise(u, 12, 12) + 0.012 * _noise(u, 1, 1), 0), 2, 256),
    "cane": Pattern(lambda u, v: (1 - 0.4 * _inside(np.hypot(_wave(u * 20), _wave(v * 20)) - 0.27, 0.2), 0), 0.55),
    "slats": Pattern(lambda u, v: (_wood(v, u)[0] ** 0.4 - 0.33 * _inside(_wave(u * 12) - 0.14, 0.1), 0), 0.6),
    "louvre": Pattern(lambda u, v: (0.78 + 0.27 * (v * 16 % 1), 0), 0.6),
    "boards": Pattern(lambda u, v: (1 - 0.16 * _inside(_wave(u * 6) - 0.04, 0.05), 0), 0.8),
    "stripes": Pattern(lambda u, v: (_cloth(u, v)[0], -_inside(_wave(u * 16) - 0.17, 0.08)), 1.0, 256),
    "plaid": Pattern(lambda u, v: (1, -0.4 * (_wave(u * 8) < 0.22) - 0.4 * (_wave(v * 8) < 0.22)), 0.8),
    "diamonds": Pattern(lambda u, v: (1, -_inside(abs(_wave(u * 6) + _wave(v * 5) - 0.5) - 0.04, 0.04)), 0.7, 256),
    "floral": Pattern(partial(_motif, 6, 0.3), 0.7, 256),
    "stars": Pattern(partial(_motif, 5, 0.48), 0.9, 256),
    "border": Pattern(
        lambda u, v: (1 + 0.03 * _noise(u, 0.6, 1.2), -0.35 + 0.35 * (np.maximum(abs(u - 0.5), abs(v - 0.5)) > 0.41)),
        0,
        256,
    ),
    "medallion": Pattern(_medallion, 0, 256),
    "planks": Pattern(_planks, 2.2, 384),
    "chevron": Pattern(_chevron, 1.5, 256),
    "slabs": Pattern(partial(_courses, 2, 2, 0, 0.025), 1.2, 256),
    "tiles": Pattern(partial(_courses, 6, 6, 0, 0.06), 0.9, 256),
    "subway": Pattern(partial(_courses, 4, 10, 0.5, 0.03), 0.9, 256),
    "brick": Pattern(partial(_courses, 6, 18, 0.5, 0.11), 1.35, 256),
    "checker": Pattern(lambda u, v: (1, (_wave(u + v) < 0.25) ^ (_wave(u - v) < 0.25)), 0.7),
    "hills": Pattern(_hills, 0, 192),
    "arches": Pattern(_arches, 0, 192),
    "fern": Pattern(_fern, 0, 192),
    "sheen": Pattern(lambda u, v: (1, 0.2 + 0.3 * v + 0.3 * np.sin(9 * u - 5 * v) * np.sin(4 * u - 2 * v)), 0, 64),
}
