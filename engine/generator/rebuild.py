"""A generated home's 3D model, made again from its id so that a catalogue need not store it."""

import tempfile
from pathlib import Path

from engine.generator.generate import MODELS, TEXTURES, write_homes
from engine.generator.marker import seed_of
from engine.scenes.formats.front.load import load_front
from engine.scenes.formats.glb import export_glb
from engine.storage.errors import RoomlensError


def glb_of(home_id: str) -> bytes:
    seed = seed_of(home_id)
    if seed is None:
        raise RoomlensError(f"{home_id} is not a generated home.")
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        (scene,) = write_homes(root, [seed])
        return export_glb(load_front(scene, root / MODELS, root / TEXTURES))
