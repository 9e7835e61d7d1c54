"""How good a photo is on each of the paper's axes, why, and what would make it better."""

from dataclasses import dataclass
from statistics import fmean

from engine.photos.labels import (
    AA,
    BLOCKED,
    CO,
    CUT,
    FACES,
    GC,
    HIDDEN,
    SL,
    TASKS,
    WHOLE,
    Faces,
    Labels,
    Planes,
    readable,
)
from engine.photos.places import PLACES, Place

# Each of these is where the mean appeal of the training photos peaks, or falls away: see docs/photos.md.
GOOD_PLANES = 4
BEST_OPENNESS = {"building": range(50, 81), "area": range(20, 61)}  # per cent of surroundings
PASSABLE_OPENNESS = range(20, 90)
PASSABLE, WEAK = 0.7, 0.4  # the merits of an openness outside the best
MIDDLE_OF_BAND = dict(zip(TASKS[CO].values, (10, 30, 50, 70), strict=True))
WHOLE_FRONT = 2 / 3  # the rest is for another whole face

COMPONENT_NAMES = {
    "cooking": "cooker",
    "bath": "bathtub",
    "exercise": "gym equipment",
    "play": "play area",
    "fire": "fireplace",
}

Evidence = list[tuple[str, str | None]]  # words, and the plane or component that they name, if it is in view


@dataclass(frozen=True)
class Advice:
    """Two clauses. `action` makes sense alone, so that it can be given once for several photos."""

    finding: str
    action: str


@dataclass(frozen=True)
class Rating:
    axis: str
    value: str  # such as "3 of 5"
    evidence: Evidence
    merit: float  # 0 to 1
    advice: Advice | None = None


def rate(labels: Labels) -> list[Rating]:
    """The informativeness axes that apply. A model that answers in words gives no evidence for them."""
    ratings = []
    if labels.spatial_legibility is not None:
        ratings.append(_legibility(labels.spatial_legibility, labels.planes))
    if labels.activity_affordance is not None:
        ratings.append(_affordance(labels.activity_affordance, labels.components, PLACES[labels.place]))
    if labels.contextual_openness:
        ratings.append(_openness(labels.contextual_openness, labels.openness_percent, labels.geometric_completeness))
    if labels.geometric_completeness:
        ratings.append(_completeness(labels.geometric_completeness))
    return ratings


def axes_merit(labels: Labels) -> float:
    """0 to 1. A photo of no part of the property has no axes, and earns nothing."""
    return fmean([rating.merit for rating in rate(labels)] or [0])


def _legibility(count: int, planes: Planes | None) -> Rating:
    evidence: Evidence = []
    advice = Advice("little of the room's shape shows", "step back to a corner and aim across the room")
    if planes:
        seen = {"floor": planes.floor, "ceiling": planes.ceiling}
        walls = ("no wall", "one wall", "two walls", "three walls")[planes.walls]
        evidence += [(plane, plane) if shows else (f"no {plane}", None) for plane, shows in seen.items()]
        evidence += [(walls, "walls" if planes.walls else None)]
        if planes.walls >= 2 and planes.floor != planes.ceiling:
            unseen = "ceiling" if planes.floor else "floor"
            advice = Advice(f"the {unseen} is out of view", f"step back, or use a wider lens, to take in the {unseen}")
    merit = min(count / GOOD_PLANES, 1)
    return Rating(SL, f"{count} of 5", evidence, merit, advice if merit < 1 else None)


def _affordance(count: int, seen: tuple[str, ...] | None, place: Place) -> Rating:
    evidence: Evidence = [(_name(kind), kind) for kind in seen or ()] if count else [("nothing to use", None)]
    value = f"{count} (usual: {place.usual})"
    if count >= place.usual:
        return Rating(AA, value, evidence, 1)
    lacking = [] if seen is None else [_name(kind) for kind in place.worth_showing if kind not in seen]
    wanted = f"any {' or '.join(lacking[:2])}" if lacking else "more of what guests can use"
    advice = Advice("it shows little for guests to use", f"bring {wanted} into the frame")
    return Rating(AA, value, evidence, count / place.usual, advice)


def _openness(band: str, exactly: int | None, faces: Faces | None) -> Rating:
    percent, value = (MIDDLE_OF_BAND[band], readable(band)) if exactly is None else (exactly, f"about {exactly}%")
    subject = "building" if faces else "area"
    best, advice = BEST_OPENNESS[subject], None
    is_cut = faces is not None and CUT in faces.model_dump().values()
    if percent < best.start:
        advice = Advice(f"the {subject} crowds the frame", "step back to show more of the setting")
    elif percent >= PASSABLE_OPENNESS.stop and not is_cut:
        advice = Advice(f"the {subject} is lost in the scenery", "move closer, or crop, to fill more of the frame")
    merit = 1 if percent in best else PASSABLE if percent in PASSABLE_OPENNESS else WEAK
    return Rating(CO, value, [(f"surroundings are best at {best[0]} to {best[-1]}% of the frame", None)], merit, advice)


def _completeness(faces: Faces) -> Rating:
    codes = faces.model_dump()
    whole = [face for face in FACES if codes[face] == WHOLE]
    merit = WHOLE_FRONT * ("front" in whole) + (1 - WHOLE_FRONT) * bool({*whole} - {"front"})
    face = max(FACES[1:], key=lambda face: codes[face] != HIDDEN) if "front" in whole else "front"
    remedies = {
        CUT: Advice(f"the frame cuts off the {face}", "turn or step back until the whole building fits"),
        BLOCKED: Advice(f"something hides the {face}", "find a spot with a clear view of the building"),
        HIDDEN: Advice(f"the {face} does not show", "shoot from a corner, to get the front and a side together"),
    }
    advice = remedies[codes[face]] if merit < 1 else None
    return Rating(GC, f"{len(whole)} of 3 whole", [(readable(codes), None)], merit, advice)


def _name(component: str) -> str:
    return COMPONENT_NAMES.get(component, component)
