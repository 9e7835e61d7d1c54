import pytest

from engine.scenes.formats.front.load import load_front
from engine.scenes.render.renderer import Renderer
from tests.engine.scenes.gltfs import Gltf
from tests.engine.scenes.homes import Home


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "front")


@pytest.fixture
def gltf(tmp_path):
    return Gltf(tmp_path)


@pytest.fixture(scope="module")
def renderer():
    with Renderer() as renderer:
        yield renderer


@pytest.fixture(scope="module")
def real_scene(real_front):
    return load_front(next(real_front.glob("3D-FRONT/*.json")), real_front / "3D-FUTURE-model", None)
