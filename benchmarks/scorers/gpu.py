"""Both scorers on the best device, with random weights of the real architectures: `python -m benchmarks.scorers.gpu`.

It downloads nothing. It trains a few steps, compares the device's answers with the CPU's, and counts photos a second.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from transformers import AutoModelForImageTextToText, AutoProcessor

from benchmarks.scorers.random_models import save_dinov2, save_siglip, save_smolvlm
from engine.models.backbone import Backbone
from engine.models.hardware import Hardware, best_hardware
from engine.photos.labels import Labels
from engine.photos.models.adapter import Manifest
from engine.photos.models.paper.questions import instruction
from engine.photos.models.scorer import Scorer
from engine.photos.results import score_photos
from train.scorer.dataset import Example
from train.scorer.loop import Options, Run
from train.scorer.metrics import markdown_table
from train.scorer.one_pass import train_one_pass

EXACT = Hardware(torch.device("cpu"), torch.float32)
PHOTO_SIZE = (1600, 1200)
COMPARED = 8  # photos, which training uses too
STEPS = 8
LABELS = (
    {"main": "irrelevant"},
    {"main": "outdoor_facility", "sub": "camping_area", "activity_affordance": 1, "contextual_openness": "60_plus"},
)


def measure(folder: Path, count: int, tiny: bool) -> Iterator[tuple[str, str]]:
    hardware, photos = best_hardware(), _photos(folder, count)
    vlm = save_smolvlm(folder / "smolvlm", tiny)
    towers = {"backbone": save_siglip(folder / "siglip", tiny), "geometry": save_dinov2(folder / "dinov2", tiny)}
    name = torch.cuda.get_device_name() if hardware.device.type == "cuda" else hardware.device.type
    yield "device", f"{name}, {hardware.dtype}, batches of {hardware.batch_size}"
    stock = _photos_a_second(_stock_batches(vlm, hardware), photos, hardware.batch_size)
    yield "stock transformers, one question", f"{stock:.1f} photos a second"
    examples = [Example(path, "train", Labels.parse(LABELS[row % 2])) for row, path in enumerate(photos[:COMPARED])]
    for model, manifest in {"quick": Manifest.new("quick", **towers), "vlm": Manifest.new("one-pass", vlm=vlm)}.items():
        run = Run(folder / model, model, Options(most_steps=STEPS))
        train_one_pass(run, examples, manifest)
        for stage, progress in run.progress.items():
            yield f"{model}: loss of the {stage}", f"{progress.losses[0]:.2f}, then {progress.losses[-1]:.2f}"
        scorer = _load(run.out, hardware)
        yield f"{model}: beside the CPU in float32", _agreement(scorer, _load(run.out, EXACT), examples)
        rate = _photos_a_second(partial(_score_all, scorer), photos, hardware.batch_size)
        yield f"{model}: every question", f"{rate:.1f} photos a second, {rate / stock:.1f}×"


def _photos(folder: Path, count: int) -> list[Path]:
    """Smooth noise, which takes about as long to decode as a photo."""
    paths = [folder / f"{number}.jpg" for number in range(count)]
    for seed, path in enumerate(paths):
        noise = np.random.default_rng(seed).integers(256, size=(120, 160, 3), dtype=np.uint8)
        Image.fromarray(noise).resize(PHOTO_SIZE, Image.Resampling.BICUBIC).save(path, quality=85)
    return paths


def _load(adapter: Path, hardware: Hardware) -> Scorer:
    return Scorer(Manifest.read(adapter), adapter, hardware, partial(Backbone, hardware=hardware))


def _score_all(scorer: Scorer, photos: Sequence[Path]) -> None:
    list(score_photos(scorer.score, (("", path) for path in photos), scorer.hardware.batch_size))


def _stock_batches(folder: str, hardware: Hardware) -> Callable[[Sequence[Path]], None]:
    """As the model's card has it, but kinder: no tiles, and only the first token of one answer."""
    processor = AutoProcessor.from_pretrained(folder, do_image_splitting=False, size={"longest_edge": 512})
    model = AutoModelForImageTextToText.from_pretrained(folder, dtype=hardware.dtype).to(hardware.device)
    turn = {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": instruction("main")}]}
    prompt = processor.apply_chat_template([turn], add_generation_prompt=True, tokenize=False)

    def run(photos: Sequence[Path]) -> None:
        for start in range(0, len(photos), hardware.batch_size):
            images = [[Image.open(path).convert("RGB")] for path in photos[start : start + hardware.batch_size]]
            inputs = processor(images=images, text=[prompt] * len(images), return_tensors="pt")
            model.generate(**inputs.to(hardware.device, hardware.dtype), max_new_tokens=1, do_sample=False).cpu()

    return run


def _photos_a_second(run: Callable[[Sequence[Path]], None], photos: Sequence[Path], batch: int) -> float:
    run(photos[:batch])  # untimed: kernels are chosen on first use
    began = time.perf_counter()
    run(photos)
    return len(photos) / (time.perf_counter() - began)


def _agreement(scorer: Scorer, exact: Scorer, examples: Sequence[Example]) -> str:
    pictures = [example.picture() for example in examples]
    answers = zip(scorer.score(pictures), exact.score(pictures), strict=True)
    pairs = [(one, other, task) for one, other in answers for task in other.confidence]
    same = sum(one.labels[task] == other.labels[task] for one, other, task in pairs)
    gap = max(abs(one.confidence.get(task, 0) - other.confidence[task]) for one, other, task in pairs)
    return f"{same} of {len(pairs)} answers equal; confidences within {gap:.3f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=512, help="how many to time")
    parser.add_argument("--tiny", action="store_true", help="use tiny models, to check the benchmark itself")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        print(markdown_table([("measure", "result"), *measure(Path(scratch), arguments.photos, arguments.tiny)]))
