"""What an owner or agent says about a home."""

from dataclasses import dataclass

from engine.homes.units import AreaUnit, Period


@dataclass(frozen=True)
class Listing:
    """None and () mean that the listing does not say. Texts are as it wrote them.

    `location` is all the parts of the address, joined. `area` is in square metres, and `area_unit` is the unit that it
    was given in. A price without a `period` is that of a sale, or of a period that is not stated. `at_least` names the
    fields that were given like "4+". `other` is the heading and text of each cell that no field holds in full.
    """

    title: str | None = None
    price: float | None = None
    currency: str | None = None
    location: str | None = None
    link: str | None = None
    bedrooms: int | None = None
    bathrooms: float | None = None
    area: float | None = None
    period: Period | None = None
    area_unit: AreaUnit | None = None
    type: str | None = None
    beds: int | None = None
    guests: int | None = None
    street: str | None = None
    neighbourhood: str | None = None
    city: str | None = None
    region: str | None = None
    postcode: str | None = None
    country: str | None = None
    amenities: tuple[str, ...] = ()
    at_least: tuple[str, ...] = ()
    other: tuple[tuple[str, str], ...] = ()
