"""A rendered home as the files that are kept of it."""

import io
from dataclasses import dataclass

from PIL import Image

from engine.scenes.plan import floor_plan
from engine.scenes.renderer import SIZE, Renderer
from engine.scenes.scene import Scene
from engine.scenes.views import View

PLAN_FILE = "plan.webp"
QUALITY = 85


@dataclass(frozen=True)
class Rendered:
    """`pictures` go with `views`. `files` holds each view's WebP, and the floor plan, by file name."""

    views: tuple[View, ...]
    pictures: tuple[Image.Image, ...]
    files: dict[str, bytes]


def render_home(renderer: Renderer, scene: Scene, size: tuple[int, int] = SIZE, quality: int = QUALITY) -> Rendered:
    views, pictures = zip(*renderer.gallery(scene, size), strict=True)
    files = {view.file: _webp(picture, quality) for view, picture in zip(views, pictures, strict=True)}
    return Rendered(views, pictures, {**files, PLAN_FILE: _webp(floor_plan(scene), quality)})


def _webp(picture: Image.Image, quality: int) -> bytes:
    picture.save(encoded := io.BytesIO(), "WEBP", quality=quality)
    return encoded.getvalue()
