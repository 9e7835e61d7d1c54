"""Any scene file in, `Scene` out."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from engine.scenes.axes import Units, Up
from engine.scenes.formats.archive import unpack
from engine.scenes.formats.front.files import INFO_FILE, SCENES_FOLDER, TEXTURES_FOLDER, folders_beside
from engine.scenes.formats.front.load import load_front
from engine.scenes.formats.front.models import MODEL_FILE
from engine.scenes.formats.glb import GLTF_SUFFIXES, load_glb
from engine.scenes.scene import Scene
from engine.storage.errors import RoomlensError

SUFFIXES = (*GLTF_SUFFIXES, ".json", ".zip")


@dataclass(frozen=True)
class Options:
    """`models` and `textures` are for 3D-FRONT, `up` and `units` for glTF. None leaves each to be worked out."""

    models: Path | None = None
    textures: Path | None = None
    up: Up | None = None
    units: Units | None = None


def load_scene(path: Path, options: Options) -> Scene:
    """From 3D-FRONT's JSON, a GLB or glTF file, or a zip of one with its files."""
    if path.suffix.lower() not in SUFFIXES:
        raise RoomlensError(f"{path.name} is not a .glb, .gltf, .json or .zip file. Export a 3D model as glTF (.glb).")
    if path.suffix.lower() != ".zip":
        return _load(path, options, path.parent)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "unpacked"  # a level down, so that nothing beside a scene is outside the scratch
        files = unpack(path, folder)
        scenes = _scenes_among(files)
        if not scenes:
            raise RoomlensError(f"{path.name} holds no scene: no .glb, .gltf or 3D-FRONT .json file.")
        models = next((file.parents[1] for file in files if file.name == MODEL_FILE), options.models)
        textures = next(folder.rglob(f"{TEXTURES_FOLDER}/"), options.textures)
        scene = _load(scenes[0], replace(options, models=models, textures=textures), folder)
    others = [f"It holds {len(scenes)} scenes, and only {scenes[0].name} is drawn"] * (len(scenes) > 1)
    return replace(scene, warnings=(*others, *scene.warnings))


def _load(path: Path, options: Options, root: Path) -> Scene:
    if path.suffix.lower() in GLTF_SUFFIXES:
        return load_glb(path, options.up, options.units, root)
    usual_models, usual_textures = folders_beside(path)
    models = options.models or usual_models
    beside_models = models.resolve().parent / TEXTURES_FOLDER
    scene = load_front(path, models, options.textures or (usual_textures if usual_textures.is_dir() else beside_models))
    unused = ["3D-FRONT is always in metres with Y up, so --up and --units are not used"] * bool(
        options.up or options.units
    )
    return replace(scene, warnings=(*unused, *scene.warnings))


def _scenes_among(files: list[Path]) -> list[Path]:
    """The largest first, as a stray JSON file or a single chair is smaller than a home."""
    in_json = [file for file in files if file.suffix.lower() == ".json" and file.name != INFO_FILE]
    in_front = [file for file in in_json if file.parent.name == SCENES_FOLDER]
    in_gltf = [file for file in files if file.suffix.lower() in GLTF_SUFFIXES]
    return sorted(in_front or in_gltf or in_json, key=lambda file: -file.stat().st_size)
