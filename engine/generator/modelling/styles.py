"""The tables of styles.toml, and the choices that one room makes from them."""

import random
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.generator.modelling.textures import Paint


@dataclass(frozen=True)
class Style:
    timber: str
    timber_colour: str  # the word for it
    metal: str
    legs: str
    fronts: str  # of doors and drawers
    handles: str
    arms: str  # of sofas
    chair: str  # the back of a dining chair
    headboard: str
    lamp: str
    textile: str  # the pattern of cushions and wallpaper
    rug: str
    covers: Sequence[str]  # upholstery materials
    cases: Sequence[Sequence[str]]  # material and colour of cabinets
    tops: Sequence[Sequence[str]]  # material and colour of tables
    palettes: Sequence[Sequence[str]]  # main and accent colour
    walls: Sequence[str]
    features: Sequence[str]  # the wall behind a bed or sofa: a surface, `paint`, `wallpaper` or `none`
    floors: Sequence[str] = ()  # a style without floors furnishes single rooms, never a whole home
    kitchens: Sequence[str] = ()  # colours
    tiles: Sequence[Sequence[str]] = ()  # floor and wall of wet rooms
    wainscot: str | None = None


_TABLES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
COLOURS: dict[str, str] = _TABLES["colours"]
SURFACES = {name: Paint(*row) for name, row in _TABLES["surfaces"].items()}
STYLES = {name: Style(**row) for name, row in _TABLES["styles"].items()}
HOME_STYLES = [name for name, style in STYLES.items() if style.floors]


@dataclass(frozen=True)
class RoomLook:
    """What the pieces of one room have in common. `taste` picks among the variants of each."""

    style: str
    main: str
    accent: str
    cover: str
    case: Sequence[str]
    top: Sequence[str]
    kitchen: str
    taste: int


def choose_look(name: str, rng: random.Random) -> RoomLook:
    style = STYLES[name]
    main, accent = rng.choice(style.palettes)
    finishes = rng.choice(style.covers), rng.choice(style.cases), rng.choice(style.tops)
    return RoomLook(name, main, accent, *finishes, rng.choice(style.kitchens or ["White"]), rng.randrange(1 << 16))
