import json
from statistics import mean

import pytest

from benchmarks.search import inventory_catalog
from benchmarks.wishes.rules import read_wishes, satisfies
from engine.search.searcher import Searcher
from engine.storage.jsonl import lines_of
from tests.engine.search.homes import no_backbone

pytestmark = pytest.mark.shared


@pytest.fixture(scope="module")
def apartments(shared):
    return shared / "apartments-benchmark" / "apartments.jsonl.xz"


@pytest.fixture(scope="module")
def searcher(apartments):
    return Searcher(inventory_catalog(apartments), no_backbone)


def test_precision_at_ten(searcher, apartments, shared):
    raw = {home["id"]: home for home in (json.loads(line) for _, line in lines_of(apartments))}
    wishes = read_wishes(shared / "wishes" / "wishes.jsonl")
    right = [sum(satisfies(raw[hit.home.id], rules) for hit in searcher.search(wish).hits) for wish, rules in wishes]
    assert mean(right) >= 9.5


def test_a_home_is_found_by_its_templated_description(searcher):
    longest = max(searcher.catalog.homes, key=lambda home: len(home.description))
    for home in (*searcher.catalog.homes[::200], longest):
        # The greeting keeps the text from being recognised word for word.
        [hit] = searcher.search(f"Hello. {home.description}", top=1).hits
        assert (hit.home.facts, hit.full) == (home.facts, True)
