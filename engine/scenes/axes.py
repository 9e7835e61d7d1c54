"""The ways up and the units that a scene file can have. Light enough for the command line to import."""

from typing import Literal

Up = Literal["y", "z", "-z"]
Units = Literal["m", "cm", "mm", "in", "ft"]

METRES: dict[Units, float] = {"m": 1, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
UNIT_NAMES: dict[Units, str] = {"m": "metres", "cm": "centimetres", "mm": "millimetres", "in": "inches", "ft": "feet"}
