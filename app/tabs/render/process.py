"""Rendering in a process of its own: an OpenGL context belongs to one thread, and a bad mesh can crash its driver."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from app import limits
from engine.storage.errors import RoomlensError

PACKAGES = Path(__file__).parents[3]


def render_elsewhere(scene: Path, out: Path, options: Mapping[str, object]) -> dict:
    """What `roomlens render --json` prints. Its scratch files lie beside `out`, so a kill leaves none elsewhere."""
    given = [f"--{name}={value}" for name, value in {**options, "out": out}.items() if value]
    try:
        done = subprocess.run(
            [sys.executable, "-m", "app.cli", "render", "--json", *given, "--", str(scene)],
            stdout=subprocess.PIPE,
            timeout=limits.RENDER_SECONDS,
            cwd=PACKAGES,
            env=os.environ | {"TMPDIR": str(out.parent)},
        )
        report = json.loads(done.stdout)
    except subprocess.TimeoutExpired as error:
        raise RoomlensError(f"Rendering took over {limits.RENDER_SECONDS} s. Use `roomlens render`.") from error
    except ValueError as error:  # it crashed, and its stderr is in the server's log
        raise RoomlensError(f"The renderer could not draw {scene.name}.") from error
    if "error" in report:
        raise RoomlensError(report["error"].replace(f"{scene.parent}/", ""))
    return report
