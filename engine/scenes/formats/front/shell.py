"""The building of a 3D-FRONT home: floors, walls and ceilings with their finishes, doors and windows."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely

from engine.homes.vocabulary.tables import BATHROOMS, OUTDOOR_ROOMS
from engine.scenes import finishes
from engine.scenes.formats.front.cabinets import carcasses, is_worktop
from engine.scenes.formats.front.files import Mesh, MeshMaterial
from engine.scenes.formats.front.models import read_texture
from engine.scenes.formats.front.openings import door_leaf, find_openings, window_frame
from engine.scenes.geometry import bounds_of, faceted, ground_cover, joined, level_triangles
from engine.scenes.scene import DEFAULT_HEIGHT, Material, Opening, Part, Role, Room, Surface

MIN_AREA = 0.2  # square metres: a smaller floor is a threshold, not a room
MIN_HEIGHT = 1.8
_TILED_WALLS = {*BATHROOMS, "Kitchen", "LaundryRoom"}
_TILED_FLOORS = {*_TILED_WALLS, *OUTDOOR_ROOMS, "Garage", "EquipmentRoom"}
_ROLES = {"Floor": Role.FLOOR, "Cabinet": Role.BUILT_IN, "LightBand": Role.CEILING, "SlabTop": Role.CEILING}
_WALLS = ("WallInner", "WallOuter", "WallTop", "WallBottom")


class Shell:
    """Collects meshes room by room; `finish` adds what the format leaves out."""

    def __init__(self, textures: Path | None) -> None:
        self.rooms: list[Room] = []
        self.broken_meshes = 0
        self.missing_textures: set[str] = set()
        self._textures = textures
        self._materials: dict[tuple, Material] = {}
        self._surfaces: dict[tuple[str, Role], list[Surface]] = {}
        self._by_type: dict[str, list[Surface]] = {}

    def add_room(self, room_id: str, room_type: str, meshes: Sequence[tuple[Mesh, MeshMaterial]]) -> Room | None:
        """The room, or None if it has no floor; its meshes are drawn either way."""
        for mesh, material in meshes:
            if surface := self._surface(mesh, material, room_type):
                self._add(room_id, _role(mesh.type), [surface])
                self._by_type.setdefault(mesh.type, []).append(surface)
        floors, walls, ceilings = (
            self._surfaces.get((room_id, role)) for role in (Role.FLOOR, Role.WALL, Role.CEILING)
        )
        if not floors:
            return None
        triangles = np.concatenate([surface.triangles for surface in floors])
        outline = ground_cover(triangles)
        if outline.area < MIN_AREA:
            return None
        floor = float(np.median(triangles[:, :, 1]))
        top = bounds_of(ceilings or walls or floors)[1, 1]
        room = Room(room_id, room_type, outline, floor, top if top > floor + MIN_HEIGHT else floor + DEFAULT_HEIGHT)
        cabinets = self._surfaces.get((room_id, Role.BUILT_IN), [])
        cabinets += carcasses(cabinets, room)
        if not ceilings and room_type not in OUTDOOR_ROOMS:
            self._add(room_id, Role.CEILING, [faceted(level_triangles(outline, room.ceiling), finishes.CEILING)])
        if walls:
            inner = set(self._of_type("WallInner"))
            walls[:] = [_facing_in(wall, room) if wall in inner else wall for wall in walls]
        self.rooms.append(room)
        return room

    def finish(self) -> tuple[list[Part], list[Opening]]:
        windows = find_openings(self._of_type("Window"), is_window=True)
        doors = find_openings(self._of_type("Door", "Hole"), is_window=False)
        leaves = np.concatenate([np.empty((0, 2)), *(leaf.vertices[:, ::2] for leaf in self._of_type("DoorLeaf"))])
        for opening in windows + doors:
            beside = [room for room in self.rooms if opening.inward(room) is not None]
            has_leaf = (np.linalg.norm(leaves - opening.centre[::2], axis=1) < opening.width / 2 + 0.02).any()
            if beside and opening.is_window:
                self._add(beside[0].id, Role.TRIM, window_frame(opening))
            elif len(beside) == 1 and not has_leaf:  # it would open onto nothing
                self._add(beside[0].id, Role.TRIM, door_leaf(opening))
        parts = [
            Part(role, room_id, tuple(joined(surfaces)), bounds_of(surfaces))
            for (room_id, role), surfaces in self._surfaces.items()
        ]
        return parts, windows + doors + self._bay_windows()

    def _bay_windows(self) -> list[Opening]:
        """A bay brings its own frames; this finds the hole in the wall, whose lining is tall and not glass."""
        bays = [surface for surface in self._of_type("BayWindow") if len(surface.faces) <= 8]
        linings = [bay for bay in bays if not bay.material.glass and np.ptp(bay.vertices[:, 1]) > 0.5]
        return find_openings(linings, is_window=True)

    def _add(self, room_id: str, role: Role, surfaces: list[Surface]) -> None:
        self._surfaces.setdefault((room_id, role), []).extend(surfaces)

    def _of_type(self, *types: str) -> list[Surface]:
        return [surface for name in types for surface in self._by_type.get(name, ())]

    def _surface(self, mesh: Mesh, entry: MeshMaterial, room_type: str) -> Surface | None:
        if not mesh.xyz or not mesh.faces:
            return None
        try:
            vertices, faces = np.array(mesh.xyz, dtype=float).reshape(-1, 3), np.reshape(mesh.faces, (-1, 3))
            triangles = np.asarray_chkfinite(vertices[faces])
        except (ValueError, IndexError):
            self.broken_meshes += 1
            return None
        if mesh.type == "BayWindow" and len(faces) == 2 and np.ptp(triangles[:, :, 1]) > 0.5:
            return faceted(triangles, finishes.PANE)
        material = self._material(entry, finishes.FLOOR_GLOSS if mesh.type == "Floor" else 0.0)
        if material is None:
            return faceted(triangles, _finish(mesh.type, entry, room_type, triangles))
        if len(mesh.uv) != 2 * len(vertices):
            return faceted(triangles, material)
        uv = np.array(mesh.uv, dtype=float).reshape(-1, 2)
        if len(entry.uv_transform) == 9:
            rows = np.reshape(entry.uv_transform, (3, 3))  # stored column-major, so already transposed
            uv = np.nan_to_num(uv) @ rows[:2, :2] + rows[2, :2]
        return faceted(triangles, material, np.nan_to_num(uv[faces]))

    def _material(self, entry: MeshMaterial, gloss: float) -> Material | None:
        """None where the file gives neither an image nor a colour other than white."""
        file = entry.texture_file(self._textures)
        key = (file, tuple(entry.color[:3]), gloss)
        if key not in self._materials:
            material = Material(texture=read_texture(file) if file else None, gloss=gloss)
            if len(entry.color) >= 3 and not material.texture:
                red, green, blue = np.clip(np.nan_to_num(entry.color[:3]) / 255, 0, 1).tolist()
                material = replace(material, colour=(red, green, blue))
            self._materials[key] = material
        material = self._materials[key]
        if (entry.jid or entry.texture) and not material.texture:
            self.missing_textures.add(entry.jid or entry.texture)
        return material if material.texture or min(material.colour) < 1 else None


def _facing_in(wall: Surface, room: Room) -> Surface:
    """Walls are drawn from their front only, so one that was wound the wrong way would leave a hole."""
    centre, step = wall.vertices[wall.faces[0]].mean(axis=0)[::2], 0.05 * wall.normals[0, ::2]
    ahead, behind = shapely.contains_xy(room.outline, [centre + step, centre - step])
    return replace(wall, faces=wall.faces[:, ::-1], normals=-wall.normals) if behind and not ahead else wall


def _role(mesh_type: str) -> Role:
    if "Ceiling" in mesh_type:
        return Role.CEILING
    return Role.WALL if mesh_type in _WALLS else _ROLES.get(mesh_type, Role.TRIM)


def _finish(mesh_type: str, entry: MeshMaterial, room_type: str, triangles: np.ndarray) -> Material:
    hint = str(entry.content_type).lower()
    stone = any(word in hint for word in ("tile", "marble", "stone", "ceramic"))
    if mesh_type == "Floor":
        tiled = stone or (room_type in _TILED_FLOORS and "wood" not in hint)
        return finishes.tiles(on_floor=True) if tiled else finishes.oak()
    if mesh_type == "WallInner":
        return finishes.tiles(on_floor=False) if stone or room_type in _TILED_WALLS else finishes.PAINT
    if mesh_type == "Cabinet":
        return finishes.WORKTOP if is_worktop(triangles) else finishes.CABINET
    if mesh_type == "CustomizedFeatureWall":
        return finishes.accent(entry.jid)
    return {Role.CEILING: finishes.CEILING, Role.WALL: finishes.PAINT}.get(_role(mesh_type), finishes.JOINERY)
