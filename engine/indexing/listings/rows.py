"""One row's cells, gathered into a listing."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from engine.homes.amounts import Amount
from engine.homes.listing import Listing
from engine.homes.units import AreaUnit, to_square_metres
from engine.indexing.listings.cells import EMPTY, NOT_GIVEN, READERS, SAYS_MORE, Unreadable, read_words
from engine.indexing.listings.headings import IGNORE, OTHER, Meaning

PLACES = ("location", "neighbourhood", "city", "region", "postcode", "country")  # in the order of an address
JOINED = {"neighbourhood", "region", "amenities"}  # every column of these counts, not only the best


@dataclass(frozen=True)
class Column:
    position: int
    heading: str
    meaning: Meaning


class Row:
    """`columns` come best first. `unreadable` is told each cell that cannot be read, and what it should have been."""

    def __init__(
        self, line: int, cells: Sequence[str], columns: Sequence[Column], unreadable: Callable[[Column, str], None]
    ) -> None:
        self.line, self.cells = line, cells
        self._values: dict[str, list[Any]] = defaultdict(list)
        shown = [
            column
            for column in columns
            if cells[column.position].casefold() not in EMPTY and not self._take(column, unreadable)
        ]
        shown.sort(key=lambda column: column.position)
        self._other = tuple((column.heading, cells[column.position]) for column in shown)

    def __getitem__(self, field: str) -> Any:
        """The best value of `field`, or None."""
        values = self._values.get(field)
        return values[0] if values else None

    @property
    def street(self) -> str | None:
        street, unit = self["street"], self["unit"]
        parts = [self["house_number"], street, None if unit and _has_words(street or "", unit) else unit]
        if street and self["house_number"] and _has_words(street, self["house_number"]):
            del parts[0]
        return " ".join(filter(None, parts)) or None

    @property
    def area_unit(self) -> AreaUnit | None:
        return self["area"] and (self["area"].unit or self["area_unit"])

    def listing(self, usual_unit: AreaUnit) -> Listing:
        """`usual_unit` is that of an area that names none."""
        amounts = {field: self[field] for field in ("price", "area", "bedrooms", "beds", "guests")}
        amounts["bathrooms"] = self._bathrooms()
        given: dict[str, Any] = {field: amount.value for field, amount in amounts.items() if amount}
        given |= {field: int(given[field]) for field in ("bedrooms", "beds", "guests") if field in given}
        if price := self["price"]:
            given |= {"currency": price.currency or self["currency"], "period": price.period or self["period"]}
        if "area" in given:
            unit = self.area_unit or usual_unit
            given |= {"area": to_square_metres(given["area"], unit), "area_unit": unit}
        return Listing(
            **given,
            **{field: self[field] for field in ("title", "link", *PLACES) if field != "location"},
            street=self.street,
            location=self._location(),
            type=", ".join(dict.fromkeys(filter(None, [self["type"], self["room_type"]]))) or None,
            amenities=tuple(dict.fromkeys(name for names in self._values.get("amenities", ()) for name in names)),
            at_least=tuple(field for field, amount in amounts.items() if amount and amount.or_more),
            other=self._other,
        )

    def _take(self, column: Column, unreadable: Callable[[Column, str], None]) -> bool:
        """Reads the cell into its field. False if that leaves something of it unsaid."""
        field, text = column.meaning.field, self.cells[column.position]
        if field in (OTHER, IGNORE):
            return field == IGNORE
        if text.casefold() in NOT_GIVEN and field != "id":
            return True
        if field in self._values and field not in JOINED:
            return text == self[field]
        try:
            value = READERS.get(field, read_words)(text, column.meaning)
        except Unreadable as expected:
            unreadable(column, f"line {self.line}: {text[:60]!r} under {column.heading!r} is not {expected}")
            return False
        if field == "figures":
            for name, amount in value.items():
                self._values[name].append(amount)
            return False
        if value:
            self._values[field].append(value)
        return bool(value) and not (isinstance(value, Amount) and SAYS_MORE.search(text))

    def _bathrooms(self) -> Amount | None:
        """Full and half ones beat a total, which may count a half as one."""
        full, half = self["full_bathrooms"], self["half_bathrooms"]
        if full and half:
            return Amount(full.value + half.value / 2)
        return self["bathrooms"] or full

    def _location(self) -> str | None:
        """The parts of the address, but for those that an earlier part already holds."""
        parts = [self.street] if self.street else []
        for field in PLACES:
            for place in self._values.get(field, ()):
                earlier = ", ".join(parts).split(",")
                # Only a code is looked for within a part: York is not in "1 York Road", nor in "New York".
                is_code = field == "postcode" or (len(place) <= 3 and place.isupper() and len(earlier) > 1)
                known = {part.strip().casefold() for part in earlier}
                if not (is_code and _has_words(earlier[-1], place)):
                    parts += [part.strip() for part in place.split(",") if part.strip().casefold() not in {"", *known}]
        return ", ".join(parts) or None


def _has_words(text: str, words: str) -> bool:
    return _spaced(words) in _spaced(text)


def _spaced(text: str) -> str:
    return " " + " ".join(re.findall(r"\w+", text.casefold())) + " "
