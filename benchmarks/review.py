"""Does moving to the next photo slow down as the store grows? `python -m benchmarks.review`

A move is what the page does on Enter: save the judgement, then fetch the next card and picture, over loopback HTTP.
"""

import contextlib
import hashlib
import random
import secrets
import socket
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles

import httpx
import uvicorn
from PIL import Image
from starlette.applications import Starlette

from app.access import NAME_COOKIE, TOKEN_COOKIE, Access
from app.tabs.review.api import PATH, mount
from app.tabs.review.desk import Desk
from engine.engine import Engine, Settings
from engine.photos.decode import as_jpeg
from engine.reviews.judging import Judging
from engine.reviews.records import Answers, Photo, Prediction
from engine.reviews.store import Store

SIZES = (50, 5000)
ANNOTATORS = ("a", "b", "c", "d", "e")
MOVES_EACH = 40
HALLWAY: Answers = {"main": "indoor_facility", "sub": "hallway", "spatial_legibility": 5, "activity_affordance": 0}


def fill_store(root: Path, size: int) -> None:
    """Every annotator has judged every photo, one file each, as the page would have saved them."""
    store, chance = Store(root), random.Random(0)
    judging, jpeg = Judging(store, "model"), as_jpeg(Image.effect_noise((320, 240), 20).convert("RGB"))
    for number in range(size):
        photo = hashlib.sha256(str(number).encode()).hexdigest()
        store.save_picture(photo, jpeg)
        prediction = Prediction(photo=photo, model="model", answers=HALLWAY, confidence={"main": chance.random()})
        store.append([Photo(photo=photo, stored=photo, name=f"{number}.jpg"), prediction])
        for name in ANNOTATORS:
            judging.judge(photo, name, HALLWAY | {"activity_affordance": int(chance.random() < 0.15)})


@contextlib.contextmanager
def served(root: Path) -> Iterator[httpx.Client]:
    access = Access("name", root, token=secrets.token_urlsafe())
    app = Starlette(routes=[mount(Desk(Engine(Settings(adapter=None)), access))])
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
    with socket.socket(proto=socket.IPPROTO_TCP) as listener:  # asyncio turns off Nagle's delay only if told it is TCP
        listener.bind(("127.0.0.1", 0))
        listener.listen()
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            url = f"http://127.0.0.1:{listener.getsockname()[1]}{PATH}"
            cookies = {NAME_COOKIE: ANNOTATORS[0], TOKEN_COOKIE: access.token}
            with httpx.Client(base_url=url, cookies=cookies, timeout=120) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


def timed(client: httpx.Client, *requests: tuple[str, dict | None]) -> float:
    """Milliseconds for the requests in turn. One with no body is a GET."""
    start = time.perf_counter()
    for path, body in requests:
        client.request("GET" if body is None else "POST", path, json=body).raise_for_status()
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, contextlib.ExitStack() as stack:
        for size in SIZES:
            fill_store(Path(scratch, str(size)), size)
        clients = [stack.enter_context(served(Path(scratch, str(size)))) for size in SIZES]
        everything = ("/queue", {"status": "all"})
        first = [timed(client, everything) for client in clients]
        queues = [client.post("/queue", json=everything[1]).json()["photos"] for client in clients]
        moves: list[list[float]] = [[] for _ in SIZES]
        for position in range(MOVES_EACH):
            for name in ANNOTATORS:
                for client, photos, times in zip(clients, queues, moves, strict=True):
                    client.cookies.set(NAME_COOKIE, name)
                    this, following = (f"/photos/{photo}" for photo in photos[position : position + 2])
                    judge, card = (f"{this}/judge", {"answers": HALLWAY}), (f"{following}/card", {"blind": False})
                    times.append(timed(client, judge, card, (f"{following}/picture", None)))
        rows = {
            "next photo, median": [median(times) for times in moves],
            "next photo, 95th percentile": [quantiles(times, n=20)[-1] for times in moves],
            "changing a filter": [median(timed(client, everything) for _ in range(5)) for client in clients],
            "opening Agreement": [median(timed(client, ("/overview", {})) for _ in range(5)) for client in clients],
            "first use after a start": first,
        }
    print(f"| milliseconds | {SIZES[0]} photos | {SIZES[1]:,} photos | ratio |\n|---|---|---|---|")
    for title, (small, large) in rows.items():
        print(f"| {title} | {small:.1f} | {large:.1f} | {large / small:.2f} |")


if __name__ == "__main__":
    main()
