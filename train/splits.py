"""The splits of homes that come without any. Every model gets the same ones, so none is tested on what another saw."""

from collections.abc import Sequence

from engine.storage.errors import RoomlensError
from engine.storage.files import digest

SPLITS = ("train", "val", "test")
HELD_OUT = 0.15  # for validation, and as much again for testing, as in the paper
FEWEST_HOMES = 10


def draw_splits(ids: Sequence[str]) -> list[str]:
    """The split of each home. It depends on the ids only, not on their order."""
    if len(ids) < FEWEST_HOMES:
        raise RoomlensError(f"Training needs at least {FEWEST_HOMES} usable homes, and this data has {len(ids)}.")
    shuffled, size = sorted(ids, key=digest), round(HELD_OUT * len(ids))
    held_out = dict.fromkeys(shuffled[:size], "val") | dict.fromkeys(shuffled[-size:], "test")
    return [held_out.get(home, "train") for home in ids]
