"""3D-FRONT in, `Scene` out."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from engine.homes.facts import Facts, Item, RoomFacts
from engine.homes.vocabulary.tables import COLOURS, FURNITURE, MATERIALS, ROOMS, STYLES, THEMES
from engine.scenes.formats.front.files import (
    Child,
    Furniture,
    Labels,
    Mesh,
    MeshMaterial,
    folder_in,
    read_front,
    read_labels,
)
from engine.scenes.formats.front.models import MODEL_FILE, read_model
from engine.scenes.formats.front.shell import Shell
from engine.scenes.geometry import bounds_of, moved, turned_and_scaled, unit
from engine.scenes.scene import Part, Role, Room, Scene, Surface, check_extent, check_triangles, counted
from engine.storage.errors import RoomlensError

MAX_PIECE_WIDTH = 12.0  # metres; a larger piece is in centimetres, or carries a huge shadow plane
MAX_PIECE_HEIGHT = 6.0
_NOT_FURNITURE = ("door/", "window/")  # titles of the entries that fill openings


def load_front(scene_json: Path, models: Path | None, textures: Path | None) -> Scene:
    """`models` is 3D-FUTURE-model and `textures` is 3D-FRONT-texture. Without them there are still facts and a plan."""
    front = read_front(scene_json)
    furniture, meshes, materials = _by_uid(front.furniture), _by_uid(front.mesh), _by_uid(front.material)
    shell, furnisher = Shell(textures), _Furnisher(scene_json.name, models)
    facts, room_ids, unmatched, plain = [], set(), 0, MeshMaterial()
    for number, entry in enumerate(front.scene.room):
        room_type = ROOMS.canonical(entry.type or "OtherRoom")
        room_id = entry.instanceid or room_type
        if room_id in room_ids:
            room_id = f"{room_id}-{number}"
        room_ids.add(room_id)

        own = [meshes[ref] for ref in dict.fromkeys(child.ref for child in entry.children) if ref in meshes]
        furnisher.count_triangles(sum(len(mesh.faces) // 3 for mesh in own))
        room = shell.add_room(room_id, room_type, [(mesh, materials.get(mesh.material, plain)) for mesh in own])
        others = [child for child in entry.children if child.ref not in meshes]
        placed = [(child, furniture[child.ref]) for child in others if child.ref in furniture]
        unmatched += len(others) - len(placed)
        items = furnisher.furnish(room_id, room, placed)
        if room:
            facts.append(RoomFacts(room_id, room_type, round(room.outline.area, 2), items or None))
    if not shell.rooms:
        raise RoomlensError(f"{scene_json.name} has no room with a floor.")

    check_extent(scene_json.name, shell.rooms, "3D-FRONT is read in metres.")
    building, openings = shell.finish()
    skipped = {"References that match nothing": unmatched, "Meshes with broken numbers": shell.broken_meshes}
    warnings = (*counted({**skipped, **furnisher.skipped}), *dict.fromkeys(furnisher.warnings))
    parts, missing = (*building, *furnisher.pieces), len(furnisher.missing_models) + len(shell.missing_textures)
    return Scene(scene_json.stem, tuple(shell.rooms), parts, tuple(openings), Facts(tuple(facts)), warnings, missing)


class _Furnisher:
    """Places furniture, and keeps account of what it had to leave out."""

    def __init__(self, name: str, models: Path | None) -> None:
        self.pieces: list[Part] = []
        self.skipped: Counter[str] = Counter()
        self.warnings: list[str] = []
        self.missing_models: set[str] = set()
        self._name, self._models, self._labels = name, models, read_labels(models)
        self._spots: set[tuple] = set()
        self._triangles = 0

    def count_triangles(self, more: int) -> None:
        self._triangles += more
        check_triangles(self._name, self._triangles)

    def furnish(self, room_id: str, room: Room | None, placed: list[tuple[Child, Furniture]]) -> tuple[Item, ...]:
        items: list[Item] = []
        for child, entry in placed:
            linear = _linear(child)
            if linear is None:
                self.skipped["Pieces with an invalid position, rotation or scale"] += 1
                continue
            spot = (entry.jid or entry.uid, *np.round(child.pos, 2), *np.round(linear, 2).flat)
            if spot in self._spots:
                self.skipped["Pieces repeated on one spot"] += 1
                continue
            self._spots.add(spot)
            item = _item(self._labels.get(entry.jid), entry)
            if surfaces := self._place(entry.jid, linear, np.array(child.pos), room):
                instance_id = child.instanceid or f"piece/{len(self.pieces)}"
                category, index = item.category if item else None, len(items) if item and room else None
                front, bounds = tuple(unit(linear[::2, 2])), bounds_of(surfaces)
                self.pieces.append(Part(Role.FURNITURE, room_id, surfaces, bounds, instance_id, category, index, front))
            if item:
                items.append(item)
        return tuple(items)

    def _place(self, jid: str, linear: np.ndarray, position: np.ndarray, room: Room | None) -> tuple[Surface, ...]:
        folder = folder_in(self._models, jid)
        model = read_model(folder) if folder else ()
        if not model:
            self.missing_models.add(jid)
        if not folder:
            self.skipped["Pieces without a model, not drawn"] += 1
            return ()
        if not model:
            self.warnings.append(f"Model {jid} is left out: its {MODEL_FILE} is unreadable")
            return ()
        self.count_triangles(sum(len(surface.faces) for surface in model))
        surfaces = tuple(moved(surface, linear, position) for surface in model)
        size = np.ptp(bounds_of(surfaces), axis=0)
        fits = np.hypot(*np.ptp(np.reshape(room.outline.bounds, (2, 2)), axis=0)) + 1 if room else np.inf
        if not (size[::2].max() <= min(fits, MAX_PIECE_WIDTH) and size[1] <= MAX_PIECE_HEIGHT):
            self.warnings.append(f"Model {jid} is left out: it would be {size.max():.0f} m across")
            return ()
        return surfaces


def _by_uid[Record: (Furniture, Mesh, MeshMaterial)](entries: Iterable[Record]) -> dict[str, Record]:
    """The first entry of each uid."""
    return {entry.uid: entry for entry in reversed(list(entries))}


def _linear(child: Child) -> np.ndarray | None:
    """The (3, 3) scale and rotation, or None if the placement makes no sense."""
    if not (np.abs([*child.pos, *child.rot, *child.scale]) < 1e6).all() or np.abs(child.scale).min() < 1e-6:
        return None
    return turned_and_scaled(child.rot, child.scale)


def _item(labels: Labels | None, entry: Furniture) -> Item | None:
    labels = labels or entry
    category = labels.category or entry.category or entry.title
    if not category.strip() or category.lower().startswith(_NOT_FURNITURE):
        return None
    stated = ((STYLES, labels.style), (THEMES, labels.theme), (MATERIALS, labels.material), (COLOURS, labels.colour))
    return Item(FURNITURE.canonical(category), *(table.canonical(raw) if raw else None for table, raw in stated))
