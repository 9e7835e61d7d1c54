"""The detector's tag of each view, kept beside a catalogue."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter

from engine.catalog.store import Catalog
from engine.homes.home import Home
from engine.storage.errors import RoomlensError
from engine.storage.outputs import OutputFolder

FORMAT = 1
FILE = "tags.json"
LEAST_CONFIDENCE = 0.1


def best_tag(detections: Sequence[tuple[float, str]]) -> str | None:
    """The paper's rule for (confidence, class) detections: the surest one's class, or none below 10%."""
    confidence, name = max(detections, default=(0, ""))
    return name if confidence >= LEAST_CONFIDENCE else None


def claim_tags(catalog: Catalog) -> OutputFolder:
    """Refuses if saving tags would replace anything but earlier tags."""
    output = OutputFolder(catalog.root)
    with suppress(RoomlensError):
        read_tags(catalog, [])
        output.adopt([FILE])
    output.check([FILE])
    return output


def save_tags(catalog: Catalog, tags: Mapping[Path, str | None]) -> None:
    """`tags` has every picture. A home's revision changes with its pictures, so its old tags are never misapplied."""
    homes = {
        home.revision: {view.file: tags[catalog.picture(home, view)] for view in home.views} for home in catalog.homes
    }
    claim_tags(catalog).write({FILE: json.dumps({"format": FORMAT, "homes": homes}).encode() + b"\n"})


def read_tags(catalog: Catalog, homes: Sequence[Home]) -> list[str | None]:
    """The tag of each view of `homes`, in order; None where there is none."""
    path, tags = catalog.root / FILE, {}
    if path.is_file():
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] != FORMAT:
                raise ValueError(f"it has format {stored['format']}")
            tags = TypeAdapter(dict[str, dict[str, str | None]]).validate_python(stored["homes"])
        except (ValueError, KeyError, TypeError) as error:
            raise RoomlensError(f"Cannot read {path} ({error}). Move it away, and run `roomlens tag` again.") from error
    return [tags.get(home.revision, {}).get(view.file) for home in homes for view in home.views]
