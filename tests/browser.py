"""A real server in its own process, and a real Chromium."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

REPOSITORY = Path(__file__).parents[1]
PATIENCE_S = 180  # a first request loads, and may download, a model


@contextlib.contextmanager
def serving(*options, env=None, command=(sys.executable, "-m", "app.cli", "serve"), cwd=REPOSITORY):
    """Run `roomlens serve OPTIONS` on a free loopback port, and yield its address."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    with tempfile.TemporaryDirectory() as scratch:
        settings = {"GRADIO_SERVER_PORT": str(port), "GRADIO_TEMP_DIR": f"{scratch}/cache", "XDG_DATA_HOME": scratch}
        process = subprocess.Popen([*command, *map(str, options)], cwd=cwd, env=os.environ | settings | (env or {}))
        try:
            _wait_for(url, process)
            yield url
        finally:
            process.kill()
            process.wait()


def _wait_for(url, process):
    deadline = time.monotonic() + PATIENCE_S
    while process.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(httpx.TransportError):
            if httpx.get(f"{url}/config").is_success:
                return
        time.sleep(0.25)
    raise RuntimeError("the server did not start")


@contextlib.contextmanager
def chromium():
    expect.set_options(timeout=PATIENCE_S * 1000)
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    flags = ["--disable-quic", "--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture(scope="session")
def server():
    """The address of the page as `make run` serves it: demo catalogue, shipped weights."""
    with serving() as url:
        yield url


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        yield context.new_page()
