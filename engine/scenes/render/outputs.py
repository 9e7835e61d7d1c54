"""A rendered home as the files that are kept of it."""

from dataclasses import dataclass

from PIL import Image

from engine.homes.views import PLAN_FILE, View
from engine.scenes.render.plan import floor_plan
from engine.scenes.render.renderer import SIZE, Renderer
from engine.scenes.scene import Scene
from engine.storage.webp import as_webp

QUALITY = 85


@dataclass(frozen=True)
class Rendered:
    """`pictures` go with `views`. `files` holds each view's WebP, and the floor plan, by file name."""

    views: tuple[View, ...]
    pictures: tuple[Image.Image, ...]
    files: dict[str, bytes]


def render_home(renderer: Renderer, scene: Scene, size: tuple[int, int] = SIZE, quality: int = QUALITY) -> Rendered:
    views, pictures = zip(*renderer.gallery(scene, size), strict=True)
    files = {view.file: as_webp(picture, quality) for view, picture in zip(views, pictures, strict=True)}
    return Rendered(views, pictures, {**files, PLAN_FILE: as_webp(floor_plan(scene), quality)})
