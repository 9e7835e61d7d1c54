"""Trains and applies YOLOv8, in a process of its own that stays offline."""

import importlib.util
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from engine.catalog.store import MANIFEST, Catalog
from engine.catalog.tags import best_tag, claim_tags, save_tags
from engine.storage.errors import RoomlensError, SetupError
from engine.storage.outputs import OutputFolder
from train.detector.dataset import write_dataset

WEIGHTS = "detector.pt"
STDERR = 2


def train_detector(data: Path, out: Path, weights: Path | None, epochs: int, image_size: int) -> dict[str, Any]:
    """Writes the best epoch's weights into `out`. Returns their mAP on the test split, or without one on `val`."""
    if not data.exists():
        raise RoomlensError(f"There is no catalogue or YOLO data set at {data}.")
    start = _weights_file(weights) if weights else None
    output = OutputFolder(out)
    output.check([WEIGHTS])
    out.mkdir(parents=True, exist_ok=True)  # fails now, not after hours
    with TemporaryDirectory() as folder:
        if (data / MANIFEST).is_file():
            data = write_dataset(Catalog.open(data), Path(folder), image_size)
        best = Path(folder, WEIGHTS)
        paths = {"data": str(data.resolve()), "weights": start, "out": str(best)}
        result = _run("train", **paths, epochs=epochs, image_size=image_size)
        output.write({WEIGHTS: best.read_bytes()})
    return result


def tag_catalog(catalog: Catalog, weights: Path) -> list[str | None]:
    """Stores and returns the tag of every view."""
    pictures = [catalog.picture(home, view) for home in catalog.homes for view in home.views]
    if not pictures:
        raise RoomlensError(f"{catalog.root} has no pictures to tag.")
    claim_tags(catalog)
    detections = _run("detect", weights=_weights_file(weights), pictures=list(map(str, pictures)))
    tags = list(map(best_tag, detections))
    save_tags(catalog, dict(zip(pictures, tags, strict=True)))
    return tags


def _weights_file(path: Path) -> str:
    """Checked here, because ultralytics downloads what it does not find."""
    file = path / WEIGHTS if path.is_dir() else path
    if not file.is_file() or file.suffix != ".pt":
        raise RoomlensError(f"{file} is not a .pt file of YOLO weights.")
    return str(file.resolve())


def _run(job: str, **request: object) -> Any:
    if not importlib.util.find_spec("ultralytics"):
        raise SetupError('The detector needs ultralytics (AGPL). Install it with `pip install -e ".[detector]"`.')
    with TemporaryDirectory() as folder:
        work = Path(folder)
        (work / "request.json").write_text(json.dumps({"job": job, **request}))
        environment = os.environ | {
            "PYTHONPATH": str(Path(__file__).parents[2]),
            "YOLO_OFFLINE": "true",
            "YOLO_AUTOINSTALL": "false",
            "YOLO_CONFIG_DIR": folder,
            "ULTRALYTICS_SAFE_LOAD": "true",  # weights are read with `weights_only`
        }
        command = [sys.executable, "-m", "train.detector.worker", folder]
        status = subprocess.run(command, cwd=work, env=environment, stdout=STDERR, check=False).returncode
        if status:
            raise RoomlensError(f"The detector's process stopped with status {status}.")
        answer = json.loads((work / "answer.json").read_bytes())
    if "error" in answer:
        raise RoomlensError(f"The detector failed: {answer['error']}")
    return answer["result"]
