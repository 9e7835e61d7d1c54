"""Lamps, textiles, plants, pictures and the other things that make a room look lived in."""

import numpy as np

from engine.generator.furniture.fittings import DARK_GLASS, STONE
from engine.generator.furniture.parts import BRIGHT, LEAVES, MUTED, SIDES, frame, pile, spread, vase
from engine.generator.modelling.model import BLACK, GLOW, WHITE, Model
from engine.generator.modelling.shapes import Profile, Shape, ball, box, cylinder, lathe, panel, rod, sheet, tube
from engine.generator.modelling.textures import PAPER, Paint

SHADES: dict[str, Profile] = {  # outlines, in radii
    "drum": [(1, 0), (1, 1.1)],
    "candles": [(1, 0), (0.6, 1.25)],
    "cluster": [(1, 0), (0.85, 1.1)],
    "dome": [(1, 0), (0.93, 0.35), (0.68, 0.7), (0.25, 0.92), (0.14, 1.2), (0, 1.2)],
    "globe": [(0, 0), (0.5, 0.1), (0.87, 0.4), (1, 0.8), (0.87, 1.2), (0.5, 1.5), (0, 1.6)],
    "lantern": [(0, 0), (0.55, 0), (0.9, 0.3), (1, 0.75), (0.9, 1.2), (0.55, 1.5), (0, 1.5)],
}


def _shade(m: Model, radius: float, top: float) -> float:
    """Hang the style's shade from `top`, and return the height of its lower edge."""
    kind = m.style.lamp
    outline = [(r * radius, y * radius) for r, y in SHADES[kind]]
    bottom = top - outline[-1][1]
    m.add(m.metal if kind == "dome" else GLOW, lathe(outline).two_sided().at(y=bottom))
    if kind == "dome":
        m.add(GLOW, ball(0.35 * radius, 8).at(y=bottom + 0.15 * radius))
    elif kind == "globe":
        m.add(m.wood, cylinder(0.3 * radius, 0.16 * radius, 10).at(y=top - 0.16 * radius))
    else:
        for r, y in outline[1:-1] if kind == "lantern" else outline:
            m.add(
                m.wood if kind == "lantern" else m.metal,
                lathe([(r + 0.003, y - 0.004), (r + 0.003, y + 0.004)]).at(y=bottom),
            )
    return bottom


def pendant(m: Model) -> None:
    kind, r = m.style.lamp, m.w / 2
    m.add(m.metal, cylinder(0.06, 0.025, 12).at(y=m.h - 0.025), rod((0, 0.14, 0), (0, m.h, 0), 0.007))
    if kind not in ("cluster", "candles"):
        radius = {"globe": 0.17, "lantern": 0.2}.get(kind, 0.24)
        _shade(m, radius, radius * SHADES[kind][-1][1] + 0.05)
        return
    m.add(m.metal, ball(0.035, 8).at(y=0.14))
    for index in range(6):
        if kind == "cluster":
            tip = (0, 0.08 + 0.16 * (index % 2), r - 0.08)
            arm, light = rod((0, 0.14, 0), tip, 0.007), ball(0.075).at(*tip)
        else:
            arm = tube([(0, 0.14, 0), (0, 0.02, 0.4 * r), (0, 0.04, r - 0.1), (0, 0.17, r - 0.07)], 0.008)
            light = lathe([(0.065, 0.16), (0.035, 0.27)], 10).two_sided().at(z=r - 0.07)
        m.add(m.metal, arm.turned(60 * index))
        m.add(GLOW, light.turned(60 * index))


def ceiling_lamp(m: Model) -> None:
    r = m.w / 2
    m.add(m.metal, cylinder(r, 0.03, 20).at(y=m.h - 0.03))
    m.add(GLOW, lathe([(0, 0), (0.6 * r, 0.012), (0.88 * r, 0.04), (0.94 * r, m.h - 0.03)], 20))


def standing_lamp(m: Model) -> None:
    """For a table or the floor."""
    neck = _shade(m, m.w / 2 - 0.005, m.h - 0.005) + 0.04
    if m.h < 1 and m.style.lamp != "dome":
        belly = [(0.045, 0), (0.075, 0.3 * neck), (0.06, 0.6 * neck), (0.015, 0.8 * neck), (0.012, neck)]
        m.add(Paint(m.accent.colour), lathe(belly, 12))
    elif m.style.legs == "splayed" and m.h > 1:
        m.add(m.wood, *(rod((0, 0, m.w / 2 - 0.02), (0, neck, 0.01), 0.013).turned(yaw) for yaw in (0, 120, 240)))
    else:
        m.add(m.metal, cylinder(0.32 * m.w, 0.02), rod((0, 0, 0), (0, neck + 0.05, 0), 0.011))


def rug(m: Model) -> None:
    m.box(Paint(m.colour), (m.w, m.h - 0.003, m.d))
    pattern = m.style.rug if m.variant == 0 and m.d > 1 else "border"
    m.add(Paint(m.colour, pattern, m.accent.colour), panel(m.w, m.d).turned(pitch=-90).at(0, m.h, m.d / 2))


def curtain(m: Model) -> None:
    """A pair, drawn open."""
    top, folds = m.h - 0.04, np.linspace(0, 1, 25)
    m.add(m.metal, rod((-m.w / 2, top + 0.015, 0), (m.w / 2, top + 0.015, 0), 0.012))
    s, y = np.meshgrid(folds, (0.02, 0.5 * top, top))
    x = (s - 0.5) * (0.44 - 0.05 * y / top)
    z = (0.05 - 0.018 * y / top) * np.sin(s * 8 * np.pi + 0.6 * np.sin(7 * s + y))
    cloth = sheet(np.dstack([x, y, z]), np.dstack([s, y])).two_sided()
    m.add(m.cloth, *(cloth.at(side * (m.w / 2 - 0.225)) for side in SIDES))


def picture(m: Model) -> None:
    """A wide one is a pair of prints, or one landscape."""
    subjects = [["hills"], ["arches", "fern"], ["fern", "hills"]][m.variant][: 2 if m.w > m.h else 1]
    width = (m.w + 0.08) / len(subjects) - 0.08
    for x, subject in zip(spread(len(subjects), m.w + 0.08), subjects, strict=True):
        frame(m, m.metal if m.style.handles == "bar" else m.wood, width, m.h, 0.022, (x, 0, 0), m.d)
        m.add(WHITE, panel(width - 0.02, m.h - 0.02).at(x, 0.01))
        m.add(Paint(m.colour, subject, m.accent.colour), panel(width - 0.14, m.h - 0.14).at(x, 0.07, 0.004))


def _leaf(length: float, width: float, droop: float) -> Shape:
    """It starts upwards and curls towards +Z."""
    s, t = np.meshgrid((-1, 0, 1), (0, 0.3, 0.7, 1))
    x = s * width / 2 * np.sin(np.pi * (0.04 + 0.94 * t) ** 0.85)
    points = np.dstack([x, length * t * (1 - droop * t / 2), length * droop * t**2 - 0.35 * abs(x)])
    return sheet(points, points[..., :2]).two_sided()


def plant(m: Model) -> None:
    """A fig tree, a snake plant, or a bushy olive."""
    rim, r, rng = 0.34, 0.17, m.rng
    pot = [(0.7 * r, 0), (0.95 * r, 0.5 * rim), (r, rim), (r, rim), (0.88 * r, rim), (0.88 * r, rim - 0.03)]
    m.add((WHITE, MUTED[5], Paint("#b9714b"))[m.variant], lathe(pot))
    m.add(Paint("#3b2d22"), cylinder(0.9 * r, 0.01, 10).at(y=rim - 0.04))
    if m.variant == 1:
        for index in range(20):
            blade = _leaf(rng.uniform(0.5, 0.95), 0.085, 0.06).turned(rng.uniform(-40, 40)).at(z=0.005 * index)
            m.add(LEAVES[index % 3], blade.turned(137 * index, 0.4 * index).at(y=rim - 0.04))
        return
    count, length, start = (30, 0.26, 0.55) if m.variant == 0 else (56, 0.15, 0.8)
    m.add(Paint("#6b543c"), rod((0, rim - 0.04, 0), (0, m.h - 0.24, 0), 0.016, 0.006))
    for index in range(count):
        share = index / count
        y, reach = start + share * (m.h - 0.27 - start), (0.27 - length) * np.sin(np.pi * (0.15 + 0.8 * share))
        leaf = _leaf(length, 0.58 * length, 0.35).turned(pitch=rng.uniform(25, 70) - 25 * share)
        m.add(LEAVES[index % 3], leaf.at(0, y, reach).turned(137 * index))
        if reach > 0.06:
            m.add(LEAVES[2], rod((0, y - 0.1, 0), (0, y, reach), 0.003).turned(137 * index))


def television(m: Model) -> None:
    m.box(BLACK, (m.w, m.h - 0.06, 0.03), y=0.06, radius=0.006)
    m.add(DARK_GLASS, panel(m.w - 0.024, m.h - 0.084).at(0, 0.072, 0.017))
    m.box(BLACK, (0.4, 0.012, m.d))
    m.box(BLACK, (0.08, 0.08, 0.02))


def piano(m: Model) -> None:
    back, top = -m.d / 2, 1.2
    m.box(m.main, (m.w, top, 0.34), z=back + 0.17, radius=0.012)
    m.box(m.main, (m.w, 0.08, 0.28), 0, 0.62, m.d / 2 - 0.14, 0.01)
    m.box(WHITE, (m.w - 0.14, 0.018, 0.15), 0, 0.7, m.d / 2 - 0.09)
    for index, x in enumerate(spread(49, m.w - 0.16)):
        if index % 7 not in (2, 6):
            m.box(BLACK, (0.014, 0.012, 0.09), x, 0.718, m.d / 2 - 0.12)
    for side in SIDES:
        m.box(m.main, (0.06, 0.76, 0.06), side * (m.w / 2 - 0.035), 0, m.d / 2 - 0.04)
        m.add(Paint(PAPER), box(0.21, 0.28, 0.004).turned(pitch=-10).at(0.11 * side, 0.78, back + 0.4))
        m.box(MUTED[3], (0.03, 0.015, 0.1), 0.06 * side, 0.04, back + 0.39)
    m.box(m.main, (m.w - 0.1, 0.08, 0.09), 0, 0.7, back + 0.385)
    pile(m, (0.45, top, back + 0.17))


def fireplace(m: Model) -> None:
    back, top = -m.d / 2, 1.05
    m.box(MUTED[5], (m.w, 0.04, m.d))
    m.box(BLACK, (m.w - 0.3, 0.8, 0.04), z=back + 0.02)
    m.box(STONE, (m.w - 0.1, 0.26, 0.27), 0, top - 0.31, back + 0.135)
    m.box(m.wood, (m.w, 0.05, 0.33), 0, top - 0.05, back + 0.165, 0.01)
    for side in SIDES:
        m.box(STONE, (0.24, top - 0.31, 0.27), side * (m.w / 2 - 0.17), 0, back + 0.135)
        m.add(Paint("#4b3524"), rod((-0.24, 0.1 + 0.02 * side, 0.05 * side), (0.24, 0.1, -0.04 * side), 0.045))
    for index, x in enumerate(spread(7, 0.4)):
        height = m.rng.uniform(0.2, 0.42) - abs(x) / 2
        flame = lathe([(0.02, 0), (0.045, 0.3 * height), (0.02, 0.7 * height), (0, height)], 6)
        m.add(Paint(("#ff9a2e", "#ffcf5c")[index % 2], group="glow"), flame.at(x, 0.12, 0.03 * (index % 2) - 0.04))
    vase(m, 0.12, (-0.45, top, back + 0.17), stems=5)


def toy(m: Model) -> None:
    """A teddy bear among building blocks."""
    fur = Paint("#b98551", "suede")
    m.add(fur, ball(0.14).scaled(1, 1.15, 0.9).at(0, 0.16, -0.1), ball(0.11).at(0, 0.39, -0.09))
    m.add(MUTED[0], ball(0.045, 8).at(0, 0.37, 0))
    m.add(BLACK, ball(0.014, 5).at(0, 0.385, 0.04))
    for side in SIDES:
        m.add(
            fur, ball(0.04, 8).at(0.085 * side, 0.48, -0.09), ball(0.055, 8).scaled(1, 1, 2).at(0.1 * side, 0.055, 0.04)
        )
        m.add(fur, ball(0.045, 8).scaled(1, 2, 1).at(0.15 * side, 0.2, -0.05))
        m.add(BLACK, ball(0.011, 5).at(0.04 * side, 0.42, 0.007))
    for paint, (x, y, z) in zip(
        BRIGHT, ((0.23, 0, 0.1), (0.23, 0.08, 0.1), (-0.23, 0, 0.16), (0.1, 0, 0.2)), strict=False
    ):
        m.add(paint, box(0.08, 0.08, 0.08).turned(m.rng.uniform(0, 90)).at(x, y, z))
