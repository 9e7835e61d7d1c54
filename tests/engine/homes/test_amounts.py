from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.homes.amounts import Amount, find_amounts
from engine.homes.units import convert_period, same_currency, to_square_metres, write_area, write_price


def read(text):
    return [replace(amount, start=0, end=0, scaled=False) for amount in find_amounts(text)]


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("$1.2M", Amount(1_200_000, currency="$")),
        ("£2m and up", Amount(2_000_000, currency="£")),
        ("2m ceilings", Amount(2)),
        ("1,5k", Amount(1500)),
        ("1,250k", Amount(1_250_000)),
        ("1.125 million", Amount(1_125_000)),
        ("85 lakhs", Amount(8_500_000)),
        ("₹78,00,000", Amount(7_800_000, currency="₹")),
        ("Rs. 5000/-", Amount(5000, currency="₹")),
        ("1.200,- €", Amount(1200, currency="€")),
        ("1\u202f200 EUR", Amount(1200, currency="€")),
        ("1200 Euro", Amount(1200, currency="€")),
        ("CHF 1'200", Amount(1200, currency="CHF")),
        ("$900 CAD", Amount(900, currency="CAD")),
        ("A$ 650/week", Amount(650, currency="AUD", period="week")),
        ("Offers over £250,000", Amount(250_000, currency="£")),
        ("300 PPW", Amount(300, period="week")),
        ("max 1500pcm", Amount(1500, period="month")),
        ("$90 per night", Amount(90, currency="$", period="night")),
        ("£90 night", Amount(90, currency="£", period="night")),
        ("1 night", Amount(1)),
        ("1 grand piano", Amount(1)),
        ("£120 pppw", Amount(120, currency="£", period="week", per="person")),
        ("$300 per sq ft", Amount(300, currency="$", per="ft²")),
        ("$1,500+/mo", Amount(1500, currency="$", period="month", or_more=True)),
        ("30qm+", Amount(30, unit="m²", or_more=True)),
        ("85 m2", Amount(85, unit="m²")),
        ("900 SF", Amount(900, unit="ft²")),
        ("a 900-square-foot flat", Amount(900, unit="ft²")),
        ("3k square feet", Amount(3000, unit="ft²")),
        ("0.750", Amount(0.75)),
        ("1½ baths", Amount(1.5)),
        ("1 1/2 baths", Amount(1.5)),
        ("600-750k", Amount(600_000, 750_000)),
        ("900-1.2k", Amount(900, 1200)),
        ("$1,500 - $2,000/mo", Amount(1500, 2000, "$", period="month")),
        ("60 to 80 sqm", Amount(60, 80, unit="m²")),
    ],
)
def test_one_amount(text, amount):
    assert read(text) == [amount]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("2br 1ba <$1800", [(2, None), (1, None), (1800, "$")]),
        ("house 3x2", [(3, None), (2, None)]),
        ("sleeps 2 250k", [(2, None), (250_000, None)]),
        ("sleeps 2 € 900", [(2, None), (900, "€")]),
        ("900 € 2 rooms", [(900, "€"), (2, None)]),
        ("bedrooms: 2 - $1800", [(2, None), (1800, "$")]),
        ("10th floor in SW1", []),
        ("1" * 400, []),
    ],
)
def test_neighbours_stay_apart(text, values):
    assert [(amount.value, amount.currency) for amount in find_amounts(text)] == values


@given(
    cents=st.integers(1, 10**11),
    marks=st.sampled_from([",.", ".,", " ,", "\xa0,", "'."]),
    grouped=st.booleans(),
    money=st.sampled_from([("{}", None), ("£{}", "£"), ("{} €", "€"), ("EUR {}", "€"), ("{} dollars", "$")]),
    period=st.sampled_from([("", None), (" pcm", "month"), ("/wk", "week"), (" a night", "night"), (" p.a", "year")]),
    case=st.sampled_from([str.lower, str.upper]),
)
def test_a_price_in_any_locale_is_found_in_a_sentence(cents, marks, grouped, money, period, case):
    number = format(cents / 100, ",.2f" if grouped else ".2f").translate(str.maketrans(",.", marks))
    price = case(money[0].format(number) + period[0])
    sentence = f"We can pay {price}, no more."
    (found,) = find_amounts(sentence)
    assert (found.value, found.currency, found.period) == (cents / 100, money[1], period[1])
    assert sentence[found.start : found.end] == price


@given(st.integers(1, 9999), st.sampled_from(".,"), st.sampled_from([("k", 100), ("M", 10**5), (" lakh", 10**4)]))
def test_a_scale_multiplies_exactly(tenths, mark, scale):
    assert read(f"{tenths // 10}{mark}{tenths % 10}{scale[0]}") == [Amount(tenths * scale[1])]


@given(st.integers(1, 10**9), st.sampled_from([None, "$", "€", "CHF", "kr"]), st.sampled_from([None, "night", "month"]))
def test_reading_undoes_writing_a_price(cents, currency, period):
    assert read(write_price(cents / 100, currency, period)) == [Amount(cents / 100, currency=currency, period=period)]


@given(st.integers(1, 99_999), st.sampled_from(["m²", "ft²"]))
def test_an_area_is_written_as_it_was_given(area, unit):
    assert read(write_area(to_square_metres(area, unit), unit)) == [Amount(area, unit=unit)]


@given(st.text("0123456789 ,.'-+/$€kmM²½xpwsqft٣") | st.text())
def test_any_text_gives_amounts_in_order(text):
    places = [place for amount in find_amounts(text) for place in (amount.start, amount.end)]
    assert places == sorted(places) and all(place <= len(text) for place in places)


def test_periods_convert_as_agents_count():
    assert convert_period(300, "week", "month") == pytest.approx(1300)
    assert convert_period(100, "night", "week") == 700


def test_a_sign_agrees_with_every_currency_that_uses_it():
    assert same_currency("$", "AUD") and same_currency(None, "€")
    assert not same_currency("USD", "AUD") and not same_currency("$", "£")
