"""A rendered home as the files that are kept of it."""

from dataclasses import dataclass

from PIL import Image

from engine.homes.views import View, plan_file
from engine.scenes.render.plan import floor_plans
from engine.scenes.render.renderer import SIZE, Renderer
from engine.scenes.scene import Scene
from engine.storage.webp import as_webp

QUALITY = 85


@dataclass(frozen=True)
class Rendered:
    """`pictures` go with `views`. `files` holds each view's WebP, and each storey's plan, by file name."""

    views: tuple[View, ...]
    pictures: tuple[Image.Image, ...]
    files: dict[str, bytes]


def render_home(renderer: Renderer, scene: Scene, size: tuple[int, int] = SIZE, quality: int = QUALITY) -> Rendered:
    views, pictures = zip(*renderer.gallery(scene, size), strict=True)
    files = {view.file: as_webp(picture, quality) for view, picture in zip(views, pictures, strict=True)}
    plans = {plan_file(storey): as_webp(plan, quality) for storey, plan in enumerate(floor_plans(scene), 1)}
    return Rendered(views, pictures, files | plans)
