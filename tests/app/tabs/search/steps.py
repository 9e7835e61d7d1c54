"""What a visitor does and sees, for the tests of the page."""

from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

PHONE = {"width": 390, "height": 760}
SCREENS = "**/search/screen"
# Gradio clips the page, so what is too wide makes no scrollbar: look at each element, unless it is in a scroller.
STICKING_OUT = """() => {
  const scrolls = (node) => /auto|scroll/.test(getComputedStyle(node).overflowX);
  const inScroller = (node) => !node.matches(".block, #tabs") && (scrolls(node) || inScroller(node.parentElement));
  const sticksOut = ({ left, right }) => left < -1 || right > innerWidth + 1;
  return [...document.querySelectorAll("#masthead *, #tabs *")]
    .filter((node) => node.checkVisibility({ visibilityProperty: true }) && sticksOut(node.getBoundingClientRect()))
    .filter((node) => !inScroller(node.parentElement))
    .map((node) => node.outerHTML.slice(0, 80));
}"""


def visit(page, url):
    page.goto(url)
    expect(page.locator(".screen")).to_be_attached()


def wish_box(page):
    return page.get_by_placeholder("Describe the home you want")


def search(page, wish):
    wish_box(page).fill(wish)
    wish_box(page).press("Enter")


def search_by_photo(page, file):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="By photo").click()
    chooser.value.set_files(file)


def star(page, number):
    page.locator("[data-star]").nth(number).click()


def expect_shortlisted(page, count):
    expect(page.get_by_text(f"{count} shortlisted")).to_be_visible()


def expect_loaded(page, picture):
    page.wait_for_function("image => image.complete && image.naturalWidth > 0", arg=picture.element_handle())


def query_of(url):
    return parse_qs(urlsplit(url).query)


def sticking_out(page):
    return page.evaluate(STICKING_OUT)
