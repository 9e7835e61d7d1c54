"""Sofas, chairs and stools."""

from engine.generator.furniture.parts import CANE, SIDES, cushion, frame, legs, spread
from engine.generator.modelling.model import BLACK, STEEL, Model
from engine.generator.modelling.shapes import ball, box, cylinder, lathe, panel, rod, tube

SEAT_DEPTH = 0.92  # of a sofa, without its chaise
ARM_WIDTHS = {"box": 0.18, "low": 0.24, "slim": 0.1, "rolled": 0.2, "channel": 0.14, "timber": 0.06}


def sofa(m: Model) -> None:
    """Any width from an armchair up. A deep one has a chaise, on the side that its variant says."""
    kind, depth = m.style.arms, min(m.d, SEAT_DEPTH)
    arm = min(ARM_WIDTHS[kind], m.w / 6)
    back, inner, floor = -m.d / 2, m.w - 2 * arm, 0.06 if kind == "low" else 0.15
    base, middle = m.wood if kind == "timber" else m.main, back + depth / 2
    legs(m, m.w - 0.04, depth - 0.06, floor, z=middle)
    m.box(base, (m.w - 0.03, 0.3 - floor, depth - 0.04), 0, floor, middle, 0.02)
    _back(m, back)
    for side in SIDES:
        _arm(m, side * (m.w - arm) / 2, middle, arm, depth - 0.02, floor)

    seats = max(1, round(inner / 0.72)) if m.variant == 0 or m.d > depth else max(1, round(inner / 1.0))
    width = inner / seats
    chaise = (seats - 1) * m.variant if m.d > depth else None
    for index, x in enumerate(spread(seats, inner)):
        reach = (m.d if index == chaise else depth) - 0.16
        m.box(m.main, (width, 0.16, reach), x, 0.29, back + 0.16 + reach / 2, 0.055)
        if index == chaise:
            m.box(base, (width, 0.3 - floor, m.d - depth), x, floor, depth / 2 - 0.02, 0.02)
            legs(m, width, m.d - depth - 0.04, floor, x, depth / 2 - 0.02)
        if kind != "channel":
            m.add(m.main, box(width - 0.01, 0.42, 0.18, 0.07).turned(pitch=-11).at(x, 0.42, back + 0.26))
    if seats == 1 and m.w < 1.1:
        cushion(m, m.patterned, 0.36, (0, 0.44, back + 0.44))
        return
    for side in SIDES:
        cushion(m, m.accent, 0.44, (side * (inner / 2 - 0.23), 0.43, back + 0.48), -side * 18)
        if m.w > 2 or side > 0:
            cushion(m, m.patterned, 0.37, (side * (inner / 2 - 0.53), 0.43, back + 0.52), -side * 6)


def _back(m: Model, back: float) -> None:
    if m.style.arms == "timber":
        m.box(m.wood, (m.w, 0.05, 0.05), 0, 0.7, back + 0.06, 0.012)
        for x in spread(round(m.w / 0.13), m.w):
            m.box(m.wood, (0.035, 0.41, 0.025), x, 0.3, back + 0.06)
    elif m.style.arms == "channel":
        count = round(m.w / 0.19)
        for x in spread(count, m.w - 0.02):
            m.box(m.main, (m.w / count, 0.58, 0.28), x, 0.27, back + 0.14, 0.049)
    else:
        m.box(m.main, (m.w - 0.04, 0.5, 0.18), 0, 0.24, back + 0.09, 0.05)


def _arm(m: Model, x: float, z: float, width: float, depth: float, floor: float) -> None:
    kind = m.style.arms
    if kind == "timber":
        m.box(m.wood, (width, 0.035, depth), x, 0.57, z, 0.012)
        for offset in spread(4, depth * 1.2):
            m.box(m.wood, (0.035, 0.28, 0.035), x, 0.29, z + offset)
    elif kind == "rolled":
        m.box(m.main, (width * 0.75, 0.42, depth - 0.02), x, floor, z, 0.03)
        r = width / 2
        roll = lathe([(0, 0), (r - 0.02, 0), (r, 0.02), (r, depth - 0.02), (r - 0.02, depth), (0, depth)], 12)
        m.add(m.main, roll.turned(pitch=90).at(x, 0.57, z - depth / 2))
    else:
        top = {"low": 0.52, "channel": 0.7}.get(kind, 0.62)
        m.box(m.main, (width, top - floor, depth), x, floor, z, 0.08 if kind == "low" else 0.04)


def chair(m: Model) -> None:
    kind, width, z = m.style.chair, m.w - 0.03, -m.d / 2 + 0.09
    legs(m, width, m.d - 0.08, 0.42, z=0.03)
    if kind == "padded":
        m.box(m.main, (m.w, 0.085, m.d - 0.06), 0, 0.39, 0.03, 0.04)
        m.add(m.main, box(m.w, 0.43, 0.06, 0.03).turned(pitch=-8).at(0, 0.43, z))
        return
    m.box(m.wood, (width, 0.035, m.d - 0.07), 0, 0.41, 0.03, 0.015)
    m.box(m.accent, (width - 0.05, 0.03, m.d - 0.15), 0, 0.443, 0.05, 0.014)
    posts = m.metal if m.style.legs == "frame" else m.wood
    parts = [(posts, rod((x, 0, 0), (x, 0.41, 0), 0.016)) for x in (0.03 - width / 2, width / 2 - 0.03)]
    parts.append((m.wood, box(width, 0.06, 0.034, 0.012).at(y=0.37)))
    if kind == "spindles":
        parts += [(m.wood, rod((x, 0, 0), (x, 0.38, 0), 0.008)) for x in spread(4, width - 0.12)]
    elif kind == "ladder":
        parts += [(m.wood, box(width - 0.06, 0.05, 0.016).at(y=y)) for y in (0.13, 0.25)]
    elif kind == "splat":
        parts.append((m.wood, box(0.15, 0.38, 0.016)))
    else:
        parts += [
            (CANE, panel(width - 0.06, 0.26).two_sided().at(y=0.12)),
            (m.wood, box(width - 0.06, 0.03, 0.025).at(y=0.1)),
        ]
    for paint, part in parts:
        m.add(paint, part.turned(pitch=-8).at(0, 0.44, z))


def office_chair(m: Model) -> None:
    for yaw in range(0, 360, 72):
        m.add(STEEL, rod((0, 0.12, 0), (0, 0.06, 0.26), 0.018).turned(yaw))
        m.add(BLACK, ball(0.028, 6).at(0, 0.028, 0.25).turned(yaw))
    m.add(STEEL, rod((0, 0.1, 0), (0, 0.43, 0), 0.025))
    m.box(m.main, (0.48, 0.08, 0.46), 0, 0.42, 0.03, 0.038)
    m.add(m.main, box(0.45, 0.46, 0.06, 0.03).turned(pitch=-8).at(0, 0.48, -0.19))
    for x in (-0.26, 0.26):
        m.add(BLACK, tube([(0.9 * x, 0.45, 0.14), (x, 0.66, 0.12), (x, 0.66, -0.15), (0.8 * x, 0.66, -0.22)], 0.014))


def garden_chair(m: Model) -> None:
    legs(m, m.w - 0.04, m.d - 0.06, 0.3)
    m.box(m.wood, (m.w - 0.04, 0.04, m.d - 0.04), y=0.29)
    m.box(m.accent, (m.w - 0.1, 0.09, m.d - 0.08), 0, 0.33, 0.02, 0.04)
    m.box(m.main, (m.w - 0.08, 0.46, 0.02), 0, 0.32, 0.03 - m.d / 2)
    frame(m, m.wood, m.w, 0.5, 0.04, (0, 0.3, 0.03 - m.d / 2), 0.04)
    for side in SIDES:
        m.box(m.main, (0.02, 0.26, m.d - 0.08), side * (m.w / 2 - 0.03), 0.3)
        m.box(m.wood, (0.05, 0.03, m.d - 0.04), side * (m.w / 2 - 0.03), 0.56, radius=0.012)
    cushion(m, m.patterned, 0.36, (0, 0.41, 0.2 - m.d / 2))


def stool(m: Model) -> None:
    """A bench if it is wide, or else a round seat on legs."""
    if m.w > 2 * m.d:
        legs(m, m.w, m.d, m.h - 0.12)
        m.box(m.main, (m.w, 0.13, m.d), y=m.h - 0.13, radius=0.05)
        return
    r = m.w / 2
    pad = lathe([(0, 0), (r - 0.02, 0), (r, 0.025), (r, 0.06), (r - 0.04, 0.09), (0, 0.1)])
    m.add(m.main, pad.at(y=m.h - 0.1))
    paint = m.wood if m.style.legs in ("splayed", "turned", "block") else m.metal
    m.add(paint, cylinder(r - 0.03, 0.02).at(y=m.h - 0.12))
    for yaw in range(45, 360, 90):
        m.add(paint, rod((0, 0, r), (0, m.h - 0.11, 0.65 * r), 0.012, 0.017).turned(yaw))
        m.add(paint, rod((0, 0.3 * m.h, 0.88 * r), (0.88 * r, 0.3 * m.h, 0), 0.009).turned(yaw))
