"""The JSON of 3D-FRONT and 3D-FUTURE, checked and with every release's gaps filled, and where its files lie."""

import json
import re
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, model_validator

from engine.scenes.formats.front.models import MODEL_FILE, TEXTURE_FILE, Stamp, stamp
from engine.scenes.formats.records import without_nulls
from engine.scenes.scene import MAX_ROOMS, check_bytes
from engine.storage.errors import RoomlensError
from engine.storage.files import digest, file_digest
from engine.storage.jsonl import problem_in

MAX_CHILDREN = 5_000  # of one room
INFO_FILE = "model_info.json"
SCENES_FOLDER, MODELS_FOLDER, TEXTURES_FOLDER = "3D-FRONT", "3D-FUTURE-model", "3D-FRONT-texture"
_FOLDER_NAME = re.compile(r"\w[\w.-]{0,200}")

Vector = tuple[float, float, float]


class _Record(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, frozen=True, protected_namespaces=())
    _null_is_absent = model_validator(mode="before")(without_nulls)


class Labels(_Record):
    """A row of model_info.json."""

    model_id: str = ""
    category: str = ""
    style: str = ""
    theme: str = ""
    material: str = ""
    colour: str = ""


class Furniture(Labels):
    uid: str
    jid: str = ""
    title: str = ""


class Mesh(_Record):
    uid: str
    type: str = ""
    material: str = ""
    xyz: list[float | None] = []
    uv: list[float | None] = []
    faces: list[Annotated[int, Field(ge=-(2**31), lt=2**31)]] = []


class MeshMaterial(_Record):
    uid: str = ""
    jid: str = ""
    texture: str = ""
    color: list[float] = []
    uv_transform: list[float] = Field(default=[], alias="UVTransform")
    content_type: Any = Field(default="", alias="contentType")

    def texture_file(self, textures: Path | None) -> Path | None:
        """One release names the folder in a URL, which is never fetched."""
        folders = (folder_in(textures, name) for name in (self.jid, *self.texture.split("/")[-2:-1]))
        return next((folder / TEXTURE_FILE for folder in folders if folder), None)


class Child(_Record):
    ref: str = ""
    instanceid: str = ""
    pos: Vector = (0, 0, 0)
    rot: tuple[float, float, float, float] = (0, 0, 0, 1)
    scale: Vector = (1, 1, 1)


class RoomEntry(_Record):
    type: str = ""
    instanceid: str = ""
    children: list[Child] = Field([], max_length=MAX_CHILDREN)


class _Rooms(_Record):
    room: list[RoomEntry] = Field(max_length=MAX_ROOMS)


class FrontFile(_Record):
    scene: _Rooms
    furniture: list[Furniture] = []
    mesh: list[Mesh] = []
    material: list[MeshMaterial] = []


_FRONT_FILE = TypeAdapter(FrontFile)
_LABELS = TypeAdapter(list[Labels])


def read_front(path: Path) -> FrontFile:
    return _read(path, _FRONT_FILE, "a 3D-FRONT scene")


def read_labels(models: Path | None) -> dict[str, Labels]:
    """model_info.json by model id; empty without that file."""
    found = models and stamp(models / INFO_FILE)
    return _labels(models / INFO_FILE, found) if models and found else {}


def folders_beside(scene_json: Path) -> tuple[Path, Path]:
    """Where the data set's own layout puts a scene's models and textures. Either may be missing."""
    root = scene_json.parent.resolve().parent
    return root / MODELS_FOLDER, root / TEXTURES_FOLDER


def folder_in(root: Path | None, name: str) -> Path | None:
    """The subfolder `name`, if there is one. A name from a scene can never lead out of `root`."""
    return root / name if root and _FOLDER_NAME.fullmatch(name) and (root / name).is_dir() else None


def front_fingerprint(scene_json: Path, models: Path | None, textures: Path | None) -> str:
    """Changes with the content of the scene, or of a model, label or texture that it uses, and with nothing else."""
    front = read_front(scene_json)
    refs = {child.ref for room in front.scene.room for child in room.children}
    jids = sorted({entry.jid for entry in front.furniture if entry.uid in refs})
    folders = [folder for jid in jids if (folder := folder_in(models, jid))]
    files = [scene_json, *(folder / name for folder in folders for name in (MODEL_FILE, TEXTURE_FILE))]
    files += [file for material in front.material if (file := material.texture_file(textures))]
    labels = read_labels(models)
    rows = [labels[jid].model_dump() for jid in jids if jid in labels]
    return digest(json.dumps([[_content(file, stamp(file)) for file in files], rows]).encode())


@lru_cache(2**16)
def _content(path: Path, found: Stamp) -> str | None:
    return file_digest(path) if found else None


@lru_cache(1)
def _labels(path: Path, _: Stamp) -> dict[str, Labels]:
    return {row.model_id: row for row in reversed(_read(path, _LABELS, "3D-FUTURE's list of models"))}


def _read[Parsed](path: Path, schema: TypeAdapter[Parsed], what: str) -> Parsed:
    try:
        check_bytes(path)
        return schema.validate_python(json.loads(path.read_bytes()))
    except OSError as error:
        raise RoomlensError(f"Cannot read {path}: {error.strerror}.") from error
    except ValidationError as error:
        raise RoomlensError(f"{path.name} is not {what} ({problem_in(error)}).") from error
    except (ValueError, RecursionError) as error:
        raise RoomlensError(f"{path.name} is not valid JSON: {error}.") from error
