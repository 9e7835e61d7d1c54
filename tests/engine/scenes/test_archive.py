import shutil
import zipfile
from pathlib import Path

import pytest
from PIL import Image

from engine.scenes.formats import archive
from engine.scenes.formats.load import Options, load_scene
from engine.scenes.scene import Role
from engine.storage.errors import RoomlensError
from tests.engine.scenes.homes import furnished


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as opened:
        for name, content in files.items():
            opened.writestr(name, content)
    return path


def with_a_purple_floor(home):
    furnished(home).floor_material(jid="carpet")
    (home.textures / "carpet").mkdir()
    Image.new("RGB", (4, 4), "purple").save(home.textures / "carpet" / "texture.png")
    return home.save()


def is_whole(scene):
    floor = next(part for part in scene.parts if part.role is Role.FLOOR).surfaces[0]
    return len(scene.pieces) == 3 and floor.material.texture.getpixel((0, 0)) == (128, 0, 128) and not scene.warnings


@pytest.mark.parametrize("separator", ["/", "\\"])
def test_a_zip_brings_its_models_and_textures(home, tmp_path, separator):
    root = with_a_purple_floor(home)[1].parent
    names = {file: separator.join(file.relative_to(tmp_path).parts) for file in root.rglob("*") if file.is_file()}
    files = {name: file.read_bytes() for file, name in names.items()} | {"__MACOSX/3D-FRONT/._home.json": "x" * 99999}
    assert is_whole(load_scene(zipped(tmp_path / "home.ZIP", files), Options()))


def test_a_scene_alone_takes_the_textures_beside_the_models(home, tmp_path):
    scene, models, _ = with_a_purple_floor(home)
    assert is_whole(load_scene(Path(shutil.copy(scene, tmp_path)), Options(models)))
    assert is_whole(load_scene(zipped(tmp_path / "home.zip", {"home.json": scene.read_bytes()}), Options(models)))


def test_the_largest_scene_of_a_zip_is_drawn_from_files_anywhere_in_it(gltf, tmp_path):
    text = gltf.room().sofa().save("home.gltf", "../data/home.bin").read_text()
    files = {"source/home.gltf": text, "data/home.bin": gltf.binary, "chair.glb": "x", "notes.json": "{}"}
    scene = load_scene(zipped(tmp_path / "download.zip", files), Options())
    assert (len(scene.pieces), scene.warnings) == (1, ("It holds 2 scenes, and only home.gltf is drawn",))


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"../escaped.glb": "x"}, "outside its folder"),
        ({"a\\..\\..\\escaped.glb": "x"}, "outside its folder"),
        ({"a.glb": bytes(600), "b.glb": bytes(600)}, "unpacks to more than the limit"),
        (dict.fromkeys("abcd", ""), "more than the limit of 3 files"),
    ],
)
def test_a_zip_past_its_bounds_is_refused_before_anything_is_written(tmp_path, monkeypatch, files, message):
    monkeypatch.setattr(archive, "MAX_UNPACKED", 1000)
    monkeypatch.setattr(archive, "MAX_FILES", 3)
    with pytest.raises(RoomlensError, match=message):
        archive.unpack(zipped(tmp_path / "bad.zip", files), tmp_path / "a" / "b")
    assert [path.name for path in tmp_path.iterdir()] == ["bad.zip"]


@pytest.mark.parametrize(("name", "message"), [("home.zip", "not a zip file"), ("home.FBX", "as glTF")])
def test_another_kind_of_file_is_named(tmp_path, name, message):
    (tmp_path / name).write_text("something else")
    with pytest.raises(RoomlensError, match=message):
        load_scene(tmp_path / name, Options())


def test_a_zip_without_a_scene_says_what_it_lacks(tmp_path):
    with pytest.raises(RoomlensError, match="holds no scene"):
        load_scene(zipped(tmp_path / "photos.zip", {"kitchen.jpg": "x"}), Options())
