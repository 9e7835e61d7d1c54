"""`--ray` on a real local cluster of two workers."""

import os
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest
from huggingface_hub import constants

import assets
from benchmarks.harness import REPOSITORY, ROOMLENS
from engine.catalog.store import Catalog
from engine.generator.generate import write_homes
from tests.commands import records

HEAD = """
import sys, ray
print(ray.init(num_cpus=2, include_dashboard=False, _node_ip_address="127.0.0.1", object_store_memory=10**8)
      .address_info["gcs_address"], flush=True)
sys.stdin.read()
"""
LOOPBACK_ONLY = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Its address, its head, and an environment whose home has its access token."""
    # Without this file in its home, a head asks cloud metadata servers where it runs, even with statistics off.
    home = tmp_path_factory.mktemp("home")
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    env = os.environ | LOOPBACK_ONLY | {"HOME": str(home), "HF_HOME": constants.HF_HOME}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HEAD], text=True, env=env, **pipes) as head:
        yield head.stdout.readline().strip(), psutil.Process(head.pid), env


def busy_workers(head):
    family = {child.pid for child in head.children(recursive=True)}
    titles = {process: " ".join(process.info["cmdline"] or ()) for process in psutil.process_iter(["cmdline"])}
    return [process for process, title in titles.items() if process.pid in family and title.startswith("ray::_run")]


def test_index_gives_the_same_catalogue_when_a_worker_is_killed(cluster, tiny_siglip, tmp_path):
    address, head, env = cluster
    write_homes(tmp_path / "front", range(4))
    index = ["index", str(tmp_path / "front"), "--backbone", tiny_siglip, "--width", "96", "--out"]
    records(*index, tmp_path / "here")
    command = [*ROOMLENS, *index, tmp_path / "there", "--ray", address]
    with subprocess.Popen(command, cwd=REPOSITORY, env=env) as driver:
        while driver.poll() is None and not (victims := busy_workers(head)):
            time.sleep(0.1)
        victims[0].kill()
    assert driver.returncode == 0
    here, there = Catalog.open(tmp_path / "here"), Catalog.open(tmp_path / "there")
    assert there.homes == here.homes
    np.testing.assert_allclose(there.features, here.features, atol=2e-3)


def test_score_gives_the_same_labels(cluster):
    address, _, env = cluster
    there = records("score", assets.EXAMPLE_PHOTOS, "--ray", address, env=env)
    here = records("score", assets.EXAMPLE_PHOTOS)
    assert len(here) > 4
    for remote, local in zip(there, here, strict=True):
        assert remote.pop("confidence") == pytest.approx(local.pop("confidence"), abs=0.02)
        assert remote == local
