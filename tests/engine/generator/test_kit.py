import random

import numpy as np
import pytest

from engine.generator import kit
from engine.generator.furnish import RECIPES
from engine.generator.modelling import shapes, styles
from engine.homes.vocabulary.tables import COLOURS, FURNITURE, MATERIALS, ROOMS, STYLES, THEMES

SLACK = 0.02  # a handle or a towel may stand this proud of the size that the layout reserves


def specs(style, looks):
    rng = random.Random(style)
    chosen = [styles.choose_look(style, rng) for _ in range(looks)]
    return [kit.specify(name, look) for name in kit.KIT for look in chosen]


@pytest.mark.parametrize("style", styles.STYLES)
def test_every_model_stands_within_its_declared_size(style):
    oversize = []
    for spec in {(spec.kind, spec.variant): spec for spec in specs(style, 12)}.values():
        points = np.concatenate([part.points for parts in kit.build(spec).parts.values() for part in parts])
        low, high, (width, height, depth) = points.min(axis=0), points.max(axis=0), spec.size
        excess = max(*(high - (width / 2, height, depth / 2)), *(-low - (width / 2, 0, depth / 2)))
        floats = kit.KIT[spec.kind].lift < 1 and low[1] > 0.021
        if excess > SLACK or floats:
            oversize.append((spec.kind, spec.variant, low.round(2).tolist(), high.round(2).tolist()))
    assert oversize == []


def test_every_label_is_in_the_vocabulary():
    rows = [kit.labels(spec) for style in styles.STYLES for spec in specs(style, 40)]
    tables = {"category": FURNITURE, "style": STYLES, "theme": THEMES, "material": MATERIALS, "colour": COLOURS}
    for key, table in tables.items():
        words = {row[key] for row in rows} - {None}
        assert len(words) >= 8
        assert {word for word in words if table.canonical(word) not in table.terms} == set()
    assert set(RECIPES) <= set(ROOMS.terms)


@pytest.mark.parametrize(
    "shape",
    [
        shapes.box(1, 2, 3),
        shapes.box(1, 0.2, 0.5, 0.06).turned(30, 20, 10),
        shapes.cylinder(0.3, 1),
        shapes.ball(0.2).scaled(1, 2, 3),
        shapes.pillow(0.4, 0.4, 0.15),
        shapes.rod((0, 1, 0), (1, 0, 2), 0.02),
    ],
)
def test_primitives_face_outwards(shape):
    a, b, c = shape.points[shape.faces.T]
    winding = np.cross(b - a, c - a)
    assert (np.sum(winding * (a - shape.points.mean(axis=0)), axis=1) > -1e-9).all()
    assert (np.sum(winding * shape.normals[shape.faces].sum(axis=1), axis=1) > -1e-9).all()
