"""A whole spreadsheet of listings: how its columns are read, and which rows are homes."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

from engine.homes.amounts import find_amounts
from engine.homes.units import AreaUnit
from engine.indexing.listings.cells import EMPTY, NOT_GIVEN, decimal_mark_in, read_figures
from engine.indexing.listings.headings import CHOSEN, IGNORE, OTHER, Meaning, meaning_of, meanings_of
from engine.indexing.listings.rows import Column, Row
from engine.storage.errors import RoomlensError
from engine.storage.spreadsheet import Table, column_key, open_table

NAMED_PER_KIND = 20  # more faults of one kind are only counted
WORDS_IN_A_REMARK = 6  # Redfin puts a sentence under its header
# Hardly a home has this many square metres, or fewer square feet.
FEET_PER_BEDROOM, FEET_PER_HOME = 200, 300
USUAL_BEDROOMS = 2
FEWEST_AREAS_TO_JUDGE = 3  # where no bedrooms are given: one or two large figures may well be villas


@dataclass(frozen=True)
class Sheet:
    """`area_unit` is that of areas that name none. Unless `is_whole`, a row was too malformed to tell whose it is."""

    path: Path
    columns: Sequence[Column]
    rows: Sequence[Row]
    area_unit: AreaUnit
    is_whole: bool

    def explained(self) -> dict[str, str]:
        """How each column was read, by its heading."""
        is_guessed = any(row["area"] and not row.area_unit for row in self.rows)
        return {
            column.heading: str(column.meaning)
            + (f" ({self.area_unit} assumed)" if is_guessed and column.meaning.field == "area" else "")
            for column in sorted(self.columns, key=lambda column: column.position)
        }

    def explanation(self) -> str:
        meanings = self.explained()
        read = {heading: meaning for heading, meaning in meanings.items() if meaning not in (OTHER, IGNORE)}
        width = max(map(len, read))
        lines = [f"{self.path.name} is read like this; change it with --column HEADING=FIELD."]
        lines += [f"  {heading:<{width}}  {meaning}" for heading, meaning in read.items()]
        for field, label in ((OTHER, "Not read, only shown on each home's page"), (IGNORE, "Ignored")):
            if headings := [heading for heading, meaning in meanings.items() if meaning == field]:
                lines.append(f"  {label}: {', '.join(headings)}")
        return "\n".join(lines)


class Complaints:
    """Names the first faults of each kind, so that one bad column does not bury all else."""

    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        self._name, self._warn = path.name, warn
        self._counts: Counter[str] = Counter()

    def add(self, kind: str, message: str) -> None:
        self._counts[kind] += 1
        if self._counts[kind] <= NAMED_PER_KIND:
            self._warn(f"{self._name}, {message}.")

    def finish(self) -> None:
        for kind, count in self._counts.items():
            if count > NAMED_PER_KIND:
                self._warn(f"{self._name}: and {count - NAMED_PER_KIND:,} more {kind}.")


def read_sheet(path: Path, chosen: Mapping[str, Meaning], warn: Callable[[str], None]) -> Sheet:
    table = open_table(path, lambda headings: len({each.field for each in meanings_of(headings, chosen)} - {OTHER}))
    table = _with_units_row(table)
    columns = _columns(table, chosen)
    if all(column.meaning.field in (OTHER, IGNORE) for column in columns):
        raise RoomlensError(
            f"{path.name} has no heading that names a listing's field, such as id, address, price or bedrooms. "
            "Add a header row, or say what a column holds with --column HEADING=FIELD."
        )
    if table.other_sheets:
        warn(f"{path.name}: one sheet is read, and not {', '.join(table.other_sheets)}. Save each as a file to add it.")
    complaints = Complaints(path, warn)
    for line in table.overfull:
        complaints.add("such rows", f"line {line} is left out: it has more cells than there are columns")

    def unreadable(column: Column, message: str) -> None:
        complaints.add(f"unreadable cells under {column.heading!r}", f"{message}, and is left unknown")

    rows = []
    for line, cells in table.rows:
        if _is_listing(cells, table.headings):
            rows.append(Row(line, cells, columns, unreadable))
        else:
            complaints.add("rows that are no listings", f"line {line} is left out, as no listing: {cells[0][:60]!r}")
    complaints.finish()
    return Sheet(path, columns, rows, _usual_area_unit(rows), not table.overfull)


def _with_units_row(table: Table) -> Table:
    """A row like `, £ pcm, m²` under the header is part of it."""
    cells = table.rows[0][1] if table.rows else []
    if not cells or any(map(find_amounts, cells)):
        return table
    headings = list(table.headings)
    for position, (heading, cell) in enumerate(zip(table.headings, cells, strict=True)):
        plain, with_unit = meaning_of(heading), meaning_of(f"{heading} ({cell})")
        if cell and plain.field == with_unit.field and str(plain) != str(with_unit):
            headings[position] = f"{heading} ({cell})"
    return table if headings == table.headings else replace(table, headings=headings, rows=table.rows[1:])


def _columns(table: Table, chosen: Mapping[str, Meaning]) -> list[Column]:
    """Best first. A first column without a heading is pandas' row number."""
    columns = []
    for position, (heading, meaning) in enumerate(
        zip(table.headings, meanings_of(table.headings, chosen), strict=True)
    ):
        if meaning.field in ("price", "area"):
            meaning = _checked_against(meaning, [cells[position] for _, cells in table.rows])
        if (
            position == 0
            and column_key(heading) in ("", "unnamed_0")
            and all(cells[0].isdigit() for _, cells in table.rows)
        ):
            meaning = Meaning(IGNORE)
        if heading or any(cells[position] for _, cells in table.rows):
            columns.append(Column(position, heading or f"column {position + 1}", meaning))
    return sorted(columns, key=lambda column: (column.meaning.field == "figures", column.meaning.rank))


def _checked_against(meaning: Meaning, cells: Sequence[str]) -> Meaning:
    """In Britain an "Area" may be Hackney, and in India a "Size" may be 2 BHK."""
    if meaning.field == "area" and not meaning.unit and meaning.rank != CHOSEN:
        given = [cell for cell in cells if cell.casefold() not in EMPTY | NOT_GIVEN][:100]
        if sum(not any(map(str.isdigit, cell)) for cell in given) > len(given) / 2:
            return Meaning("neighbourhood") if meaning.rank == 0 else Meaning()
        if sum("bedrooms" in read_figures(cell, meaning) for cell in given) > len(given) / 2:
            return Meaning("figures")
    return replace(meaning, decimal_mark=decimal_mark_in(cells))


def _is_listing(cells: Sequence[str], headings: Sequence[str]) -> bool:
    """Not a remark, a row of totals or of dashes, or the header again, as where downloads were joined."""
    first = cells[0]
    is_alone = len(cells) > 1 and not any(cells[1:])
    is_remark = is_alone and (len(first.split()) >= WORDS_IN_A_REMARK or first.startswith("#") or ": " in first)
    is_total = first.casefold().rstrip(":") in ("total", "totals", "grand total", "sum", "average")
    is_rule = not any(character.isalnum() for cell in cells for character in cell)
    return not (is_remark or is_total or is_rule or cells == headings)


def _usual_area_unit(rows: Sequence[Row]) -> AreaUnit:
    """Square metres, unless the figures are too large for that, as in Zillow's `area`."""
    bare = [row for row in rows if row["area"] and not row.area_unit]
    is_in_euros = any(((row["price"] and row["price"].currency) or row["currency"]) == "€" for row in bare)
    if is_in_euros or (len(bare) < FEWEST_AREAS_TO_JUDGE and not any(row["bedrooms"] for row in bare)):
        return "m²"
    sizes = [row["area"].value / (max(row["bedrooms"].value, 1) if row["bedrooms"] else USUAL_BEDROOMS) for row in bare]
    is_large = median(sizes) > FEET_PER_BEDROOM and median(row["area"].value for row in bare) > FEET_PER_HOME
    return "ft²" if is_large else "m²"
