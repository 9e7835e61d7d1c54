"""Ray casts against triangles, by Embree."""

import numpy as np
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore_scene import EmbreeScene

NOTHING = -1  # the face number of a ray that meets none


class Rays:
    def __init__(self, vertices: np.ndarray, faces: np.ndarray) -> None:
        self._embree = EmbreeScene()
        TriangleMesh(self._embree, vertices.astype(np.float32, copy=False), faces.astype(np.int32, copy=False))

    def cast(self, origins: np.ndarray, directions: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each ray: the face met, its distance in lengths of the ray (or inf), and its (3,) normal towards the ray.

        Both arguments are (..., 3), and broadcast against each other.
        """
        shape = np.broadcast_shapes(origins.shape, directions.shape)
        starts, rays = (np.broadcast_to(a, shape).astype(np.float32, "C").reshape(-1, 3) for a in (origins, directions))
        found = self._embree.run(starts, rays, output=1)
        hit = found["primID"] != NOTHING
        normal = np.where(hit[:, None], found["Ng"], -rays)
        length = np.sqrt(np.einsum("ij,ij->i", normal, normal)) + 1e-20
        normal /= np.copysign(length, -np.einsum("ij,ij->i", normal, rays))[:, None]
        distance = np.where(hit, found["tfar"], np.inf)
        return found["primID"].reshape(shape[:-1]), distance.reshape(shape[:-1]), normal.reshape(shape)
