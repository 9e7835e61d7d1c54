"""Technical faults, measured from the pixels. The model is trained to look past them, so they are reported apart."""

import numpy as np
from PIL import Image

MIN_LONG_SIDE = 500
DARK_BELOW = 80  # of 255, for the brightest tenth: a lit building at night is not dark
BLURRED_BELOW = 0.26  # a sharp photo is near 0.5, and a ramp wider than BLUR_SPAN is 1 in 6
BLUR_SPAN = 6  # pixels, in a picture reduced to MIN_LONG_SIDE

FLAWS = {
    "tiny": f"Under {MIN_LONG_SIDE} pixels across: upload the original file.",
    "dark": "Too dark: turn on the lights, or shoot by day.",
    "blurred": "Blurred: steady the camera and focus again.",
}


def find_flaws(picture: Image.Image) -> tuple[str, ...]:
    """Keys of FLAWS, for a picture from `decode`."""
    small = picture.convert("L")
    small.thumbnail((MIN_LONG_SIDE, MIN_LONG_SIDE))
    grey = np.asarray(small, dtype=np.float32)
    found = {
        "tiny": max(picture.size) < MIN_LONG_SIDE,
        "dark": np.percentile(grey, 90) < DARK_BELOW,
        "blurred": min(_steepness(grey), _steepness(grey.T)) < BLURRED_BELOW,
    }
    return tuple(flaw for flaw in FLAWS if found[flaw])


def _steepness(grey: np.ndarray) -> float:
    """The share of a strong edge's contrast that falls within one pixel. Bare walls and dim light do not change it."""
    step, span = (np.percentile(np.abs(grey[gap:] - grey[:-gap]), 99.9) for gap in (1, BLUR_SPAN))
    return float(step / max(span, 1))
