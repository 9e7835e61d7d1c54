"""What a catalogue keeps of the scorer's answer on a listing's photo."""

from engine.homes.views import LEAST_CHANCE, View
from engine.photos.answer import Answer
from engine.photos.labels import AA
from engine.photos.places import IRRELEVANT
from engine.photos.traits import FEATURES

ROOM_OF_SUB_FACILITY = {"bedroom": "Bedroom", "kitchen": "Kitchen", "bathroom": "Bathroom", "living_room": "LivingRoom"}
# Each becomes a tick, so these were set for precision, on validation photos. A component has no chance of its own:
# the confidence is that of their number, which falls when any of them is in doubt.
ROOM_FROM, COMPONENTS_FROM = 0.8, 0.5


def view_of(file: str, answer: Answer) -> View:
    labels, confidence = answer.labels, answer.confidence
    return View(
        file,
        room_type=ROOM_OF_SUB_FACILITY.get(labels.place) if confidence.get("sub", 0) >= ROOM_FROM else None,
        components=labels.components or () if confidence.get(AA, 0) >= COMPONENTS_FROM else (),
        chances={name: round(p, 3) for name, p in answer.chances.items() if name in FEATURES and p > LEAST_CHANCE},
        scenery=labels.main == IRRELEVANT,
    )
