"""The real page behind sign-in, on a tiny scorer. The browser tests share this one server."""

from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks.harness import serving
from engine.catalog.store import Catalog
from engine.homes.facts import Facts, Item, RoomFacts
from engine.homes.home import Home
from engine.reviews.judging import Judging
from engine.reviews.records import Relevance
from engine.reviews.relevance import marks_by_wish
from engine.reviews.store import Store
from tests.app.tabs.review.steps import PASSWORD
from tests.engine.reviews.stores import MODEL


@pytest.fixture(scope="package")
def served(tiny_adapter, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    rooms = [
        RoomFacts("r", "LivingRoom", 20, (Item(piece),)) for piece in ("Desk", "Desk", "Piano", *["Armchair"] * 10)
    ]
    homes = [Home(f"home-{n}", "A <i>plain</i> home.", Facts((room,))) for n, room in enumerate(rooms)]
    Catalog.assemble(folder / "catalog", homes, [np.zeros((0, 0))] * len(homes), None, "test").save()
    env = {"ROOMLENS_REVIEWERS": f"Ana:{PASSWORD},Ben:{PASSWORD}", "GRADIO_TEMP_DIR": str(folder / "cache")}
    options = ("--store", folder / "store", "--catalog", folder / "catalog", "--adapter", tiny_adapter)
    with serving(*options, env=env) as url:
        yield SimpleNamespace(
            url=url, store=Store(folder / "store"), cache=folder / "cache", catalog=folder / "catalog"
        )


@pytest.fixture
def site(served):
    """With no photos or marks yet. `judging` acts as someone at another server on the same store."""
    served.store.refresh()
    for dossier in served.store.dossiers():
        served.store.remove(dossier.id)
    standing = [
        mark for homes in marks_by_wish(served.store).values() for each in homes.values() for mark in each.values()
    ]
    served.store.append(
        [Relevance(annotator=mark.annotator, wish=mark.wish, home=mark.home, relevant=None) for mark in standing]
    )
    return SimpleNamespace(**vars(served), judging=Judging(served.store, MODEL))
