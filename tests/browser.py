import pytest

from benchmarks.harness import chromium, serving


@pytest.fixture(scope="session")
def server():
    """The address of the page as `make run` serves it: demo catalogue, shipped weights."""
    with serving() as url:
        yield url


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        yield context.new_page()
