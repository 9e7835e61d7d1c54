import pytest
from playwright.sync_api import expect

import assets
from engine.catalog.store import Catalog
from engine.generator.rebuild import glb_of


def search(page, wish):
    page.get_by_placeholder("Describe the home you want").fill(wish)
    page.keyboard.press("Enter")


def has_loaded(page, picture):
    page.wait_for_function("image => image.complete && image.naturalWidth > 0", arg=picture.element_handle())
    return True


@pytest.fixture
def cards(page, server):
    page.goto(server)
    cards = page.locator(".home-card")
    expect(cards).to_have_count(12)
    return cards


def test_search_open_a_home_and_go_back(page, cards):
    expect(page.get_by_text("These homes are generated")).to_be_visible()
    search(page, "2 bed, balcony, no leather")
    expect(page.locator(".wish")).to_have_count(3)
    expect(cards.first.locator(".mark.met")).to_have_count(3)
    assert "2 bed" in cards.first.locator(".figures").inner_text()
    home = Catalog.open(assets.DEMO_CATALOG).home(cards.first.get_attribute("data-home"))

    cards.first.get_by_role("link").press("Enter")
    expect(page.locator(".description")).to_have_text(home.description)
    expect(page.locator(".thumbnails button")).to_have_count(len(home.views) + 1)
    stage = page.locator(".stage img")
    assert has_loaded(page, stage)
    page.keyboard.press("ArrowLeft")
    expect(stage).to_have_attribute("alt", "Floor plan")
    assert has_loaded(page, stage)

    page.go_back()
    expect(cards.first.get_by_role("link")).to_be_focused()
    expect(page.locator(".wish")).to_have_count(3)


def test_a_link_searches_and_chips_change_the_ranking(page, server):
    page.goto(f"{server}/?q=4+bedrooms+and+a+piano")
    expect(page.get_by_placeholder("Describe the home you want")).to_have_value("4 bedrooms and a piano")
    expect(page.get_by_text("Full matches end here")).to_be_visible()
    page.get_by_role("button", name="Must have: 4 bedrooms").click()
    expect(page.locator(".wish.must")).to_have_count(1)
    assert all("4 bed" in text for text in page.locator(".home-card .figures").all_inner_texts())
    page.get_by_role("button", name="Remove: 4 bedrooms").click()
    expect(page.locator(".wish")).to_have_count(1)
    page.get_by_role("button", name="Show more homes").click()
    expect(page.locator(".home-card")).to_have_count(24)
    page.reload()
    expect(page.locator(".home-card")).to_have_count(24)
    expect(page.locator(".wish")).to_have_count(1)


def test_a_wish_stays_text_and_an_empty_one_gets_a_hint(page, cards):
    search(page, "...")
    expect(page.locator(".notice")).to_be_visible()
    expect(cards).to_have_count(0)
    wish = "<b>sofa</b> <img src=x onerror=document.title=1> ${document.title=2} {{value}} \"'"
    search(page, wish)
    expect(cards).to_have_count(12)
    page.reload()
    expect(page.get_by_placeholder("Describe the home you want")).to_have_value(wish)
    expect(page.locator("#screen img[src=x], #screen b:not(.mark)")).to_have_count(0)
    expect(page).to_have_title("Roomlens")


def test_shortlist_compare_and_more_like_this(page, cards):
    for number in (1, 2):
        cards.nth(number).get_by_role("button", name="Shortlist").click()
        expect(page.get_by_text(f"{number} shortlisted")).to_be_visible()
    search(page, "bathtub")
    expect(page.locator(".wish")).to_have_count(1)
    page.get_by_role("button", name="Compare").click()
    expect(page.locator(".comparison .mark")).to_have_count(2)
    page.locator(".comparison a").first.click()
    page.get_by_role("button", name="More like this").click()
    expect(page.get_by_role("heading", name="Homes like")).to_be_visible()
    expect(cards).to_have_count(12)


def test_an_inspiration_photo_finds_its_home(page, cards):
    catalog = Catalog.open(assets.DEMO_CATALOG)
    home = catalog.homes[77]
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="By photo").click()
    chooser.value.set_files(catalog.picture(home, home.views[1]))
    expect(cards.first).to_have_attribute("data-home", home.id)


def test_a_home_opens_in_3d_without_asking_another_host(page, server):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(f"{server}/?home=demo-0003")
    with page.expect_response("**/*.glb", timeout=120_000) as model:
        page.get_by_role("button", name="3D view").click()
    assert model.value.ok
    expect(page.locator("#solid canvas")).to_be_visible()
    assert [url for url in requests if url.startswith("http") and not url.startswith(server)] == []


@pytest.mark.parametrize("address", ["?q=green+sofa", "?q=desk&home=demo-0001", "?home=nowhere", "?shown=lots"])
def test_nothing_overflows_a_phone(page, server, address):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(f"{server}/{address}")
    expect(page.locator(".screen")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_an_uploaded_scene_is_rendered_and_a_bad_one_is_named(page, cards):
    page.get_by_role("tab", name="Render").click()
    upload = page.locator("#scene-drop input[type=file]")
    upload.set_input_files({"name": "bad.glb", "mimeType": "model/gltf-binary", "buffer": b"not a model"})
    expect(page.locator("#scene-status")).to_contain_text("bad.glb is not a readable GLB")
    upload.set_input_files({"name": "flat.glb", "mimeType": "model/gltf-binary", "buffer": glb_of("demo-0014")})
    expect(page.locator("#views").get_by_text("Floor plan")).to_be_visible()
    assert page.locator("#views img").count() > 2
    expect(page.locator("#scene-solid canvas")).to_be_visible()
