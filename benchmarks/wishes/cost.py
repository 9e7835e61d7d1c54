"""CPU seconds of the costliest legal wishes: `python -m benchmarks.wishes.cost [--catalog DIR] [--float32]`."""

import argparse
import random
import string
import time
from contextlib import suppress
from pathlib import Path

import torch

import assets
from engine.engine import Engine, Settings
from engine.search.searcher import MAX_CHARACTERS, MAX_WORDS
from engine.storage.errors import RoomlensError
from engine.wishes.spelling import GRAMMAR


def wishes() -> dict[str, str]:
    choose = random.Random(0)
    looks = GRAMMAR["kinds"]["look"]
    return {
        "looks without a break": " ".join(choose.choices(looks, k=5500)),
        "400 phrases": ", ".join(f"{choose.choice(looks)} {noun}" for noun in ["garden", "bed", "sofa", "view"] * 100),
        "unknown words": " ".join("".join(choose.choices(string.ascii_lowercase, k=6)) for _ in range(5700)),
        "numbers": "2 " * MAX_WORDS,
        "one word again and again": "sofa, " * (MAX_WORDS // 2),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--catalog", type=Path, default=assets.DEMO_CATALOG)
    parser.add_argument("--float32", action="store_true", help="serve as a CPU without bfloat16 would")
    arguments = parser.parse_args()
    if arguments.float32:
        torch.cpu._is_avx512_bf16_supported = lambda: False
    engine = Engine(Settings(arguments.catalog))
    engine.search("an airy home with a big kitchen")  # loads the models
    for name, wish in wishes().items():
        start = time.process_time()
        with suppress(RoomlensError):  # a refusal takes time too
            engine.search(wish[:MAX_CHARACTERS])
        print(f"| {name} | {time.process_time() - start:.2f} |", flush=True)


if __name__ == "__main__":
    main()
