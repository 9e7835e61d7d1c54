"""Whole files, with the headings of real exports and rows made up for the test."""

import json
import sys
from dataclasses import asdict

import pytest

from engine.indexing.listings.headings import parse_choices
from engine.indexing.sources import SourceReader
from engine.storage.errors import RoomlensError
from engine.storage.spreadsheet import write_csv

FOOT = 0.09290304


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def read(tmp_path, warnings):
    def homes(text, *choices):
        path = tmp_path / "homes.csv"
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        source = SourceReader(tmp_path / "out", warnings.append, None, parse_choices(choices)).open(path)
        return {home.id: {"description": home.description, **asdict(home.listing)} for home in source.ready}

    return homes


def has(home, **fields):
    assert {name: home[name] for name in fields} == fields


def test_redfin(read, warnings):
    (home,) = read(
        "SALE TYPE,PROPERTY TYPE,ADDRESS,CITY,STATE OR PROVINCE,ZIP OR POSTAL CODE,PRICE,BEDS,BATHS,LOCATION,"
        "SQUARE FEET,LOT SIZE,$/SQUARE FEET,MLS#\n"
        '"Some homes are not included in this download, by local rules"\n'
        "Listed,Townhouse,1 Seattle St,Seattle,WA,98101,500000,3,1.75,Old Town,1400,5000,357,1001\n"
    ).values()
    has(home, type="Townhouse", price=500_000, bedrooms=3, beds=None, bathrooms=1.75, area=1400 * FOOT, area_unit="ft²")
    has(home, location="1 Seattle St, Old Town, Seattle, WA, 98101", city="Seattle", region="WA", postcode="98101")
    has(home, other=(("SALE TYPE", "Listed"), ("LOT SIZE", "5000"), ("$/SQUARE FEET", "357")))
    assert len(warnings) == 1 and "line 2" in warnings[0]


def test_inside_airbnb(read):
    homes = read(
        "id,name,host_name,neighbourhood,neighbourhood_cleansed,property_type,room_type,accommodates,bathrooms,"
        "bathrooms_text,bedrooms,beds,amenities,price,minimum_nights\n"
        '42,Loft,Sam,"Leeds, United Kingdom",Old Town,Entire loft,Entire home/apt,4,,1.5 shared baths,1.0,2.0,'
        '"[""Wifi"", ""Caf\\u00e9""]","$1,090.00",2\n'
    )
    has(homes["42"], title="Loft", type="Entire loft, Entire home/apt", guests=4, bedrooms=1, beds=2, bathrooms=1.5)
    has(homes["42"], price=1090, period="night", amenities=("Wifi", "Café"), location="Old Town, Leeds, United Kingdom")
    assert ("bathrooms_text", "1.5 shared baths") in homes["42"]["other"]


def test_zillow_gives_square_feet_without_saying_so(read):
    homes = read(
        "zpid,price,unformattedPrice,address,addressStreet,addressCity,addressState,addressZipcode,beds,area,homeType\n"
        '7,,350000,"1 Main St, Austin, TX 78701",1 Main St,Austin,TX,78701.0,4+,1850,SINGLE_FAMILY\n'
    )
    has(homes["7"], price=350_000, location="1 Main St, Austin, TX 78701", postcode="78701", area=1850 * FOOT)
    has(homes["7"], bedrooms=4, at_least=("bedrooms",), type="single family")


def test_homeharvest(read):
    homes = read(
        "property_id,style,street,unit,city,beds,full_baths,half_baths,sqft,list_price,sold_price,text\n"
        "9,CONDOS,1 Main St,Apt 2,Austin,2,1,1,900,300000,290000,Bright.\n"
    )
    has(homes["9"], bathrooms=1.5, street="1 Main St Apt 2", price=300_000, description="Bright.")
    has(homes["9"], other=(("sold_price", "290000"),))


def test_rightmove_has_no_ids_and_repeats_itself(read, warnings):
    homes = read(
        ",price,type,address,url,postcode,number_bedrooms\n"
        '0,1200.0,Flat,"York Road, E1",https://example.com/1,E1,1\n'
        '1,1300.0,Flat,"York Road, E1",https://example.com/2,E1,2\n'
        '2,1300.0,Flat,"York Road, E1",https://example.com/2,E1,2\n'
        "3,1400.0,Flat,Mill Lane,,,2\n"
        "4,1500.0,Flat,,,,2\n"
    )
    assert list(homes) == ["example-com-1", "example-com-2", "mill-lane", "homes-4"]
    has(homes["example-com-1"], location="York Road, E1", other=())
    assert warnings == ["homes.csv, line 4 repeats line 3, and counts once."]


def test_the_cells_tell_what_size_and_area_mean(read):
    homes = read("id,area,size,total_sqft,price\na,Hadapsar,2 BHK,1056,39.07\nb,Aundh,3 Bedroom,1500,120.125\n")
    has(homes["b"], location="Aundh", bedrooms=3, area=1500 * FOOT, price=120.125)


def test_a_line_of_facts_gives_its_figures(read):
    has(read('id,facts and features\na,"3 bds , 2 ba , 1,500 sqft"')["a"], bedrooms=3, bathrooms=2, area=1500 * FOOT)


def test_columns_may_hold_the_currency_period_and_unit(read):
    homes = read("id,price,currency,frequency,size,size unit\na,300,GBP,weekly,90,sq ft\n")
    has(homes["a"], currency="£", period="week", area=90 * FOOT, other=())


def test_a_row_of_units_belongs_to_the_header(read):
    (home,) = read("id,rent,size,bed/bath\n,£ pw,sq ft,\n--,--,--,--\na,300,90,3/2\n").values()
    has(home, price=300, currency="£", period="week", area=90 * FOOT, bedrooms=3, bathrooms=2)


def test_one_cell_s_marks_do_not_change_another_s(read):
    homes = read('id,price,area\na,"1,5k","85,5"\nb,"£250,000","12,000"\nc,"950,5",85\n')
    has(homes["b"], price=250_000, area=12_000)


def test_bad_cells_and_rows_are_named_and_stop_nothing(read, warnings):
    homes = read("id,price,bedrooms\na,900-1200,2\nb,1,200,3\na,5,1\nid,price,bedrooms\nc,POA,1\nTotal,905,\n")
    assert list(homes) == ["a", "c"]
    has(homes["a"], price=None, bedrooms=2, other=(("price", "900-1200"),))
    assert sorted(warning.split()[2].rstrip(":") for warning in warnings) == ["2", "3", "4", "5", "7"]


def test_a_column_of_bad_cells_is_summed_up(read, warnings):
    assert len(read("id,price\n" + "".join(f"{number},cheap\n" for number in range(100)))) == 100
    assert len(warnings) == 21 and "80 more" in warnings[-1]


def test_a_choice_beats_the_heading(read):
    text = "Nr,Kosten,price,Beds,Size,Owner\n1,300,9,2,90,Sam\n"
    homes = read(text, "nr=id", "Kosten=price £ per week", "Beds=beds", "Size=area sq ft", "Owner=ignore")
    has(homes["1"], price=300, currency="£", period="week", beds=2, bedrooms=None, area=90 * FOOT)
    has(homes["1"], other=(("price", "9"),))


@pytest.mark.parametrize(("text", "cause"), [("", "no heading"), ("a,b\n1,2\n", "no heading"), ("id\n", "no listings")])
def test_a_file_without_listings_is_refused(read, text, cause):
    with pytest.raises(RoomlensError, match=cause):
        read(text)


def test_ten_times_the_rows_are_ten_times_the_work(read):
    def calls_for(count):
        text = "address,price\n" + "".join(f"{number} Main St,${number + 1}\n" for number in range(count))
        calls = []
        sys.setprofile(lambda *_: calls.append(None))
        try:
            read(text)
        finally:
            sys.setprofile(None)
        return len(calls)

    assert calls_for(1000) < 11 * calls_for(100)


@pytest.mark.shared
def test_every_row_of_the_cases_is_read(read, warnings, shared):
    cases = map(json.loads, (shared / "wishes/cases.jsonl").read_text("utf-8").splitlines())
    rows = [case[side] for case in cases for side in ("fits", "fails")]
    fields = ["price", "bedrooms", "bathrooms", "area", "location", "type", "description"]
    homes = read(write_csv([["id", *fields], *([number, *map(row.get, fields)] for number, row in enumerate(rows))]))
    assert not warnings
    for row, home in zip(rows, homes.values(), strict=True):
        assert {field for field in fields if home[field] not in (None, "")} == row.keys()


@pytest.mark.shared
def test_the_lets_are_read_whole(read, warnings, shared):
    homes = read((shared / "lets/listings.csv").read_bytes())
    assert len(homes) == 566 and not warnings
    assert {(home["currency"], home["period"]) for home in homes.values()} == {("£", "night")}
    assert sum(home["bathrooms"] == 1.5 for home in homes.values()) == 54
