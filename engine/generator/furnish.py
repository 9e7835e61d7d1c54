"""Gives each room of a plan a look, and tries its recipe until the essentials fit."""

import random
from collections.abc import Callable

from engine.generator.layout import Layout
from engine.generator.modelling.styles import HOME_STYLES, RoomLook, choose_look
from engine.generator.plan import Plan, PlannedRoom
from engine.generator.recipes.living import balcony, hallway, living_room
from engine.generator.recipes.private import bedroom, closet, study
from engine.generator.recipes.wet import bathroom, kitchen, laundry

ATTEMPTS = 30
RECIPES: dict[str, Callable[[Layout], bool]] = {
    **dict.fromkeys(("LivingRoom", "LivingDiningRoom", "DiningRoom"), living_room),
    **dict.fromkeys(("MasterBedroom", "SecondBedroom", "Bedroom", "KidsRoom"), bedroom),
    **dict.fromkeys(("Bathroom", "MasterBathroom"), bathroom),
    "Library": study,
    "Kitchen": kitchen,
    "LaundryRoom": laundry,
    "CloakRoom": closet,
    "Hallway": hallway,
    "Balcony": balcony,
}


def furnish(plan: Plan, rng: random.Random) -> list[Layout]:
    """Bedrooms and studies have palettes of their own, and now and then a style."""
    home = choose_look(rng.choice(HOME_STYLES), rng)
    layouts = []
    for room in plan.rooms:
        look = home
        if room.type == "KidsRoom":
            look = choose_look("Kids", rng)
        elif room.type.endswith(("Bedroom", "Library")):
            look = choose_look(rng.choice(HOME_STYLES) if rng.random() < 0.12 else home.style, rng)
        layouts.append(_furnish_room(room, plan, look, rng))
    return layouts


def _furnish_room(room: PlannedRoom, plan: Plan, look: RoomLook, rng: random.Random) -> Layout:
    for _ in range(ATTEMPTS):
        layout = Layout(room, plan.openings, look, rng)
        if RECIPES[room.type](layout):
            break
    return layout
