"""Tables as spreadsheets save them, and CSV that spreadsheets open safely."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from bs4 import UnicodeDammit

from engine.storage.errors import RoomlensError

TEXT_SUFFIXES = (".csv", ".tsv", ".csv.gz")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
UNREAD_SUFFIXES = (".xls", ".ods", ".numbers")
DELIMITERS = ",;\t|"
MAX_ROWS_ABOVE_HEADER = 30
MAX_BYTES = 200 * 2**20
FORMULA = r"'*[=+\-@\t\r]"  # leading quotes count, so that reading undoes writing exactly

csv.field_size_limit(MAX_BYTES)  # by default, one long cell stops the whole file

Line = tuple[int, list[str]]  # its number, and its cells
Score = Callable[[Sequence[str]], int]  # how many of a row's cells are known headings


@dataclass(frozen=True)
class Table:
    """Each of `rows` has a stripped cell for each heading. `overfull` numbers the lines left out for having more."""

    headings: list[str]
    rows: list[Line]
    overfull: list[int]
    other_sheets: list[str]


@dataclass(frozen=True)
class Row:
    """`cells` has every column of the file, by its `column_key` or alias, with the text stripped."""

    line: int
    cells: dict[str, str]


def column_key(heading: str) -> str:
    """`Room Type ` and `room-type` are both `room_type`."""
    return re.sub(r"[\W_]+", "_", heading.casefold()).strip("_")


def is_spreadsheet(path: Path) -> bool:
    """False for the lock file that Excel keeps beside an open workbook."""
    suffixes = (*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES, *UNREAD_SUFFIXES)
    return path.name.lower().endswith(suffixes) and not path.name.startswith("~$")


def read_text(path: Path) -> str:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise RoomlensError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error
    if len(content) > MAX_BYTES:
        raise RoomlensError(f"{path.name} is larger than the limit of {MAX_BYTES // 2**20} MB.")
    return (content and UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup) or ""


def open_table(path: Path, score: Score) -> Table:
    """A CSV file or a workbook. The header is the row near the top with the best score, on any sheet."""
    if path.suffix.lower() in UNREAD_SUFFIXES:
        raise RoomlensError(f"{path.name} is in a format that Roomlens does not read. Save it as .xlsx or CSV.")
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        from engine.storage.workbook import read_sheets

        sheets = read_sheets(path)
        name, above = _find_header(sheets, score)
        others = [other for other, rows in sheets.items() if other != name and any(map(any, rows))]
        return _table(islice(enumerate(sheets.get(name, []), 1), above, None), others)
    text = re.sub(r'" +$', '"', read_text(path), flags=re.MULTILINE)
    try:
        delimiter, above = _find_header({delimiter: _reader(text, delimiter) for delimiter in DELIMITERS}, score)
        return _table(_lines(text, delimiter, above), [])
    except csv.Error as error:
        raise RoomlensError(f"{path.name} is not valid CSV ({error}). Look for an unclosed quote.") from error


def read_table(
    path: Path, required: Collection[str], optional: Collection[str] = (), aliases: Mapping[str, str] | None = None
) -> list[Row]:
    """The rows of a table whose columns are known, and in which nothing may be amiss."""
    known = {*required, *optional}

    def columns(headings: Sequence[str]) -> list[str]:
        return [(aliases or {}).get(key, key) for key in map(column_key, headings)]

    table = open_table(path, lambda headings: len(known.intersection(columns(headings))))
    header = columns(table.headings)
    _check_header(path, header, required, known)
    if table.overfull:
        raise RoomlensError(
            f"{path.name}, line {table.overfull[0]}: more cells than columns. Quote text that holds the separator."
        )
    return [Row(line, dict(zip(header, cells, strict=True))) for line, cells in table.rows]


def write_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """The header comes first among `rows`. The byte-order mark makes Excel read UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows([_as_text(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _reader(text: str, delimiter: str, strict: bool = False) -> "csv._reader":  # type: ignore[name-defined]
    return csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=strict)


def _check_header(path: Path, header: list[str], required: Collection[str], known: set[str]) -> None:
    missing = [column for column in required if column not in header]
    if missing:
        raise RoomlensError(f"{path.name} has no column named {', '.join(missing)}.")
    if not known & set(header):
        raise RoomlensError(f"{path.name} has no header row. Name its columns: {', '.join(sorted(known))}.")
    for column in known:
        if header.count(column) > 1:
            raise RoomlensError(f"{path.name} has two columns for {column}. Keep one.")


def _find_header(readings: Mapping[str, Iterable[Sequence[str]]], score: Score) -> tuple[str, int]:
    """Which reading has the best header, and how many rows are above it."""
    candidates = [
        (score(cells), name, above)
        for name, rows in readings.items()
        for above, cells in enumerate(islice(rows, MAX_ROWS_ABOVE_HEADER + 1))
    ]
    return max(candidates, key=lambda candidate: candidate[0], default=(0, ",", 0))[1:]


def _lines(text: str, delimiter: str, skipped: int) -> Iterator[Line]:
    """Strictly, or an unclosed quote would swallow the rows after it without a word."""
    reader, number = _reader(text, delimiter, strict=True), 1
    try:
        for index, cells in enumerate(reader):
            if index >= skipped:
                yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise csv.Error(f"line {number}: {error}") from error


def _table(lines: Iterator[Line], other_sheets: list[str]) -> Table:
    """`lines` start at the header."""
    table = Table([heading.strip() for heading in next(lines, (0, []))[1]], [], [], other_sheets)
    width = len(table.headings)
    for number, raw in lines:
        cells = [_as_typed(cell.strip()) for cell in raw]
        if any(cells[width:]):
            table.overfull.append(number)
        elif any(cells):
            table.rows.append((number, cells[:width] + [""] * (width - len(cells))))
    return table


def _as_typed(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and re.match(FORMULA, cell[1:]) else cell


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and re.match(FORMULA, cell) else cell
