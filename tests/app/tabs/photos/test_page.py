import json
import zipfile

import pytest
from playwright.sync_api import expect

from tests.pictures import room

ODD_NAMES = ['객실, "A".jpg', "<b>=1+1 ${2+2} {{x}}.png"]


@pytest.fixture
def tab(page, server):
    page.goto(server)
    page.get_by_role("tab", name="Photos").click()
    return page


def download(tab, button):
    with tab.expect_download() as started:
        tab.get_by_role("button", name=button).click()
    return started.value.path()


def test_uploaded_photos_are_scored_and_exported(tab, tmp_path):
    files = [tmp_path / name for name in (*ODD_NAMES, "room.jpg")]
    for file in files:
        room(file.name).save(file)
    (tmp_path / "notes.jpg").write_text("not a photo")
    tab.locator("#photo-drop input[type=file]").set_input_files([*files, tmp_path / "notes.jpg"])
    expect(tab.locator(".photo-summary")).to_be_visible()
    expect(tab.locator("#photo-summary .photo-failure")).to_contain_text("notes.jpg was not scored: not a photo")
    expect(tab.locator(".photo-card")).to_have_count(3)
    assert sorted(tab.locator(".photo-name").all_inner_texts()) == sorted(file.name for file in files)

    (tmp_path / "more").mkdir()
    room(9, wall="#5090f0").save(tmp_path / "more/room.jpg")
    (tmp_path / "more/Thumbs.db").write_text("left by Windows")
    with tab.expect_file_chooser() as chooser:
        tab.get_by_role("button", name="Add a folder").click()
    chooser.value.set_files(tmp_path / "more")
    expect(tab.locator(".photo-card")).to_have_count(4)

    report = json.loads(download(tab, "Scores (JSON)").read_text())
    assert sorted(photo["file"] for photo in report["photos"]) == sorted([*ODD_NAMES, "notes.jpg", *["room.jpg"] * 2])
    assert tab.locator(".photo-score").all_inner_texts() == [str(photo["score"]) for photo in report["photos"][:4]]
    assert len(zipfile.ZipFile(download(tab, "Photos in order")).namelist()) == 5
    tab.get_by_role("button", name="Start over").click()
    expect(tab.locator(".photo-card")).to_have_count(0)


def test_the_examples_show_bars_and_tips_and_fit_a_phone(tab):
    tab.get_by_role("button", name="Try example photos").click()
    cover = tab.locator(".photo-card", has_text="Cover")
    expect(cover.get_by_role("meter", name="Spatial legibility")).to_be_visible()
    expect(cover).to_contain_text("floor")
    expect(cover.locator(".photo-tip")).not_to_be_empty()
    tab.set_viewport_size({"width": 390, "height": 800})
    tab.wait_for_function("document.documentElement.scrollWidth <= 390")
