"""Today's server beside the first release's, as on a CPU without bfloat16: `python -m benchmarks.serving PHOTOS`."""

import contextlib
import statistics
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import httpx
import torch
import typer
from playwright.sync_api import Browser

import assets
from benchmarks.harness import REPOSITORY, chromium, newest_server, serving
from benchmarks.release import WITHOUT_BFLOAT16, release_tree
from benchmarks.search import plain_search
from benchmarks.visitor import WISHES, api, score_by_api, search_by_api, search_by_http, search_by_page, seconds, tab
from engine.catalog.store import Catalog
from engine.models import defaults
from engine.models.backbone import Backbone
from engine.models.hardware import Hardware
from engine.photos.decode import find_photos
from train.scorer.metrics import markdown_table

IN_FLOAT32 = WITHOUT_BFLOAT16 + "import runpy; runpy.run_module('app.cli', run_name='__main__')"
# Both versions read each pair of these as one look, and have to encode it.
MOODS = ("moody", "cosy", "bright", "elegant", "calm", "warm", "sunny", "stylish", "airy")
STYLES = ("nautical", "alpine", "desert", "coastal", "woodland")
GALLERY, GALLERIES = 10, 4


class Server:
    def __init__(self, tree: Path, browser: Browser, running: contextlib.ExitStack) -> None:
        command = (sys.executable, "-c", IN_FLOAT32, "serve")
        url = running.enter_context(serving(command=command, cwd=tree, env={"CUDA_VISIBLE_DEVICES": ""}))
        self.process, self.client, self.page = newest_server(), api(url), tab(browser, "Search", url)
        self.http = running.enter_context(httpx.Client(base_url=url))

    def mebibytes(self) -> int:
        return self.process.memory_info().rss // 2**20


def main(
    photos: Annotated[Path, typer.Argument(help="A folder of photos.", resolve_path=True)],
    timed: Annotated[bool, typer.Option(help="Time searches, as well as weighing the servers.")] = True,
) -> None:
    files = list(find_photos([photos]))
    with release_tree() as release, chromium() as browser, contextlib.ExitStack() as running:
        servers = [Server(tree, browser, running) for tree in (release, REPOSITORY)]
        for server in servers:
            search_by_page(server.page, "a sunlit breakfast corner")
            for start in range(0, GALLERY * GALLERIES, GALLERY):
                score_by_api(server.client, files[start : start + GALLERY])
        if timed:
            print(markdown_table(_search_times(servers)))
        then, now = (server.mebibytes() for server in servers)
    print(f"\nResident after searching and {GALLERY * GALLERIES} photos: {then:,} MiB for the release, {now:,} today.")


def _search_times(servers: Sequence[Server]) -> list[list[str]]:
    backbone = Backbone(defaults.BACKBONE, Hardware(torch.device("cpu"), torch.float32))
    plain = plain_search(Catalog.open(assets.DEMO_CATALOG), backbone)
    plain(WISHES[0])
    new_looks = (f"{mood} {style} decor" for mood in MOODS for style in STYLES)  # so that none is remembered
    interfaces = {
        "page": [partial(search_by_page, server.page) for server in servers],
        "plain HTTP": [partial(search_by_http, server.http) for server in servers],
        "gradio_client": [partial(search_by_api, server.client) for server in servers],
    }
    rows = [["median ms", "the plain way", "release", "today", "against the plain way", "against the release"]]
    for interface, ways in interfaces.items():
        for kind, wishes in _wishes(new_looks).items():
            bare, then, now = _median_milliseconds([partial(seconds, plain), *ways], wishes)
            times = [f"{each:.0f}" for each in (bare, then, now)]
            rows.append([f"{interface}, {kind}", *times, f"{bare / now:.1f}×", f"{then / now:.1f}×"])
    return rows


def _wishes(new_looks: Iterator[str]) -> dict[str, list[str]]:
    return {
        "facts only": WISHES,
        "a known look": [f"{wish}. Airy" for wish in WISHES],
        "a look in other words": [f"{wish}. {next(new_looks)}" for wish in WISHES],
    }


def _median_milliseconds(ways: Sequence[Callable[[str], float]], wishes: Sequence[str]) -> list[float]:
    """The ways take turns, so that a slow moment of the machine falls on all alike."""
    times = [[1000 * way(wish) for way in ways] for wish in wishes]
    return [statistics.median(column) for column in zip(*times, strict=True)]


if __name__ == "__main__":
    typer.run(main)
