"""What a visitor does, through the page or the HTTP API. Each action returns the seconds until its answer."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import httpx
from gradio_client import Client, handle_file
from playwright.sync_api import Browser, Page

from benchmarks.harness import PATIENCE_S

COLOURS = ("green", "grey", "blue", "white", "black", "yellow")
PIECES = ("sofa", "bed", "armchair", "rug", "desk")
WISHES = [f"2 bed, {colour} {piece}, no piano" for colour in COLOURS[:3] for piece in PIECES]  # none is cached
REST_S = 0.3  # without a GPU, a browser takes this long of both cores to paint the last answer
START_CLOCK_ON_KEY = "addEventListener('keydown', ({ timeStamp }) => (window.pressed = timeStamp), { capture: true })"
SINCE_KEY_IF_SHOWN = "wish => new URL(location).searchParams.get('q') === wish && performance.now() - window.pressed"
HAS_REPORT_OF = "n => document.querySelector('.photo-summary') && document.querySelectorAll('.photo-card').length === n"


def seconds(action: Callable[..., object], *arguments: object) -> float:
    time.sleep(REST_S)
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def api(url: str) -> Client:
    return Client(url, verbose=False, analytics_enabled=False)


def tab(browser: Browser, name: str, url: str) -> Page:
    page = browser.new_page()
    page.set_default_timeout(PATIENCE_S * 1000)
    page.goto(url)
    page.wait_for_selector(".screen")
    page.get_by_role("tab", name=name).click()
    page.evaluate(START_CLOCK_ON_KEY)
    return page


def search_by_api(client: Client, wish: str) -> float:
    return seconds(partial(client.predict, api_name="/search"), wish)


def search_by_http(http: httpx.Client, wish: str) -> float:
    def ask() -> None:
        event = http.post("/gradio_api/call/search", json={"data": [wish, 10]}).json()["event_id"]
        if "event: complete" not in (answer := http.get(f"/gradio_api/call/search/{event}").text):
            raise RuntimeError(answer)

    return seconds(ask)


def search_by_page(page: Page, wish: str) -> float:
    """From Enter to the first frame with the results, by the page's own clock, which leaves out Playwright's delays."""
    page.locator("#wish textarea").fill(wish)
    time.sleep(REST_S)
    page.keyboard.press("Enter")
    return page.wait_for_function(SINCE_KEY_IF_SHOWN, arg=wish).json_value() / 1000


def score_by_api(client: Client, photos: Sequence[Path]) -> float:
    return seconds(partial(client.predict, api_name="/score"), [handle_file(photo) for photo in photos])


def score_by_page(page: Page, photos: Sequence[Path]) -> float:
    def upload_and_wait(cards: int) -> None:
        page.locator("#photo-drop input[type=file]").set_input_files(photos)
        page.wait_for_function(HAS_REPORT_OF, arg=cards)

    return seconds(upload_and_wait, page.locator(".photo-card").count() + len(photos))


def render_by_page(page: Page, scene: Path) -> float:
    def upload_and_wait() -> None:
        page.locator("#scene-drop input[type=file]").set_input_files(scene)
        page.locator("#scene-status").get_by_text("Rendering").wait_for()
        page.locator("#views").get_by_text("Floor plan").wait_for()

    return seconds(upload_and_wait)
