import base64
import io
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import torch
from PIL import Image

from engine.models.hardware import Hardware
from engine.photos.labels import AA, GC, SL
from engine.photos.models.paper.questions import final_answer, instruction, pairs
from engine.photos.models.vlm import Vlm
from engine.storage.errors import RoomlensError
from tests.pictures import BEDROOM, EXTERIOR, IRRELEVANT, changed, labelled_folder
from tests.train.scorer.commands import run, run_json
from train.scorer.paper.generative import Respondent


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
    """Says that every photo is a room, is wordy about affordance, and first plays out the server's `mishaps`."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append((self.headers, request, time.monotonic()))
        replies = {instruction("main"): " Room_interior.", instruction(SL): "4"}
        reply = replies.get(request["messages"][0]["content"][1]["text"], "It is 4")
        mishap = self.server.mishaps.pop(0) if self.server.mishaps else None
        if mishap == "hang up":
            return
        self.send_response(404 if self.path != "/v1/chat/completions" else mishap if mishap in (429, 403) else 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After", "2")
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": None if mishap else reply}}]}).encode())


@pytest.fixture
def endpoint(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with HTTPServer(("127.0.0.1", 0), Completions) as server:
        server.seen, server.mishaps, data = [], [], labelled_folder(tmp_path / "data", 0, 4)
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.command = ("evaluate", "--data", data, "--vlm", "any", "--endpoint", f"{server.url}/v1/")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_an_endpoint_is_held_to_exact_match(endpoint, monkeypatch):
    monkeypatch.setenv("ROOMLENS_API_KEY", "a-test-key")
    [found] = run_json(*endpoint.command)
    assert [found["scores"][task]["accuracy"] for task in ("main", SL, AA, GC)] == [25, 100, 0, 0]
    headers, request, _ = endpoint.seen[0]
    assert (headers["Authorization"], request["model"], request["temperature"]) == ("Bearer a-test-key", "any", 0)
    sent = request["messages"][0]["content"][0]["image_url"]["url"].removeprefix("data:image/jpeg;base64,")
    assert Image.open(io.BytesIO(base64.b64decode(sent))).size == (160, 120)
    with pytest.raises(RoomlensError, match="answered 404"):
        run(*endpoint.command[:-1], endpoint.url)


def test_an_endpoint_is_told_nothing_of_an_openai_account(endpoint, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "not-for-this-server")
    run(*endpoint.command)
    assert "not-for-this-server" not in str(endpoint.seen[0][0])


def test_a_busy_or_lost_endpoint_is_waited_for_and_an_empty_reply_is_not_wrong(endpoint):
    [undisturbed] = run_json(*endpoint.command)
    endpoint.seen, endpoint.mishaps = [], [429, "hang up", "empty"]
    assert run_json(*endpoint.command) == [undisturbed]
    assert endpoint.seen[1][2] - endpoint.seen[0][2] >= 2
    endpoint.mishaps = ["empty", "empty"]
    [found] = run_json(*endpoint.command)
    assert (found["unanswered"], found["scores"]["main"]["count"]) == (1, 3)


def test_a_stopped_run_asks_only_what_is_left(endpoint):
    [whole], questions = run_json(*endpoint.command), len(endpoint.seen)
    endpoint.seen, endpoint.mishaps = [], [None, None, 403]
    with pytest.raises(RoomlensError, match="2 replies so far are saved"):
        run(*endpoint.command)
    assert (run_json(*endpoint.command), len(endpoint.seen)) == ([whole], questions + 1)


def test_a_run_that_keeps_its_own_replies_leaves_those_of_a_stopped_one(endpoint, tmp_path):
    endpoint.mishaps = [None, None, 403]
    with pytest.raises(RoomlensError, match="2 replies so far are saved"):
        run(*endpoint.command)
    endpoint.seen = []
    run(*endpoint.command, "--replies", tmp_path / "replies.jsonl")
    questions, endpoint.seen = len(endpoint.seen), []
    run(*endpoint.command)
    assert len(endpoint.seen) == questions - 2


def test_an_untuned_model_is_asked_the_papers_way(tiny_qwen, tmp_path):
    data = labelled_folder(tmp_path / "data", 4, 1)
    table = run("evaluate", "--data", data, "--untuned", "paper", "--vlm", tiny_qwen)
    assert "| commonest answer | 100.0 (100) |" in table
    assert "| untuned, paper | 0.0 (0) |" in table


@pytest.mark.parametrize("model", ["tiny_vlm", "tiny_qwen"])
def test_a_picture_seen_once_gets_the_replies_of_plain_generation(request, model):
    vlm = Vlm(request.getfixturevalue(model), Hardware(torch.device("cpu"), torch.float32), 128)
    ask = Respondent(vlm)
    for picture in (Image.new("RGB", (64, 64), "red"), Image.effect_noise((64, 64), 90).convert("RGB")):
        for question in (instruction("main"), instruction(SL)):
            inputs = vlm.inputs([picture], [vlm.prompt(question)])
            tokens = vlm.model.generate(**inputs, max_new_tokens=8, do_sample=False)[0, inputs["input_ids"].shape[1] :]
            assert ask(picture, question, 8) == vlm.processor.decode(tokens, skip_special_tokens=True)
