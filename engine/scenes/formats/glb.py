"""GLB in, as bare geometry whose rooms must be found; GLB out, for the 3D view."""

import io
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import shapely
import trimesh
from PIL import Image
from trimesh.visual.color import linear_to_srgb, srgb_to_linear
from trimesh.visual.material import PBRMaterial

from engine.scenes import finishes
from engine.scenes.formats.textures import as_texture
from engine.scenes.geometry import bounds_of, face_normals, faceted, ground_cover, joined, level_triangles, moved
from engine.scenes.scene import (
    DEFAULT_HEIGHT,
    MAX_BYTES,
    MAX_ROOMS,
    Material,
    Part,
    Role,
    Room,
    Scene,
    Surface,
    check_extent,
    check_triangles,
)
from engine.storage.errors import RoomlensError

MIN_ROOM_AREA = 1.5  # square metres
WALL_HALF = 0.2  # metres, of a thick wall
ABOVE_DOORS = 2.35
MAX_PIECES = 1_000
SWATCHES = 256
LEVEL = 0.9  # the least upward share of a level face's normal


def export_glb(scene: Scene) -> bytes:
    """One plain, self-contained file with the ceilings off. Each piece is a node named by its instance id."""
    home = trimesh.Scene()
    convert = cache(_exported)
    floors = shapely.union_all([room.outline for room in scene.rooms])
    x, z = floors.envelope.centroid.coords[0]
    centred = trimesh.transformations.translation_matrix([-x, 0, -z])  # a viewer orbits the origin
    for part in scene.parts:
        for surface in part.surfaces if part.role is not Role.CEILING else ():
            visual = trimesh.visual.TextureVisuals(surface.uv, convert(surface.material, part.role is Role.WALL))
            mesh = trimesh.Trimesh(surface.vertices, surface.faces, None, surface.normals, visual=visual, process=False)
            name = part.instance_id or f"{part.room_id} {part.role.name.lower()}"
            home.add_geometry(mesh, geom_name=name, transform=centred)
    return home.export(file_type="glb", include_normals=True)


def _exported(material: Material, one_sided: bool) -> PBRMaterial:
    texture = None
    if material.texture:
        strip = material.texture.height == 1  # JPEG would smear neighbouring swatches together
        material.texture.save(encoded := io.BytesIO(), "PNG" if strip else "JPEG", quality=80)
        texture = Image.open(encoded)  # trimesh writes PNG, at ten times the size, unless the image came from a JPEG
    return PBRMaterial(
        baseColorFactor=[*srgb_to_linear(np.array(material.colour)), 0.25 if material.glass else 1.0],
        baseColorTexture=texture,
        metallicFactor=0.0,
        roughnessFactor=0.9 - 0.5 * material.gloss,
        alphaMode="BLEND" if material.glass else "OPAQUE",
        doubleSided=not one_sided,
    )


def load_glb(path: Path) -> Scene:
    """A room or a single-storey home, in metres with +Y up as glTF prescribes. It has views but no facts."""
    nodes = _read_nodes(path)
    whole = [Part(Role.TRIM, "", (surface,), bounds_of([surface]), name) for name, surface in nodes]
    check_extent(path.name, whole)
    triangles = np.concatenate([surface.vertices[surface.faces] for _, surface in nodes]).astype(float)
    rooms = _find_rooms(triangles)
    if not rooms:
        raise RoomlensError(
            f"{path.name} has no floor of {MIN_ROOM_AREA} m² or more. It must be in metres, with +Y up."
        )

    largest = sorted(
        (part for part in whole if _is_piece(part, _nearest(rooms, part))),
        key=lambda part: -np.ptp(part.bounds, axis=0).prod(),
    )
    pieces = dict.fromkeys(largest[:MAX_PIECES])
    parts = [
        Part(Role.FURNITURE, _nearest(rooms, part).id, part.surfaces, part.bounds, part.instance_id) for part in pieces
    ]
    parts += _building([part.surfaces[0] for part in whole if part not in pieces], rooms)
    return Scene(path.stem, tuple(rooms), tuple(parts), (), None)


def _read_nodes(path: Path) -> list[tuple[str, Surface]]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise RoomlensError(f"{path.name} is larger than the limit of {MAX_BYTES // 2**20} MB.")
        # Read from bytes, so that a URI in the file cannot name another file.
        home = trimesh.load_scene(io.BytesIO(path.read_bytes()), file_type="glb", process=False)
        placed = [(str(node), *home.graph[node]) for node in home.graph.nodes_geometry]
        meshes = {
            name: mesh for name, mesh in home.geometry.items() if isinstance(mesh, trimesh.Trimesh) and mesh.area > 0
        }
        placed = [(node, pose, name) for node, pose, name in placed if name in meshes and np.linalg.det(pose)]
        check_triangles(path.name, sum(len(meshes[name].faces) for _, _, name in placed))
        materials: dict[int, Material] = {}
        surfaces = {name: _imported(mesh, materials) for name, mesh in meshes.items()}
    except RoomlensError:
        raise
    except Exception as error:  # trimesh passes on whatever its parsing of a damaged file runs into
        raise RoomlensError(f"{path.name} is not a readable GLB file ({type(error).__name__}: {error}).") from error
    if not placed:
        raise RoomlensError(f"{path.name} holds no triangles that can be read. Export it without mesh compression.")
    return [(node, moved(surfaces[name], pose[:3, :3], pose[:3, 3])) for node, pose, name in placed]


def _imported(mesh: trimesh.Trimesh, materials: dict[int, Material]) -> Surface:
    source, uv = getattr(mesh.visual, "material", None), getattr(mesh.visual, "uv", None)
    if isinstance(source, PBRMaterial):
        if id(source) not in materials:
            *factor, alpha = np.ones(4) if source.baseColorFactor is None else source.baseColorFactor / 255
            texture = source.baseColorTexture and as_texture(source.baseColorTexture)
            glass = source.alphaMode == "BLEND" and bool(alpha < 0.9)
            materials[id(source)] = Material(tuple(linear_to_srgb(np.array(factor)).tolist()), texture, glass=glass)
        material = materials[id(source)]
    elif isinstance(mesh.visual, trimesh.visual.ColorVisuals) and mesh.visual.defined:
        return _painted(mesh.triangles, mesh.visual.face_colors)
    else:
        material = finishes.PAINT
    uv = np.zeros((len(mesh.vertices), 2)) if uv is None else np.asarray(uv)
    if "vertex_normals" not in mesh._cache:  # glTF asks for flat shading where a file has no normals
        return faceted(mesh.triangles, material, uv[mesh.faces])
    return Surface(np.asarray(mesh.vertices), mesh.vertex_normals, uv, np.asarray(mesh.faces), material)


def _painted(triangles: np.ndarray, linear_rgba: np.ndarray) -> Surface:
    """Vertex colours, as scans have them, become a strip of 256 swatches, and each face points at its own."""
    colours = (np.asarray(linear_to_srgb(linear_rgba[:, :3] / 255)) * 255).round().astype(np.uint8)
    indexed = Image.fromarray(colours[None]).quantize(SWATCHES)
    strip = np.resize(np.array(indexed.getpalette(), np.uint8), (1, SWATCHES, 3)).repeat(2, axis=1)
    uv = np.full((len(colours), 3, 2), 0.5)
    uv[:, :, 0] = (np.asarray(indexed).T + 0.5) / SWATCHES
    return faceted(triangles, Material(texture=Image.fromarray(strip)), uv)


def _find_rooms(triangles: np.ndarray) -> list[Room]:
    """The floor is the lowest large level. Walls divide it as they stand above the doors, where they have no gaps."""
    area, heights = trimesh.triangles.area(triangles), triangles[:, :, 1]
    up = face_normals(triangles)[:, 1]
    level = np.abs(up) > LEVEL
    levels, index = np.unique(np.round(heights[level].mean(axis=1), 2), return_inverse=True)
    cover = np.bincount(index, area[level])
    large = levels[cover >= max(MIN_ROOM_AREA, 0.3 * cover.max(initial=0))]
    if not len(large):
        return []
    floor = float(large[large < large[0] + 0.35].max())  # the top of a slab, not its underside
    ground = ground_cover(triangles[level & (np.abs(heights - floor).max(axis=1) < 0.06)])
    tops = heights[~level & (np.ptp(heights, axis=1) > 1.5)].max(axis=1, initial=floor)
    ceiling = float(np.percentile(tops, 75)) if len(tops) else floor
    ceiling = ceiling if ceiling > floor + 2 else floor + DEFAULT_HEIGHT

    cut = min(floor + ABOVE_DOORS, ceiling - 0.05)
    crossing = triangles[(heights.min(axis=1) < cut) & (heights.max(axis=1) > cut) & (np.abs(up) < 0.1) & (area > 0.02)]
    walls = shapely.union_all(shapely.buffer(shapely.linestrings(crossing[:, :, ::2]), 0.01, cap_style="square"))
    # Shrinking and regrowing drops the strips of floor that run on inside the walls.
    wide = ground.difference(walls).buffer(-WALL_HALF, join_style="mitre")
    spaces = [space.buffer(WALL_HALF, join_style="mitre") for space in shapely.get_parts(wide)]
    spaces = [space for space in spaces if space.area >= MIN_ROOM_AREA]
    spaces = sorted(spaces, key=lambda space: -space.area)[:MAX_ROOMS]
    return [Room(f"room-{number}", None, space, floor, ceiling) for number, space in enumerate(spaces, 1)]


def _is_piece(part: Part, room: Room) -> bool:
    """By its size: smaller than a room, thicker than a wall or a floor, and short of the ceiling if it stands."""
    x, height, z = np.ptp(part.bounds, axis=0)
    slab = min(x, z) < 0.3 and max(x, z) > 0.6 and (height > 1.2 or part.bounds[0, 1] > room.floor + 1.8)
    return bool(
        max(x, z) < 3.6
        and x * z < 0.7 * room.outline.area
        and 0.15 < height < room.ceiling - room.floor - 0.25
        and min(x, z) > 0.1
        and not slab
    )


def _nearest(rooms: Sequence[Room], part: Part) -> Room:
    return min(rooms, key=lambda room: room.outline.distance(shapely.Point(part.bounds.mean(axis=0)[::2])))


def _building(surfaces: Sequence[Surface], rooms: Sequence[Room]) -> list[Part]:
    """Sorts faces into floor, ceiling and the rest, and roofs a home that was exported open."""
    floor, ceiling = rooms[0].floor, rooms[0].ceiling
    by_role: dict[Role, list[Surface]] = {}
    for surface in joined(surfaces):
        triangles = surface.vertices[surface.faces]
        level, height = np.abs(face_normals(triangles)[:, 1]) > LEVEL, triangles[:, :, 1].mean(axis=1)
        low, high = level & (height < floor + 0.06), level & (height > ceiling - 0.35)
        for role, chosen in ((Role.FLOOR, low), (Role.CEILING, high), (Role.TRIM, ~low & ~high)):
            if chosen.any():
                used, faces = np.unique(surface.faces[chosen], return_inverse=True)
                vertices, normals, uv = (array[used] for array in (surface.vertices, surface.normals, surface.uv))
                by_role.setdefault(role, []).append(
                    Surface(vertices, normals, uv, faces.reshape(-1, 3), surface.material)
                )
    ground = shapely.union_all([room.outline.buffer(0.05, join_style="mitre") for room in rooms])
    overhead = sum(trimesh.triangles.area(top.vertices[top.faces]).sum() for top in by_role.get(Role.CEILING, ()))
    if overhead < 0.7 * ground.area:
        by_role.setdefault(Role.CEILING, []).append(faceted(level_triangles(ground, ceiling), finishes.CEILING))
    return [Part(role, "", tuple(group), bounds_of(group)) for role, group in by_role.items()]
