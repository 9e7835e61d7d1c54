import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.homes.amounts import parse_area, parse_price
from engine.homes.listing import Listing
from engine.indexing.listings import read_listings
from engine.storage.errors import RoomlensError


def read(folder, text, folders=("loft",)):
    (folder / "listings.csv").write_text(text, "utf-8")
    warnings = []
    return read_listings(folder / "listings.csv", folders, warnings.append), warnings


@pytest.mark.parametrize(
    ("text", "price"),
    [
        ("1200", (1200, None)),
        ("1,200", (1200, None)),
        ("1.200,50 €", (1200.5, "€")),
        ("$1,200.50/month", (1200.5, "$")),
        ("£950 pcm", (950, "£")),
        ("950 PCM", (950, None)),
        ("CHF 1'200", (1200, "CHF")),
        ("1\u202f200 EUR", (1200, "EUR")),
        ("1.2k", (1200, None)),
    ],
)
def test_prices(text, price):
    assert parse_price(text) == price


@given(st.integers(1, 10**9), st.sampled_from([",.", ".,", " ,", "'."]), st.booleans())
def test_any_locale_gives_the_same_price(cents, marks, grouped):
    text = format(cents / 100, ",.2f" if grouped else ".2f").translate(str.maketrans(",.", marks))
    assert parse_price(text) == (cents / 100, None)


@pytest.mark.parametrize(("text", "area"), [("85,5", 85.5), ("85 m²", 85), ("1,200 sq ft", 111.5), ("85.125", 85.125)])
def test_areas(text, area):
    assert parse_area(text) == area


def test_a_row_as_people_type_it(tmp_path):
    text = "Folder;Rent;Beds;Baths;Area (sq ft);URL;Location\nLOFT ;1.200 €;Studio;1,5;500;example.com/1;N/A\n"
    listing = Listing(None, 1200, "€", None, "https://example.com/1", 0, 1, 46.5)
    assert read(tmp_path, text) == ({"loft": ("", listing)}, [])


def test_without_an_id_the_title_names_the_folder(tmp_path):
    listings, warnings = read(tmp_path, "title,price\nSunny Loft,9\nElsewhere,1\n", ["sunny-loft"])
    assert listings["sunny-loft"][1].price == 9
    assert len(warnings) == 1 and "line 3" in warnings[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,price\nloft,900-1200", "line 2: '900-1200' is not a price"),
        ("id,price\nloft,300 per week", "is not a price"),
        ("id,link\nloft,javascript:alert(1)", "not a web address"),
        ("id,price\nloft,1\nloft,2", "a second row for loft"),
    ],
)
def test_a_doubtful_cell_is_refused_by_line(tmp_path, text, cause):
    with pytest.raises(RoomlensError, match=cause):
        read(tmp_path, text)
