from playwright.sync_api import expect

from tests.app.tabs.search.steps import expect_loaded, visit


def test_a_home_reads_like_a_listing(page, server, demo):
    home = demo.home("demo-0027")
    visit(page, f"{server}/?home={home.id}")
    expect(page.locator(".summary")).to_contain_text("home of 137 m² has three bedrooms, a bathroom")
    assert "It also has" not in page.locator(".home").inner_text()
    rooms = page.locator(".rooms li")
    expect(rooms).to_have_count(len(home.facts.rooms))

    bathroom = rooms.filter(has_text="bathtub")
    expect(bathroom).to_contain_text("Bathroom 8 m²")
    bathroom.click()
    file = page.locator(".stage img").get_attribute("src").rpartition("/")[2]
    assert [view.room_type for view in home.views if view.file == file] == ["Bathroom"]
    expect(page.locator(".stage img")).to_be_in_viewport()
    expect(bathroom).to_be_in_viewport()  # the gallery follows the list, rather than pull the page away from it


def test_areas_are_in_the_unit_of_the_wish(page, server):
    visit(page, f"{server}/?q=over+900+sq+ft&home=demo-0027")
    text = page.locator(".home").inner_text()
    assert "sq ft" in text
    assert "m²" not in text


def test_keys_go_through_the_pictures_and_back(page, server, demo):
    visit(page, f"{server}/?home=demo-0001")
    expect(page.locator(".thumbnails button")).to_have_count(len(demo.home("demo-0001").views) + 1)
    stage = page.locator(".stage img")
    expect_loaded(page, stage)
    page.keyboard.press("ArrowLeft")
    expect(stage).to_have_attribute("alt", "Floor plan")
    expect_loaded(page, stage)
    page.keyboard.press("Escape")
    expect(page.locator(".home-card")).to_have_count(12)


def test_more_like_this(page, server):
    visit(page, f"{server}/?q=desk&home=demo-0001")
    page.get_by_role("button", name="More like this").click()
    expect(page.get_by_role("heading", name="Homes like")).to_be_visible()
    expect(page.locator(".home-card")).to_have_count(12)


def test_a_3d_view_that_cannot_load_says_so(page, server):
    page.route("**/*.glb", lambda route: route.abort())
    visit(page, f"{server}/?home=demo-0003&solid=True")
    expect(page.get_by_text("The 3D view did not load.")).to_be_visible()


def test_the_3d_view_is_next_by_keyboard_and_asks_no_other_host(page, server):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    visit(page, f"{server}/?home=demo-0003")
    with page.expect_response("**/*.glb", timeout=120_000) as model:
        page.get_by_role("button", name="3D view").press("Enter")
    assert model.value.ok
    canvas = page.locator(".stage canvas")
    expect(canvas).to_have_attribute("tabindex", "0")  # it has none until the viewer has started
    canvas.hover()  # this is when the viewer resets its tabindex
    for _ in range(page.locator(".stage :is(a, button, canvas)").count()):  # the viewer's own buttons come first
        page.keyboard.press("Tab")
        expect(page.locator(".stage :focus")).to_have_count(1)
        if canvas.evaluate("canvas => canvas === document.activeElement"):
            break
    expect(canvas).to_be_focused()
    assert [url for url in requests if url.startswith("http") and not url.startswith(server)] == []

    page.get_by_role("button", name="Floor plan").first.click()
    expect(page.locator(".stage img")).to_have_attribute("alt", "Floor plan")
    expect(page.locator("#solid canvas")).to_have_count(0)
