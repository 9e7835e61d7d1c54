import socket
import threading
import time
from dataclasses import replace

import numpy as np
import pytest
import uvicorn
from starlette.applications import Starlette
from starlette.testclient import TestClient

from app import limits
from app.tabs.search.files import PATH
from app.tabs.search.routes import SearchRoutes
from app.tabs.search.screens import Screens
from benchmarks.harness import PATIENCE_S
from engine.catalog.store import Catalog
from engine.engine import Engine, Settings
from engine.homes.home import Home
from engine.homes.views import View

DUPLEX = Home("duplex", views=(View("00.webp"),), revision="a" * 20, other_files=("plan-2.webp", "plan.webp"))


@pytest.fixture
def engine(tmp_path):
    twin = replace(DUPLEX, id="twin", revision="b" * 20, other_files=())
    catalog = Catalog.assemble(tmp_path, [DUPLEX, twin], [np.ones((1, 4))] * 2, "any", "test")
    catalog.folder(DUPLEX).mkdir(parents=True)
    for name in (*DUPLEX.files, "original.jpg"):
        (catalog.folder(DUPLEX) / name).write_text(name)
    catalog.save()
    return Engine(Settings(tmp_path))


def app_of(screens):
    return Starlette(routes=[SearchRoutes(screens).mount()])


@pytest.fixture
def client(engine):
    with TestClient(app_of(Screens(engine))) as client:
        yield client


def test_only_files_that_indexing_recorded_are_served(client):
    folder = f"{PATH}/homes/{DUPLEX.revision}"
    assert [client.get(f"{folder}/{name}").text for name in DUPLEX.files] == list(DUPLEX.files)
    others = [f"{folder}/original.jpg", f"{folder}/..%2F..%2Fcatalog.json", f"{PATH}/homes/{'b' * 20}/00.webp"]
    assert [client.get(url).status_code for url in others] == [404] * len(others)


def test_each_storey_has_its_plan(engine):
    plans = Screens(engine).files.plans(DUPLEX)
    assert [(caption, url.rpartition("/")[2]) for caption, url in plans.items()] == [
        ("Floor plan, storey 1", "plan.webp"),
        ("Floor plan, storey 2", "plan-2.webp"),
    ]


def test_requests_past_a_limit_are_refused(client, monkeypatch):
    assert client.post(f"{PATH}/screen", json={"query": "q=" + "sofa+" * 300_000}).status_code == 413
    monkeypatch.setattr(limits, "QUEUE_DEPTH", 0)
    assert client.post(f"{PATH}/screen", json={"query": ""}).status_code == 503


def test_a_search_learns_that_its_client_has_gone(engine):
    started, given_up = threading.Event(), threading.Event()

    class Endless(Screens):
        def show(self, address, photo, gone):
            assert not gone()
            started.set()
            while not (gone() or server.should_exit):
                time.sleep(0.01)
            given_up.set()
            return ""

    server = uvicorn.Server(uvicorn.Config(app_of(Endless(engine)), log_level="warning"))
    body = '{"query": "q=sofa"}'
    head = f"POST {PATH}/screen HTTP/1.1\r\nHost: test\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        serving = threading.Thread(target=server.run, args=([listener],))
        serving.start()
        try:
            with socket.create_connection(listener.getsockname()) as visitor:
                visitor.sendall(f"{head}\r\n\r\n{body}".encode())
                assert started.wait(PATIENCE_S)
            assert given_up.wait(PATIENCE_S)
        finally:
            server.should_exit = True
            serving.join()
