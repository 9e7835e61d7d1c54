"""The only module that imports ultralytics, which patches Pillow and torch. `train.detector.yolo` runs it apart.

python -m train.detector.worker FOLDER reads FOLDER/request.json and writes FOLDER/answer.json.
"""

import json
import shutil
import sys
from pathlib import Path
from typing import Any, NoReturn

import ultralytics.data.dataset
from ultralytics import YOLO
from ultralytics.data.utils import check_det_dataset
from ultralytics.utils import USER_CONFIG_DIR

from engine.catalog.tags import LEAST_CONFIDENCE

BATCH = 16
# The automatic rate is meant for fine-tuning, and is about a tenth of this.
FROM_SCRATCH = {"optimizer": "AdamW", "lr0": 0.002, "warmup_bias_lr": 0.0}


def train(work: Path, data: str, weights: str | None, out: str, epochs: int, image_size: int) -> dict[str, Any]:
    # ultralytics would run the `download` script of a YAML file whose pictures are missing.
    split = "test" if check_det_dataset(data, autodownload=False).get("test") else "val"
    common = {"data": data, "imgsz": image_size, "batch": BATCH, "plots": False, "project": work}
    model = YOLO(weights or "yolov8n.yaml")
    model.train(
        **common,
        **({} if weights else FROM_SCRATCH),
        epochs=epochs,
        pretrained=bool(weights),
        amp=False,  # its self-check downloads weights
        nbs=BATCH,  # a step per batch
        close_mosaic=min(10, epochs),  # a run shorter than ten epochs would otherwise never leave mosaics
        warmup_epochs=min(3, epochs / 10),
    )
    shutil.copyfile(work / "train/weights/best.pt", out)
    boxes = YOLO(out).val(**common, split=split).box
    return {"split": split, "map50": float(boxes.map50), "map50_95": float(boxes.map)}


def detect(weights: str, pictures: list[str]) -> list[list[tuple[float, str]]]:
    model: Any = YOLO(weights)
    found = []
    for start in range(0, len(pictures), BATCH):
        for result in model.predict(pictures[start : start + BATCH], conf=LEAST_CONFIDENCE, verbose=False):
            found.append([(box["confidence"], box["name"]) for box in result.summary()])
    return found


def _no_label_cache(path: Path) -> NoReturn:
    """A data set's `.cache` file is a pickle, which could run code. ultralytics then reads the labels themselves."""
    raise FileNotFoundError(path)


def main(work: Path) -> None:
    ultralytics.data.dataset.load_dataset_cache_file = _no_label_cache
    for font in ("Arial.ttf", "Arial.Unicode.ttf"):  # only plots use them, yet missing ones are downloaded
        (USER_CONFIG_DIR / font).touch()
    request = json.loads((work / "request.json").read_bytes())
    job = request.pop("job")
    try:
        answer: dict[str, Any] = {"result": train(work, **request) if job == "train" else detect(**request)}
    except Exception as error:  # ultralytics reports bad input as anything from SyntaxError to AssertionError
        answer = {"error": str(error)}
    (work / "answer.json").write_text(json.dumps(answer))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
