"""All of a file's triangles in one array, and the objects that they form."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import trimesh

from engine.scenes.geometry import face_normals
from engine.scenes.rays import Rays
from engine.scenes.scene import Surface

LEVEL = 0.9  # the least upward share of a level face's normal
WELD_STEPS = 2**20  # across the file: corners in one such cell are one, and three cell numbers fit an int64


@dataclass(frozen=True, eq=False)
class Soup:
    """(m, 3, 3) `triangles`; for each, whether it is `glass`, and the number of its `object`.

    An object is triangles that share corners. Nodes do not tell: optimisers merge them, and exporters split them.
    """

    triangles: np.ndarray
    glass: np.ndarray
    object: np.ndarray

    @classmethod
    def of(cls, surfaces: Sequence[Surface]) -> Self:
        triangles = np.concatenate([surface.triangles for surface in surfaces])
        glass = np.repeat([s.material.glass for s in surfaces], [len(s.faces) for s in surfaces])
        return cls(triangles, glass, _connected(triangles))

    def moved(self, linear: np.ndarray) -> Self:
        return replace(self, triangles=self.triangles @ linear.T.astype(np.float32))

    @cached_property
    def areas(self) -> np.ndarray:
        return trimesh.triangles.area(self.triangles)

    @cached_property
    def normals(self) -> np.ndarray:
        return face_normals(self.triangles.astype(float))

    @cached_property
    def face_bounds(self) -> np.ndarray:
        """(m, 2, 3)"""
        a, b, c = self.triangles.transpose(1, 0, 2)
        return np.stack([np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)], axis=1)

    @cached_property
    def object_bounds(self) -> np.ndarray:
        return grouped_bounds(self.face_bounds, self.object)

    @cached_property
    def object_sizes(self) -> np.ndarray:
        """The root of each object's area: a weight that lets neither one lawn nor a thousand leaves decide."""
        return np.sqrt(np.bincount(self.object, self.areas))

    @cached_property
    def rays(self) -> Rays:
        return Rays(self.triangles.reshape(-1, 3), np.arange(3 * len(self.triangles)).reshape(-1, 3))

    def distance(self, origins: np.ndarray, directions: np.ndarray) -> np.ndarray:
        return self.rays.cast(origins, directions)[1]


def grouped_bounds(bounds: np.ndarray, group: np.ndarray) -> np.ndarray:
    """(groups, 2, 3) from (n, 2, 3), for groups numbered from 0 without a gap."""
    order = np.argsort(group, kind="stable")
    starts = np.flatnonzero(np.diff(group[order], prepend=-1))
    low, high = np.minimum.reduceat(bounds[order, 0], starts), np.maximum.reduceat(bounds[order, 1], starts)
    return np.stack([low, high], axis=1)


def weighted_quantile(values: np.ndarray, weights: np.ndarray, share: float = 0.5) -> float:
    """0 if nothing has any weight."""
    return float(np.quantile(values, share, weights=weights, method="inverted_cdf")) if weights.sum() > 0 else 0.0


def _connected(triangles: np.ndarray) -> np.ndarray:
    corners = triangles.reshape(-1, 3).astype(float)
    corners -= corners.min(axis=0)
    cells = np.rint(corners * ((WELD_STEPS - 1) / (corners.max() or 1))).astype(np.int64)
    distinct, welded = np.unique(cells @ WELD_STEPS ** np.arange(3), return_inverse=True)
    faces = welded.reshape(-1, 3)
    edges = np.concatenate([faces[:, :2], faces[:, 1:]])
    return trimesh.graph.connected_component_labels(edges, len(distinct))[faces[:, 0]]
