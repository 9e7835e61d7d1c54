import pytest

from engine.homes.vocabulary.tables import FURNITURE, ROOMS, component
from engine.wishes.lexicon import TABLES


@pytest.mark.parametrize(
    ("raw", "canonical"),
    [
        ("Tea Table", "Coffee Table"),
        ("two-seat sofa", "Loveseat Sofa"),
        ("Double Bed", "King-size Bed"),
        ("Wine Cooler", "Wine Cabinet"),
        ("Three-seat / Multi-person sofa", "Three-Seat / Multi-seat Sofa"),
        ("table/night table", "Nightstand"),
        ("Harpsichord", "Harpsichord"),
    ],
)
def test_both_furniture_vocabularies_give_one_name(raw, canonical):
    assert FURNITURE.canonical(raw) == canonical


def test_everyday_names():
    assert ROOMS.display(ROOMS.canonical("BedRoom")) == "bedroom"
    assert ROOMS.display("Library", 2) == "studies"
    assert (component("Nightstand"), component("Rug"), component("Harpsichord")) == ("table", None, None)


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_entries_refer_to_terms_that_exist(table):
    entries = [*table.terms.values(), *table.groups.values()]
    assert {name for entry in entries for name in (*entry.members, *entry.also)} == set(table.terms)
