import json
import os

import pytest
from PIL import Image

from engine.storage.outputs import LEDGER
from tests.commands import records, roomlens
from tests.engine.scenes.gltfs import Gltf
from tests.engine.scenes.homes import Home, furnished


@pytest.fixture
def room(tmp_path):
    return Gltf(tmp_path).room().sofa().save("room.glb")


def names(folder):
    return {path.name for path in folder.iterdir()} - {LEDGER}


def test_the_command_writes_pictures_views_a_plan_and_a_glb(tmp_path):
    scene, models, _ = furnished(Home(tmp_path / "front")).save()
    other_platform = os.environ | {"PYOPENGL_PLATFORM": "osmesa"}
    assert roomlens("render", scene, "--models", models, "--out", tmp_path / "out", env=other_platform).stdout == ""
    views = json.loads((tmp_path / "out" / "views.json").read_text())
    assert names(tmp_path / "out") == {"views.json", "plan.webp", "home.glb", *(view["file"] for view in views)}
    cover = views[0]
    assert (cover["room_id"], cover["room_type"]) == ("LivingRoom-0", "LivingRoom")
    assert set(cover["camera"]) == {"position", "target", "fov"}
    assert sorted(cover["visible"]) == ["furniture/0", "furniture/1"]
    assert Image.open(tmp_path / "out" / cover["file"]).size == (640, 480)


@pytest.mark.parametrize("ledger", [True, False], ids=["this version", "version 0.1"])
def test_a_second_rendering_replaces_the_first_and_nothing_else(room, tmp_path, ledger):
    out, house = (
        tmp_path / "out",
        Gltf(tmp_path).room().room(floor=2.8).transform([[100, 0, 0], [0, 100, 0], [0, 0, 100]]),
    )
    (report,) = records("render", house.save(), "--out", out, "--up", "Y")
    assert (len(report["views"]), report["plans"]) == (2, ["plan.webp", "plan-2.webp"])
    assert "centimetres" in report["warnings"][0]
    if not ledger:
        (out / LEDGER).unlink()
        (out / "plan-2.webp").unlink()
    (out / "07.webp").write_text("mine")
    roomlens("render", room, "--out", out, "--units", "m")
    assert names(out) == {"00.webp", "07.webp", "plan.webp", "home.glb", "views.json"}


@pytest.mark.parametrize("name", ["home.glb", "views.json", "00.webp"])
def test_a_file_of_the_users_is_never_overwritten(room, tmp_path, name):
    (tmp_path / name).write_text("[1]")
    (report,) = records("render", room, "--out", tmp_path, succeeds=False)
    assert f"{name} would be overwritten" in report["error"]
    assert (names(tmp_path), (tmp_path / name).read_text()) == ({"room.glb", name}, "[1]")


def test_without_an_egl_driver_the_message_names_the_packages(room, tmp_path):
    no_driver = os.environ | {"__EGL_VENDOR_LIBRARY_FILENAMES": str(tmp_path / "none.json")}
    assert "libegl1" in roomlens("render", room, "--out", tmp_path / "out", succeeds=False, env=no_driver).stderr
