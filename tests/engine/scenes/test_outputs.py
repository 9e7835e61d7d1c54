import io
import json
import os
import subprocess
import sys

import numpy as np
import pytest
import trimesh
from PIL import ImageColor

from engine.homes.description import describe
from engine.homes.facts import Facts, Item, RoomFacts
from engine.scenes.formats.front.load import load_front
from engine.scenes.formats.glb import export_glb, load_glb
from engine.scenes.render import plan
from engine.storage.errors import RoomlensError
from tests.engine.scenes.homes import furnished


def test_a_description_has_one_group_of_furniture_to_a_sentence():
    chair = Item("Dining Chair", style="Industrial", material="Others")
    rooms = (
        RoomFacts("k", "Kitchen", 6.4),
        RoomFacts("a", "Bedroom", 12.2, (chair, Item("Single bed", colour="blue"), chair)),
        RoomFacts("b", "Bedroom", 9.0, (Item("Armchair"), Item("No. 14 chair"))),
    )
    assert describe(Facts(rooms)).split("\n\n") == [
        "This home has three rooms: two bedrooms and one kitchen. It covers 28 m².",
        "One bedroom (12 m²) has a blue single bed. It also has two industrial dining chairs.",
        "Another bedroom (9 m²) has an armchair. It also has a No 14 chair.",
    ]


def test_the_plan_is_to_scale_and_needs_no_models(home):
    with_models = np.array(plan.floor_plans(furnished(home).load())[0])
    bare = np.array(plan.floor_plans(load_front(home.path, None, None))[0])
    living, bedroom = ((bare == ImageColor.getrgb(tint)).all(axis=2) for _, tint in plan.TINTS[:2])
    rows, columns = np.nonzero(living)
    assert np.ptp(columns) / np.ptp(rows) == pytest.approx(5 / 4, rel=0.02)
    assert columns.max() < np.nonzero(bedroom)[1].min()
    assert (bare[rows.min() : rows.max(), columns.min() : columns.max()] < 100).any(), "no label"
    assert (with_models[living] == 255).all(axis=1).mean() == pytest.approx(2.4 / 20, abs=0.02)


def test_an_exported_glb_is_plain_textured_and_open_above(home):
    content = export_glb(furnished(home).load())
    header = json.loads(content[20 : 20 + int.from_bytes(content[12:16], "little")])
    assert not header.get("extensionsRequired") and not any(
        "uri" in entry for entry in header["images"] + header["buffers"]
    )
    meshes = trimesh.load_scene(io.BytesIO(content), file_type="glb").geometry
    assert meshes["furniture/0"].visual.material.baseColorTexture.getpixel((0, 0))[0] > 240
    assert not any((mesh.triangles[:, :, 1] > 2.5).all(axis=1).any() for mesh in meshes.values())


def test_a_glb_gives_rooms_and_pieces_but_no_facts(home, tmp_path):
    (tmp_path / "flat.glb").write_bytes(export_glb(furnished(home).load()))
    scene = load_glb(tmp_path / "flat.glb")
    assert scene.facts is None
    assert [room.outline.area for room in scene.rooms] == pytest.approx([20, 20], rel=0.03)
    assert sorted(piece.instance_id for piece in scene.pieces) == ["furniture/0", "furniture/1", "furniture/2"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"glTF, but not really", "not a readable GLB"),
        (trimesh.creation.box((5, 3, 4)).export(file_type="glb")[:300], "not a readable GLB"),
        (trimesh.creation.box((0.5, 0.9, 0.5)).export(file_type="glb"), "no floor"),
    ],
    ids=["text", "truncated", "a chair"],
)
def test_a_glb_that_is_no_home_is_refused(tmp_path, content, message):
    (tmp_path / "bad.glb").write_bytes(content)
    with pytest.raises(RoomlensError, match=message):
        load_glb(tmp_path / "bad.glb")


def test_torch_can_be_loaded_after_rendering():
    script = "from engine.scenes.render.renderer import Renderer\nwith Renderer():\n    import open_clip"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_opengl_loaded_for_another_platform_is_named():
    script = "import OpenGL.platform\nfrom engine.scenes.render.context import open_context\nopen_context()"
    environment = os.environ | {"PYOPENGL_PLATFORM": "glx"}
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env=environment)
    assert "Set PYOPENGL_PLATFORM=egl" in done.stderr
