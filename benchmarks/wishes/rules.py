"""What a right result must hold, checked on the raw inventories with none of the product's own vocabulary.

A line of a wish set is `WISH => RULE; RULE`, with `\\n` for a line break in the wish. A rule is
`[QUALITY ...] THING [@ROOMS] [COUNT]`, where `|` joins alternatives, a capitalised name is a 3D-FRONT room type, and a
count is `2`, `2+` or `2-3` (default `1+`). JSON Lines files with `wish` and the expanded rules as `must` are read too.
"""

import json
import re
from pathlib import Path
from typing import Any

Rule = dict[str, Any]

ROOMS = {
    "bedrooms": ["Bedroom", "BedRoom", "MasterBedroom", "SecondBedroom", "KidsRoom", "ElderlyRoom", "NannyRoom"],
    "bathrooms": ["Bathroom", "BathRoom", "MasterBathroom", "SecondBathroom"],
    "living": ["LivingRoom", "LivingDiningRoom"],
}
PIECES = {
    "armchair": ["armchair"],
    "barstool": ["Barstool"],
    "bed": ["King-size Bed", "Single bed", "Kids Bed"],
    "bookcase": ["Bookcase / jewelry Armoire"],
    "ceiling": ["Ceiling Lamp"],
    "coffee": ["Coffee Table"],
    "desk": ["Desk"],
    "dining": ["Dining Table"],
    "diningchair": ["Dining Chair"],
    "drawers": ["Drawer Chest / Corner cabinet"],
    "dressing": ["Dressing Table"],
    "dressingchair": ["Dressing Chair"],
    "kidsbed": ["Kids Bed"],
    "king": ["King-size Bed"],
    "loungechair": ["Lounge Chair / Cafe Chair / Office Chair"],
    "loveseat": ["Loveseat Sofa"],
    "nightstand": ["Nightstand"],
    "pendant": ["Pendant Lamp"],
    "roundend": ["Round End Table"],
    "sectional": ["L-shaped Sofa"],
    "shelf": ["Shelf"],
    "side": ["Corner/Side Table"],
    "sideboard": ["Sideboard / Side Cabinet / Console Table"],
    "single": ["Single bed"],
    "sofa": ["Three-Seat / Multi-seat Sofa", "Loveseat Sofa", "L-shaped Sofa"],
    "stool": ["Footstool / Sofastool / Bed End Stool / Stool"],
    "threeseat": ["Three-Seat / Multi-seat Sofa"],
    "tvstand": ["TV Stand"],
    "wardrobe": ["Wardrobe"],
    "wine": ["Wine Cabinet"],
}
QUALITIES = {
    "material": {
        "composite": ["Composite Board"],
        "fabric": ["Cloth", "Rough Cloth"],
        "leather": ["Leather", "Smooth Leather"],
        "rattan": ["Bamboo Rattan"],
        "solidwood": ["Solid Wood"],
        "wood": ["Wood", "Solid Wood", "Plywood"],
        **{name.lower(): [name] for name in ("Glass", "Marble", "Metal", "Plywood", "Stone", "Suede")},
    },
    "style": {
        "country": ["American Country"],
        "european": ["European", "European Classic"],
        "luxury": ["Light Luxury"],
        "mingqing": ["Ming Qing"],
        "newchinese": ["New Chinese"],
        "retro": ["Vintage/Retro"],
        "southeast": ["Southeast Asia"],
        **{name.lower(): [name] for name in ("Chinoiserie", "Industrial", "Japanese", "Korean", "Mediterranean")},
        **{name.lower(): [name] for name in ("Minimalist", "Modern", "Neoclassical", "Nordic")},
    },
    "theme": {
        "cartoon": ["Cartoon"],
        "floral": ["Floral"],
        "goldfoil": ["Gold Foil"],
        "striped": ["Striped Grid"],
        "wroughtiron": ["Wrought Iron"],
    },
}
RULE = re.compile(r"(?P<words>.+?)(?: @(?P<rooms>\S+))?(?: (?P<low>\d+)(?P<open>\+)?(?:-(?P<high>\d+))?)?")


def read_wishes(path: Path) -> list[tuple[str, list[Rule]]]:
    lines = [line for line in path.read_text(encoding="utf-8").splitlines() if line and not line.startswith("#")]
    if path.suffix == ".jsonl":
        return [(record["wish"], record["must"]) for record in map(json.loads, lines)]
    pairs = (line.split(" => ") for line in lines)
    return [(wish.replace("\\n", "\n"), [_expand(rule) for rule in rules.split("; ")]) for wish, rules in pairs]


def satisfies(home: dict[str, Any], rules: list[Rule]) -> bool:
    """`home` is a line of `apartments.jsonl.xz`."""
    counts = ((_count(home, rule), rule) for rule in rules)
    return all(rule["min"] <= count and (rule["max"] is None or count <= rule["max"]) for count, rule in counts)


def _count(home: dict[str, Any], rule: Rule) -> int:
    if "rooms" in rule:
        return sum(room_type in rule["rooms"] for room_type in home["room_types"])
    rooms = [room for room in home["rooms"] if "in" not in rule or room["type"] in rule["in"]]
    wanted = rule["furniture"].items()
    return sum(all(piece[key] in values for key, values in wanted) for room in rooms for piece in room["furniture"])


def _expand(shorthand: str) -> Rule:
    match = RULE.fullmatch(shorthand)
    assert match
    *qualities, thing = match["words"].split()
    high = None if match["open"] or not match["low"] else int(match["high"] or match["low"])
    rule: Rule = {"min": int(match["low"] or 1), "max": high}
    if thing in ROOMS or thing[0].isupper():
        return rule | {"rooms": _rooms(thing)}
    furniture = {} if thing == "any" else {"category": [name for key in thing.split("|") for name in PIECES[key]]}
    for quality in qualities:
        keys = quality.split("|")
        field = next(field for field, table in QUALITIES.items() if keys[0] in table)
        furniture[field] = [name for key in keys for name in QUALITIES[field][key]]
    return rule | {"furniture": furniture} | ({"in": _rooms(match["rooms"])} if match["rooms"] else {})


def _rooms(names: str) -> list[str]:
    return [room for name in names.split("|") for room in ROOMS.get(name, [name])]
