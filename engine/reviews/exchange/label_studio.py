"""What Label Studio's CSV and JSON-MIN exports do to labels and to the names of photos."""

import json
import re
from collections.abc import Collection
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import parse_qs, unquote

PHOTO_COLUMNS = ("image", "img", "photo", "image_url")  # the project's own choice; its templates say `image`
BOOKKEEPING = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time")
WRAPPERS = ("choices", "rating", "number", "text")  # of the tags Choices, Rating, Number and TextArea
UPLOAD_PREFIX = re.compile(r"^[0-9a-f]{8}-")


def is_export(columns: Collection[str]) -> bool:
    return "id" in columns and "annotator" in columns


def unwrapped(cell: Any) -> Any:
    """`4` from `[{"rating": 4}]`, and the list from `{"choices": [...]}`. CSV holds these as JSON text."""
    try:
        value = json.loads(cell) if isinstance(cell, str) else cell
    except (ValueError, RecursionError):
        return cell
    if isinstance(value, list) and len(value) == 1:
        [value] = value
    if isinstance(value, dict):
        return next((value[key] for key in WRAPPERS if key in value), cell)
    return cell


def paths_in(address: str) -> list[str]:
    """Where a task's photo may be under a folder: ever shorter tails of its address, which is never fetched."""
    path, _, query = address.partition("?")
    [path, *_] = parse_qs(query).get("d", [unquote(path)])  # local storage is /data/local-files/?d=PATH
    parts = path.strip("/").split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def upload_name(path: str) -> str:
    """What is left of a file's name after an upload, which adds a prefix and drops spaces and punctuation."""
    return re.sub(r"[^-\w.]", "", UPLOAD_PREFIX.sub("", PurePosixPath(path).name).strip().replace(" ", "_"))
