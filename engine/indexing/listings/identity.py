"""Whose each row is: a home of its own, or one of a source's folders or scenes."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from unicodedata import normalize

from engine.indexing.listings.headings import IGNORE
from engine.indexing.listings.rows import Column, Row
from engine.indexing.listings.sheet import Complaints, Sheet

NAMING_FIELDS = ("id", "title", "street", "location", "link")  # what a folder may be named after, likeliest first


def rows_by_id(sheet: Sheet, warn: Callable[[str], None]) -> dict[str, Row]:
    """An id is the row's own, else its address or link if no other row has the same, else its number."""
    complaints = Complaints(sheet.path, warn)
    rows = list(_without_repeats(sheet, complaints))
    names = [(_slug(row.street), _slug(re.sub(r"^https?://(www\.)?", "", row["link"] or ""))) for row in rows]
    uses = Counter(name for row, its_names in zip(rows, names, strict=True) for name in {row["id"], *its_names})
    found: dict[str, Row] = {}
    for number, (row, its_names) in enumerate(zip(rows, names, strict=True), 1):
        unique = (name for name in its_names if name and uses[name] == 1)
        _add(found, row["id"] or next(unique, f"{sheet.path.name.partition('.')[0]}-{number}"), row, complaints)
    complaints.finish()
    return found


def rows_by_name(sheet: Sheet, names: Collection[str], warn: Callable[[str], None]) -> dict[str, Row]:
    """The row of each folder or scene in `names` that has one."""
    complaints = Complaints(sheet.path, warn)
    by_key = {_key(name): name for name in names}
    columns = _naming_columns(sheet, by_key.keys())
    found: dict[str, Row] = {}
    for row in _without_repeats(sheet, complaints):
        cells = [row.cells[column.position] for column in columns]
        cell = next(filter(None, cells), "")
        if name := cell if cell in names else by_key.get(_key(cell)):
            _add(found, name, row, complaints)
        else:
            complaints.add(
                "rows that name no folder",
                f"line {row.line} is left out: no folder is named {cell[:60]!r}. Put the folder's name under `id`",
            )
    complaints.finish()
    return found


def names_any(sheet: Sheet, names: Collection[str]) -> bool:
    keys = set(map(_key, names))
    return any(_matches(sheet, column, keys) for column in _naming_columns(sheet, keys))


def _naming_columns(sheet: Sheet, keys: Collection[str]) -> list[Column]:
    """The one that names the most folders comes first."""
    columns = [column for field in NAMING_FIELDS for column in sheet.columns if column.meaning.field == field]
    return sorted(columns, key=lambda column: -_matches(sheet, column, keys))


def _matches(sheet: Sheet, column: Column, keys: Collection[str]) -> int:
    return sum(key in keys for key in {_key(row.cells[column.position]) for row in sheet.rows} if key)


def _without_repeats(sheet: Sheet, complaints: Complaints) -> Iterator[Row]:
    """Two rows of bare figures may be two homes that are alike, so only a row that names its home can be a repeat."""
    positions = [column.position for column in sheet.columns if column.meaning.field != IGNORE]
    lines: dict[tuple[str, ...], int] = {}
    for row in sheet.rows:
        first = lines.setdefault(tuple(row.cells[position] for position in positions), row.line)
        if first == row.line or not any(row[field] for field in ("id", "title", "street", "link")):
            yield row
        else:
            complaints.add("repeated rows", f"line {row.line} repeats line {first}, and counts once")


def _add(found: dict[str, Row], name: str, row: Row, complaints: Complaints) -> None:
    first = found.setdefault(name, row)
    if first is not row:
        message = f"line {row.line} is left out: line {first.line} is also for {name!r}, and differs"
        complaints.add("second rows for one home", message)


def _slug(text: str | None) -> str:
    return "-".join(re.findall(r"[^\W_]+", (text or "").casefold()))


def _key(name: str) -> str:
    """Spreadsheets drop leading zeros and add ".0", macOS decomposes accents, and people vary case and spacing."""
    letters = re.sub(r"\.0$|[\W_]", "", normalize("NFKC", name).casefold())
    return letters.lstrip("0") or letters[:1]
