import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from huggingface_hub import get_session

from benchmarks.harness import REPOSITORY
from engine.models import defaults
from engine.models.hub import model_folder


def test_a_cached_model_is_found_without_asking_the_hub(monkeypatch):
    folder, requests = model_folder(defaults.GEOMETRY), []
    monkeypatch.setitem(get_session().event_hooks, "request", [requests.append])
    assert model_folder(defaults.GEOMETRY) == folder
    assert not requests


class NotFound(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_error(404)


def test_a_timeout_of_years_still_reaches_the_hub(tmp_path):
    ask = "import engine.models.hub, huggingface_hub; huggingface_hub.hf_hub_download('some/model', 'config.json')"
    with HTTPServer(("127.0.0.1", 0), NotFound) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        settings = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HOME": str(tmp_path)}
        settings = os.environ | settings | {"HF_HUB_ETAG_TIMEOUT": "1500000000"}
        done = subprocess.run([sys.executable, "-c", ask], cwd=REPOSITORY, env=settings, capture_output=True, text=True)
        hub.shutdown()
    assert "404 Not Found" in done.stderr
