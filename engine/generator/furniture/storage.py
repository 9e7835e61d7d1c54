"""Cabinets, shelves and tables."""

from engine.generator.furniture.parts import MUTED, SIDES, books, frame, front, fruit_bowl, legs, pile, spread, vase
from engine.generator.modelling.model import BLACK, GLASS, MIRROR, STEEL, WHITE, Model
from engine.generator.modelling.shapes import box, cylinder, lathe, panel, rod, tube
from engine.generator.modelling.textures import Paint

TABLE_HEIGHT = 0.75


def carcass(m: Model, columns: str, bottom: float, top: float, depth: float, grip: float = 0.7) -> None:
    """A body against the back of the model, one character per column: D a door, O open, or a count of drawers."""
    inner, height, back = m.w - 0.04, top - bottom - 0.04, -m.d / 2
    width, face, middle = inner / len(columns), back + depth - 0.04, back + (depth - 0.025) / 2
    for side, y in zip(SIDES, (bottom, top - 0.02), strict=True):
        m.box(m.main, (0.02, height, depth - 0.025), side * (m.w / 2 - 0.01), bottom + 0.02, middle)
        m.box(m.main, (m.w, 0.02, depth - 0.025), 0, y, middle)
    m.box(m.main, (inner, height, 0.012), 0, bottom + 0.02, back + 0.006)
    for index, (x, kind) in enumerate(zip(spread(len(columns), inner), columns, strict=True)):
        if kind == "O":
            shelves(m, width, (x, bottom + 0.02, middle), height, depth - 0.05)
            continue
        m.box(m.main, (width, height, depth - 0.06), x, bottom + 0.02, middle)
        m.add(m.shadow, panel(width, height).at(x, bottom + 0.02, face))
        if kind == "D":
            front(
                m,
                width,
                height,
                (x, bottom + 0.024, face),
                (-1 if index % 2 or 0 < index == len(columns) - 1 else 1, grip),
            )
        else:
            for row in range(int(kind)):
                front(m, width, height / int(kind), (x, bottom + 0.024 + row * height / int(kind), face))


def shelves(m: Model, width: float, at: tuple[float, float, float], height: float, depth: float) -> None:
    x, bottom, z = at
    rows = max(1, round(height / 0.36))
    for row in range(rows):
        y, room = bottom + row * height / rows + 0.02, min(0.26, height / rows - 0.06)
        m.box(m.main, (width, 0.02, depth), x, y - 0.02, z)
        side, filled = m.rng.choice(SIDES), width * m.rng.uniform(0.35, 0.6)
        books(m, filled, room, (x - width / 2 + 0.02 if side < 0 else x + width / 2 - filled - 0.02, y, z + 0.02))
        if width > 0.7 and row % 2:
            pile(m, (x - side * (width / 2 - 0.17), y, z))
        else:
            vase(m, room * 0.75, (x - side * (width / 2 - 0.11), y, z))


def cabinet(top: float, layouts: tuple[str, ...], m: Model) -> None:
    """Nightstands, chests, sideboards and TV stands. Room above `top` is for ornaments."""
    bottom = 0.07 if m.style.legs == "plinth" else 0.16
    legs(m, m.w, m.d - 0.03, bottom)
    carcass(m, layouts[m.variant], bottom, top - 0.02, m.d)
    m.box(m.wood if m.style.legs in ("turned", "splayed") else m.main, (m.w, 0.024, m.d), y=top - 0.024, radius=0.008)
    if m.h > top:
        vase(m, 0.19, (-0.32 * m.w, top, 0), stems=7)
        pile(m, (0.25 * m.w, top, 0))


def wardrobe(m: Model) -> None:
    m.box(m.shadow, (m.w - 0.04, 0.06, m.d - 0.08))
    doors = "D" * round(m.w / 0.48)
    if m.variant:
        carcass(m, "2" * max(1, len(doors) // 2), 0.06, 0.54, m.d)
    carcass(m, doors, 0.54 if m.variant else 0.06, m.h, m.d, grip=0.35 if m.variant else 0.48)


def bookcase(m: Model) -> None:
    bottom = 0.72 if m.variant else 0.06
    m.box(m.main, (m.w - 0.04, 0.06, m.d - 0.06))
    if m.variant:
        carcass(m, "DD", 0.06, bottom, m.d)
    carcass(m, "O", bottom, m.h, m.d)


def shelf(m: Model) -> None:
    """An open rack."""
    posts = m.wood if m.style.legs in ("splayed", "block", "turned") else m.metal
    for side in SIDES:
        frame(m, posts, m.w, m.h, 0.028, (0, 0, side * (m.d / 2 - 0.014)), 0.028)
    shelves(m, m.w - 0.02, (0, 0.12, 0), m.h - 0.14, m.d - 0.02)


def wine_cabinet(m: Model) -> None:
    m.box(m.shadow, (m.w - 0.04, 0.06, m.d - 0.08))
    carcass(m, "DD", 0.06, 0.8, m.d)
    m.box(m.main, (m.w, m.h - 0.8, 0.02), 0, 0.8, 0.01 - m.d / 2)
    frame(m, m.main, m.w, m.h - 0.8, 0.025, (0, 0.8, 0), m.d - 0.04)
    bottle = lathe([(0.036, 0), (0.036, 0.17), (0.013, 0.23), (0.013, 0.29), (0, 0.29)], 7)
    for y in (0.825, 1.18, 1.53):
        m.box(m.main, (m.w - 0.05, 0.015, m.d - 0.08), y=y)
        for x in spread(6, m.w - 0.12):
            m.add(Paint(m.rng.choice(("#27402a", "#4a1820", "#b79a4b"))), bottle.at(x, y + 0.015, 0.04))
            m.add(WHITE, lathe([(0.038, 0.06), (0.038, 0.13)], 7).at(x, y, 0.04))


def clothes_rack(m: Model) -> None:
    m.box(m.main, (m.w, m.h, 0.02), z=0.01 - m.d / 2)
    frame(m, m.main, m.w, m.h, 0.025, (0, 0, 0.01), m.d - 0.02)
    carcass(m, "22", 0.03, 0.5, m.d)
    m.box(m.main, (m.w - 0.05, 0.02, m.d - 0.04), y=1.78)
    m.add(m.metal, rod((-m.w / 2, 1.7, 0), (m.w / 2, 1.7, 0), 0.012))
    for x in spread(round(m.w / 0.11), m.w - 0.14):
        length = m.rng.choice((0.68, 0.78, 1.0))
        garment = box(0.06, length, 0.42, 0.03).turned(m.rng.uniform(-9, 9))
        m.add(m.rng.choice([WHITE, *MUTED]), garment.at(x, 1.63 - length))
        m.add(STEEL, rod((x, 1.62, 0), (x, 1.72, 0), 0.004))
    for x in spread(3, m.w - 0.1):
        m.box(m.rng.choice(MUTED), (m.w / 3 - 0.1, 0.2, 0.36), x, 1.8)


def _table(m: Model, top: float, is_round: bool = False) -> None:
    thick = 0.014 if m.main == GLASS else 0.04
    support = m.wood if m.style.legs in ("splayed", "block", "turned") else m.metal
    if not is_round:
        m.box(m.main, (m.w, thick, m.d), y=top - thick, radius=0.012)
        legs(m, m.w - 0.06, m.d - 0.06, top - thick)
        for side in SIDES:
            m.box(support, (m.w - 0.22, 0.04, 0.02), 0, top - thick - 0.04, side * (m.d / 2 - 0.09))
        return
    r = m.d / 2
    m.add(m.main, cylinder(r, thick, 28).scaled(m.w / m.d, 1, 1).at(y=top - thick))
    if support == m.metal:
        stem = [
            (0.55 * r, 0),
            (0.5 * r, 0.02),
            (0.04, 0.07),
            (0.025, top / 2),
            (0.05, top - 0.08),
            (0.3 * r, top - thick),
        ]
        m.add(support, lathe(stem).scaled(m.w / m.d, 1, 1))
    else:
        leg = rod((0, 0, 0.85 * r), (0, top - thick, 0.55 * r), 0.014, 0.024)
        m.add(support, *(leg.turned(yaw).scaled(m.w / m.d, 1, 1) for yaw in range(45, 360, 90)))


def dining_table(m: Model) -> None:
    _table(m, TABLE_HEIGHT, m.w == m.d)
    vase(m, 0.19, (0, TABLE_HEIGHT, 0), stems=8)
    plate = lathe([(0.07, 0), (0.125, 0.018), (0.08, 0.008), (0, 0.008)], 14)
    for x in spread(max(1, int(m.w / 0.58)), m.w - 0.1):
        m.add(WHITE, *(plate.at(x, TABLE_HEIGHT, side * (m.d / 2 - 0.17)) for side in SIDES))


def coffee_table(m: Model) -> None:
    _table(m, 0.4, m.variant == 1)
    pile(m, (-0.2, 0.4, 0.02))
    if m.variant:
        vase(m, 0.12, (0.2, 0.4, 0), stems=6)
    else:
        fruit_bowl(m, (0.24, 0.4, 0))


def side_table(m: Model) -> None:
    _table(m, m.h, m.spec.kind == "end table")


def _writing_table(m: Model) -> None:
    legs(m, m.w, m.d - 0.03, TABLE_HEIGHT - 0.16)
    carcass(m, "11", TABLE_HEIGHT - 0.16, TABLE_HEIGHT, m.d)


def desk(m: Model) -> None:
    _writing_table(m)
    y, x = TABLE_HEIGHT, m.w / 2 - 0.14
    m.box(STEEL, (0.32, 0.012, 0.22), 0, y, 0.06)
    m.add(STEEL, box(0.32, 0.22, 0.008).turned(pitch=-14).at(0, y + 0.01, -0.05))
    m.add(
        Paint("#3c5878", "hills", "#f0c070"),
        panel(0.3, 0.19).at(0, 0.02, 0.006).turned(pitch=-14).at(0, y + 0.01, -0.05),
    )
    pile(m, (0.04 - x, y, 0))
    m.add(BLACK, cylinder(0.06, 0.015, 10).at(x, y, -0.15))
    m.add(BLACK, tube([(x, y, -0.15), (x + 0.03, y + 0.25, -0.2), (x - 0.1, y + 0.4, -0.08)], 0.007))
    m.add(m.metal, lathe([(0.065, 0), (0.05, 0.06), (0, 0.09)], 10).two_sided().at(x - 0.1, y + 0.32, -0.08))


def dressing_table(m: Model) -> None:
    _writing_table(m)
    z = 0.02 - m.d / 2
    m.add(m.metal, cylinder(0.3, 0.02, 28).turned(pitch=90).at(0, TABLE_HEIGHT + 0.3, z))
    m.add(MIRROR, cylinder(0.28, 0.004, 28).turned(pitch=90).at(0, TABLE_HEIGHT + 0.3, z + 0.02))
    vase(m, 0.13, (0.38 * m.w, TABLE_HEIGHT, 0), stems=5)
    for index, paint in enumerate(MUTED[:3]):
        m.add(paint, cylinder(0.02, 0.06 + 0.025 * index, 8).at(0.06 * index - 0.42 * m.w, TABLE_HEIGHT))
