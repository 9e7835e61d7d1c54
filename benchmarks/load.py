"""Many clients at once on a loopback server, and how much scoring slows search: `python -m benchmarks.load PHOTOS`."""

import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import typer
from gradio_client import Client, handle_file
from gradio_client.utils import QueueError

from benchmarks.harness import newest_server, serving
from benchmarks.visitor import COLOURS, PIECES, api
from engine.photos.decode import find_photos

SCORING_SHARE = 0.1
TIMED_SEARCHES = 100
MEMORY_SAMPLES = 5


def a_wish(rng: random.Random) -> str:
    return f"{rng.randint(1, 4)} bed, {rng.choice(COLOURS)} {rng.choice(PIECES)}, over {rng.randint(20, 90)} m2"


def request(client: Client, rng: random.Random, photos: list[Path], scoring: bool) -> str:
    """How it ended. Any failure but a full queue is raised."""
    try:
        if scoring:
            sent = rng.sample(photos, 4)
            answer = client.predict([handle_file(photo) for photo in sent], api_name="/score")
            own = [photo["file"] for photo in answer if "main" in photo] == [photo.name for photo in sent]
        else:
            wish = a_wish(rng)
            own = client.predict(wish, api_name="/search")["wish"] == wish
    except QueueError:
        return "refused: queue full"
    return ("galleries" if scoring else "searches") + (" answered" if own else " with a wrong answer")


def search_p95(client: Client) -> float:
    rng, times = random.Random(0), []
    for _ in range(TIMED_SEARCHES):
        start = time.perf_counter()
        request(client, rng, [], scoring=False)
        times.append(time.perf_counter() - start)
    return float(np.percentile(times, 95))


def search_p95_while_scoring(searcher: Client, scorer: Client, photos: list[Path]) -> float:
    done = threading.Event()

    def keep_scoring() -> None:
        while not done.is_set():
            scorer.predict([handle_file(photo) for photo in photos[:20]], api_name="/score")

    with ThreadPoolExecutor(1) as pool:
        scoring = pool.submit(keep_scoring)
        try:
            return search_p95(searcher)
        finally:
            done.set()
            scoring.result()


def visit(client: Client, seed: int, photos: list[Path], until: float) -> Counter[str]:
    rng, outcomes = random.Random(seed), Counter[str]()
    while time.monotonic() < until:
        outcomes[request(client, rng, photos, scoring=rng.random() < SCORING_SHARE)] += 1
    return outcomes


def main(photos: Path, clients: int = 20, seconds: int = 300) -> None:
    files = list(find_photos([photos]))
    with serving() as url:
        server = newest_server()
        visitors = [api(url) for _ in range(max(clients, 2))]
        for scoring in (False, True):
            request(visitors[0], random.Random(0), files, scoring)
        search_p95(visitors[0])  # untimed, or only the first of the two would pay for encoding their phrases
        idle, busy = search_p95(visitors[0]), search_p95_while_scoring(visitors[0], visitors[1], files)
        until, memory = time.monotonic() + seconds, []
        with ThreadPoolExecutor(clients) as pool:
            visits = [pool.submit(visit, visitors[seed], seed, files, until) for seed in range(clients)]
            for _ in range(MEMORY_SAMPLES):
                time.sleep(seconds / MEMORY_SAMPLES)
                memory.append(server.memory_info().rss // 2**20)
        outcomes = sum((done.result() for done in visits), Counter[str]())
    print("| measure | result |\n|---|---|")
    print(f"| search, 95th percentile, idle | {idle * 1000:.0f} ms |")
    print(f"| the same while one client scores | {busy * 1000:.0f} ms ({busy / idle:.1f}×) |")
    print(f"| {clients} clients for {seconds} s | {', '.join(f'{n:,} {what}' for what, n in outcomes.items())} |")
    print(f"| server memory, every {seconds / MEMORY_SAMPLES:.0f} s | {', '.join(f'{m:,}' for m in memory)} MiB |")


if __name__ == "__main__":
    typer.run(main)
