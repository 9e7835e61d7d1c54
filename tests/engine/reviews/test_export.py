import csv
import json
from collections import Counter

import pytest

from engine.photos.labels import Labels
from engine.reviews.exchange.export import export_reviews
from engine.reviews.exchange.importing import import_file
from engine.reviews.intake import add_scored
from engine.reviews.store import Store
from engine.storage.errors import RoomlensError
from tests.engine.reviews.stores import BEDROOM, EXTERIOR, MODEL, POOL, add_photos, draw, scored
from tests.pictures import labelled_folder


def rows_of(folder):
    return [json.loads(line) for line in (folder / "labels.jsonl").read_text().splitlines()]


def exported(store, out):
    export_reviews(store).save(out)
    return rows_of(out)


def by_content(folder):
    return {(folder / row["file"]).read_bytes(): (row["split"], Labels.parse(row)) for row in rows_of(folder)}


def test_only_photos_whose_labels_all_stand_are_exported(store, judging, tmp_path):
    agreed, disputed, _untouched = add_photos(store, [BEDROOM] * 3)
    judging.judge(agreed, "Ana", EXTERIOR)
    judging.judge(disputed, "Ana", BEDROOM)
    judging.judge(disputed, "Ben", BEDROOM | {"view_type": "city"})
    [row] = exported(store, tmp_path / "out")
    assert Labels.parse(row)["geometric_completeness"] == {"front": 4, "side": 1, "roof": 4}
    assert (row["name"], row["openness_percent"]) == ("0.jpg", None)
    assert (tmp_path / "out" / row["file"]).read_bytes() == (tmp_path / "originals/0.jpg").read_bytes()


def test_the_split_is_stratified_and_never_moves_a_photo(store, judging, tmp_path):
    splits = {}
    for first in (0, 15):
        truths = [BEDROOM] * 10 + [POOL] * 5
        for photo, truth in zip(add_photos(store, truths, first), truths, strict=True):
            judging.judge(photo, "Ana", truth)
        rows = exported(Store(store.root), tmp_path / "out")
        assert splits.items() <= (splits := {row["file"]: row["split"] for row in rows}).items()
    assert Counter(row["main"] for row in rows if row["split"] == "val") == {"room_interior": 4, "outdoor_facility": 2}


def test_names_and_notes_survive_and_stay_text(store, judging, tmp_path):
    names = ["=1+1.jpg", '객실, "A".jpg']
    results = [scored(draw(tmp_path / f"{seed}.png", seed), POOL, name=name) for seed, name in enumerate(names)]
    first, second = add_scored(store, results, MODEL)
    judging.judge(first, "@ana", POOL, note="=1+1")
    judging.undo(second, "@ana", judging.judge(second, "@ana", BEDROOM, blind=True))
    judging.judge(second, "@ana", POOL | {"activity_affordance": 2})
    assert {row["name"] for row in exported(store, tmp_path / "out")} == set(names)
    with (tmp_path / "out/judgements.csv").open(encoding="utf-8-sig", newline="") as file:
        columns = ("name", "annotator", "action", "blind", "state", "corrected", "note")
        assert {tuple(map(row.get, columns)) for row in csv.DictReader(file)} == {
            ("'=1+1.jpg", "'@ana", "confirmed", "no", "current", "", "'=1+1"),
            (names[1], "'@ana", "labelled", "yes", "undone", "", ""),
            (names[1], "'@ana", "corrected", "no", "current", "activity_affordance", ""),
        }


def test_an_export_replaces_an_earlier_one_but_nothing_else(store, judging, tmp_path):
    [photo] = add_photos(store, [BEDROOM])
    judging.judge(photo, "Ana", BEDROOM)
    exported(store, tmp_path / "out")
    draw(tmp_path / "out/images/mine.jpg", 9)
    judging.judge(photo, "Ben", POOL)
    assert exported(store, tmp_path / "out") == []
    assert [path.name for path in (tmp_path / "out/images").iterdir()] == ["mine.jpg"]
    theirs = labelled_folder(tmp_path / "theirs")
    with pytest.raises(RoomlensError, match="holds other files"):
        exported(store, theirs)
    assert len(rows_of(theirs)) == 12


@pytest.mark.parametrize("name", ["labels.jsonl", "judgements.csv", "images/*.jpg"])
def test_a_file_that_was_edited_in_an_export_is_not_replaced(store, judging, tmp_path, name):
    [photo] = add_photos(store, [BEDROOM])
    judging.judge(photo, "Ana", BEDROOM)
    exported(store, tmp_path / "out")
    [edited] = (tmp_path / "out").glob(name)
    edited.write_text("my work")
    with pytest.raises(RoomlensError, match="would be overwritten"):
        exported(store, tmp_path / "out")
    assert edited.read_text() == "my work"


def test_appeal_flaws_and_features_are_pooled_among_those_who_gave_them(store, judging, tmp_path):
    [photo] = add_photos(store, [BEDROOM])
    judging.judge(photo, "Ana", BEDROOM, extras={"appeal": 2, "flaws": ["text", "dark"]})
    judging.judge(photo, "Ben", BEDROOM, extras={"appeal": 5, "flaws": ["dark"]})
    judging.judge(photo, "Cy", BEDROOM, extras={"appeal": 4, "flaws": []})
    judging.judge(photo, "Di", BEDROOM)
    [labels] = map(Labels.parse, exported(store, tmp_path / "out"))
    assert (labels.appeal, labels.flaws, labels.features) == (4, ("dark",), None)


def test_a_training_folder_comes_back_as_it_went_in(store, tmp_path):
    folder = labelled_folder(tmp_path / "photos")
    import_file(store, folder / "labels.jsonl", "Ana")
    exported(store, tmp_path / "out")
    assert by_content(tmp_path / "out") == by_content(folder)


@pytest.mark.parametrize(("keep_split", "splits"), [(False, {"train", "val"}), (True, {"val"})])
def test_a_one_sided_split_is_kept_only_on_request(store, tmp_path, keep_split, splits):
    import_file(store, labelled_folder(tmp_path / "photos", 0, 8) / "labels.jsonl", "Ana", keep_split=keep_split)
    assert {row["split"] for row in exported(store, tmp_path / "out")} == splits


@pytest.mark.shared
@pytest.mark.parametrize("folder", ["photos", "hotels"])
def test_real_labels_come_back_as_they_went_in(store, shared, tmp_path, folder):
    sample = rows_of(shared / folder)[::13]
    (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, sample)))
    import_file(store, tmp_path / "labels.jsonl", "Ana", photos=shared / folder)

    def comparable(row):
        return row["split"] == "train", Labels.parse(row)

    came_back = {f"images/{row['name']}": comparable(row) for row in exported(store, tmp_path / "out")}
    assert came_back == {row["file"]: comparable(row) for row in sample}
