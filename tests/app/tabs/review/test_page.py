"""The Review tab from end to end."""

import json
import re
import zipfile

import httpx
from gradio_client import Client
from playwright.sync_api import expect

from app.tabs.review.api import PATH
from engine.photos.models.adapter import Manifest
from engine.reviews.judging import Judging
from tests.app.tabs.review.steps import PASSWORD, click, open_review, press, shown, sign_in
from tests.engine.reviews.stores import BEDROOM, EXTERIOR, IRRELEVANT, MODEL, POOL, add_photos, draw
from tests.train.scorer.commands import run


def test_two_annotators_label_by_keyboard_settle_export_and_train(page, site, tiny_models, tmp_path):
    bedroom, exterior, pool = add_photos(site.store, [BEDROOM, EXTERIOR, IRRELEVANT])
    open_review(page, site)
    sign_in(page, "Ana")
    assert shown(page) == bedroom
    expect(page.locator("[data-prefilled]")).to_have_count(6)
    press(page, "e 4")
    page.get_by_label("Dark").check()
    page.get_by_label("Big windows").check()
    press(page, "Enter s u")  # confirms the bedroom, skips the exterior, and thinks better of it
    assert shown(page) == exterior
    expect(page.get_by_role("radiogroup", name="Spatial legibility")).to_have_count(0)
    press(page, "Enter 3 Enter")
    expect(page.locator(".rv-message")).to_have_text("Sub-facility needs an answer.")
    press(page, "1 1 ArrowRight ArrowRight ArrowRight ArrowRight n")
    page.keyboard.type("<b>a pool</b>")
    press(page, "Enter")
    click(page, "Sign out")

    sign_in(page, "Ben", blind=True)
    keys = {bedroom: "1 1 4 4 1 3", exterior: "4 3 4 1 4", pool: "3 1 1 4"}  # he sees twin beds
    for _ in keys:
        expect(page.locator(".rv-chip[aria-checked=true], .rv-chip em, .rv-chip b")).to_have_count(0)
        press(page, f"{keys[shown(page)]} Enter")
    click(page, "Agreement")
    click(page, "Settle 1 dispute")
    assert shown(page) == bedroom
    press(page, "3 Enter")

    click(page, "Agreement")
    click(page, "people say outdoor facility, the model irrelevant")
    assert shown(page) == pool
    expect(page.locator(".rv figcaption q")).to_have_text("Ana: <b>a pool</b>")
    with page.expect_download() as download:
        click(page, "Export")
    with zipfile.ZipFile(download.value.path()) as archive:
        archive.extractall(tmp_path / "export")
    rows = {row["name"]: row for row in map(json.loads, (tmp_path / "export/labels.jsonl").read_text().splitlines())}
    assert rows["0.jpg"].items() >= (BEDROOM | {"room_type": "twin"}).items()
    assert rows["1.jpg"]["geometric_completeness"] == {"front": 4, "side": 1, "roof": 4}
    assert rows["2.jpg"].items() >= POOL.items()
    extras = [[rows[name][key] for key in ("appeal", "flaws", "features")] for name in ("0.jpg", "1.jpg")]
    assert extras == [[4, ["dark"], ["big_windows"]], [None, None, None]]
    site.store.refresh()
    assert list(site.store.dossier(pool).blind_votes) == ["ben"]
    assert site.store.picture(pool).read_bytes() not in {path.read_bytes() for path in site.cache.rglob("*.*")}

    run("train", "--data", tmp_path / "export", "--out", tmp_path / "adapter", *tiny_models)
    assert Manifest.read(tmp_path / "adapter").recipe == "quick"


def test_a_visitor_sees_no_reviews_and_only_a_reviewers_click_keeps_an_upload(page, site, tmp_path):
    [photo] = add_photos(site.store, [POOL], first=10)
    Judging(site.store, MODEL).judge(photo, "Ana", POOL, note="a secret")
    before = set(site.store.root.rglob("*"))
    open_review(page, site)
    sign_in(page, "Ana", password="a wrong one")
    expect(page.locator(".rv-message")).to_have_text("Wrong name or password.")
    page.get_by_role("tab", name="Photos").click()
    page.locator("#photo-drop input[type=file]").set_input_files(draw(tmp_path / "upload.jpg", 11))
    page.get_by_role("button", name="Send to review").click()
    expect(page.get_by_text("Sign in on the Review tab first.")).to_be_visible()

    assert httpx.get(f"{site.url}{PATH}/photos/{photo}/picture").status_code == 401
    assert httpx.post(f"{site.url}{PATH}/photos/{photo}/judge", json={"answers": POOL}).status_code == 401
    for path in (site.store.picture(photo), max(site.store.journal.folder.iterdir())):
        assert httpx.get(f"{site.url}/gradio_api/file={path}").status_code == 403
    assert not re.search(f"{photo}|a secret|{PASSWORD}", httpx.get(f"{site.url}/config").text + page.content())
    assert Client(site.url, verbose=False).predict("a piano", api_name="/search")["results"][0]["id"] == "home-2"
    assert set(site.store.root.rglob("*")) == before

    page.get_by_role("tab", name="Review").click()
    sign_in(page, "Ana")
    expect(page.locator(".rv-name")).to_have_text("Ana")
    page.get_by_role("tab", name="Photos").click()
    page.get_by_role("button", name="Send to review").click()
    expect(page.get_by_text("Sent 1 photo to the Review tab.")).to_be_visible()
    page.get_by_role("tab", name="Review").click()
    expect(page.locator(".rv figcaption strong")).to_have_text("upload.jpg")


def test_judging_a_search(page, site):
    open_review(page, site)
    sign_in(page, "Ana")
    click(page, "Judge search")
    page.get_by_label("Wish to judge").fill("<b>a desk</b>")
    press(page, "Enter w")
    page.keyboard.type("too <small>")
    press(page, "Enter n y")
    expect(page.locator(".rv-result p").first).to_have_text("A <i>plain</i> home.")
    expect(page.locator(".rv-report .rv-figure strong")).to_have_text(["0.50", "0.63"])
    expect(page.locator(".rv-report .rv-link")).to_have_text("<b>a desk</b>")
    expect(page.locator(".rv-report q")).to_have_text("#1 Ana: too <small>")


def test_the_served_adapter_is_set_beside_the_old_one(page, site):
    [photo] = add_photos(site.store, [POOL], first=20)
    Judging(site.store, MODEL).judge(photo, "Ana", POOL)
    open_review(page, site)
    sign_in(page, "Ben")
    click(page, "Agreement")
    click(page, "with the served model")
    expect(page.locator(".rv-models thead th")).to_have_text(["Task", "Photos", re.compile("^adapter@"), MODEL])
