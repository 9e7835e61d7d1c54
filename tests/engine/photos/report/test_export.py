import csv
import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

from PIL import Image

from engine.photos.report.export import write_exports
from engine.photos.report.gallery import arrange
from engine.photos.results import FailedPhoto
from tests.pictures import BEDROOM, IRRELEVANT, room, scored


def photo(labels, name, path):
    return replace(scored(labels, name, confidence={"main": 0.4}), path=path)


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


def test_a_file_that_has_gone_is_missing_only_from_the_zip_which_says_so(tmp_path):
    room(0).save(tmp_path / "here.jpg")
    gallery = arrange(photo(BEDROOM, name, tmp_path / name) for name in ("gone.jpg", "here.jpg"))
    _, report, archive = write_exports(gallery, tmp_path / "out")
    assert [record["file"] for record in json.loads(report.read_text())["photos"]] == ["gone.jpg", "here.jpg"]
    with zipfile.ZipFile(archive) as packed:
        assert packed.namelist() == ["02 here.jpg", "scores.csv", "not included.txt"]
        assert b"01 gone.jpg" in packed.read("not included.txt")
