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
backbone.encode_texts(["a yurt"])
with_text = mapped()
backbone.encode_images([Image.new("RGB", (64, 64))])
print(with_text, mapped())
"""
TEXT_TOWER, BOTH_TOWERS = 327, 681  # MiB
OPENED = 230  # the most that a kernel with large pages maps around the tensors' first bytes


def resident(precision):
    command = [sys.executable, "-c", RESIDENT_WEIGHTS, precision]
    return list(map(int, subprocess.run(command, cwd=REPOSITORY, capture_output=True, check=True).stdout.split()))


def test_only_the_towers_in_use_are_resident():
    with_text, with_both = resident("float32")
    assert TEXT_TOWER <= with_text < TEXT_TOWER + OPENED
    assert with_both == pytest.approx(BOTH_TOWERS, abs=50)


def test_converted_towers_let_go_of_their_file():
    assert resident("bfloat16")[-1] < OPENED
