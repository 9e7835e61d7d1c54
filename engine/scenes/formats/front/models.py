"""3D-FUTURE's models and textures, each parsed once while it stays in a bounded cache."""

import io
import re
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image
from trimesh.exchange.obj import load_obj
from trimesh.geometry import triangulate_quads

from engine.scenes.formats.textures import open_texture
from engine.scenes.geometry import faceted, joined, unit
from engine.scenes.scene import Material, Surface

MODEL_FILE = "raw_model.obj"
TEXTURE_FILE = "texture.png"
CACHED = 384  # models, and textures: about 1 MB each
SHADOW = "shadow"  # names a mat with a baked shadow, which is no part of the piece
PLAIN = (0.72, 0.69, 0.65)

Stamp = tuple[int, int] | None


def stamp(path: Path) -> Stamp:
    """Part of every cache key, so that a file edited in place is read again."""
    if not path.is_file():
        return None
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def read_texture(path: Path) -> Image.Image | None:
    """None if the file is missing or damaged."""
    return _texture(path, stamp(path))


def read_model(folder: Path) -> tuple[Surface, ...]:
    """The model's surfaces in its own coordinates; none if the OBJ is unreadable."""
    return _model(folder, stamp(folder / MODEL_FILE), stamp(folder / TEXTURE_FILE))


@lru_cache(CACHED)
def _texture(path: Path, _: Stamp) -> Image.Image | None:
    return open_texture(path)[0]  # alpha in an atlas means nothing


@lru_cache(CACHED)
def _model(folder: Path, *_: Stamp) -> tuple[Surface, ...]:
    texture = read_texture(folder / TEXTURE_FILE)
    colour = (1.0, 1.0, 1.0) if texture else PLAIN
    solid = Material(colour, texture, gloss=0.15)
    special = {"glass": Material(colour, texture, gloss=1.0, glass=True), "glow": Material(colour, texture, glows=True)}
    try:
        text = io.StringIO((folder / MODEL_FILE).read_text("latin-1"))  # names come in any encoding, numbers in ASCII
        parsed = load_obj(text, skip_materials=True, group_material=False, split_groups=True, split_objects=True)
        surfaces = []
        for name, group in parsed.get("geometry", {}).items():
            words = re.findall("[a-z]+", name.lower())
            if SHADOW not in words:
                surfaces.append(_surface(group, next((special[word] for word in words if word in special), solid)))
    except (OSError, ValueError, IndexError, TypeError):
        return ()
    if not all(len(surface.faces) and np.isfinite(surface.vertices).all() for surface in surfaces):
        return ()
    return tuple(joined(surfaces))


def _surface(group: dict, material: Material) -> Surface:
    vertices, faces = group["vertices"][:, :3], triangulate_quads(group["faces"])
    uv = group["visual"].uv[:, :2] if group["visual"] else np.zeros((len(vertices), 2))
    if "vertex_normals" not in group:
        return faceted(vertices[faces], material, uv[faces])
    return Surface(vertices, unit(np.nan_to_num(group["vertex_normals"])), uv, faces, material)
