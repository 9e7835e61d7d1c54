import pytest

from engine.indexing.listings.headings import meaning_of, parse_choices
from engine.storage.errors import RoomlensError

READ_AS = {
    "id": ["ID", "Listing ID", "zpid", "MLS#", "Ref No.", "property_id"],
    "price": ["List Price", "unformattedPrice", "SALEPRICE", "price/amount", "hdpData/homeInfo/price"],
    "price (a month)": ["Rent (pcm)", "Monthly rent", "price_pcm", "PCM", "Rent/month", "Rent per month"],
    "price (a night)": ["price per night", "Price_Night", "Nightly rate"],
    "price ($)": ["Rent $", "Asking Price ($)"],
    "price (USD)": ["Property price (USD)"],
    "price (£ a week)": ["Rent £ pw"],
    "price (× 100,000)": ["price_in_lacs"],
    "price (£ × 1,000)": ["Price (£000s)", "Price £k"],
    "bedrooms": ["No. of bedrooms", "number_bedrooms", "# Bedrooms", "BedroomsTotal", "Bedroom(s)", "BHK"],
    "bathrooms": ["BATHS", "Bath", "bathrooms_text"],
    "full_bathrooms": ["full_baths", "FullBath", "Bathrooms (full)"],
    "area": ["Size", "livingArea", "Floor area"],
    "area (ft²)": [
        "Size (sq ft)",
        "SQUARE FEET",
        "sqft_living",
        "total_sqft",
        "Square Footage",
        "PROPERTYSQFT",
        "area_ft²",
    ],
    "area (m²)": ["Area (m²)", "area_sqm", "m2", "Size in square metres"],
    "postcode": ["Zip", "ZIP OR POSTAL CODE", "addressZipcode", "Post Code"],
    "link": ["listing_url", "detailUrl", "URL (SEE https://example.com FOR INFO)"],
    "type": ["PROPERTY TYPE", "homeType", "propertySubType"],
    "other": [
        *("$/SQUARE FEET", "Price per sq ft", "Price (per person)", "price_per_sqft", "HOA/MONTH", "SALE TYPE"),
        *("LOT SIZE", "lot_sqft", "sqft_lot", "sqft_above", "sqft_living15", "Area (acres)", "area_type", "Rooms"),
        *("host_id", "host_name", "host_location", "picture_url", "agent_url", "Year", "Month", "rentZestimate"),
        *("minimum_nights", "reviews_per_month", "Propertycount", "BsmtFullBath", "Living rooms", "", "Total"),
    ],
}


@pytest.mark.parametrize("meaning", READ_AS)
def test_headings_as_people_and_sites_write_them(meaning):
    assert {heading: str(meaning_of(heading)) for heading in READ_AS[meaning]} == dict.fromkeys(
        READ_AS[meaning], meaning
    )


@pytest.mark.parametrize("choice", ["price", "=price", "Kosten=cost of living"])
def test_a_wrong_choice_lists_the_fields(choice):
    with pytest.raises(RoomlensError, match="The fields are id, title"):
        parse_choices([choice])
