"""The page over a spreadsheet of listings, which has no pictures."""

import csv

import pytest
from playwright.sync_api import expect

from benchmarks.harness import serving
from tests.app.tabs.search.steps import PHONE, star, sticking_out, visit
from tests.commands import roomlens

HEADINGS = ["id", "title", "type", "rent", "bedrooms", "baths", "size", "city", "amenities", "description", "Tax band"]
MILL = "It is old. There is a dishwasher."
ROWS = [
    ["mill", "<i>The Mill</i>", "Cottage", "£300 pw", "4+", "1.5", "900 sq ft", "Bath", "Garden; Lift", MILL, "<b>D"],
    ["loft", "", "Flat", "£1,100 pcm", "2", "1", "60 m²", "Leeds", "", "A long tale. " * 200 + "The end.", "x" * 200],
    ["barn", "Barn", "House", "", "3", "2", "120 m²", "York", "", "", ""],
]


@pytest.fixture(scope="module")
def lets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lets")
    with (folder / "lets.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([HEADINGS, *ROWS])
    roomlens("index", folder / "lets.csv", "--out", folder / "catalogue")
    with serving("--catalog", folder / "catalogue") as url:
        yield url


def expect_order(page, *ids):
    for number, home_id in enumerate(ids):
        expect(page.locator(".home-card").nth(number)).to_have_attribute("data-home", home_id)


def test_cards_without_pictures_tell_the_listing_in_its_own_units(page, lets):
    visit(page, lets)
    mill = page.locator("[data-home=mill]")
    for text in ("<i>The Mill</i>", "£300 a week", "Cottage · 4+ bed · 1.5 bath · 900 sq ft", "Bath", MILL):
        expect(mill).to_contain_text(text)
    expect(page.locator("[data-home=loft]").get_by_role("link")).to_have_text("2-bedroom flat")
    expect(page.locator("#screen img")).to_have_count(0)
    expect(page.get_by_role("button", name="By photo")).to_have_count(0)


def test_a_home_shows_its_amenities_and_every_other_column_as_text(page, lets):
    visit(page, f"{lets}/?home=mill")
    expect(page.locator(".amenities li")).to_have_text(["Garden", "Lift"])
    details = dict(zip(page.locator("dt").all_inner_texts(), page.locator("dd").all_inner_texts(), strict=True))
    assert details.items() >= {"Tax band": "<b>D", "Bedrooms": "4+", "Type": "Cottage", "Reference": "mill"}.items()


def test_a_long_description_unfolds_and_nothing_overflows_a_phone(page, lets):
    page.set_viewport_size(PHONE)
    visit(page, f"{lets}/?home=loft")
    folded = page.locator(".home").bounding_box()["height"]
    page.get_by_role("button", name="Read the whole description").click()
    assert page.locator(".home").bounding_box()["height"] > folded
    assert sticking_out(page) == []


def test_a_comparison_says_what_is_not_given(page, lets):
    visit(page, f"{lets}/?sort=largest")
    star(page, 0)
    star(page, 1)
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("tr", has_text="Price").locator("td")).to_have_text(["Not given", "£300 a week"])


def test_the_control_sorts_with_or_without_a_wish(page, lets):
    visit(page, lets)
    order = page.get_by_label("Order")
    order.select_option(label="Smallest first")
    expect_order(page, "loft", "mill", "barn")
    visit(page, f"{lets}/?q=at+least+2+bedrooms")
    order.select_option(label="Largest first")
    expect_order(page, "barn", "mill", "loft")
    page.reload()
    expect(order).to_have_value("largest")


def test_a_typed_order_shows_in_the_control_which_can_overrule_it(page, lets):
    visit(page, f"{lets}/?q=at+least+2+bedrooms,+cheapest+first")
    expect(page.get_by_label("Order")).to_have_value("cheapest")
    expect_order(page, "loft", "mill", "barn")
    page.get_by_label("Order").select_option(label="Most expensive first")
    expect_order(page, "mill", "loft", "barn")


def test_a_rent_is_also_given_for_the_period_of_the_wish(page, lets):
    visit(page, f"{lets}/?q=under+£1,500+a+month")
    expect(page.locator("[data-home=mill] .price")).to_have_text("£300 a week about £1,300 a month")
    expect(page.locator("[data-home=loft] .price")).to_have_text("£1,100 a month")


def test_a_tick_from_the_description_quotes_it(page, lets):
    visit(page, f"{lets}/?q=dishwasher")
    expect(page.locator("[data-home=mill] q")).to_have_text("There is a dishwasher.")
