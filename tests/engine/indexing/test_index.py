import json
import lzma
import shutil
import subprocess
import time

import numpy as np
import pytest
from PIL import Image

import assets
from benchmarks.harness import REPOSITORY, ROOMLENS
from engine.catalog.store import Catalog
from engine.generator.rebuild import glb_of
from engine.homes.views import GLB_FILE, PLAN_FILE
from engine.indexing.originals import GlbScene, PhotoFolder
from engine.indexing.sources import SourceReader
from engine.indexing.workspace import CHECKPOINT
from engine.search.pairing import pair_with_retriever
from engine.storage.errors import RoomlensError
from tests.commands import records

BED = {"category": "double bed", "style": "Modern", "theme": None, "material": "Wood"}
INVENTORY = {
    "id": "a",
    "room_types": ["BedRoom", "Bedroom", "Kitchen"],
    "rooms": [{"type": "Bedroom", "furniture": [BED]}, {"type": "Bedroom", "furniture": []}],
}


def inventories(path, *lines):
    path.write_bytes(lzma.compress("\n".join(x if isinstance(x, str) else json.dumps(x) for x in lines).encode()))
    return path


def test_only_changes_are_redone_and_a_broken_scene_loses_nothing(front, run_index, tmp_path):
    assert run_index(front).built == 3
    first = Catalog.open(tmp_path / "catalog")
    assert [home.id for home in first.homes] == ["demo-0000", "demo-0001", "demo-0002"]
    assert np.diff(first.offsets).tolist() == [len(home.views) for home in first.homes]

    changed, broken, gone = sorted((front / "3D-FRONT").iterdir())
    changed.touch()
    assert run_index(front).unchanged == 3

    scene = json.loads(changed.read_text())
    del scene["furniture"][0]
    changed.write_text(json.dumps(scene))
    broken.write_text(broken.read_text()[:999])
    gone.unlink()
    report = run_index(front)
    assert (report.built, report.removed, list(report.broken)) == (1, 1, ["demo-0001"])
    second = Catalog.open(tmp_path / "catalog")
    assert second.homes[0].facts != first.homes[0].facts
    assert second.homes[1:] == [first.homes[1]]
    assert {folder.name for folder in (second.root / "homes").iterdir()} == {home.revision for home in second.homes}


def test_a_killed_run_resumes(front, tiny_siglip, tmp_path):
    arguments = ["index", str(front), "--out", str(tmp_path / "catalog"), "--backbone", tiny_siglip, "--width", "96"]
    with subprocess.Popen([*ROOMLENS, *arguments], cwd=REPOSITORY) as process:
        while process.poll() is None and not list(tmp_path.glob(f"catalog/homes/*/{CHECKPOINT}")):
            time.sleep(0.02)
        process.kill()
    (report,) = records(*arguments)
    assert report["unchanged"] >= 1 and report["built"] >= 1 and report["homes"] == 3
    catalog = Catalog.open(tmp_path / "catalog")
    for home in catalog.homes:
        assert all(Image.open(catalog.picture(home, view)).size == (96, 72) for view in home.views)
        assert (catalog.folder(home) / PLAN_FILE).exists()


def test_glb_files_give_views_only_and_keep_their_backbone(run_index, tmp_path):
    (tmp_path / "glb").mkdir()
    (tmp_path / "glb" / "Loft.GLB").write_bytes(glb_of("demo-0000"))
    run_index(tmp_path / "glb")
    catalog = Catalog.open(tmp_path / "catalog")
    (home,) = catalog.homes
    assert (home.id, home.facts) == ("Loft", None) and home.views and (catalog.folder(home) / GLB_FILE).exists()
    assert run_index(tmp_path / "glb", units="m").built == 1
    with pytest.raises(RoomlensError, match="do not mix"):
        run_index(tmp_path / "glb", backbone="ViT-B-32:laion2b_s34b_b79k")


def test_a_downloaded_model_s_textures_are_no_listing(tmp_path):
    for name in ("loft/scene.gltf", "loft/textures/oak.png", "barn/tour.glb", "barn/1.jpg"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert SourceReader(tmp_path / "out", print, None, {}).open(tmp_path).originals == [
        PhotoFolder("barn", (tmp_path / "barn/1.jpg",)),
        GlbScene("loft", tmp_path / "loft/scene.gltf"),
    ]


def test_photo_listings_keep_their_fields_and_lose_their_metadata(run_index, tmp_path):
    source = tmp_path / "listings"
    for name, shade in {"loft/10.JPG": 200, "loft/2.jpg": 40, "barn/room.jpg": 99}.items():
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        exif = Image.Exif()
        exif[0x013B] = "the owner"
        Image.new("RGB", (80, 60), (shade,) * 3).save(source / name, "JPEG", exif=exif)
    (source / "loft" / "3.jpg").write_text("not a photo")
    (source / "empty").mkdir()
    (source / "listings.csv").write_text("id;price;description\nloft;1.200 €;By the river\n", "utf-8")
    assert list(run_index(source).broken) == ["empty"]
    catalog = Catalog.open(tmp_path / "catalog")
    loft = catalog.home("loft")
    pictures = [Image.open(catalog.picture(loft, view)) for view in loft.views]
    assert [picture.getpixel((0, 0))[0] for picture in pictures] == pytest.approx([40, 200], abs=3)
    assert not pictures[0].getexif()
    assert (loft.listing.price, loft.description) == (1200, "By the river")

    (source / "listings.csv").write_text("id,price\nloft,999\n")
    assert run_index(source).built == 0
    assert Catalog.open(tmp_path / "catalog").home("loft").listing.price == 999


def test_inventories_tell_unknown_rooms_from_furnished_ones(run_index, tmp_path):
    report = run_index(inventories(tmp_path / "a.jsonl.xz", INVENTORY, "", "{oops", {"id": "b"}, INVENTORY))
    assert set(report.broken) == {"a.jsonl.xz, line 3", "a.jsonl.xz, line 4", "a"}
    (home,) = Catalog.open(tmp_path / "catalog").homes
    rooms = [(room.type, room.furniture and room.furniture[0].category) for room in home.facts.rooms]
    assert rooms == [("Bedroom", "King-size Bed"), ("Bedroom", None), ("Kitchen", None)]
    assert "bed" in home.description


def test_another_source_adds_to_a_catalogue_and_the_users_files_stay(run_index, tmp_path):
    run_index(inventories(tmp_path / "a.jsonl.xz", INVENTORY))
    (tmp_path / "catalog" / "notes.txt").write_text("mine")
    run_index(inventories(tmp_path / "b.jsonl.xz", INVENTORY | {"id": 7}))
    assert [home.id for home in Catalog.open(tmp_path / "catalog").homes] == ["a", "7"]
    assert (tmp_path / "catalog" / "notes.txt").exists()


def test_a_real_home_among_generated_ones_turns_the_bundled_retriever_off(run_index, tmp_path):
    demo = Catalog.open(assets.DEMO_CATALOG)
    assert pair_with_retriever(demo, None)[1] is not None
    shutil.copytree(demo.root, tmp_path / "catalog", ignore=shutil.ignore_patterns("*.webp"))
    run_index(inventories(tmp_path / "a.jsonl.xz", INVENTORY), backbone=demo.backbone)
    mixed = Catalog.open(tmp_path / "catalog")
    assert len(mixed.homes) == len(demo.homes) + 1
    assert mixed.home_vectors is None and pair_with_retriever(mixed, None)[1] is None
    with pytest.raises(RoomlensError, match="another catalogue"):
        pair_with_retriever(mixed, assets.RETRIEVER)


@pytest.mark.parametrize(("manifest", "cause"), [('{"format": 99}', "Upgrade"), ("{", "damaged"), ("[]", "damaged")])
def test_a_catalogue_that_cannot_be_read_says_why(tmp_path, manifest, cause):
    (tmp_path / "catalog.json").write_text(manifest)
    with pytest.raises(RoomlensError, match=cause):
        Catalog.open(tmp_path)


def test_a_folder_without_homes_is_refused(run_index, tmp_path):
    (tmp_path / "nothing").mkdir()
    with pytest.raises(RoomlensError, match="Found no homes"):
        run_index(tmp_path / "nothing")
    with pytest.raises(RoomlensError, match="folder of its own"):
        run_index(tmp_path / "nothing", out=tmp_path / "nothing")


@pytest.mark.shared
def test_the_real_home_is_found_among_the_demo_by_its_own_description(real_front, tmp_path):
    out = shutil.copytree(assets.DEMO_CATALOG, tmp_path / "catalog")
    records("index", real_front, "--out", out)
    real = Catalog.open(out).homes[-1]
    assert real.generator is None
    (found,) = records("search", real.description, "--catalog", out)
    assert found["results"][0]["id"] == real.id
