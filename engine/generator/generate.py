"""Writes generated homes as a 3D-FRONT root."""

import io
import json
import math
import random
import uuid
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from engine.generator import kit
from engine.generator.furnish import furnish
from engine.generator.layout import Layout, Piece
from engine.generator.marker import MARKER, MARKER_CONTENT, home_id
from engine.generator.modelling.model import TIE_BREAK, Spec
from engine.generator.modelling.styles import STYLES
from engine.generator.modelling.textures import PATTERNS, Paint, rgb, tile
from engine.generator.plan import Plan, draw_plan
from engine.generator.shell import ShellMesh, choose_finishes, facade, room_shell
from engine.scenes.formats.front.files import INFO_FILE, MODELS_FOLDER, SCENES_FOLDER, TEXTURES_FOLDER
from engine.scenes.formats.front.models import MODEL_FILE, TEXTURE_FILE
from engine.storage.errors import RoomlensError
from engine.storage.outputs import OutputFolder

BATCH = 25  # homes between rewrites of model_info.json
SCENES, MODELS, TEXTURES = SCENES_FOLDER, MODELS_FOLDER, TEXTURES_FOLDER
INFO = f"{MODELS}/{INFO_FILE}"

Json = dict[str, Any]


@dataclass(frozen=True)
class Design:
    plan: Plan
    rooms: list[Layout]
    shells: list[list[ShellMesh]]


def design_home(seed: int) -> Design:
    rng = random.Random(seed)
    plan = draw_plan(rng)
    rooms = furnish(plan, rng)
    finishes = choose_finishes(STYLES[rooms[0].look.style], rng)
    return Design(plan, rooms, [room_shell(room, finishes, rng) for room in rooms])


def write_homes(root: Path, seeds: Iterable[int]) -> list[Path]:
    """Add homes to `root`, and give their scene files. A file that the user has changed since is never replaced.

    A model or texture that an earlier home brought is not written again.
    """
    folder = _claim(root)
    info = {row["model_id"]: row for row in json.loads((root / INFO).read_bytes())} if (root / INFO).exists() else {}
    names, scenes = [], {}
    for seed in seeds:
        design = design_home(seed)
        for spec in (piece.spec for room in design.rooms for piece in room.pieces):
            if spec.jid not in info or not (root / MODELS / spec.jid).exists():
                folder.write(_model_files(spec))
                info[spec.jid] = kit.labels(spec)
        names.append(f"{SCENES}/{home_id(seed)}.json")
        scenes[names[-1]] = json.dumps(_scene(home_id(seed), design, folder), separators=(",", ":")).encode()
        if len(scenes) == BATCH:
            _publish(folder, info, scenes)
    _publish(folder, info, scenes)
    return [root / name for name in names]


def _publish(folder: OutputFolder, info: dict[str, Json], scenes: dict[str, bytes]) -> None:
    """Models first, then their labels, then the scenes: an interrupted run leaves only whole homes."""
    folder.write({INFO: json.dumps([info[jid] for jid in sorted(info)]).encode(), **scenes})
    scenes.clear()


def _claim(root: Path) -> OutputFolder:
    """Refuse to mix with real homes, which the marker would pass off as generated, or with another kit's models."""
    folder, marker = OutputFolder(root), root / MARKER
    if marker.exists():
        if marker.read_bytes() != MARKER_CONTENT:
            raise RoomlensError(f"{marker} is not from this version of the generator. Choose a new folder.")
        folder.adopt([INFO])  # version 0.1 kept no ledger; the rows in this file are carried over
    elif (root / SCENES).exists() or (root / MODELS).exists():
        raise RoomlensError(f"{root} already holds 3D-FRONT data that was not generated. Choose a new folder.")
    else:
        folder.write({MARKER: MARKER_CONTENT})
    folder.check([INFO])
    return folder


def _model_files(spec: Spec) -> dict[str, bytes]:
    text, atlas = kit.build(spec).bake()
    return {f"{MODELS}/{spec.jid}/{MODEL_FILE}": text.encode(), f"{MODELS}/{spec.jid}/{TEXTURE_FILE}": _png(atlas)}


def _png(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


def _scene(name: str, design: Design, folder: OutputFolder) -> Json:
    parts = [(room.room.type, shell, room.pieces) for room, shell in zip(design.rooms, design.shells, strict=True)]
    parts.append(("OtherRoom", facade(design.plan), []))  # where the real data keeps its outer walls
    furniture: dict[str, Json] = {}
    materials: dict[Paint, Json] = {}
    meshes: list[Json] = []
    rooms: list[Json] = []
    for number, (room_type, shell, pieces) in enumerate(parts, 1):
        children = []
        for mesh in shell:
            if mesh.paint not in materials:
                materials[mesh.paint] = _material(f"{len(materials)}/material", mesh.paint, folder)
            meshes.append(_mesh(f"{len(meshes)}/mesh", mesh, materials[mesh.paint]["uid"]))
            children.append({"ref": meshes[-1]["uid"], "instanceid": f"mesh/{len(meshes)}", **_pose()})
        for index, piece in enumerate(pieces):
            entry = furniture.setdefault(piece.spec.jid, {"uid": f"{len(furniture)}/model", "jid": piece.spec.jid})
            children.append({"ref": entry["uid"], "instanceid": f"furniture/{100 * number + index}", **_pose(piece)})
        rooms.append({"type": room_type, "instanceid": f"{room_type}-{number}", **_pose(), "children": children})
    return {
        "uid": name,
        "furniture": list(furniture.values()),
        "mesh": meshes,
        "material": list(materials.values()),
        "scene": {"ref": "-1", **_pose(), "room": rooms},
    }


def _pose(piece: Piece | None = None) -> Json:
    if piece is None:
        return {"pos": [0, 0, 0], "rot": [0, 0, 0, 1], "scale": [1, 1, 1]}
    half = math.radians(piece.frame.yaw) / 2
    return {
        "pos": _numbers([piece.frame.x, piece.lift, piece.frame.z]),
        "rot": _numbers([0, math.sin(half), 0, math.cos(half)], 6),
        "scale": _numbers([piece.stretch, 1, 1]),
    }


def _mesh(uid: str, mesh: ShellMesh, material: str) -> Json:
    shape, pattern = mesh.shape, PATTERNS.get(mesh.paint.pattern)
    return {
        "uid": uid,
        "type": mesh.type,
        "material": material,
        "xyz": _numbers(shape.points),
        "normal": _numbers(shape.normals),
        "uv": _numbers(shape.uv / (pattern.span if pattern else 1)),
        "faces": shape.faces.ravel().tolist(),
    }


def _material(uid: str, paint: Paint, folder: OutputFolder) -> Json:
    if paint.pattern == "plain":
        return {"uid": uid, "jid": "", "texture": "", "color": [*rgb(paint.colour), 255]}
    jid = str(uuid.uuid5(uuid.NAMESPACE_OID, repr(astuple(paint))))
    if not (folder.root / (name := f"{TEXTURES}/{jid}/{TEXTURE_FILE}")).exists():
        folder.write({name: _png(Image.fromarray(tile(paint)))})
    return {"uid": uid, "jid": jid, "texture": "", "color": [255, 255, 255, 255]}


def _numbers(values: np.ndarray | list[float], digits: int = 4) -> list[float]:
    return (np.ravel(values) + TIE_BREAK).round(digits).tolist()
