"""Galleries, rendered headless through pyrender's EGL context."""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np
from PIL import Image
from scipy.ndimage import find_objects

from engine.homes.views import Box, View
from engine.homes.vocabulary.tables import component
from engine.scenes.cameras import sight as seen
from engine.scenes.cameras.candidates import Shot
from engine.scenes.cameras.selection import choose_shots
from engine.scenes.cameras.sight import Hits, Sight
from engine.scenes.geometry import unit
from engine.scenes.render.context import open_context
from engine.scenes.render.lighting import light_room
from engine.scenes.scene import Role, Scene
from engine.storage.errors import RoomlensError

SIZE = (640, 480)
MAX_VIEWS = 16
COMPONENT_SHARE = 0.003  # of the frame; a smaller glimpse of a piece tells nobody what it is


class Renderer:
    """An OpenGL context belongs to one thread: use one renderer in a process, as a context manager."""

    def __enter__(self) -> Self:
        self._context = open_context()
        from engine.scenes.render.passes import Passes

        self._passes = Passes()
        return self

    def __exit__(self, *_: object) -> None:
        self._context.delete()

    def gallery(
        self, scene: Scene, size: tuple[int, int] = SIZE, max_views: int = MAX_VIEWS
    ) -> list[tuple[View, Image.Image]]:
        """The views that together show the most of the home, the cover first."""
        sight = Sight(scene)
        shots = choose_shots(sight, size[0] / size[1], max_views)
        if not shots:
            raise RoomlensError(f"{scene.name} has no room with space for a camera.")
        return list(self.photograph(sight, shots, size))

    def photograph(
        self, sight: Sight, shots: Sequence[Shot], size: tuple[int, int]
    ) -> Iterator[tuple[View, Image.Image]]:
        """Neighbouring shots of one room share its shadow maps."""
        scene, room = sight.scene, None
        self._context._platform.make_current()
        try:
            for number, shot in enumerate(shots):
                if shot.room is not room:
                    room, rig = shot.room, light_room(sight, shot.room)
                    self._passes.cast_shadows(scene, rig)
                parts = sight.parts_in_view(shot.camera, size[0] / size[1])
                picture, hits = self._passes.draw(scene, parts, rig, shot.camera, size)
                yield _view(f"{number:02d}.webp", sight, shot, hits), picture
        finally:
            self._passes.forget_home()


def plane_shares(sight: Sight, shot: Shot, hits: Hits) -> np.ndarray:
    """The share of the frame that each of `sight.PLANES` takes."""
    right, up, forward = unit(seen.lens(shot.camera, 1)).astype(np.float32)
    normal = hits.normal.reshape(-1, 3)
    plane = seen.planes(sight.roles[hits.part.ravel()], normal @ up, normal @ right, normal @ -forward)
    return np.bincount(plane, minlength=len(seen.PLANES)) / plane.size


def _view(file: str, sight: Sight, shot: Shot, hits: Hits) -> View:
    height, width = hits.part.shape
    labels = hits.part - seen.SKY
    shares = np.bincount(labels.ravel())[1:] / labels.size
    boxes, components = [], set()
    for part, share, extent in zip(sight.scene.parts, shares.tolist(), find_objects(labels), strict=False):
        if part.role is Role.FURNITURE and share >= seen.PIECE_SHARE:
            rows, columns = extent
            left, right = round(columns.start / width, 3), round(columns.stop / width, 3)
            top, bottom = round(rows.start / height, 3), round(rows.stop / height, 3)
            xyxy = (left, top, right, bottom)
            boxes.append(Box(part.instance_id, part.category, part.room_id, part.item, xyxy, round(share, 4)))
        if share >= COMPONENT_SHARE and (kind := "storage" if part.role is Role.BUILT_IN else component(part.category)):
            components.add(kind)
    counted = (plane_shares(sight, shot, hits) >= seen.PLANE_SHARE).tolist()
    return View(
        file,
        shot.room.id,
        shot.room.type,
        shot.camera,
        tuple(sorted(boxes, key=lambda box: -box.share)),
        floor=counted[seen.FLOOR],
        ceiling=counted[seen.CEILING],
        walls=sum(counted[seen.LEFT :]),
        components=tuple(sorted(components)),
    )
