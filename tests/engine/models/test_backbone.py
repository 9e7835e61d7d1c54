import subprocess
import sys

import pytest

from benchmarks.harness import REPOSITORY

# In a process of its own, since other tests keep the same file mapped.
RESIDENT_WEIGHTS = """
import sys, psutil, torch
from PIL import Image
from engine.models import defaults
from engine.models.backbone import Backbone
from engine.models.hardware import Hardware

def mapped():
    return sum(each.rss for each in psutil.Process().memory_maps() if "/blobs/" in each.path) // 2**20

backbone = Backbone(defaults.BACKBONE, Hardware(torch.device("cpu"), getattr(torch, sys.argv[1])))
unused = mapped()
backbone.encode_texts(["a yurt"])
with_text = mapped()
backbone.encode_images([Image.new("RGB", (64, 64))])
print(unused, with_text, mapped())
"""


@pytest.mark.parametrize(("precision", "mebibytes"), [("float32", [0, 327, 681]), ("bfloat16", [0, 0, 0])])
def test_only_weights_in_use_stay_resident(precision, mebibytes):
    command = [sys.executable, "-c", RESIDENT_WEIGHTS, precision]
    printed = subprocess.run(command, cwd=REPOSITORY, capture_output=True, check=True).stdout
    assert list(map(int, printed.split())) == pytest.approx(mebibytes, abs=100)
