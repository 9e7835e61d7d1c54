"""A real server in its own process, and a real Chromium. The tests use both too."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import httpx
import psutil
from playwright.sync_api import Browser, expect, sync_playwright

REPOSITORY = Path(__file__).parents[1]
ROOMLENS = (sys.executable, "-m", "app.cli")
PATIENCE_S = 120  # a first request loads, and may download, a model


@contextlib.contextmanager
def serving(
    *options: object,
    env: Mapping[str, str] | None = None,
    command: Sequence[str | Path] = (*ROOMLENS, "serve"),
    cwd: Path = REPOSITORY,
) -> Iterator[str]:
    """Run `roomlens serve OPTIONS` on a free loopback port, and yield its address."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    with tempfile.TemporaryDirectory() as scratch:
        # A killed server cleans nothing up, so all that it writes goes here.
        folders = {"GRADIO_TEMP_DIR": f"{scratch}/cache", "TMPDIR": f"{scratch}/tmp", "XDG_DATA_HOME": scratch}
        Path(folders["TMPDIR"]).mkdir()
        environment = {**os.environ, **folders, "GRADIO_SERVER_PORT": str(port), **(env or {})}
        with subprocess.Popen([*command, *map(str, options)], cwd=cwd, env=environment, stdout=2) as process:
            try:
                _wait_for(url, process)
                yield url
            finally:
                process.kill()


def newest_server() -> psutil.Process:
    servers = [child for child in psutil.Process().children() if "serve" in child.cmdline()]
    return max(servers, key=psutil.Process.create_time)


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    expect.set_options(timeout=PATIENCE_S * 1000)
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    flags = ["--disable-quic", "--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=flags)


def _wait_for(url: str, process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while process.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(httpx.TransportError):
            if httpx.get(f"{url}/config").is_success:
                return
        time.sleep(0.1)
    raise RuntimeError("the server did not start")
