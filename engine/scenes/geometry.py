"""Building, moving and measuring surfaces."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
import trimesh

from engine.scenes.scene import Material, Surface

UP = np.array([0.0, 1.0, 0.0])
SEAM = 0.005  # metres: neighbouring floor meshes miss each other by less than this
_CUBE = trimesh.creation.box().triangles


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def face_normals(triangles: np.ndarray) -> np.ndarray:
    """(m, 3) unit normals of (m, 3, 3) corners, from their winding."""
    return unit(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]))


def faceted(triangles: np.ndarray, material: Material, uv: np.ndarray | None = None) -> Surface:
    """Flat-shaded (m, 3, 3) corners. Without (m, 3, 2) `uv`, the texture repeats every metre."""
    normals = np.repeat(face_normals(triangles), 3, axis=0)
    vertices = triangles.reshape(-1, 3)
    if uv is None:
        plane = np.array([[2, 1], [0, 2], [0, 1]])[np.abs(normals).argmax(axis=1)]
        uv = np.take_along_axis(vertices, plane, axis=1)
    return Surface(vertices, normals, uv.reshape(-1, 2), np.arange(len(vertices)).reshape(-1, 3), material)


def cuboid(centre: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """(12, 3, 3) corners of the box whose three edge vectors are the rows of `edges`."""
    return _CUBE @ edges + centre


def level_triangles(outline: shapely.Geometry, height: float) -> np.ndarray:
    """(m, 3, 3) corners that fill `outline` at `height`."""
    triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(outline))
    corners = shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3]
    return np.insert(corners, 1, height, axis=2)


def prism(outline: shapely.Geometry, bottom: float, top: float) -> np.ndarray:
    """(m, 3, 3) corners of the solid between two heights, wound either way."""
    faces = [level_triangles(outline, bottom), level_triangles(outline, top)]
    for ring in shapely.get_rings(shapely.get_parts(outline)):
        low, high = (np.insert(shapely.get_coordinates(ring), 1, height, axis=1) for height in (bottom, top))
        faces += [np.stack([low[:-1], low[1:], high[1:]], axis=1), np.stack([low[:-1], high[1:], high[:-1]], axis=1)]
    return np.concatenate(faces)


def moved(surface: Surface, linear: np.ndarray, offset: np.ndarray) -> Surface:
    """`linear @ v + offset`, for an invertible (3, 3) `linear`. A mirror image keeps its outside out."""
    return replace(
        surface,
        vertices=(surface.vertices @ linear.T + offset).astype(np.float32),
        normals=unit(surface.normals @ np.linalg.inv(linear)).astype(np.float32),
        faces=surface.faces[:, ::-1] if np.linalg.det(linear) < 0 else surface.faces,
    )


def turned_and_scaled(rotation: Sequence[float], scale: Sequence[float]) -> np.ndarray:
    """The (3, 3) matrix that scales and then turns, by a quaternion x, y, z, w."""
    return trimesh.transformations.quaternion_matrix(np.roll(rotation, 1))[:3, :3] * scale  # trimesh has w first


def selected(surface: Surface, which: np.ndarray) -> Surface:
    """Those faces alone, with only the vertices that they use."""
    used, faces = np.unique(surface.faces[which], return_inverse=True)
    colours = None if surface.colours is None else surface.colours[used]
    vertices, normals, uv = surface.vertices[used], surface.normals[used], surface.uv[used]
    return Surface(vertices, normals, uv, faces.reshape(-1, 3), surface.material, colours)


def joined(surfaces: Sequence[Surface]) -> list[Surface]:
    """One surface for each material."""
    by_material: dict[Material, list[Surface]] = {}
    for surface in surfaces:
        by_material.setdefault(surface.material, []).append(surface)
    return [
        Surface(
            np.concatenate([surface.vertices for surface in group], dtype=np.float32),
            np.concatenate([surface.normals for surface in group], dtype=np.float32),
            np.concatenate([surface.uv for surface in group], dtype=np.float32),
            stacked_faces(group),
            material,
            _stacked_colours(group),
        )
        for material, group in by_material.items()
    ]


def _stacked_colours(surfaces: Sequence[Surface]) -> np.ndarray | None:
    if all(surface.colours is None for surface in surfaces):
        return None
    return np.concatenate([np.ones_like(s.vertices) if s.colours is None else s.colours for s in surfaces])


def stacked_faces(surfaces: Sequence[Surface]) -> np.ndarray:
    """All faces, as indices into the surfaces' concatenated vertices."""
    starts = np.cumsum([0, *(len(surface.vertices) for surface in surfaces[:-1])])
    return np.concatenate(
        [surface.faces + start for surface, start in zip(surfaces, starts, strict=True)], dtype=np.int32
    )


def bounds_of(surfaces: Sequence[Surface]) -> np.ndarray:
    """(2, 3): the lowest and highest coordinates."""
    axes = np.concatenate([surface.vertices for surface in surfaces]).T.copy()  # rows reduce far faster than columns
    return np.array([axes.min(axis=1), axes.max(axis=1)], dtype=float)


def ground_cover(triangles: np.ndarray) -> shapely.Geometry:
    """The ground that (m, 3, 3) corners cover, seen from above."""
    shapes = shapely.polygons(triangles[:, :, ::2])
    union = shapely.union_all(shapes[shapely.area(shapes) > 1e-8])
    return union.buffer(SEAM, join_style="mitre").buffer(-SEAM, join_style="mitre").simplify(SEAM)


def hull(surfaces: Sequence[Surface]) -> shapely.Geometry:
    """The convex outline from above."""
    points = np.concatenate([surface.vertices[:, ::2] for surface in surfaces])
    return shapely.linestrings(points).convex_hull
