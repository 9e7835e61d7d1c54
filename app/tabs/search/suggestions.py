"""What the page offers to try, as suits the catalogue: wishes, and orders."""

from collections.abc import Sequence

from app import wording
from engine.homes.home import Home

FOR_FURNISHED_HOMES = (
    "2 bed, balcony, no leather",
    "green sofa and a marble coffee table",
    "Japanese studio under 70 m²",
    "kids' room and a bathtub",
    "airy, with a desk and plants",
)
FOR_LISTINGS = ("3 bedrooms, at least 2 baths", "parking and a garden", "must allow pets", "a fireplace and a view")


def example_wishes(homes: Sequence[Home]) -> list[str]:
    """A listing says little of its furniture, and a scene nothing of its rules."""
    if any(home.facts for home in homes):
        return list(FOR_FURNISHED_HOMES)
    priced = sorted((home for home in homes if home.listing.price), key=lambda home: home.listing.price or 0)
    middling = [f"2 bed under {wording.price(priced[len(priced) // 2])}"] if priced else []
    return [*middling, *FOR_LISTINGS]


def useful_sorts(homes: Sequence[Home]) -> list[str]:
    """The keys of `SORTS` whose figure some home has."""
    by_price = ["cheapest", "dearest"] if any(map(wording.price, homes)) else []
    return by_price + (["largest", "smallest"] if any(map(wording.area, homes)) else [])
