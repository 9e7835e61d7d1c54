"""How generated homes are told from real ones: by a marker in their root, and by their ids."""

import json
import re
from pathlib import Path

VERSION = 1  # raise it whenever a seed would give a different home
MARKER = "generated.json"
MARKER_CONTENT = json.dumps({"version": VERSION}).encode()


def _label(version: int) -> str:
    return f"generated-{version}"


GENERATOR = _label(VERSION)  # what a catalogue records of these homes


def home_id(seed: int) -> str:
    return f"demo-{seed:04d}"


def seed_of(home: str) -> int | None:
    """None for an id that `home_id` does not give."""
    match = re.fullmatch(r"demo-([0-9]{4}|[1-9][0-9]{4,17})", home)
    return int(match[1]) if match else None


def generator_of(scene: Path) -> str | None:
    """By name too, since a real scene may have been copied in among generated ones."""
    marker = scene.parent.parent / MARKER
    if marker.is_file() and seed_of(scene.stem) is not None:
        return _label(json.loads(marker.read_bytes())["version"])
    return None
