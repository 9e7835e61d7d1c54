"""Precision at 10 over real inventories: `python -m benchmarks.wishes APARTMENTS.jsonl.xz [WISHES ...]`."""

import argparse
import json
import sys
from functools import cache
from pathlib import Path
from statistics import mean

from benchmarks.search import inventory_catalog
from benchmarks.wishes.rules import read_wishes, satisfies
from engine.models import defaults
from engine.models.backbone import Backbone
from engine.models.hardware import cpu_hardware
from engine.search.searcher import Searcher
from engine.storage.jsonl import lines_of

TOP = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apartments", type=Path)
    parser.add_argument("wishes", type=Path, nargs="*", default=sorted(Path(__file__).parent.glob("*.txt")))
    arguments = parser.parse_args()
    raw = {home["id"]: home for home in (json.loads(line) for _, line in lines_of(arguments.apartments))}
    backbone = cache(lambda: Backbone(defaults.BACKBONE, cpu_hardware()))
    searcher = Searcher(inventory_catalog(arguments.apartments), backbone)

    print("| wishes | count | precision at 10 | best possible |\n|---|---|---|---|")
    for path in arguments.wishes:
        found, possible = [], []
        for wish, rules in read_wishes(path):
            results = searcher.search(wish, TOP)
            found.append(sum(satisfies(raw[hit.home.id], rules) for hit in results.hits) / TOP)
            # Some wishes are met by fewer than ten homes.
            possible.append(1 if found[-1] == 1 else min(sum(satisfies(home, rules) for home in raw.values()) / TOP, 1))
            if found[-1] < possible[-1]:
                print(f"{found[-1]:.1f} {wish!r} as {[each.label for each in results.wishes]}", file=sys.stderr)
        print(f"| {path.name} | {len(found)} | {mean(found):.3f} | {mean(possible):.3f} |")


if __name__ == "__main__":
    main()
