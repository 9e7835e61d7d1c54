"""Mishaps between two runs of `index`."""

import json
import shutil
from dataclasses import replace

import openpyxl
import pytest
from PIL import Image

from engine.catalog.store import Catalog
from engine.storage.errors import RoomlensError
from tests.commands import roomlens

LISTINGS = "id,title,price\nloft,Loft,£900\nbarn,Barn,£700\n"


@pytest.fixture
def photos(tmp_path):
    for number, name in enumerate(["loft/1.jpg", "loft/2.jpg", "barn/1.jpg"]):
        (tmp_path / "homes" / name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (80, 60), (80 * number,) * 3).save(tmp_path / "homes" / name)
    (tmp_path / "homes/listings.csv").write_text(LISTINGS, "utf-8")
    return tmp_path / "homes"


@pytest.fixture
def stored(tmp_path):
    def homes():
        catalog = Catalog.open(tmp_path / "catalog")
        assert all(catalog.picture(home, view).exists() for home in catalog.homes for view in home.views)
        return {home.id: home for home in catalog.homes}

    return homes


def sheet(path, text):
    path.write_text(text)
    return path


@pytest.mark.parametrize("counted", [0, None], ids=["format 2", "format 1"])
def test_scenes_whose_models_are_gone_keep_their_views(front, run_index, stored, tmp_path, capsys, counted):
    for scene in sorted((front / "3D-FRONT").iterdir())[1:]:
        scene.unlink()
    run_index(front)
    catalog = Catalog.open(tmp_path / "catalog")
    replace(catalog, homes=[replace(home, missing_files=counted) for home in catalog.homes]).save()
    before = stored()
    shutil.rmtree(front / "3D-FUTURE-model")
    (front / "3D-FUTURE-model").mkdir()
    with pytest.raises(RoomlensError, match="nothing was changed"):
        run_index(front)
    assert stored() == before
    assert "demo-0000 is broken" in capsys.readouterr().out


def test_an_emptied_inventory_keeps_its_homes(run_index, stored, tmp_path, capsys):
    files = [sheet(tmp_path / f"{name}.jsonl", json.dumps({"id": name, "room_types": ["Bedroom"]})) for name in "ab"]
    run_index(*files)
    files[1].write_text("")
    assert list(run_index(*files).broken) == ["b.jsonl"]
    assert list(stored()) == ["a", "b"]
    assert "stay as they were: b" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["loft", "loft/2.jpg"])
def test_links_to_an_unreachable_disk_keep_their_pictures(photos, run_index, stored, tmp_path, name):
    (photos / name).rename(tmp_path / "disk")
    (photos / name).symlink_to(tmp_path / "disk")
    run_index(photos)
    before = stored()
    (tmp_path / "disk").rename(tmp_path / "unplugged")
    assert list(run_index(photos).broken) == ["loft"]
    assert stored() == before


def test_a_spoilt_photo_is_dropped_only_when_the_user_says_so(photos, run_index, stored):
    run_index(photos)
    (photos / "loft/2.jpg").write_text("")
    assert list(run_index(photos).broken) == ["loft"] and len(stored()["loft"].views) == 2
    assert not run_index(photos, replace=True).broken and len(stored()["loft"].views) == 1


def test_the_listings_outlive_changes_to_their_file(photos, run_index, stored, tmp_path, capsys):
    run_index(photos)
    before = stored()
    moved = (photos / "listings.csv").rename(tmp_path / "elsewhere.csv")
    run_index(photos)
    assert stored() == before and "keep their listings" in capsys.readouterr().out
    assert run_index(photos, listings=moved).unchanged == 2

    workbook = openpyxl.Workbook()
    for row in (["Folder", "Headline", "Asking Price"], ["LOFT", "Loft", "£900"], ["barn", "Barn", "£750"]):
        workbook.active.append(row)
    workbook.save(photos / "Spring 2026.xlsx")
    report = run_index(photos)
    assert (report.unchanged, report.updated, report.lost, stored()["barn"].listing.price) == (1, 1, {}, 750)

    report = run_index(photos, listings=sheet(moved, "id,title,Kosten\nloft,Loft,900\nbarn,Barn,750\n"))
    assert report.lost == {"price": ["barn", "loft"]} and "Lost the price" in capsys.readouterr().out


def test_a_spreadsheet_finds_its_folders_by_title_and_one_level_down(photos, run_index, stored, tmp_path, capsys):
    (tmp_path / "all").mkdir()
    (photos / "listings.csv").unlink()
    photos.rename(tmp_path / "all/photos")
    sheet(tmp_path / "all/mine.csv", "ref,name,price\nA1,Loft,9\nA2,Elsewhere,1\n")
    run_index(tmp_path / "all")
    assert {name: home.listing.price for name, home in stored().items()} == {"barn": None, "loft": 9}
    assert "no folder is named 'Elsewhere'" in capsys.readouterr().out


@pytest.mark.parametrize("out", [".", "homes/loft", "homes/loft/catalog"])
def test_a_catalogue_stays_apart_from_the_originals(photos, run_index, tmp_path, out):
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(RoomlensError, match="folder of its own"):
        run_index(photos, out=tmp_path / out)
    assert sorted(tmp_path.rglob("*")) == before


def test_a_catalogue_beside_the_listings_is_not_one_of_them(photos, run_index):
    run_index(photos, out=photos / "catalog")
    report = run_index(photos, out=photos / "catalog")
    assert (report.homes, report.unchanged, report.broken) == (2, 2, {})


def test_only_what_we_wrote_is_deleted(photos, run_index, stored, tmp_path):
    run_index(photos)
    out, barn = tmp_path / "catalog", f"homes/{stored()['barn'].revision}"
    names = ["a" * 20, f"homes-{'b' * 20}.json.gz", f"homes/{'c' * 20}/00.webp", f"{barn}/notes.txt", ".lock"]
    for name in names:
        (out / name).parent.mkdir(exist_ok=True)
        (out / name).write_text("mine")
    shutil.rmtree(photos / "barn")
    assert run_index(photos).removed == 1
    assert [(out / name).read_text() for name in names] == ["mine"] * len(names)
    assert not (out / barn / "00.webp").exists() and len(list(out.glob("homes-*"))) == 2


def test_another_source_s_id_is_reported_and_replaced_only_on_request(photos, run_index, stored, tmp_path):
    run_index(photos)
    other = sheet(tmp_path / "other.csv", "id,price\nloft,1\nhut,2\n")
    for sources in ([other], [other, photos]):
        assert list(run_index(*sources).broken) == ["loft"]
        assert stored()["loft"].views and "hut" in stored()
    run_index(other, replace=True)
    assert stored()["loft"].listing.price == 1


def test_a_source_may_move(photos, run_index, tmp_path):
    table = sheet(tmp_path / "huts.csv", "id,price\nhut,2\n")
    run_index(photos, table)
    report = run_index(photos.rename(tmp_path / "moved"), table.rename(tmp_path / "moved.csv"))
    assert (report.unchanged, report.broken) == (3, {})


def test_a_malformed_row_is_not_a_home_that_has_gone(run_index, stored, tmp_path):
    run_index(sheet(tmp_path / "a.csv", "id,price\na,1\nb,2\n"))
    run_index(sheet(tmp_path / "a.csv", "id,price\na,1\nb,2,000\n"))
    assert list(stored()) == ["a", "b"]
    assert run_index(sheet(tmp_path / "a.csv", "id,price\na,1\n")).removed == 1


def test_the_command_says_how_it_read_each_column(tmp_path):
    table = sheet(tmp_path / "a.csv", "Ref,Kosten,Garden\n1,300,yes\n")
    done = roomlens("index", table, "--out", tmp_path / "catalog", "--column", "Kosten=price per week", "--json")
    assert json.loads(done.stdout)["columns"] == {"a.csv": {"Ref": "id", "Kosten": "price (a week)", "Garden": "other"}}
    assert "only shown on each home's page: Garden" in done.stderr


def test_a_choice_for_a_heading_that_is_not_there_is_refused(run_index, tmp_path):
    with pytest.raises(RoomlensError, match="no spreadsheet has such a heading"):
        run_index(sheet(tmp_path / "a.csv", "id\n1\n"), columns=["Prise=price"])
