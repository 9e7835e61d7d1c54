"""The photo vocabulary: the one table that prompts, training, reviews and the page all read.

Facilities, axes and where each applies follow Hospitality-VQA (Lee et al., arXiv 2603.07868).
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from engine.storage.errors import RoomlensError

Labels = dict[str, Any]  # a value, or None, for each key of TASKS and EVIDENCE_KEYS

SL, AA = "spatial_legibility", "activity_affordance"
CO, GC = "contextual_openness", "geometric_completeness"
VIEW, ROOM = "view_type", "room_type"


@dataclass(frozen=True)
class Facility:
    definition: str
    subs: dict[str, str]  # name: definition
    axes: tuple[str, ...]


FACILITIES = {
    "room_interior": Facility(
        "inside a guest's own rooms, or looking out from them",
        {  # when one photo shows several, the earliest wins
            "bedroom": "a room to sleep in",
            "kitchen": "a private kitchen or kitchenette",
            "bathroom": "a room with a bath, shower, basin or toilet",
            "living_room": "a private sitting room, dining room or study",
        },
        (SL, AA, VIEW, ROOM),
    ),
    "indoor_facility": Facility(
        "an indoor area that all guests use",
        {
            "guest_lounge": "a lobby or lounge with seats",
            "reception_desk": "the check-in desk",
            "hallway": "a corridor",
            "restaurant_cafe": "a restaurant, cafe or bar",
            "indoor_pool": "a swimming pool under a roof",
            "indoor_parking": "a parking garage",
            "other_amenities": "any other, such as a gym, games room, meeting room, shop or sauna",
        },
        (SL, AA),
    ),
    "outdoor_facility": Facility(
        "an open-air area laid out for guests",
        {
            "outdoor_pool_spa": "an open-air pool or hot tub",
            "outdoor_lounge_bbq": "a terrace, garden or barbecue area",
            "sports_recreation": "a court, pitch, course or playground",
            "outdoor_parking": "an open-air car park",
            "camping_area": "a campsite",
        },
        (AA, CO),
    ),
    "accommodation_exterior": Facility("mainly the outside of a house, hotel or block of flats", {}, (CO, GC)),
    "irrelevant": Facility("anything else, such as scenery, people, animals, paperwork or a factory", {}, ()),
}
MAIN_OF = {sub: main for main, facility in FACILITIES.items() for sub in facility.subs}

COMPONENTS = {
    "bed": "a bed, bunk or cot",
    "seating": "anything to sit on",
    "table": "a table of any size",
    "desk": "a desk or dressing table",
    "storage": "cupboards, drawers or shelves",
    "screen": "a television or other screen",
    "lamp": "a lamp that stands on something",
    "cooking": "a stove, oven, microwave or grill",
    "fridge": "a refrigerator or minibar",
    "sink": "a washbasin or kitchen sink",
    "toilet": "a toilet",
    "bath": "a bathtub or hot tub",
    "shower": "a shower",
    "counter": "a worktop, bar or service counter",
    "pool": "a swimming pool",
    "shade": "a parasol, awning or pergola",
    "exercise": "fitness machines or weights",
    "play": "a place or table for sport and games",
    "tent": "a tent or caravan",
    "parking": "places to park",
    "fire": "a fireplace or fire pit",
}
MOST_COMPONENTS = 6  # the affordance scale stops here
MOST_WALLS = 3
FACES = ("front", "side", "roof")
HIDDEN, CUT, BLOCKED, WHOLE = 1, 2, 3, 4


@dataclass(frozen=True)
class Task:
    title: str
    short: str
    definition: str
    values: Mapping[Any, str]  # value: meaning. For geometric completeness, the codes that each of FACES can take


TASKS = {
    "main": Task(
        "Facility",
        "main",
        "The kind of place that the photo shows. A close-up belongs to its setting.",
        {name: facility.definition for name, facility in FACILITIES.items()},
    ),
    "sub": Task(
        "Sub-facility",
        "sub",
        "The particular room or area. If several private rooms show, take the one listed first.",
        {sub: meaning for facility in FACILITIES.values() for sub, meaning in facility.subs.items()},
    ),
    SL: Task(
        "Spatial legibility",
        "SL",
        "How much of the room's shape shows: one point for the floor, one for the ceiling, and one for each wall "
        "direction (left, ahead, right). Windows and fitted units stand for their wall. Ignore slivers under 2% "
        "of the picture.",
        {count: f"{count} of 5 planes" for count in range(6)},
    ),
    AA: Task(
        "Activity affordance",
        "AA",
        f"How many different kinds of usable thing show, up to {MOST_COMPONENTS}, out of: {', '.join(COMPONENTS)}. "
        "Each kind counts once, and ornaments never do.",
        {count: f"{count} of the kinds" for count in range(MOST_COMPONENTS)} | {MOST_COMPONENTS: "6 kinds or more"},
    ),
    CO: Task(
        "Contextual openness",
        "CO",
        "How much of the picture is surroundings (sky, greenery, open water, roads, neighbouring buildings) "
        "rather than the facility or main building, rounded to a tenth.",
        {"under_20": "under 20%", "20_to_39": "20 to 39%", "40_to_59": "40 to 59%", "60_plus": "60% or more"},
    ),
    GC: Task(
        "Geometric completeness",
        "GC",
        "How the main building's front, side and roof each appear. Give each the lowest code that fits.",
        {HIDDEN: "not visible", CUT: "cut by the frame", BLOCKED: "largely blocked", WHOLE: "whole"},
    ),
    VIEW: Task(
        "View",
        "view",
        "What is recognisable outside the window.",
        {
            "none": "nothing, or there is no window",
            "city": "buildings or roads",
            "water": "the sea, a lake or a river",
            "nature": "greenery or landscape",
        },
    ),
    ROOM: Task(
        "Room type",
        "room",
        "The beds in the picture.",
        {
            "single": "one narrow bed",
            "double": "one wide bed",
            "twin": "two beds",
            "multi": "bunks, or more than two beds",
            "other": "no ordinary bed in sight",
        },
    ),
}
EVIDENCE_OF = {SL: "planes", AA: "components", CO: "openness_percent"}
EVIDENCE_KEYS = tuple(EVIDENCE_OF.values())

_NAMES = {
    "restaurant_cafe": "restaurant or café",
    "outdoor_pool_spa": "outdoor pool or spa",
    "outdoor_lounge_bbq": "terrace or garden",
    "sports_recreation": "sports and recreation",
    "accommodation_exterior": "exterior",
}


def readable(value: Any) -> str:
    """Any task's value as a person would write it, in lower case."""
    if isinstance(value, Mapping):
        return ", ".join(f"{face} {TASKS[GC].values[value[face]]}" for face in FACES)
    return _NAMES.get(value) or TASKS[CO].values.get(value) or str(value).replace("_", " ")


def tasks_for(main: str, sub: str | None) -> tuple[str, ...]:
    """The keys of TASKS that a photo of this facility has a value for, in order."""
    facility = FACILITIES[main]
    axes = tuple(axis for axis in facility.axes if axis != ROOM or sub == "bedroom")
    return ("main", "sub", *axes) if facility.subs else ("main", *axes)


def value_from_evidence(axis: str, evidence: Any) -> int | str:
    """The value of `axis` (a key of EVIDENCE_OF) that its evidence adds up to."""
    if axis == SL:
        return evidence["floor"] + evidence["ceiling"] + evidence["walls"]
    if axis == AA:
        return min(len(evidence), MOST_COMPONENTS)
    return list(TASKS[CO].values)[min(evidence // 20, 3)]


def check_labels(record: Mapping[str, Any]) -> Labels:
    """The labels and evidence of `record`, other keys dropped and absent ones None; or an error naming the fault.

    Every task that applies needs a value and no other may have one. Evidence is optional, but must add up.
    """
    labels: Labels = {key: record.get(key) for key in (*TASKS, *EVIDENCE_KEYS)}
    _check_choice("main", labels["main"], FACILITIES)
    applicable = tasks_for(labels["main"], labels["sub"])
    for key, task in TASKS.items():
        value = labels[key]
        if key not in applicable:
            if value is not None:
                raise RoomlensError(f"{key} does not apply to {labels['main']} here, so it must be null")
        elif key == GC:
            _check_parts(key, value, dict.fromkeys(FACES, task.values))
        else:
            _check_choice(key, value, FACILITIES[labels["main"]].subs if key == "sub" else task.values)
    for axis, key in EVIDENCE_OF.items():
        if labels[key] is not None:
            labels[key] = _checked_evidence(key, labels[key])
            if value_from_evidence(axis, labels[key]) != labels[axis]:
                raise RoomlensError(f"{key} {labels[key]} does not add up to {axis} {labels[axis]}")
    return labels


def _checked_evidence(key: str, evidence: Any) -> Any:
    if key == "planes":
        _check_parts(key, evidence, {"floor": (True, False), "ceiling": (True, False), "walls": range(MOST_WALLS + 1)})
    elif key == "components":
        if not isinstance(evidence, list):
            raise RoomlensError(f"components must be a list, not {evidence!r}")
        for kind in evidence:
            _check_choice("a component", kind, COMPONENTS)
        return [kind for kind in COMPONENTS if kind in evidence]
    elif type(evidence) is not int or not 0 <= evidence <= 100:
        raise RoomlensError(f"{key} must be a whole number from 0 to 100, not {evidence!r}")
    return evidence


def _check_parts(key: str, value: Any, choices: Mapping[str, Any]) -> None:
    if not isinstance(value, Mapping) or value.keys() != choices.keys():
        raise RoomlensError(f"{key} must be an object with {', '.join(choices)}, not {value!r}")
    for part, allowed in choices.items():
        _check_choice(f"{key}.{part}", value[part], allowed)


def _check_choice(key: str, value: Any, allowed: Any) -> None:
    # Types are compared too, because True == 1.
    if not any(type(value) is type(choice) and value == choice for choice in allowed):
        raise RoomlensError(f"{key} must be one of {', '.join(map(str, allowed))}, not {value!r}")
