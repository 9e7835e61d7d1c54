"""The flaws that pixels alone give away, whatever the model, and how they join those that it has learnt to see."""

import numpy as np
from PIL import Image

from engine.photos.traits import FLAWS

MIN_LONG_SIDE = 500
DARK_BELOW = 90  # of 255, for the brightest tenth: a lit building at night is not dark
WHITE = 250  # of 255, in any channel: what was brighter is lost
GLARE_ABOVE = 0.3  # of the pixels: a white sky or window seldom takes as much
BLURRED_BELOW = 0.3  # a sharp photo is above 0.45, and a ramp wider than BLUR_SPAN is 1 in 6
BLUR_SPAN = 6  # pixels, in a picture reduced to MIN_LONG_SIDE


def measure_flaws(picture: Image.Image) -> set[str]:
    """Keys of FLAWS, for a picture from `decode`."""
    small = picture.copy()
    small.thumbnail((MIN_LONG_SIDE, MIN_LONG_SIDE))
    grey = np.asarray(small.convert("L"), dtype=np.float32)
    found = {
        "tiny": max(picture.size) < MIN_LONG_SIDE,
        "dark": np.percentile(grey, 90) < DARK_BELOW,
        "glare": burnt_share(small) > GLARE_ABOVE,
        "blurred": min(_steepness(grey), _steepness(grey.T)) < BLURRED_BELOW,
    }
    return {flaw for flaw, present in found.items() if present}


def joined_flaws(measured: set[str], seen: tuple[str, ...] | None) -> tuple[str, ...]:
    """In the order of FLAWS. `seen` is None from a model that looks for none."""
    found = measured | set(seen or ())
    if "sideways" in found:  # it says more
        found.discard("tilted")
    return tuple(flaw for flaw in FLAWS if flaw in found)


def burnt_share(picture: Image.Image) -> float:
    return float((np.maximum.reduce([np.asarray(channel) for channel in picture.split()]) >= WHITE).mean())


def _steepness(grey: np.ndarray) -> float:
    """The share of a strong edge's contrast that falls within one pixel. Bare walls and dim light do not change it."""
    step, span = (np.percentile(np.abs(grey[gap:] - grey[:-gap]), 99.9) for gap in (1, BLUR_SPAN))
    return float(step / max(span, 1))
