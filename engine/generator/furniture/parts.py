"""What many pieces share: legs, door and drawer fronts, and the things that people leave on top."""

from dataclasses import replace
from itertools import product

from engine.generator.modelling.model import WHITE, Model
from engine.generator.modelling.shapes import Vector, ball, box, cylinder, lathe, panel, pillow, rod
from engine.generator.modelling.styles import COLOURS
from engine.generator.modelling.textures import Paint, blend

SIDES = (-1, 1)
CANE = Paint("#d9b981", "cane")
LEAVES = (Paint("#3f6b39"), Paint("#568445"), Paint("#2f5a35"))
MUTED = [Paint(colour) for colour in ("#e8e1d2", "#34465e", "#a8553f", "#c9a45a", "#5f7764", "#3a3a3c", "#b9b2a6")]
BRIGHT = [Paint(blend(COLOURS[name], "#ffffff", 0.25)) for name in ("Yellow", "Blue", "Pink", "Teal", "Orange")]
TURNING = [(0.45, 0), (0.7, 0.08), (0.5, 0.14), (1, 0.58), (0.55, 0.68), (1.05, 0.74), (0.7, 0.8), (1, 0.84), (1, 1)]


def spread(count: int, width: float) -> list[float]:
    """The centres of `count` equal shares of a centred `width`."""
    return [width * ((index + 0.5) / count - 0.5) for index in range(count)]


def legs(m: Model, width: float, depth: float, height: float, x: float = 0, z: float = 0) -> None:
    """The style's legs, under a top of that width and depth."""
    kind, dx, dz = m.style.legs, width / 2 - 0.04, depth / 2 - 0.04
    thick = 0.034 if width > 0.7 else 0.022
    if kind == "plinth" and height < 0.25:
        m.box(m.shadow, (width - 0.1, height, depth - 0.1), x, 0, z)
        return
    for i, k in product(SIDES, SIDES):
        foot = (x + i * dx, 0, z + k * dz)
        if kind == "splayed":
            lean = min(0.12 * height + 0.02, 0.15 * width)
            m.add(m.wood, rod(foot, (foot[0] - i * lean, height, foot[2] - k * lean / 2), 0.012, 0.8 * thick))
        elif kind == "turned":
            m.add(m.wood, lathe([(thick * r, height * y) for r, y in TURNING], 8).at(*foot))
        elif kind == "block":
            m.box(m.wood, (1.6 * thick, height, 1.6 * thick), *foot)
        elif kind == "frame":
            m.box(m.metal, (0.03, height, 0.03), *foot)
            m.box(m.metal, (0.028, 0.028, dz), foot[0], 0, z + k * dz / 2)
        else:
            m.add(m.metal, rod(foot, (foot[0], height, foot[2]), 0.011, 0.018))


def frame(m: Model, paint: Paint, width: float, height: float, bar: float, at: Vector, depth: float = 0.012) -> None:
    x, y, z = at
    for side in SIDES:
        m.box(paint, (bar, height, depth), x + side * (width - bar) / 2, y, z)
        m.box(paint, (width - 2 * bar, bar, depth), x, y + (side > 0) * (height - bar), z)


def front(m: Model, width: float, height: float, at: Vector, grip: tuple[float, float] = (0, 0.5)) -> None:
    """A door or drawer. `grip` is the handle's side (0 for a drawer) and its share of the height."""
    x, y, z = at
    kind, width, height = m.style.fronts, width - 0.008, height - 0.008
    m.box(m.rng.choice([*BRIGHT, m.main]) if kind == "rainbow" else m.main, (width, height, 0.016), x, y, z + 0.008)
    border = min(0.055, height / 5)
    if kind in ("shaker", "cane", "louvre", "slats"):
        frame(m, m.main, width, height, border, (x, y, z + 0.02), 0.01)
        recess = Paint(blend(m.main.colour, "#000000", 0.09), m.main.pattern)
        insets = {"shaker": recess, "cane": CANE if m.main == m.wood else recess}
        inset = panel(width - 2 * border, height - 2 * border).at(x, y + border, z + 0.018)
        if kind == "shaker" and height > width:  # the grain follows the longer side
            inset = replace(inset, uv=inset.uv[:, ::-1])
        m.add(insets.get(kind, Paint(m.main.colour, kind)), inset)
    elif kind == "steel":
        frame(m, m.metal, width, height, 0.018, (x, y, z + 0.018), 0.006)
    elif kind == "inlay":
        frame(m, m.metal, width - border, height - border, 0.009, (x, y + border / 2, z + 0.017), 0.004)
    _handle(m, (x + grip[0] * (width / 2 - 0.045), y + grip[1] * height, z + 0.03), bool(grip[0]), height)


def _handle(m: Model, at: Vector, upright: bool, height: float) -> None:
    x, y, z = at
    if m.style.handles == "bar":
        size = (0.013, min(0.32, height / 4), 0.026) if upright else (0.15, 0.013, 0.026)
        m.box(m.metal, size, x, y - size[1] / 2, z - 0.003)
    elif m.style.handles == "knob":
        m.add(m.metal, ball(0.016, 6).at(x, y, z - 0.002))
    elif m.style.handles == "plate":
        m.add(m.metal, cylinder(0.04 if upright else 0.024, 0.014, 10).turned(pitch=90).at(x, y, z - 0.014))


def cushion(m: Model, paint: Paint, size: float, at: Vector, yaw: float = 0) -> None:
    m.add(paint, pillow(size, size * 0.92, size * 0.36).turned(yaw, -20, m.rng.uniform(-4, 4)).at(*at))


def books(m: Model, width: float, tallest: float, at: Vector) -> None:
    """A row of books, from `at` to the right."""
    x, y, z = at
    while x < at[0] + width - 0.05:
        thick, height = m.rng.choice((0.028, 0.036, 0.048)), round(tallest * m.rng.uniform(0.72, 1), 2)
        m.box(
            m.rng.choice(BRIGHT if m.spec.style == "Kids" else MUTED),
            (thick - 0.003, height, 0.17),
            x + thick / 2,
            y,
            z,
        )
        x += thick


def pile(m: Model, at: Vector) -> None:
    for level in range(m.rng.randint(2, 3)):
        book = box(0.25 - 0.02 * level, 0.026, 0.18).turned(m.rng.uniform(-14, 14))
        m.add(m.rng.choice(MUTED), book.at(*at).at(y=0.026 * level))


def vase(m: Model, height: float, at: Vector, stems: int = 0) -> None:
    """With stems, it is twice as tall."""
    outline = [(0.17, 0), (0.3, 0.2), (0.31, 0.45), (0.13, 0.8), (0.15, 1), (0, 0.9)]
    m.add(m.rng.choice([WHITE, *MUTED[:5]]), lathe([(r * height, y * height) for r, y in outline], 10).at(*at))
    bloom = Paint(m.rng.choice(("#f4eee2", "#e8b4b8", "#e9c556")))
    for index in range(stems):
        length, pose = height * m.rng.uniform(0.7, 1), (137 * index, m.rng.uniform(6, 24))
        stem, flower = rod((0, 0, 0), (0, length, 0), 0.003), ball(0.11 * height, 5).at(y=length)
        for paint, part in ((LEAVES[0], stem), (bloom if index % 3 else LEAVES[1], flower)):
            m.add(paint, part.turned(*pose).at(*at).at(y=0.85 * height))


def fruit_bowl(m: Model, at: Vector) -> None:
    m.add(WHITE, lathe([(0.05, 0), (0.11, 0.03), (0.135, 0.07), (0.1, 0.035), (0, 0.02)], 12).at(*at))
    fruit = Paint(m.rng.choice(("#e5922b", "#9db83f", "#b9362b")))
    m.add(fruit, *(ball(0.038, 6).at(0.05, 0.07).turned(yaw).at(*at) for yaw in (0, 90, 180, 270)))
