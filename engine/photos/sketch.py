"""A photo in a few kilobytes: enough to find it within another, however it was cropped, brightened or written on."""

from dataclasses import dataclass
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np
from PIL import Image
from scipy import fft, ndimage

from engine.photos.flaws import WHITE, burnt_share

SIDE = 128
COMPARED_SIDE = 56
SMALLEST_CROP = 0.45  # of the largest that fits, along each side
CROP_SIZES = 24  # 3.5% apart, so that the nearest is never out by more than half a pixel at the edge
NEIGHBOURHOOD = 2.0  # pixels over which contrast is evened out
FLAT = 2.0  # contrast, of 255, that is only noise
LIKENESS_NEEDED = (0.93, 0.53)  # for the least and for all of the area: a small part often matches by chance
LAYOUT_SIZE = (24, 18)
HUE_RANGE, HUE_BINS = 0.8, 21


@dataclass(frozen=True, eq=False)
class Sketch:
    """`colours` and `layout` are unit vectors, for a first guess: a crop keeps the one, and an edit the other."""

    grey: Image.Image
    pixels: int
    lost_tones: float  # what brightening or darkening costs: the share that is burnt out, plus the range left unused
    colours: np.ndarray
    layout: np.ndarray

    @classmethod
    def of(cls, picture: Image.Image) -> Self:
        width, height = picture.info.get("full_size", picture.size)
        small = _fitted(picture, SIDE)
        grey, channels = small.convert("L"), np.asarray(small, np.float32).reshape(-1, 3).T
        lost_tones = burnt_share(small) + max(1 - float(channels.max()) / WHITE, 0)
        layout = _texture(grey.resize(LAYOUT_SIZE, Image.Resampling.BILINEAR))
        return cls(grey, width * height, lost_tones, _unit(_hues(channels)), _unit(layout))

    def share_shown_by(self, part: "Sketch") -> float:
        """How much of this photo's area `part` was cut from: about 1 for all of it, and 0 if it is another photo."""
        known = _SEARCHED.setdefault(self, WeakKeyDictionary())
        if part not in known:
            known[part] = _search(part, self)
        return known[part]


# A listing is arranged again at each change. The answers are kept for as long as both photos are.
_SEARCHED: WeakKeyDictionary[Sketch, WeakKeyDictionary[Sketch, float]] = WeakKeyDictionary()


def _search(part: Sketch, whole: Sketch) -> float:
    """Correlates them at each size and position at which `part` could have been cut from `whole`."""
    ground = _texture(_fitted(whole.grey, COMPARED_SIDE))
    spectra = fft.rfft2(np.stack([ground, ground**2]))
    largest = min(ground.shape[1] / part.grey.width, ground.shape[0] / part.grey.height)
    margins = {}
    for scale in largest * np.geomspace(1, SMALLEST_CROP, CROP_SIZES):
        patch = _texture(_scaled(part.grey, scale))
        probes = fft.rfft2(np.stack([patch, np.ones_like(patch)]), ground.shape).conj()
        rows, columns = np.subtract(ground.shape, patch.shape) + 1  # the positions at which it does not wrap round
        products, energies = fft.irfft2(spectra * probes, ground.shape)[:, :rows, :columns]
        likeness = products / np.sqrt((energies * np.square(patch).sum()).clip(min=1))
        share = patch.size / ground.size
        margins[share] = likeness.max() - np.interp(share, (0, 1), LIKENESS_NEEDED)
    share = max(margins, key=margins.__getitem__)
    return share if margins[share] >= 0 else 0


def _hues(channels: np.ndarray) -> np.ndarray:
    """(3, pixels) to the roots of a histogram of the ratios between channels, which exposure does not change."""
    red, green, blue = np.log(channels + 4 * FLAT)
    reds, blues = np.clip([red - green, blue - green], -HUE_RANGE, HUE_RANGE)
    counts, *_ = np.histogram2d(reds, blues, bins=HUE_BINS, range=[(-HUE_RANGE, HUE_RANGE)] * 2)
    return np.sqrt(counts)


def _unit(values: np.ndarray) -> np.ndarray:
    return (values.ravel() / (np.linalg.norm(values) or 1)).astype(np.float32)


def _texture(grey: Image.Image) -> np.ndarray:
    """Detail of even contrast, so that exposure makes no difference and bold lettering counts only for its area."""
    tones = ndimage.gaussian_filter(np.asarray(grey, np.float32), 0.6)  # forgives a shift of half a pixel
    detail = tones - ndimage.gaussian_filter(tones, NEIGHBOURHOOD)
    return detail / (np.sqrt(ndimage.gaussian_filter(detail**2, NEIGHBOURHOOD)) + FLAT)


def _fitted(picture: Image.Image, side: int) -> Image.Image:
    return _scaled(picture, side / max(picture.size))


def _scaled(picture: Image.Image, scale: float) -> Image.Image:
    width, height = (max(round(scale * side), 1) for side in picture.size)
    return picture.resize((width, height), Image.Resampling.BILINEAR)
