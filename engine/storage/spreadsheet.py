"""CSV as spreadsheets save it, and CSV that spreadsheets open safely."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import charset_normalizer

from engine.storage.errors import RoomlensError

DELIMITERS = ",;\t|"
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # what Excel, Numbers and LibreOffice write
MAX_ROWS_ABOVE_HEADER = 30
MAX_BYTES = 200 * 2**20
FORMULA = r"'*[=+\-@\t\r]"  # leading quotes count, so that reading undoes writing exactly


@dataclass(frozen=True)
class Row:
    """`cells` has every column of the file, by its `column_key` or alias, with the text stripped."""

    line: int
    cells: dict[str, str]


def column_key(heading: str) -> str:
    """`Room Type ` and `room-type` are both `room_type`."""
    return re.sub(r"[\W_]+", "_", heading.casefold()).strip("_")


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise RoomlensError(f"{path.name} is larger than the limit of {MAX_BYTES // 2**20} MB.")
        text = charset_normalizer.from_bytes(path.read_bytes(), cp_isolation=ENCODINGS, threshold=1.0).best()
    except OSError as error:
        raise RoomlensError(f"Cannot read {path}: {error.strerror}.") from error
    if text is None:
        raise RoomlensError(f"{path.name} is not text. Save it as UTF-8.")
    return str(text)


def read_table(
    path: Path, required: Collection[str], optional: Collection[str] = (), aliases: Mapping[str, str] | None = None
) -> list[Row]:
    """The rows under the header, which is the row near the top that names most of the known columns."""
    text = read_text(path)
    known = {*required, *optional}

    def columns(headings: Sequence[str]) -> list[str]:
        return [(aliases or {}).get(key, key) for key in map(column_key, headings)]

    try:
        candidates = [
            (delimiter, index, columns(headings))
            for delimiter in DELIMITERS
            for index, headings in enumerate(islice(_reader(text, delimiter), MAX_ROWS_ABOVE_HEADER + 1))
        ]
        delimiter, index, header = max(candidates, key=lambda row: len(known & set(row[2])), default=(",", 0, []))
        _check_header(path, header, required, known)
        return _rows_under(header, index, text, delimiter, path)
    except csv.Error as error:
        raise RoomlensError(f"{path.name} is not valid CSV ({error}). Look for an unclosed quote.") from error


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


def _rows_under(header: list[str], index: int, text: str, delimiter: str, path: Path) -> list[Row]:
    reader = _reader(re.sub(r'" +$', '"', text, flags=re.MULTILINE), delimiter, strict=True)
    rows = []
    for raw in islice(reader, index + 1, None):
        cells = [re.sub(f"^'(?={FORMULA})", "", cell.strip()) for cell in raw]
        if any(cells[len(header) :]):
            raise RoomlensError(
                f"{path.name}, line {reader.line_num}: more cells than columns. Quote text that holds {delimiter!r}."
            )
        if any(cells):
            rows.append(Row(reader.line_num, dict(zip(header, cells + [""] * len(header), strict=False))))
    return rows


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and re.match(FORMULA, cell) else cell
