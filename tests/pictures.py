"""Drawn pictures, and labelled folders of them."""

import json
import random
from pathlib import Path

from PIL import Image, ImageDraw

from engine.photos.answer import Answer
from engine.photos.labels import Labels
from engine.photos.results import ScoredPhoto
from engine.photos.sketch import Sketch

BEDROOM = Labels.parse(
    {"main": "room_interior", "sub": "bedroom", "view_type": "none", "room_type": "double"}
    | {"spatial_legibility": 4, "planes": {"floor": True, "ceiling": True, "walls": 2}}
    | {"activity_affordance": 4, "components": ["bed", "table", "storage", "lamp"]}
)
EXTERIOR = Labels.parse(
    {"main": "accommodation_exterior", "contextual_openness": "40_to_59", "openness_percent": 50}
    | {"geometric_completeness": {"front": 4, "side": 1, "roof": 4}}
)
POOL = Labels.parse(
    {"main": "outdoor_facility", "sub": "outdoor_pool_spa", "contextual_openness": "60_plus", "openness_percent": 70}
    | {"activity_affordance": 1, "components": ["pool"]}
)
CLOSE_UP = Labels.parse(
    BEDROOM.to_json() | {"spatial_legibility": 1, "planes": {"floor": False, "ceiling": False, "walls": 1}}
)
IRRELEVANT = Labels.parse({"main": "irrelevant"})
WALLS = {"#e8dcc8": BEDROOM, "#5090f0": EXTERIOR, "#20c060": POOL, "#902020": IRRELEVANT}


def changed(labels, changes):
    return Labels.parse(labels.to_json() | changes)


def scored(labels, name="a.jpg", flaws=(), picture=None, **answer):
    """As a model that looks for flaws would give it."""
    answer = Answer(changed(labels, {"flaws": flaws}), **{"confidence": {"main": 0.9}, "appeal": 4.0} | answer)
    return ScoredPhoto(name, Path(name), answer, flaws, picture and Sketch.of(picture))


def room(seed, size=(640, 480), wall="#e8dcc8"):
    """Boxes on a floor before a wall: different for each seed, and plainly the right way up."""
    choose = random.Random(seed)
    picture = Image.new("RGB", size, wall)
    draw, (width, height) = ImageDraw.Draw(picture), size
    draw.rectangle((0, height * 0.7, width, height), "#7a5a3c")
    for _ in range(5):
        left, top = choose.uniform(0, 0.8) * width, choose.uniform(0.3, 0.7) * height
        draw.rectangle((left, top, left + width / 6, top + height / 5), tuple(choose.choices(range(40, 200), k=3)))
    return picture


def labelled_folder(folder, train=8, val=4, evidence=True):
    """Photos whose wall colour gives their labels away."""
    (folder / "images").mkdir(parents=True)
    lines = []
    for index in range(train + val):
        wall, labels = list(WALLS.items())[index % len(WALLS)]
        room(index, (160, 120), wall).save(folder / f"images/{index}.jpg")
        dropped = {} if evidence else {"planes": None, "components": None, "openness_percent": None}
        lines.append(
            {"file": f"images/{index}.jpg", "split": "train" if index < train else "val"} | labels.to_json() | dropped
        )
    (folder / "labels.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return folder
