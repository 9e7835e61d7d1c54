from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.indexing.listings.cells import READERS, Unreadable
from engine.indexing.listings.headings import meaning_of


def read(heading, text):
    meaning = meaning_of(heading)
    return READERS[meaning.field](text, meaning)


@pytest.mark.parametrize(
    ("heading", "text", "price"),
    [
        ("price", "1.2m", (1_200_000, None, None)),
        ("price", "1.225e+006", (1_225_000, None, None)),
        ("price", "Offers in excess of 250,000", (250_000, None, None)),
        ("price", "Guide Price £250,000 Freehold", (250_000, "£", None)),
        ("price", "£1,300 pcm (£300 pw)", (1300, "£", "month")),
        ("price", "£950 (pcm), bills included", (950, "£", "month")),
        ("price", "$1,500+ 1 bd", (1500, "$", None)),
        ("price", "For sale: £250,000", (250_000, "£", None)),
        ("price", "1200 zł", (1200, "PLN", None)),
        ("price", "1200 TRY", (1200, "TRY", None)),
        ("Rent (£ pcm)", "950", (950, "£", "month")),
        ("Rent (£ pcm)", "€300 pw", (300, "€", "week")),
        ("Price (lakhs)", "39.07", (3_907_000, None, None)),
    ],
)
def test_prices(heading, text, price):
    amount = read(heading, text)
    assert (amount.value, amount.currency, amount.period) == price


@pytest.mark.parametrize(
    ("heading", "text", "area"),
    [
        ("area", "85,5", (85.5, None)),
        ("area", "85.125", (85.125, None)),
        ("area", "12,000", (12_000, None)),
        ("area", "12,345", (12_345, None)),
        ("sqft", "85 m2", (85, "m²")),
        ("sqft", "12.345", (12_345, "ft²")),
        ("area", "approx. 1,200 sq. ft. (111 sq m)", (1200, "ft²")),
    ],
)
def test_areas(heading, text, area):
    amount = read(heading, text)
    assert (amount.value, amount.unit) == area


@pytest.mark.parametrize(
    ("heading", "counts"),
    [
        ("bedrooms", {"3 bd": 3, "3.0": 3, "4+": 4, "Two": 2, "2 BHK": 2, "Studio": 0, "1 RK": 0, "0": 0, "×2": 2}),
        ("baths", {"1.75": 1.75, "1,5": 1.5, "1.500": 1.5, "1.5 shared baths": 1.5, "Private half-bath": 0.5}),
        ("baths", {"2 full, 1 half": 2.5, "1 bath, 2 half baths": 2, "one and a half": 1.5, "2½": 2.5}),
        ("guests", {"Sleeps 6": 6, "up to 4 people": 4}),
    ],
)
def test_counts(heading, counts):
    assert {text: read(heading, text).value for text in counts} == counts


@pytest.mark.parametrize(
    ("heading", "text"),
    [
        *(("price", text) for text in ("Contact agent", "POA", "Price on request", "0", "$--", "Auction")),
        *(("sqft", "0"), ("size", "-- sqft"), ("size", "Ask agent"), ("bedrooms", "-- bds")),
    ],
)
def test_a_cell_may_decline_to_say(heading, text):
    assert read(heading, text) is None


@pytest.mark.parametrize(
    ("heading", "text"),
    [
        *(("price", text) for text in ("900-1200", "£900 or 950", "cheap", "-500", "Auction 12 March", "12.03.2026")),
        *(("price", text) for text in ("$300 per sq ft", "£120 pppw", "£500 per fortnight", "Reduced by £5,000")),
        *(("area", text) for text in ("2 acres", "1133 - 1384", "2 BHK", "34.46 Perch", "4m x 5m")),
        *(("bedrooms", text) for text in ("2-3", "2.5", "2 baths", "2-Jan", "3+1", "-1", "2019", "many")),
        *(("link", "javascript:alert(1)"), ("link", "/homes/1"), ("id", "6.5E+17")),
    ],
)
def test_a_doubtful_cell_is_not_guessed(heading, text):
    with pytest.raises(Unreadable):
        read(heading, text)


@pytest.mark.parametrize(
    "text",
    [
        '["Wifi", "Oven, steel"]',
        "['Wifi', 'Oven, steel']",
        '{Wifi,"Oven, steel"}',
        "Wifi; Oven, steel",
        "- Wifi\n- Oven, steel",
    ],
)
def test_lists_of_amenities(text):
    assert read("amenities", text) == ("Wifi", "Oven, steel")


def test_a_site_s_markup_goes_and_a_person_s_brackets_stay():
    assert read("description", "<b>The space</b><br />Bed &amp; bath") == "The space\nBed & bath"
    assert read("description", "<b>sofa</b>, <5 minutes") == "<b>sofa</b>, <5 minutes"


@given(st.sampled_from(list(READERS)), st.text("0123456789 ,.-+/e$k½[]{}'\"\n\rhalf", min_size=1) | st.text(min_size=1))
def test_no_cell_crashes_a_reader(field, text):
    with suppress(Unreadable):
        READERS[field](text, meaning_of(field))
