"""Kitchens, bathrooms and laundries."""

from engine.generator.furniture.parts import MUTED, SIDES, frame, fruit_bowl, spread, vase
from engine.generator.furniture.storage import carcass
from engine.generator.modelling.model import BLACK, GLASS, LINEN, MIRROR, STEEL, WHITE, Model
from engine.generator.modelling.shapes import Shape, Vector, box, cylinder, lathe, panel, rod, tube
from engine.generator.modelling.textures import Paint

WORKTOP = 0.9
STONE = Paint("#efede8", "marble", "#a5a19b")
DARK_GLASS = Paint("#16181b", "sheen", "#454b52")
PORCELAIN = Paint("#fbfbfa")


def _base_unit(m: Model, columns: str, overhang: float = 0) -> None:
    m.box(m.shadow, (m.w, 0.1, m.d - 0.1 - overhang), z=-0.04 - overhang / 2)
    carcass(m, columns, 0.1, WORKTOP - 0.04, m.d - overhang, grip=0.8)
    m.box(m.wood if m.style.legs in ("splayed", "frame", "turned") else STONE, (m.w, 0.04, m.d), y=WORKTOP - 0.04)


def _tap(m: Model, height: float, at: Vector) -> None:
    path = [(0, 0, 0), (0, height - 0.05, 0), (0, height, 0.04), (0, height, 0.11), (0, height - 0.05, 0.15)]
    m.add(m.metal, tube(path, 0.012).at(*at), cylinder(0.024, 0.04, 8).at(*at))


def _disc(radius: float, depth: float) -> Shape:
    return cylinder(radius, depth, 24 if radius > 0.1 else 8).turned(pitch=90)


def _bowl(width: float, height: float, depth: float) -> Shape:
    outline = [
        (0, 0),
        (0.36, 0),
        (0.45, 0.3),
        (0.5, 0.95),
        (0.485, 1),
        (0.46, 0.95),
        (0.4, 0.35),
        (0.3, 0.2),
        (0, 0.18),
    ]
    return lathe(outline, 24).scaled(width, height, depth)


def kitchen_cabinet(m: Model) -> None:
    """A tall one has wall units too."""
    count = max(1, round(m.w / 0.5))
    _base_unit(m, ("3DD3" if m.variant else "DD3D")[:count])
    if m.h > 2:
        carcass(m, "D" * count, 1.5, m.h, 0.36, grip=0.18)
    if m.variant:
        board = box(0.2, 0.3, 0.018, 0.008).turned(pitch=-10)
        m.add(Paint("#b98b58", "wood"), board.at(-0.08, WORKTOP, 0.08 - m.d / 2))
        vase(m, 0.13, (0.12, WORKTOP, -0.12), stems=6)
    else:
        for index, height in enumerate((0.19, 0.15, 0.11)):
            m.add(MUTED[0], cylinder(0.048, height, 10).at(0.11 * index - 0.11, WORKTOP, -0.18))
            m.add(
                MUTED[3],
                lathe([(0.05, 0), (0.05, 0.015), (0, 0.018)], 10).at(0.11 * index - 0.11, WORKTOP + height, -0.18),
            )


def kitchen_sink(m: Model) -> None:
    _base_unit(m, "DD")
    m.box(STEEL, (0.66, 0.006, 0.42), 0, WORKTOP, 0.02)
    for x in (-0.16, 0.16):
        m.add(Paint("#4d5257", "sheen", "#8d9296"), panel(0.29, 0.36).turned(pitch=-90).at(x, WORKTOP + 0.008, 0.2))
    _tap(m, 0.3, (0, WORKTOP, -0.23))


def stove(m: Model) -> None:
    """An oven and hob under a hood that reaches the ceiling."""
    _base_unit(m, "3")
    face, back = m.d / 2, -m.d / 2
    m.box(STEEL, (m.w - 0.06, 0.6, 0.04), 0, 0.25, face - 0.025)
    m.add(DARK_GLASS, panel(m.w - 0.12, 0.38).at(0, 0.29, face - 0.003))
    m.box(STEEL, (m.w - 0.16, 0.018, 0.02), 0, 0.7, face)
    m.add(BLACK, *(_disc(0.018, 0.015).at(x, 0.79, face - 0.005) for x in spread(4, m.w - 0.2)))
    m.box(BLACK, (m.w - 0.06, 0.008, 0.5), y=WORKTOP)
    m.add(MUTED[6], *(cylinder(0.075, 0.012, 12).at(x, WORKTOP, z) for x in (-0.15, 0.15) for z in (-0.12, 0.12)))
    pot = [(0.1, 0), (0.11, 0.11), (0.11, 0.11), (0.02, 0.135), (0.02, 0.16), (0, 0.16)]
    m.add(m.rng.choice(MUTED[1:3]), lathe(pot, 12).at(-0.15, WORKTOP + 0.012, -0.1))
    m.box(STEEL, (m.w, 0.06, 0.48), 0, 1.58, back + 0.24, 0.008)
    m.box(STEEL, (0.28, m.h - 1.64, 0.26), 0, 1.64, back + 0.13)


def refrigerator(m: Model) -> None:
    paint = Paint("#b4b8bc", "sheen", "#dfe2e4") if m.spec.colour == "Grey" else m.main
    m.box(m.shadow, (m.w - 0.04, 0.05, m.d - 0.14))
    m.box(m.main, (m.w - 0.01, m.h - 0.04, m.d - 0.1), 0, 0.04, -0.05)
    for y, height, grip in ((0.05, 0.62, 0.3), (0.685, m.h - 0.685, 0.78)):
        m.box(paint, (m.w - 0.01, height, 0.06), 0, y, m.d / 2 - 0.065, 0.02)
        m.box(BLACK, (0.02, 0.32, 0.035), 0.08 - m.w / 2, grip, m.d / 2 - 0.02)


def island(m: Model) -> None:
    _base_unit(m, "3D3", overhang=0.05)
    fruit_bowl(m, (0.25, WORKTOP, 0))
    vase(m, 0.16, (-0.35, WORKTOP, 0), stems=7)


def bathtub(m: Model) -> None:
    """Free-standing, or built in."""
    top = 0.58
    if m.variant:
        m.add(PORCELAIN, _bowl(m.w, top, m.d - 0.06).at(z=0.03))
        _tap(m, 0.8, (0, 0, 0.03 - m.d / 2))
    else:
        for side in SIDES:
            m.box(PORCELAIN, (m.w, top, 0.09), z=side * (m.d / 2 - 0.045), radius=0.03)
            m.box(PORCELAIN, (0.12, top, m.d - 0.01), side * (m.w / 2 - 0.06), radius=0.03)
        m.box(Paint("#cfe4e8"), (m.w - 0.1, 0.36, m.d - 0.1))
        _tap(m, 0.2, (0, top, 0.045 - m.d / 2))
    m.box(m.accent, (0.3, 0.3, 0.11), 0.22, top - 0.285, m.d / 2 - 0.045, 0.015)


def shower(m: Model) -> None:
    m.box(PORCELAIN, (m.w, 0.06, m.d), radius=0.015)
    back, side = -m.d / 2, m.w / 2 - 0.012
    pane = panel(m.w - 0.03, m.h - 0.08).at(0, 0.06, side)
    m.add(GLASS, *(pane.turned(yaw).two_sided() for yaw in (-90, 0, 90)))
    frame(m, m.metal, m.w, m.h - 0.06, 0.022, (0, 0.06, side), 0.022)
    for x in (-side, side):
        m.add(m.metal, tube([(x, 0.06, back + 0.012), (x, m.h - 0.012, back + 0.012), (x, m.h - 0.012, side)], 0.011))
    m.box(m.metal, (0.015, 0.3, 0.02), 0.3, 0.95, side)
    m.add(m.metal, tube([(0, 1.0, back + 0.04), (0, 1.98, back + 0.04), (0, 1.98, back + 0.36)], 0.012))
    m.add(m.metal, cylinder(0.12, 0.015).at(0, 1.95, back + 0.36))
    m.box(m.metal, (0.26, 0.045, 0.06), 0, 1.0, back + 0.03, 0.02)


def toilet(m: Model) -> None:
    """Its width includes elbow room."""
    back = -m.d / 2
    m.box(PORCELAIN, (0.38, 0.42, 0.18), 0, 0.36, back + 0.09, 0.035)
    m.box(PORCELAIN, (0.26, 0.39, 0.4), 0, 0, back + 0.2, 0.05)
    bowl = lathe([(0.13, 0), (0.13, 0.14), (0.175, 0.3), (0.19, 0.39), (0, 0.39)], 20)
    lid = lathe([(0.17, 0.395), (0.195, 0.405), (0.195, 0.425), (0.17, 0.44), (0, 0.445)], 20)
    m.add(PORCELAIN, *(part.scaled(1, 1, 1.28).at(z=m.d / 2 - 0.25) for part in (bowl, lid)))
    m.add(STEEL, cylinder(0.025, 0.008, 8).at(0, 0.78, back + 0.09))


def vanity(m: Model) -> None:
    m.box(m.shadow, (m.w - 0.1, 0.12, m.d - 0.14), z=-0.05)
    carcass(m, ("DD", "2")[m.variant] * round(m.w / 0.8), 0.12, 0.76, m.d)
    m.box(STONE, (m.w, 0.03, m.d), y=0.76)
    for x in spread(round(m.w / 0.8), m.w):
        m.add(PORCELAIN, _bowl(0.44, 0.12, 0.33).at(x, 0.79, 0.05))
        _tap(m, 0.24, (x, 0.79, 0.06 - m.d / 2))
    m.add(MUTED[3], cylinder(0.025, 0.13, 8).at(m.w / 2 - 0.08, 0.79, -0.12))


def mirror(m: Model) -> None:
    if m.variant and m.w == m.h:
        m.add(m.metal, _disc(m.w / 2, 0.02).at(0, m.h / 2, -m.d / 2))
        m.add(MIRROR, _disc(m.w / 2 - 0.018, 0.024).at(0, m.h / 2, -m.d / 2))
    else:
        frame(m, m.metal if m.style.handles == "bar" else m.wood, m.w, m.h, 0.025, (0, 0, 0), m.d)
        m.add(MIRROR, panel(m.w - 0.04, m.h - 0.04).at(y=0.02))


def towel_rail(m: Model) -> None:
    for x in (0.015 - m.w / 2, m.w / 2 - 0.015):
        m.box(m.metal, (0.024, m.h, 0.05), x, 0, 0.025 - m.d / 2)
    m.add(m.metal, *(rod((-m.w / 2, y, -0.01), (m.w / 2, y, -0.01), 0.01) for y in (0.06, 0.2, 0.34, 0.55, 0.7, 0.84)))
    m.box(m.accent, (0.36, 0.46, 0.06), 0, 0.41, 0, 0.025)
    m.box(LINEN, (0.3, 0.3, 0.06), 0, 0.07, 0, 0.025)


def washing_machine(m: Model) -> None:
    face = m.d / 2 - 0.04
    m.box(WHITE, (m.w, 0.85, m.d - 0.04), z=-0.02, radius=0.015)
    m.add(STEEL, _disc(0.21, 0.025).at(0, 0.42, face), _disc(0.035, 0.02).at(0, 0.76, face))
    m.add(DARK_GLASS, _disc(0.165, 0.035).at(0, 0.42, face), panel(0.15, 0.05).at(0.17, 0.735, face + 0.002))
    for level, paint in enumerate((LINEN, m.accent, LINEN)):
        m.box(paint, (0.34, 0.05, 0.26), 0, 0.85 + 0.048 * level, radius=0.022)
