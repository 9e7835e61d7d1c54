"""What a stranger gets: a Space, a wheel and a git URL, from the last commit, in one clean environment.

Its Python is the one that the Space asks for, whichever runs the tests.
"""

import os
import shutil
import subprocess

import httpx
import numpy as np
import pytest
import yaml
from gradio_client import Client, handle_file
from packaging.requirements import Requirement
from PIL import Image

import assets
from app.tabs.review import api as review_api
from benchmarks.harness import REPOSITORY, serving
from engine.models import defaults
from tests.commands import records
from tests.engine.scenes.gltfs import Gltf

pytestmark = pytest.mark.install
PHOTO = min(assets.EXAMPLE_PHOTOS.glob("*.webp"), default=None)
ELSEWHERE = {"PYTHONPATH": "", "PYTHONDONTWRITEBYTECODE": "1"}
SPACE = {"SYSTEM": "spaces", "SPACE_ID": "someone/roomlens", "GRADIO_SERVER_NAME": "127.0.0.1"}


def run(*command):
    subprocess.run(list(map(str, command)), check=True, env=os.environ | ELSEWHERE)


def front_matter(folder):
    return yaml.safe_load((folder / "README.md").read_text("utf-8").split("---")[1])


def does_both_jobs(url):
    client = Client(url, verbose=False, analytics_enabled=False)
    found = client.predict("green sofa", api_name="/search")["results"]
    (scored,) = client.predict([handle_file(PHOTO)], api_name="/score")
    return bool(found[0]["met"]) and scored["main"] == "room_interior"


def renders_a_red_sofa(folder, **how):
    (report,) = records("render", Gltf(folder).room().sofa().save(), "--out", folder / "gallery", **how)
    red, green, _ = np.array(Image.open(folder / "gallery" / report["views"][0]["file"]), dtype=int).T
    return (red > 2 * green).mean() > 0.02


def python_of(version, folder):
    """An interpreter on the PATH, else one that micromamba puts in `folder`."""
    found = shutil.which(f"python{version}")
    # Run, not just found: pyenv has a stub for each inactive version, and Debian ships ensurepip apart.
    if found and subprocess.run([found, "-c", "import ensurepip, venv"], capture_output=True).returncode == 0:
        return found
    if not shutil.which("micromamba"):
        pytest.fail(
            f"This test needs Python {version}. Put a python{version} that can make a venv on the PATH, "
            "or micromamba, which will fetch one.",
            pytrace=False,
        )
    run("micromamba", "create", "--yes", "--quiet", "--prefix", folder, "--channel", "conda-forge", f"python={version}")
    return folder / "bin" / "python"


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    run("git", "clone", "--quiet", REPOSITORY, folder)
    return folder


@pytest.fixture(scope="module")
def environment(clone, tmp_path_factory):
    space, scratch = front_matter(clone), tmp_path_factory.mktemp("environment")
    run(python_of(space["python_version"], scratch / "python"), "-m", "venv", folder := scratch / "venv")
    assert (folder / "lib" / f"python{space['python_version']}").is_dir()
    pinned = f"gradio[mcp]=={space['sdk_version']}"  # as a Space adds it
    run(folder / "bin/pip", "install", "--quiet", "-r", clone / "requirements.txt", pinned)
    yield folder
    shutil.rmtree(scratch)


def test_the_front_matter_keeps_the_hubs_rules(clone):
    space = front_matter(clone)
    lines = (clone / "requirements.txt").read_text().splitlines()
    requirements = {r.name: r for line in lines if (text := line.partition("#")[0]) and (r := Requirement(text))}
    assert space["sdk"] == "gradio" and (clone / space["app_file"]).is_file()
    assert str(space["sdk_version"]) in requirements["gradio"].specifier
    assert "2.8.0" in requirements["torch"].specifier and not any(r.url for r in requirements.values())
    assert space["python_version"] == "3.12" and len(space["short_description"]) <= 60
    assert {defaults.BACKBONE, defaults.VLM} <= {entry.split()[0] for entry in space["preload_from_hub"]}


def test_a_space_starts_from_its_requirements_alone(clone, environment):
    with serving(command=[environment / "bin/python", "app.py"], cwd=clone, env=SPACE | ELSEWHERE) as url:
        assert does_both_jobs(url)
        assert "wipes its disk" in httpx.post(f"{url}{review_api.PATH}/session").json()["reason"]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_roomlens_works_offline_and_leaves_its_files_alone(source, clone, environment, tmp_path):
    pip, command = environment / "bin/pip", [environment / "bin/roomlens"]
    if source == "wheel":
        run(pip, "wheel", "--quiet", "--no-deps", "--wheel-dir", tmp_path, clone)
    run(pip, "uninstall", "--quiet", "--yes", "roomlens")
    run(pip, "install", "--quiet", next(tmp_path.glob("*.whl")) if source == "wheel" else f"git+{clone.as_uri()}")

    def installed():
        files = (f for name in ("app", "engine", "train", "assets") for f in environment.glob(f"lib/*/*/{name}/**/*"))
        return {file: file.stat().st_mtime_ns for file in files}

    before = installed()
    here = {"command": command, "cwd": tmp_path, "env": os.environ | ELSEWHERE}
    assert records("search", "green sofa", **here)[0]["results"][0]["met"]
    assert records("score", PHOTO, **here)[0]["main"] == "room_interior"
    assert renders_a_red_sofa(tmp_path, **here)
    run(environment / "bin/python", "-I", "-c", "import roomlens; assert roomlens.search('2 bed')['results']")
    unreachable = {"HF_ENDPOINT": "http://127.0.0.1:9"}
    with serving(command=[*command, "serve"], cwd=tmp_path, env=ELSEWHERE | unreachable) as url:
        assert does_both_jobs(url)
    assert before and installed() == before
