"""What can be said of a photo, and `Labels`, which says it: for prompts, training, reviews and the page alike.

Facilities, axes and where each applies follow Hospitality-VQA (Lee et al., arXiv 2603.07868).
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, ValidationInfo, model_validator

from engine.photos.places import EXTERIOR, INDOOR, IRRELEVANT, OUTDOOR, PLACES, ROOMS
from engine.photos.traits import APPEAL, FEATURES, FLAWS
from engine.storage.errors import RoomlensError

SL, AA = "spatial_legibility", "activity_affordance"
CO, GC = "contextual_openness", "geometric_completeness"
VIEW, ROOM = "view_type", "room_type"


@dataclass(frozen=True)
class Facility:
    definition: str
    subs: dict[str, str]  # name: definition
    axes: tuple[str, ...]


def _subs(main: str) -> dict[str, str]:
    """When one photo shows several, the earliest wins."""
    return {name: place.definition for name, place in PLACES.items() if place.main == main}


FACILITIES = {
    ROOMS: Facility("inside a guest's own rooms, or looking out from them", _subs(ROOMS), (SL, AA, VIEW, ROOM)),
    INDOOR: Facility("an indoor area that all guests use", _subs(INDOOR), (SL, AA)),
    OUTDOOR: Facility("an open-air area laid out for guests", _subs(OUTDOOR), (AA, CO)),
    EXTERIOR: Facility(PLACES[EXTERIOR].definition, {}, (CO, GC)),
    IRRELEVANT: Facility(PLACES[IRRELEVANT].definition, {}, ()),
}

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

_NAMES = {key: place.name for key, place in PLACES.items()}


def readable(value: Any) -> str:
    """Any task's value as a person would write it, in lower case."""
    if isinstance(value, Mapping):
        return ", ".join(f"{face} {TASKS[GC].values[value[face]]}" for face in FACES)
    return _NAMES.get(value) or TASKS[CO].values.get(value) or str(value).replace("_", " ")


def answer_text(value: Any) -> str:
    """Any task's value as a model is asked to write it."""
    return ",".join(f"{face}={value[face]}" for face in FACES) if isinstance(value, Mapping) else str(value)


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


def _choice(name: str, value: Any, choices: Collection[Any]) -> Any:
    # Types are compared too, because True == 1.
    if not any(type(value) is type(choice) and value == choice for choice in choices):
        raise RoomlensError(f"{name} must be one of {', '.join(map(str, choices))}, not {value!r}")
    return value


def _one_of(choices: Collection[Any]) -> BeforeValidator:
    def checked(value: Any, field: ValidationInfo) -> Any:
        return _choice(str(field.field_name), value, choices)

    return BeforeValidator(checked)


def _some_of(choices: Collection[str], each: str) -> BeforeValidator:
    """A list of `choices`, which is put in their order and rid of repeats."""

    def checked(values: Any, field: ValidationInfo) -> tuple[str, ...]:
        if not isinstance(values, list | tuple):
            raise RoomlensError(f"{field.field_name} must be a list, not {values!r}")
        given = {_choice(each, value, choices) for value in values}
        return tuple(choice for choice in choices if choice in given)

    return BeforeValidator(checked)


FaceCode = Annotated[int, _one_of(TASKS[GC].values)]


class Faces(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    front: FaceCode
    side: FaceCode
    roof: FaceCode


class Planes(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    floor: Annotated[bool, _one_of((True, False))]
    ceiling: Annotated[bool, _one_of((True, False))]
    walls: Annotated[int, _one_of(range(MOST_WALLS + 1))]


class Labels(BaseModel):
    """One photo's answers to TASKS, their evidence, and its traits. None is for what does not apply, or is not known.

    They always agree with each other: only tasks that apply have a value, and evidence adds up to its axis.
    """

    model_config = ConfigDict(frozen=True)

    main: Annotated[str, _one_of(FACILITIES)]
    sub: Annotated[str, _one_of(TASKS["sub"].values)] | None = None
    spatial_legibility: Annotated[int, _one_of(TASKS[SL].values)] | None = None
    activity_affordance: Annotated[int, _one_of(TASKS[AA].values)] | None = None
    contextual_openness: Annotated[str, _one_of(TASKS[CO].values)] | None = None
    geometric_completeness: Faces | None = None
    view_type: Annotated[str, _one_of(TASKS[VIEW].values)] | None = None
    room_type: Annotated[str, _one_of(TASKS[ROOM].values)] | None = None
    planes: Planes | None = None
    components: Annotated[tuple[str, ...], _some_of(COMPONENTS, "a component")] | None = None
    openness_percent: Annotated[int, Field(strict=True, ge=0, le=100)] | None = None
    appeal: Annotated[int, _one_of(APPEAL)] | None = None
    flaws: Annotated[tuple[str, ...], _some_of(FLAWS, "a flaw")] | None = None
    features: Annotated[tuple[str, ...], _some_of(FEATURES, "a feature")] | None = None

    @classmethod
    def parse(cls, record: Mapping[str, Any], complete: bool = True) -> Self:
        """The labels among the keys of `record`, or an error that names the fault.

        Unless `complete`, any task but the facility may be left unanswered. Evidence is always optional.
        """
        if record.get("main") is None:
            raise RoomlensError("the facility (main) is missing")
        try:
            return cls.model_validate(record, context={"complete": complete})
        except ValidationError as error:
            fault = error.errors()[0]
            raise RoomlensError(f"{'.'.join(map(str, fault['loc']))}: {fault['msg'].lower()}") from error

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    def __getitem__(self, key: str) -> Any:
        """A value as JSON holds it, for code that runs over TASKS or EVIDENCE_KEYS."""
        return self.model_dump(mode="json", include={key})[key]

    @property
    def place(self) -> str:
        """A key of PLACES, unless `sub` is unanswered."""
        return self.sub or self.main

    @property
    def tasks(self) -> tuple[str, ...]:
        return tasks_for(self.main, self.sub)

    @property
    def unanswered(self) -> list[str]:
        return [task for task in self.tasks if getattr(self, task) is None]

    @model_validator(mode="after")
    def _agree(self, asked: ValidationInfo) -> Self:
        subs, given = FACILITIES[self.main].subs, self.model_dump(mode="json", exclude_none=True)
        if self.sub and subs and self.sub not in subs:
            raise RoomlensError(f"{self.sub} is no kind of {self.main}, whose sub must be one of {', '.join(subs)}")
        missing = self.unanswered if (asked.context or {}).get("complete", True) else []
        for task in TASKS:
            if task in given and task not in self.tasks:
                raise RoomlensError(f"{task} does not apply to {self.place}, so it must be empty")
            if task in missing:
                choices = ", ".join(map(str, subs if task == "sub" else TASKS[task].values))
                raise RoomlensError(f"{task} must be one of {choices}, but is unanswered")
        for axis, key in EVIDENCE_OF.items():
            if key in given and value_from_evidence(axis, given[key]) != given.get(axis):
                raise RoomlensError(f"{key} {given[key]} does not add up to {axis} {given.get(axis)}")
        return self
