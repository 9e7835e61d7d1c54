"""The command line and the HTTP API give the same answers, and refuse bad input with a message."""

import asyncio
import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client

import assets
from app import limits
from app.tabs.search.suggestions import FOR_FURNISHED_HOMES
from benchmarks.harness import REPOSITORY
from tests.commands import records, roomlens

WISHES = ["2 bed, balcony, no leather", "green sofa", "a desk", "without a desk", "", "airy studio"]


@pytest.fixture(scope="module")
def client(server):
    return Client(server, verbose=False, analytics_enabled=False)


def test_concurrent_searches_agree_with_the_command_line(client, tmp_path):
    (tmp_path / "wishes.jsonl").write_text("\r\n\r\n".join(json.dumps({"wish": w}) for w in WISHES), "utf-8-sig")
    printed = records("search", "--wishes", tmp_path / "wishes.jsonl")
    with ThreadPoolExecutor(len(WISHES)) as pool:
        served = list(pool.map(lambda wish: client.predict(wish, api_name="/search"), WISHES))
    assert served == printed
    assert [found["wish"] for found in served] == WISHES
    assert {"id", "score", "met", "missed", "unknown"} <= set(served[0]["results"][0])
    assert [len(found["results"]) for found in served] == [10, 10, 10, 10, 0, 10]


@pytest.mark.parametrize("wish", FOR_FURNISHED_HOMES)
def test_each_example_wish_has_a_full_match(client, wish):
    assert client.predict(wish, api_name="/search")["full_matches"] > 0


@pytest.mark.shared
def test_real_photos_get_the_same_labels_everywhere(client, shared, tmp_path):
    photos = [shutil.copy(photo, tmp_path) for photo in sorted((shared / "photos" / "images").iterdir())[:3]]
    (tmp_path / "notes.jpg").write_text("not a photo")
    photos.append(tmp_path / "notes.jpg")
    served = client.predict([handle_file(photo) for photo in photos], api_name="/score")
    printed = records("score", *photos)
    assert [("error" in photo, "main" in photo) for photo in served] == [(False, True)] * 3 + [(True, False)]
    for through_api, through_command in zip(served, printed, strict=True):
        assert through_command["file"].endswith(through_api["file"])
        assert through_command | {"file": through_api["file"]} == through_api


@pytest.mark.parametrize(("arguments", "cause"), [(("sofa " * 20_000,), "characters"), (("sofa", 0), "top must")])
def test_a_search_past_a_limit_is_refused(client, arguments, cause):
    with pytest.raises(AppError, match=cause):
        client.predict(*arguments, api_name="/search")


def test_too_many_photos_are_refused(client, tmp_path):
    (tmp_path / "a.jpg").write_text("x")
    with pytest.raises(AppError, match=f"{limits.PHOTOS_PER_REQUEST} photos"):
        client.predict([handle_file(tmp_path / "a.jpg")] * (limits.PHOTOS_PER_REQUEST + 1), api_name="/score")


@pytest.mark.parametrize("meta", [{}, {"meta": {"_type": "gradio.FileData"}}])
def test_the_servers_own_files_cannot_be_scored(server, tmp_path, meta):
    private = shutil.copy(next(assets.EXAMPLE_PHOTOS.iterdir()), tmp_path)
    assert "event: error" in over_plain_http(server, "score", [{"path": private, **meta}])


def over_plain_http(server, endpoint, *arguments):
    call = httpx.post(f"{server}/gradio_api/call/{endpoint}", json={"data": arguments})
    return httpx.get(f"{call.url}/{call.json()['event_id']}", timeout=120).text


@pytest.mark.parametrize(
    ("endpoint", "arguments", "answer"),
    [
        ("search", ["a piano"], "full_matches"),
        ("search", [], "must be text"),
        ("search", [{"path": "a", "meta": {"_type": "gradio.FileData"}}], "must be text"),
        ("search", ["a piano", "3"], "whole number"),
        ("score", [[]], "event: complete"),
        ("score", ["a.jpg"], "must be a list"),
        ("score", [[], "other"], "must be one of quick"),
    ],
)
def test_plain_http_may_leave_out_defaults_and_is_told_what_is_wrong(server, endpoint, arguments, answer):
    assert answer in over_plain_http(server, endpoint, *arguments)


def test_an_mcp_client_can_use_both_tools(server):
    photo = assets.EXAMPLE_PHOTOS / "bedroom.webp"
    uploaded = httpx.post(f"{server}/gradio_api/upload", files={"files": (photo.name, photo.read_bytes())}).json()

    async def use_tools():
        url = f"{server}/gradio_api/mcp/"
        async with streamable_http_client(url) as (read, write, _), ClientSession(read, write) as session:
            await session.initialize()
            found = await session.call_tool("search", {"wish": "a piano"})
            return found, await session.call_tool("score", {"files": uploaded})

    with ThreadPoolExecutor(1) as apart:  # Playwright may have an event loop in this thread
        found, scored = apart.submit(asyncio.run, use_tools()).result()
    assert "full_matches" in found.content[0].text
    assert "room_interior" in scored.content[0].text


def test_search_and_score_are_the_only_endpoints_and_mcp_tools(client, server):
    assert set(client.view_api(return_format="dict")["named_endpoints"]) == {"/search", "/score"}
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
    request["params"] = {"name": "search", "arguments": {"wish": "a piano", "top": 1}}
    accepted = {"accept": "application/json, text/event-stream"}
    answer = httpx.post(f"{server}/gradio_api/mcp/", json=request, headers=accepted, timeout=120)
    assert client.predict("a piano", api_name="/search")["results"][0]["id"] in answer.text
    assert {tool["name"] for tool in httpx.get(f"{server}/gradio_api/mcp/schema").json()} == {"search", "score"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["search"], "Give either a wish"),
        (["search", "sofa", "--catalog", "docs"], "not a catalogue"),
        (["search", "--wishes", "README.md"], "line 1"),
        (["search", "--wishes", "nothing.jsonl"], "Cannot read"),
    ],
)
def test_the_command_line_names_what_is_wrong(arguments, cause):
    assert cause in roomlens(*arguments, succeeds=False).stderr


def test_help_imports_no_torch():
    command = [sys.executable, "-X", "importtime", "-m", "app.cli", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True, cwd=REPOSITORY)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported and not imported & {"torch", "gradio"}
