import os
import tarfile
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["tests.browser", "tests.tiny", "tests.engine.reviews.fixtures"]

SHARED = Path(__file__).parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("shared") and not SHARED.is_dir():
        outcome = pytest.fail if os.environ.get("ROOMLENS_REQUIRE_SHARED") else pytest.skip
        outcome(f"the research data is not in {SHARED}")


@pytest.fixture(scope="session")
def shared():
    return SHARED


@pytest.fixture(scope="session")
def real_front(tmp_path_factory):
    """A 3D-FRONT root that holds one real home."""
    folder = tmp_path_factory.mktemp("front")
    with tarfile.open(SHARED / "front" / "front-sample.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "front-sample"
