import pytest

from engine.homes.vocabulary.amenities import AMENITIES, HOME_KINDS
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


def test_amenities_and_kinds_refer_to_entries_that_exist():
    terms = {key for table in (ROOMS, FURNITURE) for key in (*table.terms, *table.groups)} | HOME_KINDS.keys()
    for amenity in AMENITIES.values():
        assert {*amenity.within, amenity.follows} <= {*AMENITIES, None}
        assert {amenity.term, *amenity.rooms} <= {*terms, None}
    assert {key for kind in HOME_KINDS.values() for key in (*kind.within, *kind.alike, *kind.unlike)} <= {*HOME_KINDS}
