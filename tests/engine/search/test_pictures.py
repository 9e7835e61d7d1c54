"""With the real default backbone: only trained weights can tell red from blue, or a divan from a submarine."""

from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

from benchmarks.search import ASSETS
from benchmarks.wishes.looks import look_wishes, precisions
from engine.catalog.store import Catalog
from engine.homes.facts import Item
from engine.homes.views import Box, View
from engine.models import defaults
from engine.models.backbone import Backbone
from engine.models.hardware import cpu_hardware
from engine.retrievers.retriever import Retriever
from engine.retrievers.text import chunks
from engine.search import notices
from engine.search.embedding import MOST_PHRASES
from engine.search.searcher import Searcher
from tests.engine.search.homes import home, ids, no_backbone

GALLERIES = {"red": ["white", "red"], "blue": ["blue", "white"], "navy": ["navy", "white"], "unseen": []}
SOFA = Box("sofa/1", "Loveseat Sofa", "0", 0, (0, 0, 1, 1), 0.3)


def picture(colour):
    return Image.new("RGB", (64, 64), colour)


@pytest.fixture(scope="module")
def backbone():
    return Backbone(defaults.BACKBONE, cpu_hardware())


@pytest.fixture(scope="module")
def catalog(backbone):
    colours = ["white", "red", "blue", "navy"]
    features = backbone.encode_images([picture(colour) for colour in colours])
    views = (View("0.webp", "1"), View("1.webp", "0", boxes=(SOFA,)))
    rooms = (("LivingRoom", Item("Loveseat Sofa")), "Bedroom")
    homes = [
        home(name, *rooms, *["Balcony"] * (name == "blue"), views=views[: len(shown)])
        for name, shown in GALLERIES.items()
    ]
    rows = [features[[colours.index(colour) for colour in shown]] for shown in GALLERIES.values()]
    return Catalog.assemble(Path(), homes, rows, defaults.BACKBONE, "test")


@pytest.fixture(scope="module")
def searcher(catalog, backbone):
    return Searcher(catalog, lambda: backbone)


def test_pictures_order_a_look_but_never_prove_it(searcher):
    results = searcher.search("red walls")
    first = results.hits[0]
    assert (first.home.id, first.view, first.findings[0].verdict.name) == ("red", 1, "UNKNOWN")
    assert results.full_matches == 0
    assert ids(searcher.search("no red walls"))[-1] == "red"


def test_facts_outrank_pictures(searcher):
    assert ids(searcher.search("red walls and a balcony"))[:2] == ["blue", "red"]


def test_a_finding_points_at_the_view_that_shows_it(searcher):
    [hit] = searcher.search("a bedroom, a sofa", only=["blue"]).hits
    assert ([finding.view for finding in hit.findings], hit.view) == ([0, 1], 1)


def test_wishes_about_rooms_load_no_model(catalog):
    assert ids(Searcher(catalog, no_backbone).search("1 bed, balcony, no leather"))[0] == "blue"


def test_search_by_picture_and_by_home(searcher):
    first = searcher.like_picture(picture("crimson")).hits[0]
    assert (first.home.id, first.view) == ("red", 1)
    assert ids(searcher.like_home("blue")) == ["navy", "red"]


def test_the_shipped_retriever_beats_mean_pooling_on_looks(backbone):
    demo = Catalog.open(ASSETS / "demo")
    some_wishes = dict(list(look_wishes(demo).items())[::7])
    measured = precisions(some_wishes, demo, backbone, Retriever.load(ASSETS / "retriever"))
    assert measured["served"] > measured["zero-shot mean pooling"] + 0.1


def test_facts_and_the_shipped_retriever_need_no_text_encoder():
    demo, retriever = Catalog.open(ASSETS / "demo"), Retriever.load(ASSETS / "retriever")
    demo = replace(demo, home_vectors=retriever.embed_homes(demo.features, demo.offsets))
    hits = Searcher(demo, no_backbone, retriever).search("a leather sofa").hits
    assert all(hit.full and hit.view == hit.findings[0].view for hit in hits[:3])
    assert hits[0].score > hits[2].score


def test_a_long_list_of_looks_costs_few_passes_and_says_so(catalog, backbone):
    searcher = Searcher(catalog, lambda: backbone)
    results = searcher.search("airy, bright, calm, cozy, elegant, quirky, serene, sunny")
    assert searcher.embedding.phrase.cache_info().misses == MOST_PHRASES < len(results.wishes)
    assert notices.CAPPED in results.notice


@pytest.mark.parametrize("text", ["lamp " * 300 + "piano", "x" * 3000, "A sofa. 1.5 baths!\nA desk, " * 40])
def test_chunks_lose_nothing(backbone, text):
    pieces = chunks(text, backbone.tokenizer)
    assert [*filter(str.isalnum, "".join(pieces))] == [*filter(str.isalnum, text)]
    assert max(len(backbone.tokenizer.tokenizer(piece).input_ids) for piece in pieces) <= 64
