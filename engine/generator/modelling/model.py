"""A piece of furniture as painted shapes, and as the OBJ and texture atlas that 3D-FUTURE stores."""

import random
import uuid
from dataclasses import astuple, dataclass
from functools import cached_property

import numpy as np
from PIL import Image

from engine.generator.modelling import shapes
from engine.generator.modelling.shapes import Shape, Vector
from engine.generator.modelling.styles import COLOURS, STYLES
from engine.generator.modelling.textures import PATTERNS, Paint, blend, rgb, tile

WHITE = Paint("#f6f5f1")
BLACK = Paint("#1d1d1f")
STEEL = Paint("#a9adb1")
LINEN = Paint("#f4f1ea", "cloth")
GLASS = Paint("#cfe3e6", group="glass")
GLOW = Paint("#fff6e6", group="glow")
MIRROR = Paint("#a9bcc4", "sheen", "#eef4f5")

MATERIAL_PATTERNS = {"Cloth": "cloth", "Leather": "leather", "Suede": "suede", "Bamboo Rattan": "cane"}
# Round sizes put many values on a rounding tie or at zero, where the last bit of a sine would decide the text.
TIE_BREAK = 1.3e-8
MARGIN = 8  # pixels around each tile, so that distant surfaces do not pick up their neighbours' colours


@dataclass(frozen=True)
class Spec:
    """All that a model depends on."""

    kind: str
    size: Vector
    variant: int
    style: str | None = None
    material: str | None = None
    colour: str | None = None
    accent: str | None = None

    @cached_property
    def jid(self) -> str:
        return str(uuid.uuid5(uuid.NAMESPACE_OID, repr(astuple(self))))


class Model:
    """What a builder works with: the size to fill, the style, the paints, and the parts so far."""

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.w, self.h, self.d = spec.size
        self.variant = spec.variant
        self.style = STYLES[spec.style or "Modern"]
        self.rng = random.Random(spec.jid)
        self.parts: dict[Paint, list[Shape]] = {}

        self.colour, second = COLOURS[spec.colour or "White"], COLOURS[spec.accent or "Beige"]
        self.wood, self.metal = Paint(self.style.timber, "wood"), Paint(self.style.metal)
        self.cloth, self.accent = Paint(self.colour, "cloth"), Paint(second, "cloth")
        self.patterned = Paint(second, self.style.textile, self.colour)
        veins = "#cfc8b8" if spec.colour == "Black" else "#85817c"
        special = {"Wood": self.wood, "Glass": GLASS, "Marble": Paint(self.colour, "marble", veins)}
        material = spec.material or ""
        self.main = special.get(material, Paint(self.colour, MATERIAL_PATTERNS.get(material, "plain")))
        self.shadow = Paint(blend(self.main.colour, "#000000", 0.65))

    def add(self, paint: Paint, *parts: Shape) -> None:
        self.parts.setdefault(paint, []).extend(parts)

    def box(self, paint: Paint, size: Vector, x: float = 0, y: float = 0, z: float = 0, radius: float = 0) -> None:
        """Add a box whose underside is centred on (x, y, z)."""
        self.add(paint, shapes.box(*size, radius).at(x, y, z))

    def bake(self) -> tuple[str, Image.Image]:
        """The OBJ's text and its atlas: a column of plain swatches, then the textured tiles side by side."""
        plain = [paint for paint in self.parts if paint.pattern == "plain"]
        tiles = {paint: tile(paint) for paint in self.parts if paint.pattern != "plain"}
        height = max([4 * len(plain), *(len(pixels) for pixels in tiles.values())]) + 2 * MARGIN
        swatches = np.zeros((height, MARGIN, 3), np.uint8) + np.uint8(128)
        columns = [swatches]
        groups: dict[str, Shape] = {}
        for paint, parts in self.parts.items():
            shape = shapes.join(parts)
            if paint in tiles:
                size, left = len(tiles[paint]), sum(column.shape[1] for column in columns) + MARGIN
                columns.append(np.pad(tiles[paint], ((height - size - MARGIN, MARGIN), (MARGIN,) * 2, (0, 0)), "edge"))
                uv = np.concatenate([self._fit(part.uv, PATTERNS[paint.pattern].span) for part in parts])
                uv = uv * size + (left, MARGIN)
            else:
                row = 4 * plain.index(paint)
                swatches[row:] = rgb(paint.colour)
                uv = np.tile((MARGIN / 2, height - row - 2), (len(shape.points), 1))
            groups[f"{paint.group}_{len(groups)}"] = Shape(shape.points, shape.normals, uv, shape.faces)
        atlas = Image.fromarray(np.hstack(columns))
        return _obj_text(groups, atlas.size), atlas

    def _fit(self, uv: np.ndarray, span: float) -> np.ndarray:
        """An atlas cannot repeat: a small part takes some patch of the tile, and a large one stretches it."""
        low = uv.min(axis=0)
        extent = uv.max(axis=0) - low
        cover = np.maximum(extent, max(span, 1e-6))
        return (uv - low + (cover - extent) * self.rng.random()) / cover


def _obj_text(groups: dict[str, Shape], atlas_size: tuple[int, int]) -> str:
    whole = shapes.join(list(groups.values()))
    text = [
        _lines("v %.4f %.4f %.4f\n", whole.points),
        _lines("vt %.4f %.4f\n", whole.uv / atlas_size),
        _lines("vn %.2f %.2f %.2f\n", whole.normals),
    ]
    first = 1
    for name, shape in groups.items():
        a, b, c = shape.points[shape.faces.T]
        faces = shape.faces[np.linalg.norm(np.cross(b - a, c - a), axis=1) > 1e-9]  # lathes have empty faces
        text += [f"g {name}\n", _lines("f %d/%d/%d %d/%d/%d %d/%d/%d\n", (faces + first).repeat(3, axis=1))]
        first += len(shape.points)
    return "".join(text)


def _lines(line: str, rows: np.ndarray) -> str:
    return line * len(rows) % tuple((rows if rows.dtype.kind == "i" else rows + TIE_BREAK).ravel().tolist())
