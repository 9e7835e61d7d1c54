import pytest

from engine.homes.home import Home, Listing
from engine.homes.views import View
from tests.engine.search.homes import searcher_of, verdicts

PHOTOS = (View("0.webp", room_type="Kitchen"), View("1.webp", room_type="Bedroom", components=("bed", "seating")))
HOMES = (
    Home("loft", "A quiet loft with a balcony and a sea view.", listing=Listing(None, 1100, "EUR", "Alfama, Lisbon")),
    Home("villa", "No balcony. Leather sofa.", listing=Listing(None, 2500, "€", "Porto", bedrooms=3, area=140)),
    Home("photos", views=PHOTOS, listing=Listing(price=900, currency="£")),
)
SEARCHER = searcher_of(*HOMES)


@pytest.mark.parametrize(
    ("wish", "loft", "villa", "photos"),
    [
        ("under 1,200", "MET", "MISSED", "MET"),
        ("under €1,200", "MET", "MISSED", "UNKNOWN"),
        ("in lisbon", "MET", "MISSED", "UNKNOWN"),
        ("in Madrid", "MISSED", "MISSED", "UNKNOWN"),
        ("over 100 sqm", "UNKNOWN", "MET", "UNKNOWN"),
        ("3 bed", "UNKNOWN", "MET", "UNKNOWN"),
        ("one bedroom", "UNKNOWN", "MISSED", "UNKNOWN"),  # a photo of one is no count
        ("balcony", "MET", "MISSED", "UNKNOWN"),
        ("no balcony", "MISSED", "MET", "UNKNOWN"),  # nor is an absence ever seen
        ("a bed", "UNKNOWN", "UNKNOWN", "MET"),
        ("a sofa", "UNKNOWN", "MET", "UNKNOWN"),  # seating may be a chair
        ("no leather", "UNKNOWN", "MISSED", "UNKNOWN"),
    ],
)
def test_verdicts(wish, loft, villa, photos):
    assert verdicts(SEARCHER, wish) == {"loft": loft, "villa": villa, "photos": photos}


def test_findings_name_their_source():
    [seen] = SEARCHER.search("a bed", top=1).hits[0].findings
    assert (seen.note, seen.view) == ("seen in photo 2", 1)
    [said] = SEARCHER.search("sea views", top=1).hits[0].findings
    assert (said.verdict.name, said.note) == ("MET", "the description says “sea view”")


@pytest.mark.parametrize("listing", HOMES[:2], ids=lambda listing: listing.id)
def test_a_listing_is_found_by_its_description(listing):
    assert SEARCHER.search(listing.description).hits[0].home == listing
