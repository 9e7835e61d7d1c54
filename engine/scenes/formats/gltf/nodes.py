"""A glTF scene's meshes, each where its node puts it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np
from trimesh.visual.color import linear_to_srgb

from engine.scenes.formats.gltf import schema
from engine.scenes.formats.gltf.document import Damaged, Document, pick
from engine.scenes.formats.gltf.materials import Materials
from engine.scenes.geometry import face_normals, moved, selected, turned_and_scaled, unit
from engine.scenes.scene import Node, Surface, check_triangles
from engine.storage.errors import RoomlensError

MAX_PLACED = 100_000  # meshes times their materials; each costs a tenth of a millisecond, however small
LEAST_WIDTHS = {"POSITION": 3, "NORMAL": 3, "COLOR_0": 3}
FARTHEST = 1e9  # in any unit, and as a scale: beyond it, areas overflow
FLATTENED = 1e-6  # of a mesh's size, in place of a scale of zero, by which modellers flatten a box into a sheet


class Nodes:
    """`placed` is what can be drawn; the counts say what cannot."""

    def __init__(self, document: Document, materials: Materials) -> None:
        self.placed: list[Node] = []
        self.not_triangles = self.broken = 0
        self._document, self._gltf, self._materials = document, document.gltf, materials
        self._poses = dict(self._walk())
        self._check_size()
        surfaces_of = cache(self._surfaces)
        for index, pose in self._poses.items():
            node = self._gltf.nodes[index]
            if node.mesh is None or not (surfaces := surfaces_of(node.mesh, node.weights, node.skin)):
                continue
            name = node.name or self._gltf.meshes[node.mesh].name or f"node {index}"
            # The joints alone place a skinned mesh.
            for matrix in pose @ self._instances(node) if node.skin is None else [np.eye(4)]:
                if not (np.abs(matrix) < FARTHEST).all():
                    self.broken += sum(len(surface.faces) for surface in surfaces)
                elif np.linalg.matrix_rank(linear := matrix[:3, :3]) > 1:
                    self.placed.append(
                        Node(name, tuple(moved(s, _invertible(linear), matrix[:3, 3]) for s in surfaces))
                    )

    def _walk(self) -> Iterator[tuple[int, np.ndarray]]:
        """Each visible node of the default scene, with its (4, 4) matrix to the world."""
        nodes = self._gltf.nodes
        if self._gltf.scenes:
            roots = pick(self._gltf.scenes, self._gltf.scene, "scene").nodes
        else:
            roots = sorted(set(range(len(nodes))).difference(*(node.children for node in nodes)))
        waiting, seen = [(root, np.eye(4)) for root in reversed(dict.fromkeys(roots))], set()
        while waiting:
            index, parent = waiting.pop()
            if index in seen:
                raise Damaged(f"node {index} has two parents, or is its own ancestor")
            seen.add(index)
            if (node := pick(nodes, index, "node")).visible:
                own = (
                    np.reshape(node.matrix, (4, 4)).T
                    if node.matrix
                    else _pose(node.translation, node.rotation, node.scale)
                )
                yield index, (pose := parent @ own)
                waiting += [(child, pose) for child in reversed(node.children)]

    def _check_size(self) -> None:
        """From the counts that the file states, before anything is unpacked."""
        triangles = placed = 0
        for node in (self._gltf.nodes[index] for index in self._poses):
            copies = max(map(self._count, node.instances.values()), default=1)
            for primitive in () if node.mesh is None else pick(self._gltf.meshes, node.mesh, "mesh").primitives:
                corners = primitive.attributes.get("POSITION") if primitive.indices is None else primitive.indices
                if primitive.mode >= schema.TRIANGLES and corners is not None:
                    triangles += copies * self._count(corners) // (3 if primitive.mode == schema.TRIANGLES else 1)
                placed += copies
        check_triangles(self._document.path.name, triangles)
        if placed > MAX_PLACED:
            raise RoomlensError(f"{self._document.path.name} places more than the limit of {MAX_PLACED:,} meshes.")

    def _count(self, accessor: int) -> int:
        return pick(self._gltf.accessors, accessor, "accessor").count

    def _instances(self, node: schema.Node) -> np.ndarray:
        """(copies, 4, 4), within the node."""
        given = {name: self._document.array(index) for name, index in node.instances.items()}
        copies = max(map(len, given.values()), default=1)
        neutral = {"TRANSLATION": (0, 0, 0), "ROTATION": (0, 0, 0, 1), "SCALE": (1, 1, 1)}
        columns = [given.get(name, [value] * copies) for name, value in neutral.items()]
        return np.array([_pose(*row) for row in zip(*columns, strict=True)]).reshape(-1, 4, 4)

    def _surfaces(self, index: int, weights: tuple[float, ...], skin: int | None) -> list[Surface]:
        mesh = self._gltf.meshes[index]
        drawn = [p for p in mesh.primitives if p.mode >= schema.TRIANGLES and "POSITION" in p.attributes]
        self.not_triangles += len(mesh.primitives) - len(drawn)
        surfaces = (self._surface(primitive, weights or mesh.weights, skin) for primitive in drawn)
        return [surface for surface in surfaces if len(surface.faces)]

    def _surface(self, primitive: schema.Primitive, weights: tuple[float, ...], skin: int | None) -> Surface:
        attributes, indices = self._document.geometry(primitive)
        for weight, target in zip(weights, primitive.targets, strict=False):
            for name in target.keys() & attributes.keys() & {"POSITION", "NORMAL"} if weight else ():
                attributes[name] = attributes[name] + weight * self._document.array(target[name])
        if skin is not None and "JOINTS_0" in attributes:
            attributes |= self._skinned(attributes, pick(self._gltf.skins, skin, "skin"))
        vertices, finish = attributes["POSITION"].astype(np.float32), self._materials.finish(primitive.material)
        if any(len(a) != len(vertices) or a.shape[1] < LEAST_WIDTHS.get(name, 1) for name, a in attributes.items()):
            raise Damaged("the attributes of a mesh do not fit its vertices")
        corners = np.arange(len(vertices)) if indices is None else indices.astype(np.intp)
        if corners.max(initial=-1) >= len(vertices):
            raise Damaged("a mesh refers to a vertex that it does not have")
        faces = _faces(corners, schema.TRIANGLES if primitive.draco else primitive.mode)
        sound = (np.abs(vertices[faces]) < FARTHEST).all(axis=(1, 2))  # which a NaN is not
        self.broken += int((~sound).sum())

        colours = attributes.get("COLOR_0")
        if colours is not None:
            colours = np.asarray(linear_to_srgb(np.clip(np.nan_to_num(colours[:, :3]), 0.0, 1.0)))
        normals = unit(np.nan_to_num(attributes.get("NORMAL", vertices).astype(np.float32)))
        surface = selected(Surface(vertices, normals, finish.uv(attributes), faces, finish.material, colours), sound)
        return surface if "NORMAL" in attributes else _flat_shaded(surface)

    def _skinned(self, attributes: dict[str, np.ndarray], skin: schema.Skin) -> dict[str, np.ndarray]:
        """Positions and normals as the joints hold them."""
        joints = np.array([self._poses.get(joint, np.eye(4)) for joint in skin.joints])
        if skin.inverse_bind_matrices is not None:
            joints = joints @ self._document.array(skin.inverse_bind_matrices)[: len(joints)].reshape(-1, 4, 4).mT
        pulls = zip(attributes["WEIGHTS_0"].T, attributes["JOINTS_0"].T, strict=True)
        blend = np.sum([weight[:, None, None] * joints[joint, :3] for weight, joint in pulls], axis=0)
        names = attributes.keys() & {"POSITION", "NORMAL"}
        turned = {name: np.einsum("nij,nj->ni", blend[..., :3], attributes[name]) for name in names}
        return turned | {"POSITION": turned["POSITION"] + blend[..., 3]}


def _pose(translation: schema.Vector, rotation: tuple[float, ...], scale: schema.Vector) -> np.ndarray:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = turned_and_scaled(rotation, scale), translation
    return matrix


def _invertible(linear: np.ndarray) -> np.ndarray:
    if np.linalg.det(linear):
        return linear
    left, scales, right = np.linalg.svd(linear)
    return left * np.maximum(scales, FLATTENED * scales.max()) @ right


def _faces(corners: np.ndarray, mode: int) -> np.ndarray:
    if mode == schema.TRIANGLES:
        return corners[: len(corners) // 3 * 3].reshape(-1, 3)
    first = np.arange(len(corners) - 2)
    if mode == schema.STRIP:  # every other triangle is turned over, so that all face one way
        return corners[np.column_stack([first, first + 1 + first % 2, first + 2 - first % 2])]
    return corners[np.column_stack([first + 1, first + 2, np.zeros_like(first)])]


def _flat_shaded(surface: Surface) -> Surface:
    """As the standard asks of a mesh without normals."""
    corners = surface.faces.ravel()
    return replace(
        surface,
        vertices=surface.vertices[corners],
        normals=np.repeat(face_normals(surface.triangles), 3, axis=0),
        uv=surface.uv[corners],
        faces=np.arange(len(corners)).reshape(-1, 3),
        colours=None if surface.colours is None else surface.colours[corners],
    )
