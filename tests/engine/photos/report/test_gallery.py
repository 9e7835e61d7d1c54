import csv
import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageEnhance, ImageFilter

from engine.photos.flaws import find_flaws
from engine.photos.labels import AA, CO, COMPONENTS, GC, SL
from engine.photos.places import PLACES
from engine.photos.report.advice import overall_score, tip
from engine.photos.report.export import write_exports
from engine.photos.report.gallery import arrange
from engine.photos.results import FailedPhoto, ScoredPhoto
from tests.pictures import BEDROOM, EXTERIOR, IRRELEVANT, POOL, changed, room

CLOSE_UP = changed(BEDROOM, {SL: 1, "planes": {"floor": False, "ceiling": False, "walls": 1}})


def photo(labels, name="a.jpg", path=Path("a.jpg"), **more):
    return ScoredPhoto(name, path, labels, {"main": 0.4}, **more)


@pytest.mark.parametrize(
    ("labels", "score", "advice"),
    [
        (BEDROOM, 100, "keep it as it is"),
        (CLOSE_UP, 62, "Only one wall and no floor or ceiling: step back to a corner"),
        (
            changed(BEDROOM, {SL: 3, "planes": {"floor": True, "ceiling": False, "walls": 2}}),
            88,
            "No ceiling in view: tilt up",
        ),
        (changed(BEDROOM, {AA: 2, "components": ["bed", "lamp"]}), 75, "bring the table or storage into the frame"),
        (changed(POOL, {AA: 2, "components": ["seating", "pool"]}), 75, "lost in its surroundings"),
        (changed(EXTERIOR, {CO: "under_20", "openness_percent": 10}), 75, "step back to show its setting"),
        (changed(EXTERIOR, {GC: {"front": 2, "side": 1, "roof": 1}}), 50, "cuts off the front"),
        (changed(EXTERIOR, {GC: {"front": 4, "side": 1, "roof": 3}}), 75, "hides the roof"),
        (changed(EXTERIOR, {GC: {"front": 4, "side": 1, "roof": 1}}), 75, "side does not show"),
        (IRRELEVANT, 0, "leave it out"),
    ],
)
def test_the_tip_is_for_the_weakest_axis(labels, score, advice):
    assert overall_score(photo(labels)) == score
    assert advice in tip(photo(labels))


def test_a_flaw_costs_points_and_gets_its_cure():
    dark = photo(BEDROOM, flaws=("dark",))
    assert overall_score(dark) == 85
    assert tip(dark).startswith("Too dark")


def test_the_tables_cover_every_area():
    assert sorted(place.stop for place in PLACES.values()) == list(range(1, len(PLACES) + 1))
    assert all(place.usual <= len(COMPONENTS.keys() & place.worth_showing) for place in PLACES.values())


def test_flaws():
    sharp = room(0)
    assert find_flaws(sharp) == ()
    assert find_flaws(room(0, (320, 240))) == ("tiny",)
    assert find_flaws(ImageEnhance.Brightness(sharp).enhance(0.2)) == ("dark",)
    assert find_flaws(sharp.filter(ImageFilter.GaussianBlur(4))) == ("blurred",)


def test_a_gallery_leads_with_its_best_and_shows_each_area_before_repeating():
    one, other = np.eye(2)
    gallery = arrange(
        [
            photo(CLOSE_UP, "close-up"),
            photo(BEDROOM, "blurred twin", flaws=("blurred",), embedding=one),
            photo(POOL, "pool", embedding=other),
            photo(IRRELEVANT, "receipt"),
            FailedPhoto("broken", Path(), error="the file is empty"),
            photo(BEDROOM, "bedroom", flaws=(), embedding=one),
            photo(changed(EXTERIOR, {CO: "60_plus", "openness_percent": 60}), "outside"),
        ]
    )
    assert [each.name for each in gallery.ordered] == ["bedroom", "outside", "pool", "close-up"]
    left_out = {entry.photo.name: entry.reason for entry in gallery.left_out}
    assert left_out == {"blurred twin": "near-duplicate of bedroom", "receipt": "irrelevant"}
    assert [each.name for each in gallery.unreadable] == ["broken"]
    assert gallery.missing == ["a bathroom", "somewhere to sit", "somewhere to cook or eat"]
    assert arrange([photo(CLOSE_UP), photo(EXTERIOR, "cover")]).ordered[0].name == "cover"


def test_exports_keep_names_as_text_and_photos_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "a camera maker"
    room(0).rotate(90, expand=True).save(tmp_path / "a.jpg", exif=exif)
    names = ["room.jpg", "room.jpg", "décran.png", '객실, "A".jpg', "=1+1", "../up.jpg"]
    photos = [photo(BEDROOM, name, tmp_path / "a.jpg") for name in names]
    extra = [photo(IRRELEVANT, "bill.jpg", tmp_path / "a.jpg"), FailedPhoto("bad.jpg", Path(), error="empty")]
    table, report, archive = write_exports(arrange(photos + extra), tmp_path / "out")

    rows = list(csv.DictReader(io.StringIO(table.read_text("utf-8-sig"))))
    assert [row["file"] for row in rows] == [*names[:4], "'=1+1", "../up.jpg", "bill.jpg", "bad.jpg"]
    assert (rows[0]["walls"], rows[0]["components"], rows[0]["doubtful"]) == ("2", "bed, table, storage, lamp", "main")
    assert rows[-1]["error"] == "empty"
    assert [record["file"] for record in json.loads(report.read_text())["photos"]][:6] == names
    with zipfile.ZipFile(archive) as packed:
        assert packed.namelist() == [
            *("01 room.jpg", "02 room.jpg", "03 décran.jpg", "04 객실, _A_.jpg", "05 =1+1.jpg", "06 up.jpg"),
            *("left out/07 bill.jpg", "scores.csv"),
        ]
        first = Image.open(packed.open("01 room.jpg"))
        assert (first.size, dict(first.getexif())) == ((640, 480), {})
