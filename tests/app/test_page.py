"""What holds for the whole page, whatever the tab."""

import pytest
from playwright.sync_api import expect

from tests.app.tabs.search.steps import PHONE, expect_loaded, expect_shortlisted, search, star, sticking_out, visit

TABS = ("Search", "Photos", "Review", "Render")
WIDTHS = (320, PHONE["width"], 768)


def tab(page, name):
    return page.get_by_role("tab", name=name)


def expect_open(page, name):
    expect(tab(page, name)).to_have_attribute("aria-selected", "true")


def assert_fits(page):
    for width in WIDTHS:
        page.set_viewport_size(PHONE | {"width": width})
        assert sticking_out(page) == [], f"at {width} px"


@pytest.mark.parametrize(
    "address",
    [
        f"?q=green+sofa,+{'un' * 60}broken",
        "?q=desk&home=demo-0027",
        "?q=desk&compare=True&saved=demo-0001&saved=demo-0002&saved=demo-0003&saved=demo-0004",
        f"?home={'nowhere' * 20}",
        "?shown=lots",
    ],
    ids=["results", "home", "comparison", "browse", "problem"],
)
def test_no_screen_overflows(page, server, address):
    visit(page, f"{server}/{address}")
    assert_fits(page)


def test_the_check_for_overflow_sees_what_the_page_clips(page, server):
    visit(page, server)
    page.add_style_tag(content=".home-grid { width: 1324px; }")
    assert sticking_out(page)


@pytest.mark.parametrize("name", TABS)
def test_a_reload_keeps_the_tab_and_no_tab_overflows(page, server, name):
    visit(page, f"{server}/?q=desk&tab=photos")
    expect_open(page, "Photos")
    tab(page, name).click()
    page.reload()
    expect(page.locator(".wish")).to_have_count(1)
    expect_open(page, name)
    expect(page.get_by_role("tabpanel").locator("button:visible, h3:visible").first).to_be_visible()
    assert_fits(page)


def test_back_returns_to_the_tab_of_that_step(page, server):
    visit(page, server)
    search(page, "desk")
    expect(page.locator(".wish")).to_have_count(1)
    tab(page, "Render").click()
    page.go_back()
    expect(page.get_by_role("heading", name="Browse all")).to_be_visible()
    page.go_forward()
    expect_open(page, "Render")


def test_search_works_in_a_frame_under_a_path_prefix(page, server):
    """The browser stands in for the proxy, and refuses our routes to any request that leaves the prefix."""
    prefix = f"{server}/lets/"
    page.route(f"{server}/gradio_api/{{modules,search}}/**", lambda route: route.abort())
    page.route(f"{prefix}**", lambda route: route.continue_(url=route.request.url.replace(prefix, f"{server}/")))
    page.goto(f"{server}/robots.txt")
    page.set_content(f'<iframe src="{prefix}?q=desk" width="1000" height="800"></iframe>')
    frame = page.query_selector("iframe").content_frame()
    expect(frame.locator(".wish")).to_have_count(1)
    expect_loaded(frame, frame.locator(".home-card img").first)
    star(frame, 0)
    expect_shortlisted(frame, 1)
