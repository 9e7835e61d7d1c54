"""Small catalogues of inventories."""

from functools import cache
from pathlib import Path

import numpy as np

from engine.catalog.store import Catalog
from engine.engine import Engine
from engine.homes.description import describe
from engine.homes.facts import Facts, RoomFacts
from engine.homes.home import Home
from engine.search.searcher import Searcher


def home(home_id, *rooms, **fields):
    """Each room is its type, which has no inventory, or a type followed by its items."""
    facts = Facts(
        tuple(
            RoomFacts(str(number), room) if isinstance(room, str) else RoomFacts(str(number), room[0], None, room[1:])
            for number, room in enumerate(rooms)
        )
    )
    return Home(home_id, describe(facts), facts, **fields)


def no_backbone():
    raise AssertionError("this search should need no model")


@cache
def real_entailment():
    return Engine().entailment()


def searcher_of(*homes, entailment=no_backbone):
    catalog = Catalog.assemble(Path(), homes, [np.zeros((0, 0))] * len(homes), None, "test")
    return Searcher(catalog, no_backbone, entailment=entailment)


def ids(results):
    return [hit.home.id for hit in results.hits]


def verdicts(searcher, wish):
    """Each home's verdict on a text that holds one wish."""
    hits = searcher.search(wish, 99, only=list(searcher.catalog.positions)).hits
    return {hit.home.id: finding.verdict.name for hit in hits for [finding] in [hit.findings]}
