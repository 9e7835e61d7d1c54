"""What a photo's labels mean for a hotelier: how good each axis is, why, and the one thing to change."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.photos.flaws import FLAWS
from engine.photos.labels import AA, BLOCKED, CO, CUT, FACES, GC, HIDDEN, SL, WHOLE, Labels, readable
from engine.photos.places import PLACES
from engine.photos.results import ScoredPhoto

GOOD_PLANES = 4
FLAW_PENALTY = 15
COMPONENT_NAMES = {
    "cooking": "cooker",
    "bath": "bathtub",
    "exercise": "gym equipment",
    "play": "play area",
    "fire": "fireplace",
}
SCORE_RULE = (
    "A photo's score is the mean of its two axes, each out of 100, "
    f"less {FLAW_PENALTY} each for being tiny, dark or blurred. "
    f"Spatial legibility is full at {GOOD_PLANES} planes, and activity affordance at the usual count for that kind of "
    "area; fewer earn their share. Contextual openness is full from 20 to 59% surroundings, and half otherwise. "
    "Geometric completeness earns half for a whole front and half for another whole face. Irrelevant photos score 0."
)


@dataclass(frozen=True)
class Rating:
    axis: str
    value: str  # such as "3 of 5"
    evidence: str
    merit: float  # 0 to 1
    tip: str  # what to change, if merit is under 1


def rate(labels: Labels) -> list[Rating]:
    """The informativeness axes that apply."""
    return [rating(labels) for axis, rating in _RATINGS.items() if labels[axis] is not None]


def overall_score(photo: ScoredPhoto) -> int:
    """0 to 100, by SCORE_RULE."""
    merits = [rating.merit for rating in rate(photo.labels)] or [0]
    return max(0, round(100 * sum(merits) / len(merits)) - FLAW_PENALTY * len(photo.flaws))


def tip(photo: ScoredPhoto) -> str:
    """One change for the weakest axis, then the cure for any flaw."""
    ratings = rate(photo.labels)
    if not ratings:
        return "This shows no room, facility or building: leave it out."
    weakest = min(ratings, key=lambda rating: rating.merit)
    changes = [weakest.tip] if weakest.merit < 1 else []
    return " ".join(changes + [FLAWS[flaw] for flaw in photo.flaws]) or "Well framed: keep it as it is."


def component_name(kind: str) -> str:
    return COMPONENT_NAMES.get(kind, kind)


def _legibility(labels: Labels) -> Rating:
    planes = labels["planes"]
    walls = ("no wall", "one wall", "two walls", "three walls")[planes["walls"]]
    unseen = [plane for plane in ("floor", "ceiling") if not planes[plane]]
    evidence = ", ".join([*(f"no {plane}" if plane in unseen else plane for plane in ("floor", "ceiling")), walls])
    if planes["walls"] < 2:
        lacks = ("Only one wall" if planes["walls"] else "No wall") + (
            f" and no {' or '.join(unseen)}" if unseen else ""
        )
        advice = f"{lacks}: step back to a corner and aim across the room."
    else:
        move = {"floor": "lower the camera a little", "ceiling": "tilt up a little, or use a wider lens"}
        advice = f"No {' or '.join(unseen)} in view: {move[unseen[0]] if len(unseen) == 1 else 'step back'}."
    return Rating(SL, f"{labels[SL]} of 5", evidence, min(labels[SL] / GOOD_PLANES, 1), advice)


def _affordance(labels: Labels) -> Rating:
    count, seen = labels[AA], labels["components"]
    usual, kinds = PLACES[labels.place].usual, PLACES[labels.place].worth_showing
    wanted = " or ".join([component_name(kind) for kind in kinds if kind not in seen][:2])
    advice = f"Shows less to use than is usual here: if you can, bring the {wanted} into the frame."
    evidence = ", ".join(map(component_name, seen)) or "nothing to use"
    return Rating(AA, f"{count} (usual: {usual})", evidence, min(count / usual, 1) if usual else 1, advice)


def _openness(labels: Labels) -> Rating:
    subject = "area" if labels.sub else "building"
    advice = {
        "under_20": f"The {subject} fills the frame: step back to show its setting.",
        "60_plus": f"The {subject} is lost in its surroundings: move closer, or crop the sky and ground.",
    }.get(labels[CO], "")
    evidence = f"about {labels.openness_percent}% of the frame is surroundings"
    return Rating(CO, readable(labels[CO]), evidence, 0.5 if advice else 1, advice)


def _completeness(labels: Labels) -> Rating:
    codes = labels[GC]
    whole = [face for face in FACES if codes[face] == WHOLE]
    face = max(FACES[1:], key=lambda face: codes[face] != HIDDEN) if "front" in whole else "front"
    advice = {
        CUT: f"The frame cuts off the {face}: step back until all of it fits.",
        BLOCKED: f"Something hides the {face}: move until the view is clear.",
        HIDDEN: f"The {face} does not show: shoot from a corner, to get the front and a side together.",
    }.get(codes[face], "")
    merit = (("front" in whole) + bool({*whole} - {"front"})) / 2
    return Rating(GC, f"{len(whole)} of 3 whole", readable(codes), merit, advice)


_RATINGS: dict[str, Callable[[Labels], Rating]] = {SL: _legibility, AA: _affordance, CO: _openness, GC: _completeness}
