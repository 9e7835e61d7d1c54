"""JSON Lines files, plain or compressed."""

import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from pydantic import ValidationError

from engine.storage.errors import RoomlensError

MAX_LINE_CHARACTERS = 2_000_000
OPENERS: dict[str, Callable[..., IO[Any]]] = {".xz": lzma.open, ".gz": gzip.open}  # type: ignore[dict-item]


def lines_of(path: Path) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its number."""
    try:
        with OPENERS.get(path.suffix.lower(), open)(path, "rt", encoding="utf-8-sig") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_CHARACTERS), ""), 1):
                if len(line) == MAX_LINE_CHARACTERS:
                    raise RoomlensError(f"{path.name}, line {number} is over {MAX_LINE_CHARACTERS:,} characters long.")
                if line.strip():
                    yield number, line.strip()
    except UnicodeDecodeError as error:
        raise RoomlensError(f"{path.name} is not UTF-8 text. Save it as UTF-8.") from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise RoomlensError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error


def problem_in(error: ValidationError) -> str:
    """The first thing wrong with a record, and where."""
    first = error.errors()[0]
    return ": ".join(filter(None, [".".join(map(str, first["loc"])), first["msg"]]))
