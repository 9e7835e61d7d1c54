from pathlib import Path
from urllib.parse import quote

import pytest
from starlette.testclient import TestClient

from app.access import GUESSES_PER_MINUTE, NAME_COOKIE, SESSION_COOKIE, TOKEN_COOKIE, TOKEN_VARIABLE, decide_access
from app.tabs.review.api import PATH, door, reviews
from tests.app.tabs.review.server import TOKEN, review_app
from tests.engine.reviews.stores import BEDROOM, POOL, add_photos

REVIEWERS = {"ROOMLENS_REVIEWERS": "Ana:correct horse, Ben:battery:staple"}
ANA = {"name": "Ana", "password": "correct horse"}


@pytest.fixture(autouse=True)
def data_home(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return tmp_path / "data"


def client_of(store, address="127.0.0.1", host="127.0.0.1", **environ):
    app = review_app(store.root, host, **environ)
    return TestClient(app, base_url=f"http://127.0.0.1:7860{PATH}", client=(address, 1))


def unlocked(store):
    client = client_of(store)
    client.post("/unlock", json={"link": TOKEN}).raise_for_status()
    return client


def statuses(client, photo):
    """The answer of every route that reads or writes reviews, to a request that is valid for all of them."""
    body = {"answers": BEDROOM, "blind": False, "wish": "sofa", "home": "a", "target": "x"}
    return {
        client.request(method, route.path.format(photo=photo), json=body).status_code
        for route in reviews.routes
        for method in route.methods
    }


@pytest.mark.parametrize(
    ("host", "share", "environ", "mode", "reason"),
    [
        ("127.0.0.1", False, {}, "name", ""),
        ("localhost", False, {}, "name", ""),
        ("[::1]", False, {}, "name", ""),
        ("127.0.0.1", False, REVIEWERS, "password", ""),
        ("0.0.0.0", False, REVIEWERS, "password", ""),
        ("0.0.0.0", False, {}, "off", "no sign-in"),
        ("", False, {}, "off", "no sign-in"),
        ("127.0.0.1", True, {}, "off", "no sign-in"),
        ("127.0.0.1", False, {"GRADIO_ROOT_PATH": "/roomlens"}, "off", "no sign-in"),
        ("0.0.0.0", False, REVIEWERS | {"SPACE_ID": "a/b"}, "off", "wipes its disk"),
        ("127.0.0.1", False, {"ROOMLENS_REVIEWERS": "ana:hunter2"}, "off", "entry 1"),
        ("127.0.0.1", False, {"ROOMLENS_REVIEWERS": "ana:longenough,ANA:longenough"}, "off", "repeats"),
        ("127.0.0.1", False, {TOKEN_VARIABLE: "hunter2"}, "off", "16 characters"),
        ("127.0.0.1", False, {"GRADIO_TEMP_DIR": "/no-such-folder"}, "off", "serves by URL"),
        ("127.0.0.1", False, {"GRADIO_ALLOWED_PATHS": "/a, /no-such-folder/reviews"}, "off", "serves by URL"),
    ],
)
def test_how_the_server_starts_decides_who_may_review(host, share, environ, mode, reason):
    access = decide_access(host, share, Path("/no-such-folder/reviews"), environ)
    assert access.mode == mode
    assert reason in access.reason
    assert "hunter2" not in access.reason
    assert "horse" not in repr(access)


def test_a_space_needs_both_a_bucket_and_sign_in(monkeypatch):
    monkeypatch.setattr(Path, "is_mount", lambda path: path in (Path("/"), Path("/data")))  # mounting takes root
    space = {"SPACE_ID": "a/b", "ROOMLENS_STORE": "/data/reviews"}
    assert decide_access("127.0.0.1", False, None, space).mode == "off"
    assert decide_access("0.0.0.0", False, None, space | REVIEWERS).mode == "password"
    assert decide_access("0.0.0.0", False, Path("/home/user/reviews"), space | REVIEWERS).mode == "off"


def test_only_signing_in_and_out_is_open_to_all():
    assert {route.path for route in door.routes} == {"/session", "/unlock", "/sign-in", "/sign-out"}


@pytest.mark.parametrize("cookie", [None, "Ana", "correct horse"])
def test_a_visitor_can_neither_read_nor_write(store, cookie):
    [photo] = add_photos(store, [BEDROOM])
    before = set(store.root.rglob("*"))
    client = client_of(store, **REVIEWERS)
    client.cookies.update({SESSION_COOKIE: cookie, NAME_COOKIE: cookie} if cookie else {})
    assert statuses(client, photo) == {401}
    assert client.post("/session").json() == {"mode": "password"}
    assert set(store.root.rglob("*")) == before


def test_nothing_works_while_reviewing_is_off(store):
    [photo] = add_photos(store, [BEDROOM])
    client = client_of(store, host="0.0.0.0")
    client.cookies.set(NAME_COOKIE, "Ana")
    assert statuses(client, photo) | {client.post("/sign-in", json=ANA).status_code} == {403}


def test_a_session_lasts_from_sign_in_to_sign_out(store):
    [photo] = add_photos(store, [BEDROOM])
    client = client_of(store, "192.0.2.7", "0.0.0.0", **REVIEWERS)
    assert client.post("/sign-in", json=ANA | {"password": "battery:staple"}).status_code == 401
    token = client.post("/sign-in", json=ANA | {"name": " ANA "}).cookies[SESSION_COOKIE]
    assert client.get(f"/photos/{photo}/picture").content == store.picture(photo).read_bytes()
    assert client.post(f"/photos/{photo}/judge", json={"answers": BEDROOM, "annotator": "Ben"}).is_success
    store.refresh()
    assert store.dossier(photo).votes["ana"].annotator == "Ana"
    client.post("/sign-out")
    client.cookies.set(SESSION_COOKIE, token)
    assert statuses(client, photo) == {401}


def test_wrong_passwords_are_slowed_down(store):
    client = client_of(store, **REVIEWERS)
    answers = [client.post("/sign-in", json=ANA | {"password": "wrong"}) for _ in range(GUESSES_PER_MINUTE + 1)]
    assert [answer.status_code for answer in answers] == [401] * GUESSES_PER_MINUTE + [429]
    assert client.post("/sign-in", json={"name": "Ben", "password": "battery:staple"}).is_success


@pytest.mark.parametrize("token", ["", "not the token at all", "é"])
def test_a_name_is_not_enough_without_the_token(store, token):
    [photo] = add_photos(store, [BEDROOM])
    client = client_of(store)
    assert client.post("/unlock", json={"link": token}).status_code == 401
    assert "set-cookie" not in client.get("/unlock", params={"token": token}, follow_redirects=False).headers
    client.cookies.update({NAME_COOKIE: "Ana", TOKEN_COOKIE: quote(token)})
    assert statuses(client, photo) | {client.post("/sign-in", json={"name": "Ana"}).status_code} == {401}
    assert client.post("/session").json() == {"mode": "locked"}


def test_with_the_token_a_name_is_enough_whatever_the_headers(store):
    client = unlocked(store)
    client.headers.update({"X-Forwarded-For": "192.0.2.7", "Via": "1.1 p"})
    client.post("/sign-in", json={"name": "김 Ana"})
    assert client.post("/session").json()["name"] == "김 Ana"


def test_a_token_stands_in_for_no_password(store):
    client = client_of(store, **REVIEWERS)
    assert {client.post("/unlock", json={"link": link}).status_code for link in (TOKEN, "")} == {401}


def test_the_token_outlives_a_restart_in_a_file_that_only_its_owner_reads(store, data_home):
    first, second = (decide_access("127.0.0.1", False, store.root, {}) for _ in range(2))
    [file] = data_home.glob("roomlens/*")
    assert first.token == second.token == file.read_text()
    assert (file.stat().st_mode & 0o077, first.token in repr(first)) == (0, False)


@pytest.mark.parametrize("obstacle", ["a file in the way", "a folder that Gradio serves"])
def test_a_token_that_cannot_be_kept_in_private_lasts_for_one_run(store, data_home, obstacle):
    environ = {"GRADIO_ALLOWED_PATHS": str(data_home)} if "Gradio" in obstacle else {}
    if not environ:
        data_home.touch()
    tokens = {decide_access("127.0.0.1", False, store.root, environ).token for _ in range(2)}
    assert len(tokens - {""}) == 2


@pytest.mark.parametrize("headers", [{"Sec-Fetch-Site": "same-site"}, {"Origin": "http://other.example"}])
def test_another_site_cannot_use_a_reviewers_session(store, headers):
    [photo] = add_photos(store, [BEDROOM])
    client = client_of(store, **REVIEWERS)
    client.post("/sign-in", json=ANA).raise_for_status()
    client.headers.update(headers)
    assert statuses(client, photo) == {403}


def test_a_blind_card_holds_nothing_of_the_model_or_others(store, judging):
    photos = add_photos(store, [BEDROOM, POOL])
    judging.judge(photos[0], "Ben", BEDROOM, note="a bed", extras={"appeal": 2})
    client = unlocked(store)
    client.post("/sign-in", json={"name": "Ana"})
    first, second = (client.post(f"/photos/{photo}/card", json={"blind": True}).json()["html"] for photo in photos)
    assert first.replace(*photos) == second


def test_bad_requests_get_a_refusal_and_store_nothing(store):
    [photo] = add_photos(store, [BEDROOM])
    client = unlocked(store)
    assert client.post("/sign-in", json={"name": "  "}).status_code == 400
    client.post("/sign-in", json={"name": "Ana"})
    assert client.post("/photos/nothing/judge", json={"answers": BEDROOM}).status_code == 410
    assert client.post(f"/photos/{photo}/judge", json={"answers": BEDROOM, "extras": {"appeal": 6}}).status_code == 400
    assert client.post(f"/photos/{photo}/judge", json={"answers": {"main": "garage"}}).status_code == 400
    assert client.post(f"/photos/{photo}/judge", json={"answers": BEDROOM, "note": "x" * 2001}).status_code == 422
    assert client.post(f"/photos/{photo}/judge", json={"answers": BEDROOM, "note": "x" * 10**6}).status_code == 413
    assert len(list(store.journal.folder.iterdir())) == 1
