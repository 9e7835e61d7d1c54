"""Each feature through each interface, at two sizes, cold and warm: `python -m benchmarks.interfaces DATA`.

Cold runs from the start of the process to its first answer. Warm is a later request, with other input.
Baselines run in this process with their models loaded, so they pay for no interface at all.
"""

import json
import shutil
import statistics
import subprocess
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
import typer
from playwright.sync_api import Browser

import assets
from benchmarks.harness import REPOSITORY, ROOMLENS, chromium, serving
from benchmarks.scorers.paper import ask_each
from benchmarks.search import plain_search
from benchmarks.visitor import (
    REST_S,
    WISHES,
    api,
    render_by_page,
    score_by_api,
    score_by_page,
    search_by_api,
    search_by_page,
    seconds,
    tab,
)
from engine.catalog.store import Catalog
from engine.generator.generate import write_homes
from engine.generator.rebuild import glb_of
from engine.models import defaults
from engine.models.backbone import Backbone
from engine.models.hardware import Hardware, best_hardware
from engine.photos.models.adapter import Manifest
from engine.photos.models.vlm import Vlm
from engine.scenes.formats.front.files import folders_beside
from engine.scenes.formats.front.load import load_front
from engine.scenes.formats.glb import export_glb
from engine.search.pairing import attach_retriever
from train.scorer.dataset import read_examples

GALLERY = 5
Row = tuple[str, str, str, float | None, float | None, float | None]  # feature, size, interface, cold, warm, baseline


def command(*arguments: object) -> float:
    return seconds(
        partial(subprocess.run, check=True, capture_output=True, cwd=REPOSITORY), [*ROOMLENS, *map(str, arguments)]
    )


def served(
    connect: Callable[[str], Any], ask: Callable[[Any, Any], float], inputs: Sequence[Any], *options: object
) -> tuple[float, float]:
    """Cold with the first input; warm is the median over the rest, once the server has loaded every model."""
    start = time.perf_counter()
    with serving(*options) as url:
        visitor = connect(url)
        ask(visitor, inputs[0])
        cold = time.perf_counter() - start - REST_S
        score_by_api(api(url), [next(assets.EXAMPLE_PHOTOS.iterdir())])
        warm = statistics.median(ask(visitor, later) for later in inputs[1:])
        visitor.close()
    return cold, warm


def searches(browser: Browser, scratch: Path) -> Iterator[Row]:
    demo = Catalog.open(assets.DEMO_CATALOG)
    plain_backbone = Backbone(defaults.BACKBONE, Hardware(torch.device("cpu"), torch.float32))
    for copies in (1, 10):
        root = shutil.copytree(demo.root, scratch / f"catalog-{copies}")
        homes = [replace(home, id=f"{home.id}-{copy}") for copy in range(copies) for home in demo.homes]
        features = np.split(demo.features, demo.offsets[1:-1]) * copies
        catalog = attach_retriever(Catalog.assemble(root, homes, features, demo.backbone, demo.collection), None)
        catalog.save()
        plain, size = plain_search(catalog, plain_backbone), f"{len(homes):,} homes"
        baseline = statistics.median(seconds(plain, wish) for wish in WISHES)
        by_page = served(partial(tab, browser, "Search"), search_by_page, WISHES, "--catalog", root)
        yield "search", size, "page", *by_page, baseline
        yield "search", size, "HTTP API", *served(api, search_by_api, WISHES, "--catalog", root), baseline
        yield "search", size, "command", command("search", WISHES[0], "--catalog", root), None, baseline


def scores(browser: Browser, data: Path) -> Iterator[Row]:
    examples, paper = read_examples(data)[-20 * GALLERY :], Manifest.new("paper")
    ask = partial(ask_each, Vlm(paper.vlm, best_hardware(), paper.side))
    ask(examples[-1])
    baseline = statistics.mean(seconds(ask, example) for example in examples[:GALLERY])
    for count in (GALLERY, 10 * GALLERY):
        galleries = [[example.path for example in examples[at : at + count]] for at in (0, count)]
        size, plain = f"{count} photos", baseline * count
        yield "score", size, "page", *served(partial(tab, browser, "Photos"), score_by_page, galleries), plain
        yield "score", size, "HTTP API", *served(api, score_by_api, galleries), plain
        yield "score", size, "command", command("score", *galleries[0], "--json"), None, plain


def renders(browser: Browser, archive: Path, scratch: Path) -> Iterator[Row]:
    with tarfile.open(archive) as packed:
        packed.extractall(scratch / "real", filter="data")
    real = next(scratch.glob("real/*/3D-FRONT/*.json"))
    models = {
        "a generated studio": glb_of("demo-0014"),
        "the real home": export_glb(load_front(real, *folders_beside(real))),
    }
    for size, content in models.items():
        (scene := scratch / "scene.glb").write_bytes(content)
        yield "render", size, "page", *served(partial(tab, browser, "Render"), render_by_page, [scene, scene]), None
        yield "render", size, "command", command("render", scene, "--out", scratch / size), None, None


def indexing(scratch: Path) -> Iterator[Row]:
    for count in (1, 10):
        write_homes(root := scratch / f"front-{count}", range(5000, 5000 + count))
        first, unchanged = (command("index", root, "--out", scratch / f"index-{count}") for _ in range(2))
        yield "index (warm: nothing changed)", f"{count} of our homes", "command", first, unchanged, None


def reviewing(data: Path, scratch: Path) -> Iterator[Row]:
    records = [json.loads(line) for line in (data / "labels.jsonl").read_text("utf-8").splitlines()]
    for count in (len(records) // 10, len(records)):
        lines = [json.dumps(record | {"file": str(data.resolve() / record["file"])}) for record in records[:count]]
        (labels := scratch / f"labels-{count}.jsonl").write_text("\n".join(lines), "utf-8")
        steps = {"import": (labels, "--as", "model"), "export": ("--out", scratch / f"export-{count}")}
        for step, arguments in steps.items():
            first, again = (
                command("review", step, *arguments, "--store", scratch / f"store-{count}") for _ in range(2)
            )
            yield f"review {step} (warm: repeated)", f"{count:,} photos", "command", first, again, None


def main(data: Path) -> None:
    print("| feature | size | interface | cold, s | warm, s | baseline, s |\n|---|---|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        scratch, photos = Path(folder), data / "photos"
        for rows in (
            searches(browser, scratch),
            scores(browser, photos),
            renders(browser, data / "front" / "front-sample.tar.xz", scratch),
            indexing(scratch),
            reviewing(photos, scratch),
        ):
            for row in rows:
                cells = [f"{cell:.3g}" if isinstance(cell, float) else cell or "" for cell in row]
                print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
