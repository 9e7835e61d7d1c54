"""One number for a photo, from its appeal, its axes and its flaws."""

import math

from engine.photos.report.axes import axes_merit
from engine.photos.results import ScoredPhoto
from engine.photos.traits import APPEAL

APPEAL_WEIGHT = 0.8
SERIOUS_FLAWS = ("dark", "blurred", "tilted", "sideways", "text")
SERIOUS_COST, OTHER_COST = 0.5, 0.1  # shares of the score

SCORE_RULE = (
    "A photo's score is four fifths its appeal and one fifth its two axes; each serious flaw (dark, blurred, "
    "tilted, sideways, text) halves it, and any other takes off a tenth."
)
WITHOUT_APPEAL = "This model does not judge appeal, so the axes stand in for it."
WITHOUT_FLAWS = "This model looks for no flaws: only exposure, blur and size were measured."


def overall_score(photo: ScoredPhoto) -> int:
    """0 to 100, by SCORE_RULE."""
    axes = axes_merit(photo.labels)
    appeal = axes if photo.answer.appeal is None else appeal_merit(photo.answer.appeal)
    spared = math.prod(1 - cost_of(flaw) for flaw in photo.flaws)
    return round(100 * (APPEAL_WEIGHT * appeal + (1 - APPEAL_WEIGHT) * axes) * spared)


def appeal_merit(appeal: float) -> float:
    return (appeal - min(APPEAL)) / (max(APPEAL) - min(APPEAL))


def cost_of(flaw: str) -> float:
    return SERIOUS_COST if flaw in SERIOUS_FLAWS else OTHER_COST


def serious_flaws(photo: ScoredPhoto) -> list[str]:
    return [flaw for flaw in photo.flaws if flaw in SERIOUS_FLAWS]


def caveats(photo: ScoredPhoto) -> list[str]:
    """What the model that scored this photo cannot tell."""
    unknown = {WITHOUT_APPEAL: photo.answer.appeal, WITHOUT_FLAWS: photo.labels.flaws}
    return [caveat for caveat, answer in unknown.items() if answer is None]
