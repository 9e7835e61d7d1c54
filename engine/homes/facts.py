"""What is known about a home, whatever it came from. Names are the canonical ones of `engine.homes.vocabulary`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Item:
    """One piece of furniture. None means that the source does not say."""

    category: str
    style: str | None = None
    theme: str | None = None
    material: str | None = None
    colour: str | None = None


@dataclass(frozen=True)
class RoomFacts:
    """`area` is in square metres. `furniture` is None for a room without an inventory: unknown, not empty."""

    id: str
    type: str
    area: float | None = None
    furniture: tuple[Item, ...] | None = None


@dataclass(frozen=True)
class Facts:
    rooms: tuple[RoomFacts, ...]

    @property
    def area(self) -> float | None:
        """Square metres, if every room's area is known."""
        areas = [room.area for room in self.rooms if room.area is not None]
        return sum(areas) if areas and len(areas) == len(self.rooms) else None
