"""URLs, against a server of the test's own on loopback."""

import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import safehttpx

from app.api import sent_photos
from engine.engine import Engine, Settings
from engine.storage.errors import RoomlensError
from tests.pictures import room


@pytest.fixture(scope="module")
def engine(tiny_adapter):
    return Engine(Settings(adapter=tiny_adapter))


@pytest.fixture
def site(tmp_path):
    """Serves `tmp_path`, and lists the paths that it is asked for."""

    class Files(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            server.asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Files, directory=tmp_path)) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        room(0).save(tmp_path / "a.jpg")
        yield server
        server.shutdown()


@pytest.fixture
def loopback_allowed(monkeypatch):
    monkeypatch.setattr(safehttpx, "get", functools.partial(safehttpx.get, _transport=False))


def score(engine, *files):
    return [result.to_json() for result in sent_photos.score_sent(engine, files, None)]


def test_a_private_address_is_never_asked(engine, site):
    [photo] = score(engine, f"{site.url}/a.jpg")
    assert photo["error"].startswith("cannot fetch the URL") and not site.asked


def test_a_url_is_fetched_afresh_and_within_the_limit(engine, site, tmp_path, loopback_allowed, monkeypatch):
    monkeypatch.setattr(sent_photos, "MAX_BYTES", 100_000)
    (tmp_path / "large.jpg").write_bytes(bytes(100_001))
    large, gone, photo = score(engine, f"{site.url}/large.jpg", f"{site.url}/gone.jpg", {"path": f"{site.url}/a.jpg?x"})
    assert "100000" in large["error"] and gone["error"] == "the URL answered 404"
    assert (photo["file"], photo["sub"]) == ("a.jpg", "bedroom")
    room(0, wall="#20c060").save(tmp_path / "a.jpg")
    assert score(engine, f"{site.url}/a.jpg?x")[0]["sub"] == "outdoor_pool_spa"


@pytest.mark.parametrize("bad", [7, None, {}, {"path": 7}, "README.md", "file:///a.jpg"])
def test_a_bad_entry_is_refused_before_anything_is_fetched(engine, site, loopback_allowed, bad):
    with pytest.raises(RoomlensError, match="must be a URL"):
        score(engine, f"{site.url}/a.jpg", bad)
    assert not site.asked
