"""The first release, out of git, so that it can be measured beside today's code in one run."""

import contextlib
import io
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import REPOSITORY

COMMIT = "9e5792a"
# Opens a script that runs in either tree, as on a CPU without bfloat16.
WITHOUT_BFLOAT16 = "import torch; torch.cpu._is_avx512_bf16_supported = lambda: False\n"


@contextlib.contextmanager
def release_tree() -> Iterator[Path]:
    """It imports charset-normalizer, which is a development dependency for that reason alone."""
    packed = subprocess.run(["git", "archive", COMMIT], cwd=REPOSITORY, capture_output=True, check=True).stdout
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        archive.extractall(folder, filter="data")
        yield Path(folder)
