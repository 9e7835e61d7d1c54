"""What an owner says about a home."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Listing:
    """`area` is in square metres; `price` has no currency of its own."""

    title: str | None = None
    price: float | None = None
    currency: str | None = None
    location: str | None = None
    link: str | None = None
    bedrooms: int | None = None
    bathrooms: int | None = None
    area: float | None = None
