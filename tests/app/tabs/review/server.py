"""The review routes alone, which start far sooner than the page: `python -m tests.app.tabs.review.server STORE FD`."""

import socket
import sys
from pathlib import Path

import uvicorn
from starlette.applications import Starlette

from app.access import decide_access
from app.tabs.review.api import Desk, mount
from engine.engine import Engine, Settings


def review_app(store, host="127.0.0.1", **environ):
    access = decide_access(host, False, store, environ)
    return Starlette(routes=[mount(Desk(Engine(Settings(adapter=None)), access))])


if __name__ == "__main__":
    listener = socket.socket(fileno=int(sys.argv[2]))
    uvicorn.Server(uvicorn.Config(review_app(Path(sys.argv[1])), log_level="warning")).run([listener])
