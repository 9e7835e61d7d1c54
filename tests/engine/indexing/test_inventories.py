import json

import pytest

from engine.homes.facts import Item
from engine.homes.vocabulary.tables import FURNITURE, ROOMS
from engine.indexing.inventories import read_inventories
from engine.indexing.names import everyday_name


@pytest.mark.parametrize(
    ("table", "name", "spellings"),
    [
        (ROOMS, "Bedroom", ["Bedroom 1", "bedroom_2", "Bed 3", "Bedroom Two", "Front bedroom", "Bedroom (rear)"]),
        (ROOMS, "Bathroom", ["Bath", "WC", "Upstairs bathroom"]),
        (ROOMS, "SecondBedroom", ["Second bedroom", "Guest room 2"]),
        (ROOMS, "LivingRoom", ["Sitting room"]),
        (ROOMS, None, ["Zimmer", "Outdoor space", "1"]),
        (FURNITURE, "Three-Seat / Multi-seat Sofa", ["Couch", "Large settee"]),
        (FURNITURE, "Nightstand", ["Bedside tables"]),
        (FURNITURE, "bed", ["Bed", "beds"]),
        (FURNITURE, None, ["Dog bed", "Kanapee"]),
    ],
)
def test_everyday_names(table, name, spellings):
    assert {spelling: everyday_name(table, spelling) for spelling in spellings} == dict.fromkeys(spellings, name)


def test_what_cannot_be_read_is_kept_and_reported(tmp_path):
    furniture = [{"Name": "Desk", "color": "White", "qty": 2, "brand": "x"}, "Kanapee"]
    (tmp_path / "a.jsonl").write_text(json.dumps({"id": 1, "rooms": [{"type": "Office", "furniture": furniture}]}))
    warnings = []
    (home,), broken = read_inventories(tmp_path / "a.jsonl", warnings.append)
    assert not broken
    assert home.facts.rooms[0].furniture == (*[Item("Desk", colour="white")] * 2, Item("Kanapee"))
    assert "Kanapee" in warnings[0] and "brand" in warnings[1]
