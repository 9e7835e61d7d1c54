"""Small catalogues of inventories."""

from pathlib import Path

import numpy as np

from engine.catalog.store import Catalog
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


def searcher_of(*homes):
    return Searcher(Catalog.assemble(Path(), homes, [np.zeros((0, 0))] * len(homes), None, "test"), no_backbone)


def ids(results):
    return [hit.home.id for hit in results.hits]


def verdicts(searcher, wish):
    """Each home's verdict on a text that holds one wish."""
    return {hit.home.id: finding.verdict.name for hit in searcher.search(wish, 99).hits for [finding] in [hit.findings]}
