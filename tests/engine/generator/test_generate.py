import io
import json
import os
import shutil
import subprocess
import sys

import pytest
import shapely
import trimesh
import typer
from typer.testing import CliRunner

from app.cli.generate import generate
from engine.generator.generate import MODELS, SCENES, TEXTURES, design_home, write_homes
from engine.generator.kit import CEILING
from engine.generator.marker import MARKER, home_id, seed_of
from engine.generator.rebuild import glb_of
from engine.scenes.formats.front.load import load_front
from engine.storage.errors import RoomlensError
from engine.storage.outputs import LEDGER

SEEDS = [1, 14]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("homes")
    write_homes(folder, SEEDS)
    return folder


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and path.name != LEDGER]
    return {path.relative_to(folder): path.read_bytes() for path in files}


@pytest.mark.parametrize("seed", SEEDS)
def test_the_ordinary_loader_finds_what_was_designed(root, seed):
    scene = load_front(root / SCENES / f"{home_id(seed)}.json", root / MODELS, root / TEXTURES)
    designed = design_home(seed).rooms
    assert not scene.warnings
    assert len(scene.pieces) == sum(len(room.pieces) for room in designed)
    for facts, room in zip(scene.facts.rooms, designed, strict=True):
        assert facts.type == room.room.type
        assert facts.area == pytest.approx(room.floor.area, abs=0.06)
        assert [item.colour for item in facts.furniture] == [
            piece.spec.colour and piece.spec.colour.lower() for piece in room.pieces
        ]


def test_files_do_not_depend_on_the_process_or_the_order(root, tmp_path):
    script = "import sys, pathlib, engine.generator.generate as g\n"
    script += "g.write_homes(pathlib.Path(sys.argv[1]), [int(sys.argv[2])])"
    for seed in reversed(SEEDS):
        environment = {**os.environ, "PYTHONHASHSEED": str(seed)}
        subprocess.run([sys.executable, "-c", script, tmp_path, str(seed)], check=True, env=environment)
    assert contents(tmp_path) == contents(root)


def test_an_interrupted_run_leaves_no_broken_home_and_can_be_repeated(root, tmp_path):
    def interrupted():
        yield SEEDS[0]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_homes(tmp_path, interrupted())
    assert not (tmp_path / SCENES).exists()
    write_homes(tmp_path, SEEDS)
    assert contents(tmp_path) == contents(root)


@pytest.mark.parametrize(("file", "message"), [(f"{MODELS}/model_info.json", "not generated"), (MARKER, "version")])
def test_a_foreign_root_is_left_alone(tmp_path, file, message):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text(json.dumps({"version": 0}))
    before = contents(tmp_path)
    with pytest.raises(RoomlensError, match=message):
        write_homes(tmp_path, [0])
    assert contents(tmp_path) == before


@pytest.mark.parametrize("ledger", [True, False], ids=["this version", "version 0.1"])
def test_a_home_that_the_user_edited_is_not_overwritten(root, tmp_path, ledger):
    copy = shutil.copytree(root, tmp_path / "copy", ignore=None if ledger else shutil.ignore_patterns(LEDGER))
    edited = copy / SCENES / "demo-0001.json"
    edited.write_text("my own version")
    with pytest.raises(RoomlensError, match=r"demo-0001\.json would be overwritten"):
        write_homes(copy, [1])
    assert write_homes(copy, [14, 2]) == [copy / SCENES / "demo-0014.json", copy / SCENES / "demo-0002.json"]
    assert edited.read_text() == "my own version"


def test_ids_give_back_their_seeds():
    assert [seed_of(home_id(seed)) for seed in (0, 42, 123456)] == [0, 42, 123456]
    for other in ("demo-42", "demo-00042", "demo-0042\n", "../demo-0042", "demo-٠٠٤٢", "demo-" + "9" * 5000, ""):
        assert seed_of(other) is None


def test_the_command_writes_the_seeds_asked_for(tmp_path):
    app = typer.Typer()
    app.command()(generate)
    result = CliRunner().invoke(app, ["--out", str(tmp_path), "--count", "1", "--first-seed", "14"])
    assert result.exit_code == 0
    assert [path.name for path in (tmp_path / SCENES).iterdir()] == ["demo-0014.json"]


def test_a_glb_is_rebuilt_from_the_id_alone():
    width, height, depth = trimesh.load_scene(io.BytesIO(glb_of("demo-0014")), "glb").extents
    west, north, east, south = shapely.union_all([room.outline for room in design_home(14).plan.rooms]).bounds
    assert (width, height, depth) == pytest.approx((east - west, CEILING, south - north), abs=0.2)
    with pytest.raises(RoomlensError, match="not a generated home"):
        glb_of("../demo-0014")
