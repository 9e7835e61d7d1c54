from dataclasses import replace

import pytest

from app import wording
from app.tabs.search import portrait
from engine.homes.facts import Item
from engine.homes.home import Home
from engine.homes.listing import Listing
from tests.engine.search.homes import home

SOFA = Item("L-shaped Sofa", style="Nordic", colour="green")
FLAT = home(
    "flat",
    "Balcony",
    ("Bedroom", Item("Nightstand"), Item("Ceiling Lamp"), Item("Single bed")),
    "Bedroom",
    ("LivingRoom", Item("Rug"), SOFA, Item("Armchair"), Item("Armchair"), Item("Piano")),
    "Hallway",
)


def test_a_summary_says_what_matters_in_three_sentences():
    assert portrait.summary(FLAT) == (
        "This Nordic home has two bedrooms and a balcony. "
        "The living room is furnished with a green L-shaped sofa and two armchairs. "
        "One bedroom has a single bed and a nightstand."
    )


def test_rooms_name_their_main_pieces_and_claim_nothing_without_an_inventory():
    assert [(room.name, room.pieces) for room in portrait.rooms(FLAT)][:3] == [
        ("Living room", "A green L-shaped sofa, two armchairs, a piano"),
        ("Bedroom", "A single bed, a nightstand"),
        ("Bedroom", ""),
    ]


def test_one_colour_is_not_claimed_for_pieces_that_differ():
    mixed = home("mixed", ("LivingRoom", SOFA, replace(SOFA, colour="red")))
    assert portrait.rooms(mixed)[0].pieces == "Two L-shaped sofas"


def test_only_the_owners_description_is_shown():
    assert portrait.own_description(FLAT) == ""
    assert portrait.own_description(replace(FLAT, description="Sunny and quiet.")) == "Sunny and quiet."


def test_every_demo_home_has_a_short_summary(demo):
    for generated in demo.homes:
        summary = portrait.summary(generated)
        assert 2 <= summary.count(".") <= 3
        assert len(summary) < 400


@pytest.mark.parametrize(
    ("listing", "unit", "figures"),
    [
        (Listing(area=83.612736, area_unit="ft²"), None, ["900 sq ft"]),
        (Listing(area=83.612736, area_unit="ft²"), "m²", ["84 m²"]),
        (Listing(bedrooms=4, at_least=("bedrooms",), bathrooms=1.75), None, ["4+ bed", "1.75 bath"]),
        (Listing(type="Chalet", guests=6), None, ["Chalet", "sleeps 6"]),
        (Listing(bedrooms=0, bathrooms=1), None, ["Studio", "1 bath"]),
    ],
)
def test_figures_are_as_the_listing_gave_them(listing, unit, figures):
    assert wording.figures(Home("a", listing=listing), unit) == figures
