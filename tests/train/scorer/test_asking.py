import base64
import io
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from PIL import Image

from engine.photos.labels import AA, GC, SL
from engine.photos.models.paper.questions import final_answer, instruction, pairs
from engine.storage.errors import RoomlensError
from tests.pictures import BEDROOM, EXTERIOR, IRRELEVANT, changed, labelled_folder
from tests.train.scorer.commands import run, run_json


def test_only_the_tasks_that_apply_are_asked():
    assert [reply for _, reply in pairs(BEDROOM)] == ["room_interior", "bedroom", "4", "4", "none", "double"]
    assert pairs(EXTERIOR)[-1] == (instruction(GC), "front=4,side=1,roof=4")
    assert pairs(IRRELEVANT) == [(instruction("main"), "irrelevant")]


@pytest.mark.parametrize("labels", [BEDROOM, EXTERIOR, changed(BEDROOM, {"planes": None, "components": None})])
def test_reasoning_ends_in_the_direct_answer(labels):
    assert [final_answer(reply, True) for _, reply in pairs(labels, True)] == [reply for _, reply in pairs(labels)]


def test_reasoning_is_written_from_the_evidence():
    assert dict(pairs(BEDROOM, True))[instruction(AA, True)] == "I can see bed, table, storage, lamp. Answer: 4"


class Completions(BaseHTTPRequestHandler):
    """Says that every photo is a room, is wordy about affordance, and is busy the first time."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append((self.headers["Authorization"], request))
        replies = {instruction("main"): " Room_interior.", instruction(SL): "4", instruction(AA): "It is 4"}
        reply = replies.get(request["messages"][0]["content"][1]["text"])
        self.send_response(404 if self.path != "/v1/chat/completions" else 429 if len(self.server.seen) == 1 else 200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": reply}}]}).encode())


def test_an_endpoint_is_held_to_exact_match(tmp_path, monkeypatch):
    monkeypatch.setenv("ROOMLENS_API_KEY", "a-test-key")
    command = ("evaluate", "--data", labelled_folder(tmp_path / "data", 0, 4), "--vlm", "any", "--endpoint")
    with HTTPServer(("127.0.0.1", 0), Completions) as server:
        server.seen, url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        [found] = run_json(*command, f"{url}/v1/")
        with pytest.raises(RoomlensError, match="answered 404"):
            run(*command, url)
        server.shutdown()
    assert [found["scores"][task]["accuracy"] for task in ("main", SL, AA, GC)] == [25, 100, 0, 0]
    key, request = server.seen[0]
    assert (key, request["model"], request["temperature"]) == ("Bearer a-test-key", "any", 0)
    sent = request["messages"][0]["content"][0]["image_url"]["url"].removeprefix("data:image/jpeg;base64,")
    assert Image.open(io.BytesIO(base64.b64decode(sent))).size == (160, 120)


def test_an_untuned_model_is_asked_the_papers_way(tiny_qwen, tmp_path):
    data = labelled_folder(tmp_path / "data", 4, 1)
    table = run("evaluate", "--data", data, "--untuned", "paper", "--vlm", tiny_qwen)
    assert "| commonest answer | 100.0 (100) |" in table
    assert "| untuned, paper | 0.0 (0) |" in table
