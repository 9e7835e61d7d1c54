"""The copies of each photo that training learns from, and what their labels may still be trusted to say."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from PIL import Image, ImageEnhance, ImageOps

from engine.photos.decode import as_jpeg
from engine.photos.labels import CO, COMPONENTS, GC, Labels, value_from_evidence
from engine.photos.models.slots import SLOTS
from engine.photos.traits import FEATURES, LEARNT_FLAWS
from train.scorer.dataset import Example
from train.scorer.spoiling import SPOILERS

ORIGINAL, MIRRORED, SHRUNK = "original", "mirrored", "shrunk"
# Some places are only to be had as tiny photos. If all places come tiny at times, blur cannot be a sign of one.
SHRUNK_SHARE, SHRUNK_SIDE = 0.2, 128
JITTER = 0.12  # of brightness, contrast and colour

Known = dict[str, list[Any]]  # slot: the values that agree with the labels


@dataclass(frozen=True)
class Copy:
    """`change` is ORIGINAL, MIRRORED, SHRUNK or a key of SPOILERS. The same photo always gives the same copy."""

    example: Example
    change: str = ORIGINAL

    def picture(self) -> Image.Image:
        picture, rng = self.example.picture(), Random(f"{self.example.digest} {self.change}")
        if self.change == ORIGINAL:
            return picture
        if self.change in SPOILERS:
            return SPOILERS[self.change](ImageOps.mirror(picture) if rng.random() < 0.5 else picture, rng)
        picture = ImageOps.mirror(picture)
        for enhancer in (ImageEnhance.Brightness, ImageEnhance.Contrast, ImageEnhance.Color):
            picture = enhancer(picture).enhance(rng.uniform(1 - JITTER, 1 + JITTER))
        return _shrunk(picture) if self.change == SHRUNK else picture

    @property
    def keeps_axes(self) -> bool:
        """Other spoilings hide or crop what the axes count."""
        return self.change not in SPOILERS or self.change == "text"

    def known(self) -> Known:
        labels = self.example.labels
        known = known_values(labels)
        if not self.keeps_axes:
            known = {slot: values for slot, values in known.items() if slot in ("place", *LEARNT_FLAWS)}
        if self.change == SHRUNK:
            known = {slot: values for slot, values in known.items() if slot not in ("appeal", "blurred")}
        if self.change in SPOILERS:
            known[self.change] = [True]
            if labels.appeal:
                known["appeal"] = list(range(1, max(labels.appeal, 2)))
        return known


def training_copies(examples: Sequence[Example], spoilt: bool) -> list[Copy]:
    """Every photo as it is and mirrored; and, if asked, spoilt once, where its other flaws are known."""
    copies = [Copy(each) for each in examples]
    for each in examples:
        copies.append(Copy(each, SHRUNK if Random(f"{each.digest} mirrored").random() < SHRUNK_SHARE else MIRRORED))
        if spoilt and each.labels.flaws is not None:
            copies.append(Copy(each, Random(f"{each.digest} spoilt").choice(list(SPOILERS))))
    return copies


def known_values(labels: Labels) -> Known:
    given: dict[str, Any] = {"place": labels.place, "view": labels.view_type, "beds": labels.room_type}
    given |= {"appeal": labels.appeal} | (labels["planes"] or {}) | (labels[GC] or {})
    for found, names in ((labels.components, COMPONENTS), (labels.flaws, LEARNT_FLAWS), (labels.features, FEATURES)):
        if found is not None:
            given |= {name: name in found for name in names}
    known = {slot: [value] for slot, value in given.items() if value is not None}
    if labels.contextual_openness:
        shares = [s for s in SLOTS["surroundings"].values if value_from_evidence(CO, s) == labels.contextual_openness]
        percent = labels.openness_percent
        known["surroundings"] = shares if percent is None else [min(shares, key=lambda share: abs(share - percent))]
    return known


def _shrunk(picture: Image.Image) -> Image.Image:
    return Image.open(io.BytesIO(as_jpeg(picture.resize((SHRUNK_SIDE, SHRUNK_SIDE), Image.Resampling.LANCZOS), 75)))
