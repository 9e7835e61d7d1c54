import pytest

from engine.reviews.judging import Judging
from engine.reviews.store import Store
from tests.engine.reviews.stores import MODEL


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "store")


@pytest.fixture
def judging(store):
    return Judging(store, MODEL)
