import pytest
from playwright.sync_api import expect

from tests.app.tabs.search.steps import (
    PHONE,
    SCREENS,
    expect_shortlisted,
    search,
    search_by_photo,
    star,
    sticking_out,
    visit,
)


def comparison_of(*ids):
    return "?q=bathtub&compare=True" + "".join(f"&saved={home_id}" for home_id in ids)


def test_a_star_inside_a_home_adds_no_history_and_outlasts_back(page, cards):
    cards.first.click()
    expect(page.locator(".home")).to_be_visible()
    steps = page.evaluate("history.length")
    star(page, 0)
    expect_shortlisted(page, 1)
    assert page.evaluate("history.length") == steps
    page.go_back()
    expect(cards.first.locator("[data-star]")).to_have_attribute("aria-pressed", "true")


def test_the_shortlist_outlasts_reloads_and_errors(page, server, cards, demo):
    star(page, 0)
    search_by_photo(page, demo.picture(demo.homes[0], demo.homes[0].views[0]))
    expect(page.get_by_alt_text("Your photo")).to_be_visible()
    page.reload()
    expect_shortlisted(page, 1)
    for address in ("?shown=lots", "?like=nowhere", "?photo=True", "?home=nowhere"):
        visit(page, f"{server}/{address}")
        expect(page.locator("#screen .notice")).to_be_visible()
        expect_shortlisted(page, 1)


def test_stars_need_no_server_and_a_seventh_is_told_why_not(page, cards):
    page.route(SCREENS, lambda _: None)  # never answered
    for number in range(7):
        star(page, number)
    expect_shortlisted(page, 6)
    expect(page.get_by_text("A shortlist holds 6 homes. Remove one")).to_be_visible()
    star(page, 0)
    star(page, 6)
    expect(page.locator("[data-star]").nth(6)).to_have_attribute("aria-pressed", "true")


def test_two_windows_share_one_shortlist(page, server, cards):
    other = page.context.new_page()
    visit(other, f"{server}/?home=demo-0100")
    star(other, 0)
    expect_shortlisted(page, 1)
    star(page, 0)
    expect_shortlisted(other, 2)


def test_an_emptied_comparison_stays_closed(page, cards):
    star(page, 1)
    star(page, 2)
    search(page, "bathtub")
    expect(page.locator(".wish")).to_have_count(1)
    page.get_by_role("button", name="Compare").click()
    for left in (2, 1):
        expect(page.locator(".comparison .mark")).to_have_count(left)
        star(page, 0)
    expect(cards).to_have_count(12)
    star(page, 3)
    expect_shortlisted(page, 1)
    page.reload()
    expect(cards).to_have_count(12)


def test_a_shared_comparison_shows_the_homes_that_are_left_and_spares_my_shortlist(page, server, cards):
    star(page, 9)
    visit(page, f"{server}/{comparison_of('demo-0001', 'sold-42', 'demo-0002')}")
    expect(page.locator(".comparison a")).to_have_count(2)
    expect(page.locator("#screen .notice")).to_contain_text("sold-42")
    page.get_by_role("button", name="Back").click()
    expect_shortlisted(page, 1)


def test_a_link_that_lists_homes_shortlists_them(page, server):
    visit(page, f"{server}/?q=desk&saved=demo-0001&saved=demo-0002")
    expect_shortlisted(page, 2)
    page.get_by_role("button", name="Clear").click()
    page.reload()
    expect(page.locator(".wish")).to_have_count(1)
    expect(page.locator(".shortlist")).to_be_hidden()


@pytest.mark.parametrize("count", [3, 6])
def test_a_phone_shows_every_compared_home_and_label_without_scrolling_sideways(page, server, count):
    page.set_viewport_size(PHONE)
    visit(page, f"{server}/{comparison_of(*(f'demo-000{number}' for number in range(count)))}")
    expect(page.locator(".comparison a")).to_have_count(count)
    for cell in page.locator(".comparison th, .comparison td[data-number]").all():
        box = cell.bounding_box()
        assert 0 <= box["x"] < box["x"] + 100 < box["x"] + box["width"] <= PHONE["width"]
    assert sticking_out(page) == []
