import json
import shutil
import zipfile

import pytest
from playwright.sync_api import expect

from app import limits
from tests.engine.scenes.gltfs import Gltf

RENDERED = {"timeout": limits.RENDER_SECONDS * 1000}


@pytest.fixture
def upload(page, server):
    page.goto(f"{server}/?tab=render")
    return page.locator("#scene-drop input[type=file]").set_input_files


def test_a_bad_file_is_named_in_plain_words(page, upload):
    upload({"name": "bad.glb", "mimeType": "model/gltf-binary", "buffer": b"not a model"})
    expect(page.locator("#scene-status [role=alert]")).to_have_text(
        "bad.glb is not a readable GLB or glTF file: it holds no valid JSON.", **RENDERED
    )


def test_a_house_gets_a_plan_for_each_storey_and_is_drawn_again_in_the_unit_chosen(page, upload, tmp_path):
    house = Gltf(tmp_path).room().sofa().room(floor=2.8).transform([[100, 0, 0], [0, 100, 0], [0, 0, 100]])
    house.material(texture={"index": house.add("textures", source=house.add("images", uri="<b>oak.png"))})
    house.place(house.primitive(material=len(house.tree["materials"]) - 1))
    upload(house.save())
    expect(page.locator("#views").get_by_text("Floor plan, storey 2")).to_be_visible(**RENDERED)
    expect(page.locator(".scene-warnings li")).to_contain_text(["in centimetres", "<b>oak.png"])
    expect(page.locator("#scene-solid canvas")).to_be_visible()
    page.get_by_label("Units").click()
    page.get_by_role("option", name="Millimetres").click()
    expect(page.locator("#scene-status")).to_contain_text("has no floor", **RENDERED)
    expect(page.locator("#views")).to_be_hidden()


def test_one_click_renders_a_generated_home(page, upload):
    page.get_by_role("button", name="Try a generated home").click()
    expect(page.locator("#views").get_by_text("Floor plan")).to_be_visible(**RENDERED)
    assert page.locator("#views img").count() > 5
    expect(page.locator(".scene-warnings")).to_have_count(0)


@pytest.mark.shared
def test_the_real_home_as_a_zip_gets_its_furnished_gallery_and_its_warnings(page, upload, real_front, tmp_path):
    upload(shutil.make_archive(tmp_path / "home", "zip", real_front.parent))
    expect(page.locator("#views").get_by_text("Floor plan")).to_be_visible(**RENDERED)
    expect(page.locator("#views").get_by_text("Master bedroom").first).to_be_visible()
    expect(page.locator(".scene-warnings")).to_have_text("Pieces without a model, not drawn: 15.")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download everything").click()
    with zipfile.ZipFile(download.value.path()) as files:
        views = json.loads(files.read("views.json"))
    assert len({piece for view in views for piece in view["visible"]}) >= 22
