"""Where a model looked, drawn on the photo: only for what it was found to point at rightly."""

import numpy as np
from PIL import Image

from engine.photos.results import ScoredPhoto

# For each bundled model, what passes `python -m benchmarks.report.pointing`. No other model has been checked.
POINTS_RIGHTLY: dict[str, frozenset[str]] = {
    "quick": frozenset(
        {"bath", "bed", "ceiling", "cooking", "counter", "desk", "fire", "fridge"}
        | {"lamp", "screen", "seating", "shower", "sink", "storage", "table", "toilet"}
    )
}
VEIL = 0.7  # how dark the rest of the photo goes
FULLY_LIT_FROM = 0.2  # of the strongest attention


def parts_to_point_at(photo: ScoredPhoto, model: str) -> set[str]:
    return photo.answer.attention.keys() & POINTS_RIGHTLY.get(model, ())


def spotlight(attention: np.ndarray, size: tuple[int, int]) -> Image.Image:
    """A dark veil to lay over the photo, clear where the model looked."""
    lit = np.minimum(attention / (FULLY_LIT_FROM * attention.max()), 1)
    opacity = Image.fromarray((255 * VEIL * (1 - lit)).astype(np.uint8)).resize(size, Image.Resampling.BICUBIC)
    return Image.merge("LA", [Image.new("L", size), opacity])
