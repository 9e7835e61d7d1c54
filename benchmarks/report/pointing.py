"""Whether a model looks in the right place, on the demo's rendered views: `python -m benchmarks.report.pointing`.

It points rightly if the centre of the cell that it attends to most lies on the thing: within one of its exact boxes,
widened by half a cell, or on the plane that a ray through that point meets.
Its rivals are a random cell, and the one fixed cell that does best in hindsight.
"""

import functools
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
import typer
from tabulate import tabulate

from app.cli.options import ModelName, chosen_adapter
from engine.catalog.store import Catalog
from engine.engine import Engine, Settings
from engine.generator.generate import MODELS, TEXTURES, write_homes
from engine.generator.marker import seed_of
from engine.homes.home import Home
from engine.homes.views import Camera, View
from engine.homes.vocabulary.tables import FURNITURE
from engine.photos.decode import decode
from engine.scenes.cameras.sight import Sight, frame_points, lens
from engine.scenes.formats.front.load import load_front
from engine.scenes.scene import Role

VIEWS_OF_EACH = 25
HOMES_WITH_PLANES = 8  # each has to be built again for its rays
PASS_MARK, FEWEST_VIEWS = 0.8, 15
PLANE_ROLES = {"floor": Role.FLOOR, "ceiling": Role.CEILING, "walls": Role.WALL}


def main(model: ModelName = None) -> None:
    engine = Engine(Settings(adapter=chosen_adapter(model, None)))
    outcomes = defaultdict(list)
    for home, view in _views(engine.catalog):
        picture = decode(engine.catalog.picture(home, view))
        [answer] = engine.score_pictures([picture])
        for part, attention in answer.attention.items():
            if part not in PLANE_ROLES:
                target = _cells_in_boxes(view, part, attention.shape)
            elif view.camera and home in engine.catalog.homes[:HOMES_WITH_PLANES]:
                roles = _roles_seen(home.id, view.camera, picture.width / picture.height, attention.shape)
                target = roles == PLANE_ROLES[part].value
            else:
                continue
            if target.any():
                outcomes[part].append((target.flat[attention.argmax()], target))
    rows = []
    for part, found in sorted(outcomes.items()):
        right, by_cell = (np.mean(column, axis=0) for column in zip(*found, strict=True))
        passes = right >= PASS_MARK and len(found) >= FEWEST_VIEWS
        shares = (f"{share:.0%}" for share in (right, by_cell.mean(), by_cell.max()))
        rows.append([part, len(found), *shares, "yes" if passes else "no"])
    print(
        tabulate(rows, ["part", "views", "points rightly", "a random cell", "the best fixed cell", "passes"], "github")
    )


def _views(catalog: Catalog) -> Iterator[tuple[Home, View]]:
    """In the order of the homes, a few of each, until every component has enough."""
    counts: Counter[str] = Counter()
    for home in catalog.homes:
        for view in Random(home.id).sample(home.views, len(home.views) // 2):
            if any(counts[component] < VIEWS_OF_EACH for component in view.components):
                counts.update(view.components)
                yield home, view


def _cells_in_boxes(view: View, component: str, grid: tuple[int, ...]) -> np.ndarray:
    rows, columns = grid
    inside = np.zeros(grid, bool)
    for box in view.boxes:
        if (term := FURNITURE.terms.get(box.category or "")) and term.component == component:
            left, top, right, bottom = np.multiply(box.xyxy, (columns, rows) * 2)
            inside[int(top) : int(np.ceil(bottom)), int(left) : int(np.ceil(right))] = True
    return inside


def _roles_seen(home: str, camera: Camera, aspect: float, grid: tuple[int, ...]) -> np.ndarray:
    sight, (rows, columns) = _sight(home), grid
    return sight.roles[sight.cast(np.array(camera.position), frame_points(columns, rows) @ lens(camera, aspect)).part]


@functools.lru_cache(1)
def _sight(home: str) -> Sight:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        [scene] = write_homes(root, [seed_of(home) or 0])
        return Sight(load_front(scene, root / MODELS, root / TEXTURES))


if __name__ == "__main__":
    typer.run(main)
