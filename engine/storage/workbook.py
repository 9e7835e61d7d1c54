"""An Excel workbook's cells as the text that Excel shows."""

import datetime
import re
import warnings
import zipfile
from functools import lru_cache
from pathlib import Path

import openpyxl

from engine.storage.errors import RoomlensError

MAX_UNPACKED_BYTES = 1024 * 2**20
MAX_COLUMNS = 1000
SIGNS = "$€£¥₩₹"


def read_sheets(path: Path) -> dict[str, list[list[str]]]:
    """The rows of each visible sheet. A formula gives the value that was saved with it."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise RoomlensError(f"{path.name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**20} MB.")
        # Given a path, openpyxl insists on its suffix. Its warnings are about styles and extensions that it drops.
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            sheets = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets
            return {sheet.title: _rows(sheet) for sheet in sheets if sheet.sheet_state == "visible"}
    except RoomlensError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
        raise RoomlensError(f"Cannot read {path.name} as an Excel workbook ({error}).") from error


def _rows(sheet: "openpyxl.worksheet._read_only.ReadOnlyWorksheet") -> list[list[str]]:
    sheet.reset_dimensions()  # other programs record a wrong size, which would cut the sheet short
    rows = [[_shown(cell.value, cell.number_format) for cell in row[:MAX_COLUMNS]] for row in sheet.iter_rows()]
    width = max(map(len, rows), default=0)
    return [row + [""] * (width - len(row)) if any(row) else [] for row in rows]


def _shown(value: object, number_format: str) -> str:
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    if "%" in number_format:
        return f"{value * 100:.15g}%"
    before, width, after = _literals(number_format)
    digits = str(value).zfill(width) if isinstance(value, int) else f"{value:.15g}"
    # Three decimals would pass for a group of thousands.
    return before + re.sub(r"(\.\d{3})$", r"\g<1>0", digits) + after


@lru_cache
def _literals(number_format: str) -> tuple[str, int, str]:
    """The text before and after the digits, like "£" and " pcm", and the width that zeros pad a postcode to."""
    positive = number_format.split(";")[0]
    tokens = re.findall(rf'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|([{SIGNS} ])|([0#?]+)', positive)
    text = "".join("\0" if digits else "".join(literal) for *literal, digits in tokens)
    before, found, rest = text.partition("\0")
    width = len(positive) if set(positive) == {"0"} else 0
    return (before.lstrip(), width, rest.rpartition("\0")[2].rstrip()) if found else ("", 0, "")
