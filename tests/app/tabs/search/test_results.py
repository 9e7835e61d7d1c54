from playwright.sync_api import expect

from tests.app.tabs.search.steps import SCREENS, expect_loaded, query_of, search, search_by_photo, visit, wish_box


def test_search_open_a_home_and_go_back(page, cards):
    expect(page.get_by_text("These homes are generated")).to_be_visible()
    search(page, "2 bed, balcony, no leather")
    expect(page.locator(".wish")).to_have_count(3)
    expect(cards.first.locator(".mark.met")).to_have_count(3)
    assert "2 bed" in cards.first.locator(".figures").inner_text()

    last = cards.last.get_by_role("link")
    last.press("Enter")
    expect(page.locator(".home .mark")).to_have_count(3)
    page.go_back()
    expect(last).to_be_focused()
    expect(last).to_be_in_viewport()
    page.go_back()
    expect(page.get_by_role("heading", name="Browse all")).to_be_visible()
    expect(wish_box(page)).to_have_value("")


def test_a_link_searches_and_chips_change_the_ranking(page, server):
    visit(page, f"{server}/?q=4+bedrooms+and+a+piano")
    expect(wish_box(page)).to_have_value("4 bedrooms and a piano")
    expect(page.get_by_text("Full matches end here")).to_be_visible()
    page.get_by_role("button", name="Must have: 4 bedrooms").click()
    expect(page.locator(".wish.must")).to_have_count(1)
    assert all("4 bed" in text for text in page.locator(".home-card .figures").all_inner_texts())
    page.get_by_role("button", name="Remove: 4 bedrooms").click()
    expect(page.locator(".wish")).to_have_count(1)
    page.get_by_role("button", name="Show more homes").click()
    expect(page.locator(".home-card a").nth(12)).to_be_focused()
    page.reload()
    expect(page.locator(".home-card")).to_have_count(24)
    expect(page.locator(".wish")).to_have_count(1)


def test_a_wish_stays_text_and_an_empty_one_gets_a_hint(page, cards):
    search(page, "...")
    expect(page.locator("#screen .notice")).to_be_visible()
    expect(cards).to_have_count(0)
    wish = "<b>sofa</b> <img src=x onerror=document.title=1> ${document.title=2} {{value}} \"'"
    search(page, wish)
    expect(cards).to_have_count(12)
    page.reload()
    expect(cards).to_have_count(12)
    expect(wish_box(page)).to_have_value(wish)
    expect(page.locator("#screen img[src=x], #screen b:not(.mark)")).to_have_count(0)
    expect(page).to_have_title("Roomlens")


def test_a_card_shows_the_most_telling_wish(page, server, demo):
    visit(page, f"{server}/?q=2+bed,+green+sofa")
    for card in page.locator(".home-card").all():
        file = card.locator("img").get_attribute("src").rpartition("/")[2]
        [view] = [view for view in demo.home(card.get_attribute("data-home")).views if view.file == file]
        assert any("Sofa" in (box.category or "") for box in view.boxes)


def test_links_keep_the_wish_and_nothing_that_is_not_ours(page, server):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit(page, f"{server}/?q=desk,+bathtub&drop=1&key=private")
    card = page.locator(".home-card").first
    opened = {"q": ["desk, bathtub"], "drop": ["1"], "home": [card.get_attribute("data-home")]}
    assert query_of(card.get_by_role("link").get_attribute("href")) == opened
    card.click()
    expect(page.locator(".home")).to_be_visible()
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_text("Link copied.")).to_be_visible()
    assert query_of(page.evaluate("navigator.clipboard.readText()")) == opened
    assert query_of(page.url) == opened | {"key": ["private"]}


def test_quick_clicks_on_a_slow_link_add_up_and_the_first_request_is_given_up(page, server):
    visit(page, f"{server}/?q=desk,+bathtub,+balcony")
    page.route(SCREENS, lambda _: None, times=1)  # never answered
    with page.expect_request(SCREENS):
        page.get_by_role("button", name="Remove: desk").click()
    with page.expect_event("requestfailed", lambda request: request.url.endswith("/screen")):
        page.get_by_role("button", name="Remove: bathtub").click()
    expect(page.locator(".wish")).to_contain_text(["balcony"])
    expect(page.locator(".wish")).to_have_count(1)


def test_the_screen_looks_busy_for_as_long_as_an_answer_is_late(page, cards):
    page.route(SCREENS, lambda _: None, times=1)  # never answered
    search(page, "desk")
    expect(page.locator("#screen")).to_have_attribute("aria-busy", "true")
    search(page, "balcony")
    expect(page.locator(".wish")).to_contain_text(["balcony"])
    expect(page.locator("#screen")).to_have_attribute("aria-busy", "false")


def test_a_lost_connection_is_told_and_leaves_the_screen(page, cards):
    page.route(SCREENS, lambda route: route.abort(), times=1)
    search(page, "desk")
    expect(page.get_by_role("alert")).to_have_text("The server did not answer. Try again.")
    expect(cards).to_have_count(12)
    wish_box(page).press("Enter")
    expect(page.locator(".wish")).to_have_count(1)
    expect(page.locator("#failure")).to_be_hidden()


def test_an_inspiration_photo_finds_its_home_and_is_shown_even_after_a_reload(page, cards, demo):
    search_by_photo(page, {"name": "notes.jpg", "mimeType": "image/jpeg", "buffer": b"not a photo"})
    expect(page.get_by_role("alert")).to_contain_text("Cannot use notes.jpg: not a photo")
    home = demo.homes[77]
    search_by_photo(page, demo.picture(home, home.views[1]))
    expect(cards.first).to_have_attribute("data-home", home.id)
    page.reload()
    expect(cards.first).to_have_attribute("data-home", home.id)
    expect_loaded(page, page.get_by_alt_text("Your photo"))


def test_what_is_ignored_or_cannot_be_checked_is_shown_as_such(page, server):
    visit(page, f"{server}/?q=We+are+moving+in+June.+A+balcony.+Must+allow+pets.")
    expect(page.locator(".ignored")).to_contain_text("moving in June")
    expect(page.locator(".wish.must.unchecked")).to_contain_text("cannot be checked")
    expect(page.locator("#screen h2")).to_contain_text("every wish that can be checked")
