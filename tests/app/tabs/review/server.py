"""The review routes alone, which start far sooner than the page: `python -m tests.app.tabs.review.server STORE FD`."""

import multiprocessing
import socket
import sys
from pathlib import Path

import uvicorn
from starlette.applications import Starlette

from app.access import TOKEN_VARIABLE, decide_access
from app.tabs.review.api import mount
from app.tabs.review.desk import Desk
from engine.engine import Engine, Settings

TOKEN = "a token/for tests+only"


def review_app(store, host="127.0.0.1", **environ):
    access = decide_access(host, False, store, {TOKEN_VARIABLE: TOKEN} | environ)
    return Starlette(routes=[mount(Desk(Engine(Settings(adapter=None)), access))])


def serve(store, listener):
    uvicorn.Server(uvicorn.Config(review_app(store), log_level="warning")).run([listener])


if __name__ == "__main__":
    # Each line on stdin kills the server and is answered once it is dead. Forking spares the next one its imports.
    arguments = (Path(sys.argv[1]), socket.socket(fileno=int(sys.argv[2])))
    order = "start"
    while order:
        server = multiprocessing.get_context("fork").Process(target=serve, args=arguments)
        server.start()
        order = sys.stdin.readline()
        server.kill()
        server.join()
        print(server.exitcode, flush=True)
