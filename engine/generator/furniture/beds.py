"""Beds, made up with pillows, a duvet and a throw."""

import math
from itertools import product

from engine.generator.furniture.parts import CANE, SIDES, cushion, frame, legs, spread
from engine.generator.modelling.model import LINEN, Model, Spec
from engine.generator.modelling.shapes import ball, drape, panel, pillow, rod, tube
from engine.generator.modelling.textures import Paint

HEADBOARD_MATERIALS = {"spindles": "Wood", "rails": "Wood", "cane": "Wood", "iron": "Metal"}  # the rest are padded


def has_printed_duvet(spec: Spec) -> bool:
    return spec.style == "Kids" or spec.variant == 1


def bed(m: Model) -> None:
    kind = m.style.headboard
    padded, width = kind not in HEADBOARD_MATERIALS, m.w - 0.16
    top = 0.44 if kind == "rails" else 0.54
    paint = m.metal if kind == "iron" else m.main
    legs(m, width, m.d - 0.14, top - 0.38)
    m.box(paint, (width + 0.04, 0.16, m.d - 0.1), 0, top - 0.38, -0.01, 0.025)
    (_padded_head if padded else _iron_ends if kind == "iron" else _timber_head)(m, -m.d / 2)

    duvet = (
        Paint(m.colour, m.style.textile, m.accent.colour) if has_printed_duvet(m.spec) else LINEN if padded else m.cloth
    )
    _bedding(m, width, top, duvet, 0.28)
    m.add(m.accent, drape(width + 0.02, 0.36, 0.8, 0.34, 0.018).at(y=top + 0.03))
    for x in spread(2 if width > 1.3 else 1, width * 0.62):
        cushion(m, m.patterned if duvet.pattern == "cloth" else m.accent, 0.4, (x, top, 0.6 - m.d / 2))


def bunk_bed(m: Model) -> None:
    dx, dz = m.w / 2 - 0.03, m.d / 2 - 0.03
    for i, k in product(SIDES, SIDES):
        m.box(m.wood, (0.06, m.h, 0.06), i * dx, 0, k * dz, 0.012)
    for side, y in product(SIDES, (0.2, 1.18, 1.5, 1.66)):
        height = 0.12 if y < 1.4 else 0.05
        m.box(m.wood, (0.025, height, 2 * dz), side * dx, y)
        m.box(m.wood, (2 * dx, height, 0.025), 0, y, side * dz)
    for y in (0.55, 0.75, 0.95):
        m.box(m.wood, (2 * dx, 0.04, 0.03), 0, y, dz)
    for top in (0.44, 1.42):
        _bedding(m, m.w - 0.14, top, Paint(m.colour, m.style.textile, m.accent.colour), 0.16)


def _bedding(m: Model, width: float, top: float, duvet: Paint, drop: float) -> None:
    head = -m.d / 2
    m.box(LINEN, (width - 0.03, 0.23, m.d - 0.2), y=top - 0.23, radius=0.05)
    m.add(duvet, drape(width + 0.02, head + 0.72, m.d / 2 - 0.135, drop, over_front=True).at(y=top + 0.03))
    m.add(LINEN, drape(width + 0.02, head + 0.62, head + 0.92, drop, 0.018).at(y=top + 0.03))
    for x in spread(2 if width > 1.3 else 1, width - 0.06):
        m.add(LINEN, pillow(0.68, 0.46, 0.2).turned(pitch=-38).at(x, top - 0.02, head + 0.46))


def _padded_head(m: Model, z: float) -> None:
    m.box(m.main, (m.w, m.h - 0.14, 0.07), 0, 0.08, z + 0.035, 0.03)
    columns, rows = {"panel": (2, 1), "channel": (round(m.w / 0.19), 1), "tufted": (round(m.w / 0.3), 3)}[
        m.style.headboard
    ]
    height = (m.h - 0.45) / rows
    for x, row in product(spread(columns, m.w - 0.04), range(rows)):
        m.box(m.main, ((m.w - 0.04) / columns, height, 0.1), x, 0.42 + row * height, z + 0.08, 0.045)


def _timber_head(m: Model, z: float) -> None:
    kind, top, z = m.style.headboard, m.h - 0.12, z + 0.04
    frame(m, m.wood, m.w - 0.04, top, 0.06, (0, 0, z), 0.045)
    if kind == "spindles":
        m.add(m.wood, *(rod((x, 0.05, z), (x, top - 0.04, z), 0.012) for x in spread(round(m.w / 0.11), m.w - 0.16)))
    elif kind == "rails":
        for y in (0.42, 0.57, 0.72, 0.87):
            m.box(m.wood, (m.w - 0.16, 0.115, 0.025), 0, y, z)
    else:
        m.add(CANE, *(panel((m.w - 0.1) / 3, 0.6).at(x, top - 0.62, z) for x in spread(3, m.w - 0.1)))


def _iron_ends(m: Model, head: float) -> None:
    half = m.w / 2 - 0.05
    for z, top in ((head + 0.04, m.h - 0.2), (-head - 0.028, 0.68)):
        arch = [(half * step / 5, top - 0.04 + 0.16 * math.cos(step * math.pi / 10), z) for step in range(-5, 6)]
        m.add(m.metal, tube(arch, 0.013), rod((-half, 0.3, z), (half, 0.3, z), 0.012))
        m.add(m.metal, *(rod((x, 0.3, z), (x, y, z), 0.008) for x, y, _ in arch[1:-1]))
        for x in (-half, half):
            m.add(m.metal, rod((x, 0, z), (x, top, z), 0.017), ball(0.028, 8).at(x, top + 0.02, z))
