"""The table of furniture: how each kind is built, how much room it takes, and how it is labelled."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from engine.generator.furniture import beds, decor, fittings, seating, storage
from engine.generator.modelling.model import Model, Spec
from engine.generator.modelling.shapes import Vector
from engine.generator.modelling.styles import STYLES, RoomLook

CEILING = 2.6


@dataclass(frozen=True)
class PieceKind:
    """`finish` says which of a room's materials and colours it takes; `access` is the free space it needs in front."""

    category: str
    build: Callable[[Model], None]
    size: Vector
    finish: str
    variants: int = 1
    access: float = 0
    lift: float = 0


_NIGHTSTAND = partial(storage.cabinet, 0.52, ("2", "1"))
_TV_STAND = partial(storage.cabinet, 0.5, ("DOD", "1111"))
_SIDEBOARD = partial(storage.cabinet, 0.8, ("D3D", "DDDD"))
_CHEST = partial(storage.cabinet, 0.85, ("33", "3"))
_STOOL = "Footstool / Sofastool / Bed End Stool / Stool"
_CHAIR = "Lounge Chair / Cafe Chair / Office Chair"

KIT = {
    "sofa": PieceKind("Three-Seat / Multi-seat Sofa", seating.sofa, (2.3, 0.88, 0.92), "main", 2),
    "loveseat": PieceKind("Loveseat Sofa", seating.sofa, (1.65, 0.88, 0.92), "main"),
    "sectional": PieceKind("L-shaped Sofa", seating.sofa, (2.7, 0.88, 1.6), "main", 2),
    "armchair": PieceKind("armchair", seating.sofa, (0.82, 0.88, 0.82), "accent"),
    "chair": PieceKind("Dining Chair", seating.chair, (0.46, 0.88, 0.52), "chair"),
    "office chair": PieceKind(_CHAIR, seating.office_chair, (0.56, 0.96, 0.56), "accent"),
    "garden chair": PieceKind(_CHAIR, seating.garden_chair, (0.64, 0.82, 0.62), "rattan"),
    "dressing chair": PieceKind("Dressing Chair", seating.stool, (0.4, 0.46, 0.4), "accent"),
    "barstool": PieceKind("Barstool", seating.stool, (0.36, 0.68, 0.36), "accent"),
    "bench": PieceKind(_STOOL, seating.stool, (1.2, 0.45, 0.4), "accent", 1, 0.55),
    "double bed": PieceKind("King-size Bed", beds.bed, (1.8, 1.2, 2.15), "bed", 3),
    "single bed": PieceKind("Single bed", beds.bed, (1.15, 1.1, 2.05), "bed", 2, 0.4),
    "kids bed": PieceKind("Kids Bed", beds.bed, (1.1, 1.05, 2.0), "bed", 1, 0.4),
    "bunk bed": PieceKind("Bunk Bed", beds.bunk_bed, (1.05, 1.8, 2.0), "bed", 1, 0.5),
    "nightstand": PieceKind("Nightstand", _NIGHTSTAND, (0.46, 0.52, 0.4), "case", 2, 0.5),
    "tv stand": PieceKind("TV Stand", _TV_STAND, (1.8, 0.5, 0.4), "case", 2, 0.45),
    "sideboard": PieceKind("Sideboard / Side Cabinet / Console Table", _SIDEBOARD, (1.4, 1.2, 0.4), "case", 2, 0.55),
    "chest": PieceKind("Drawer Chest / Corner cabinet", _CHEST, (0.95, 1.24, 0.44), "case", 2, 0.55),
    "wardrobe": PieceKind("Wardrobe", storage.wardrobe, (1.9, 2.2, 0.58), "case", 2, 0.55),
    "bookcase": PieceKind("Bookcase / jewelry Armoire", storage.bookcase, (0.9, 1.95, 0.34), "case", 2, 0.6),
    "shelf": PieceKind("Shelf", storage.shelf, (0.8, 1.55, 0.32), "case", 1, 0.55),
    "wine cabinet": PieceKind("Wine Cabinet", storage.wine_cabinet, (0.85, 1.9, 0.4), "case", 1, 0.55),
    "clothes rack": PieceKind("Clothes Rack", storage.clothes_rack, (1.4, 2.15, 0.52), "case", 1, 0.6),
    "desk": PieceKind("Desk", storage.desk, (1.3, 1.18, 0.6), "case"),
    "dressing table": PieceKind("Dressing Table", storage.dressing_table, (1.0, 1.36, 0.44), "case"),
    "dining table": PieceKind("Dining Table", storage.dining_table, (1.4, 1.15, 0.88), "top"),
    "round table": PieceKind("Dining Table", storage.dining_table, (1.05, 1.15, 1.05), "top"),
    "coffee table": PieceKind("Coffee Table", storage.coffee_table, (1.05, 0.66, 0.6), "top", 2),
    "side table": PieceKind("Corner/Side Table", storage.side_table, (0.42, 0.52, 0.42), "top"),
    "end table": PieceKind("Round End Table", storage.side_table, (0.46, 0.52, 0.46), "top"),
    "base cabinet": PieceKind("Kitchen Cabinet", fittings.kitchen_cabinet, (1.0, 1.22, 0.6), "kitchen", 2),
    "full cabinet": PieceKind("Kitchen Cabinet", fittings.kitchen_cabinet, (1.0, 2.25, 0.6), "kitchen", 2),
    "sink": PieceKind("Sink", fittings.kitchen_sink, (0.9, 1.22, 0.6), "kitchen", 1, 0.8),
    "stove": PieceKind("Stove", fittings.stove, (0.7, CEILING, 0.6), "kitchen", 1, 0.8),
    "fridge": PieceKind("Fridge", fittings.refrigerator, (0.7, 1.85, 0.66), "appliance", 1, 0.7),
    "island": PieceKind("Kitchen Island", fittings.island, (1.3, 1.25, 0.7), "kitchen"),
    "bathtub": PieceKind("Bathtub", fittings.bathtub, (1.7, 0.82, 0.8), "white", 2, 0.5),
    "shower": PieceKind("Shower", fittings.shower, (0.95, 2.1, 0.95), "fitting", 1, 0.55),
    "toilet": PieceKind("Toilet", fittings.toilet, (0.7, 0.8, 0.68), "white", 1, 0.55),
    "vanity": PieceKind("Vanity", fittings.vanity, (0.8, 1.05, 0.48), "case", 2, 0.6),
    "washer": PieceKind("Washing Machine", fittings.washing_machine, (0.6, 1.0, 0.6), "white", 1, 0.6),
    "mirror": PieceKind("Mirror", fittings.mirror, (0.75, 0.75, 0.03), "fitting", 2, 0.5, 1.15),
    "tall mirror": PieceKind("Mirror", fittings.mirror, (0.6, 1.6, 0.03), "fitting", 1, 0.7, 0.3),
    "towel rail": PieceKind("Towel Rail", fittings.towel_rail, (0.5, 0.9, 0.08), "decor", 1, 0.4, 0.7),
    "pendant": PieceKind("Pendant Lamp", decor.pendant, (0.72, 0.62, 0.72), "fitting", lift=CEILING - 0.62),
    "ceiling lamp": PieceKind("Ceiling Lamp", decor.ceiling_lamp, (0.44, 0.11, 0.44), "fitting", lift=CEILING - 0.11),
    "floor lamp": PieceKind("Floor Lamp", decor.standing_lamp, (0.42, 1.6, 0.42), "fitting"),
    "table lamp": PieceKind("Table Lamp", decor.standing_lamp, (0.28, 0.46, 0.28), "lamp", lift=0.52),
    "rug": PieceKind("Rug", decor.rug, (2.4, 0.012, 1.7), "rug", 2),
    "dining rug": PieceKind("Rug", decor.rug, (2.5, 0.012, 2.3), "rug"),
    "mat": PieceKind("Rug", decor.rug, (0.8, 0.012, 0.5), "rug"),
    "curtain": PieceKind("Curtain", decor.curtain, (2.4, 2.48, 0.12), "drapes", 2),
    "picture": PieceKind("Picture", decor.picture, (1.3, 0.75, 0.03), "art", 3, 0.6, 1.3),
    "print": PieceKind("Picture", decor.picture, (0.6, 0.75, 0.03), "art", 3, 0.6, 1.3),
    "plant": PieceKind("Plant", decor.plant, (0.56, 1.5, 0.56), "none", 3),
    "tv": PieceKind("TV", decor.television, (1.25, 0.78, 0.2), "none", lift=0.5),
    "piano": PieceKind("Piano", decor.piano, (1.45, 1.3, 0.6), "piano"),
    "fireplace": PieceKind("Fireplace", decor.fireplace, (1.3, 1.3, 0.42), "fitting", 1, 0.7),
    "toy": PieceKind("Toy", decor.toy, (0.6, 0.53, 0.52), "none"),
}

_GROUPS = {  # 3D-FUTURE's super-categories, by how a category ends
    "Sofa": ("Sofa", "armchair", "Stool"),
    "Chair": ("Chair", "Barstool"),
    "Bed": ("Bed", "bed"),
    "Lighting": ("Lamp",),
    "Table": ("Dining Table", "Dressing Table", "Desk"),
    "Cabinet/Shelf/Desk": ("Table", "Nightstand", "Stand", "Cabinet", "cabinet", "Wardrobe", "Armoire", "Shelf"),
}
_PATTERN_THEMES = {"stripes": "Lines", "plaid": "Striped Grid", "floral": "Floral", "stars": "Cartoon"}
_FRONT_THEMES = {"slats": "Wooden Vertical Texture", "inlay": "Gold Foil", "louvre": "Lines"}
_HEADBOARD_THEMES = {"iron": "Wrought Iron", "tufted": "Soft Case", "channel": "Soft Case"}


def specify(name: str, look: RoomLook, width: float | None = None) -> Spec:
    """The model of kind `name` for a room with that look."""
    kind = KIT[name]
    variant = (look.taste // (1 + list(KIT).index(name))) % kind.variants
    size = (width or kind.size[0], *kind.size[1:])
    return Spec(name, size, variant, *_finish(kind.finish, variant, look))


def _finish(finish: str, variant: int, look: RoomLook) -> tuple[str | None, ...]:
    """Style, material, colour and accent. What does not show stays unset, so that more homes share the model."""
    name, style = look.style, STYLES[look.style]
    soft = (name, look.cover, look.accent, look.main)
    return {
        "main": (name, look.cover, look.main, look.accent),
        "accent": soft,
        "chair": soft if style.chair == "padded" else (name, "Wood", style.timber_colour, look.main),
        "rattan": (name, "Bamboo Rattan", "Beige", look.main),
        "bed": (name, beds.HEADBOARD_MATERIALS.get(style.headboard, look.cover), look.main, look.accent),
        "case": (name, *look.case),
        "top": (name, look.top[0], look.top[1] or None),
        "kitchen": (name, "Wood" if look.kitchen == style.timber_colour else "Composite Board", look.kitchen),
        "appliance": (None, "Metal", "Grey" if style.handles == "bar" else "White"),
        "white": (None, None, "White"),
        "piano": (None, None, "Black"),
        "fitting": (name,),
        "lamp": (name, None, None, look.accent),
        "decor": (name, "Metal", None, look.accent),
        "art": (name, None, look.main if look.main not in ("White", "Cream") else look.accent, "Orange"),
        "rug": (name, "Cloth", "Beige", "Brown") if variant else (name, "Cloth", look.accent, look.main),
        "drapes": (None, "Cloth", look.main if variant else "Cream"),
        "none": (),
    }[finish]


def labels(spec: Spec) -> dict[str, str | None]:
    """Its row of model_info.json."""
    category = KIT[spec.kind].category
    return {
        "model_id": spec.jid,
        "super-category": next((name for name, words in _GROUPS.items() if category.endswith(words)), "Others"),
        "category": category,
        "style": spec.style,
        "theme": _theme(spec),
        "material": spec.material,
        "colour": spec.colour,
    }


def _theme(spec: Spec) -> str | None:
    """Only where the model shows it."""
    if spec.style is None:
        return None
    kind, style = KIT[spec.kind], STYLES[spec.style]
    if spec.material == "Marble":
        return "Granite Texture"
    if kind.finish in ("case", "kitchen") and spec.kind != "shelf" and (spec.kind, spec.variant) != ("bookcase", 0):
        return _FRONT_THEMES.get(style.fronts)
    if kind.finish == "bed":
        printed = _PATTERN_THEMES.get(style.textile) if beds.has_printed_duvet(spec) else None
        return printed or _HEADBOARD_THEMES.get(style.headboard)
    return _PATTERN_THEMES.get(style.rug) if spec.kind.endswith("rug") and spec.variant == 0 else None


def build(spec: Spec) -> Model:
    model = Model(spec)
    KIT[spec.kind].build(model)
    return model
