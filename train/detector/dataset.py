"""A catalogue's renders as a YOLO data set. The boxes are exact: they come from the renderer's id buffer."""

import json
from pathlib import Path

from PIL import Image

from engine.catalog.store import Catalog
from engine.homes.views import Box, View
from engine.homes.vocabulary.tables import FURNITURE
from engine.storage.errors import RoomlensError
from train.splits import SPLITS, draw_splits

# A smaller sliver of a piece cannot be recognised, even by eye.
LEAST_SHARE = 0.003


def class_of(category: str) -> str:
    """Kinds of sofa, bed, chair, lamp and cabinet are one class each."""
    groups = [group.name for group in FURNITURE.groups.values() if category in group.members]
    return groups[0] if groups else FURNITURE.display(category)


def write_dataset(catalog: Catalog, folder: Path, longest_side: int) -> Path:
    """Returns the data set's YAML file. All views of a home are in one split, the same as for the retrievers."""
    homes = [home for home in catalog.homes if any(map(_labelled, home.views))]
    if not homes:
        raise RoomlensError(f"{catalog.root} has no furniture boxes. Index 3D-FRONT scenes, or give a YOLO data set.")
    names = sorted({name for home in homes for view in home.views for name, _ in _labelled(view)})
    for kind in ("images", "labels"):
        for split in SPLITS:
            (folder / kind / split).mkdir(parents=True)
    for number, (home, split) in enumerate(zip(homes, draw_splits([home.id for home in homes]), strict=True)):
        for view_number, view in enumerate(home.views):
            with Image.open(catalog.picture(home, view)) as picture:
                picture.thumbnail((longest_side, longest_side))
                picture.convert("RGB").save(folder / "images" / split / f"{number}-{view_number}.jpg", quality=95)
            lines = (_line(names.index(name), box) for name, box in _labelled(view))
            (folder / "labels" / split / f"{number}-{view_number}.txt").write_text("".join(lines))
    # JSON is YAML too.
    (folder / "data.yaml").write_text(json.dumps({split: f"images/{split}" for split in SPLITS} | {"names": names}))
    return folder / "data.yaml"


def _labelled(view: View) -> list[tuple[str, Box]]:
    return [(class_of(box.category), box) for box in view.boxes if box.category and box.share >= LEAST_SHARE]


def _line(class_number: int, box: Box) -> str:
    left, top, right, bottom = box.xyxy
    return f"{class_number} {(left + right) / 2:.5f} {(top + bottom) / 2:.5f} {right - left:.5f} {bottom - top:.5f}\n"
