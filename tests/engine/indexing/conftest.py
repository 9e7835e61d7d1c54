import shutil
from contextlib import closing

import pytest

from engine.engine import Engine, Settings
from engine.generator.generate import write_homes
from engine.indexing.index import Options, index
from engine.indexing.originals import Recipe


@pytest.fixture(scope="session")
def three_homes(tmp_path_factory):
    root = tmp_path_factory.mktemp("front")
    write_homes(root, range(3))
    return root


@pytest.fixture
def front(three_homes, tmp_path):
    return shutil.copytree(three_homes, tmp_path / "front")


@pytest.fixture(scope="module")
def engine(tiny_vlm):
    with closing(Engine(Settings(adapter=None, vlm=tiny_vlm))) as engine:
        yield engine


@pytest.fixture
def run_index(engine, tiny_siglip, tmp_path):
    def run(*sources, backbone=tiny_siglip, out=tmp_path / "catalog", **options):
        return index(sources, out, Recipe(backbone, (96, 72), 60, True), engine, print, Options(**options))

    return run
