from playwright.sync_api import expect

from engine.generator.rebuild import glb_of


def test_an_uploaded_scene_is_rendered_and_a_bad_one_is_named(page, server):
    page.goto(f"{server}/?tab=render")
    upload = page.locator("#scene-drop input[type=file]")
    upload.set_input_files({"name": "bad.glb", "mimeType": "model/gltf-binary", "buffer": b"not a model"})
    expect(page.locator("#scene-status")).to_contain_text("bad.glb is not a readable GLB")
    upload.set_input_files({"name": "flat.glb", "mimeType": "model/gltf-binary", "buffer": glb_of("demo-0014")})
    expect(page.locator("#views").get_by_text("Floor plan")).to_be_visible()
    assert page.locator("#views img").count() > 2
    expect(page.locator("#scene-solid canvas")).to_be_visible()
