"""Marks on search results land on the home that the annotator is looking at."""

import pytest
from playwright.sync_api import expect

from engine.reviews.records import Relevance
from engine.reviews.relevance import marks_by_wish
from tests.app.tabs.review.steps import click, message, press, start
from tests.app.tabs.search.steps import PHONE


def search(page, wish):
    page.get_by_label("Wish to judge").fill(wish)
    press(page, "Enter")


def marks(page, site, wish):
    """(relevant, note) by rank."""
    site.store.refresh()
    homes, saved = page.locator(".rv-result").all(), marks_by_wish(site.store).get(wish, {})
    people = {rank: saved.get(home.get_attribute("data-home")) for rank, home in enumerate(homes, 1)}
    return {rank: (each["ana"].relevant, each["ana"].note) for rank, each in people.items() if each}


@pytest.fixture
def page(page, site):
    start(page, site)
    click(page, "Judge search")
    return page


@pytest.mark.parametrize(("size", "wish"), [({"width": 1280, "height": 600}, "armchair"), (PHONE, "an armchair")])
def test_the_home_to_be_marked_is_always_in_view(page, site, size, wish):
    page.set_viewport_size(size)
    active = page.locator(".rv-result[data-active]")
    search(page, wish)
    for _ in range(10):
        expect(active).to_be_in_viewport(ratio=0.99)
        press(page, "y")
    search(page, following := f"{wish} please")
    expect(active.locator("header")).to_be_in_viewport()
    press(page, "n")
    assert marks(page, site, following) == {1: (False, "")}
    page.locator(".rv-result").last.scroll_into_view_if_needed()
    expect(active).to_be_in_viewport(ratio=0.5)
    expect(page.locator(".rv-result").nth(1)).not_to_be_in_viewport()


def test_a_reason_goes_to_the_home_just_marked(page, site):
    search(page, "one armchair")
    page.keyboard.type("nwtoo small\nyjwunmarked\n")  # without waiting for any save
    press(page, "")
    assert marks(page, site, "one armchair") == {1: (False, "too small"), 2: (True, ""), 4: (None, "unmarked")}


def test_the_cursor_stays_on_a_mark_that_was_not_saved(page, site):
    search(page, "with an armchair")
    page.route("**/relevance", lambda request: request.abort(), times=1)
    press(page, "y")
    expect(message(page)).to_contain_text("Not saved: #1.")
    expect(message(page)).to_be_in_viewport()
    expect(page.locator(".rv-result[data-active] b")).to_have_text("#1")
    press(page, "y")
    expect(message(page)).to_be_empty()
    assert marks(page, site, "with an armchair") == {1: (True, "")}


def test_every_judged_wish_is_listed(page, site):
    wishes = {f"a piano {'!' * count}": "home-2" for count in range(1, 15)} | {"a piano?": "a home that is gone"}
    site.store.append(
        [Relevance(annotator="Ben", wish=wish, home=home, relevant=True) for wish, home in wishes.items()]
    )
    click(page, "Judge search")
    assert set(wishes) <= set(page.locator(".rv-report .rv-link").all_inner_texts())
