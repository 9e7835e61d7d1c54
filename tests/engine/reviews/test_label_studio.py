import csv
import json

import pytest

from engine.reviews.exchange.importing import import_file
from engine.storage.errors import RoomlensError
from tests.engine.reviews.stores import add_photos, draw

TASK = {
    "image": "/data/upload/3/5e6f7a8b-sea_view_1.jpg",
    "id": 7,
    "annotator": 1,
    "annotation_id": 12,
    "lead_time": 4.5,
    "main": "room_interior",
    "sub": "Bedroom",
    "spatial_legibility": [{"number": 4}],
    "appeal": [{"rating": 5}],
    "flaws": "dark",
    "features": {"choices": ["sea", "carpet"]},
    "note": {"text": ["nice", "but dim"]},
}


@pytest.fixture(params=["csv", "json"])
def export(request, tmp_path):
    """Writes tasks as Label Studio does: its CSV has JSON in the cells that are not plain."""

    def export(*tasks):
        path = tmp_path / f"project-3.{request.param}"
        with path.open("w", newline="") as file:
            if request.param == "json":
                json.dump(tasks, file, indent=2)
                return path
            writer = csv.DictWriter(file, sorted({key for task in tasks for key in task}), quoting=csv.QUOTE_NONNUMERIC)
            writer.writeheader()
            for task in tasks:
                writer.writerow({key: json.dumps(v) if isinstance(v, list | dict) else v for key, v in task.items()})
        return path

    draw(tmp_path / "photos/sea view (1).jpg", 1)
    return export


@pytest.mark.parametrize(
    "image",
    [
        TASK["image"],
        "/data/local-files/?d=work/photos/sea%20view%20%281%29.jpg",
        "s3://bucket/photos/sea view (1).jpg",
        "https://photos.example/a/sea%20view%20(1).jpg?signature=1",
    ],
)
def test_an_export_reads_as_a_plain_file_would(store, export, image):
    skipped = {"image": "/data/upload/3/00000000-gone.jpg", "id": 8, "annotator": 1}
    counts = import_file(store, export(TASK | {"image": image}, skipped), "Ana")
    [dossier] = store.dossiers()
    vote = dossier.votes["ana"]
    assert (dossier.name, vote.note) == ("sea view (1).jpg", "nice; but dim")
    assert vote.answers == {"main": "room_interior", "sub": "bedroom", "spatial_legibility": 4}
    assert vote.extras == {"appeal": 5, "flaws": ["dark"], "features": ["sea", "carpet"]}
    assert (counts.unlabelled, counts.ignored_columns) == (1, [])


def test_an_upload_is_found_among_the_stores_photos(store, export, tmp_path):
    [photo] = add_photos(store, [{"main": "irrelevant"}])
    import_file(store, export(TASK | {"image": "/data/upload/3/5e6f7a8b-0.jpg"}), "Ana", photos=tmp_path / "photos")
    assert "ana" in store.dossier(photo).votes


def test_an_upload_is_not_guessed_between_two_files(store, export, tmp_path):
    draw(tmp_path / "others/sea_view_1.jpg", 2)
    with pytest.raises(RoomlensError, match="2 photos named"):
        import_file(store, export(TASK), "Ana")


def test_several_annotators_stay_several_people(store, export):
    counts = import_file(store, export(TASK, TASK | {"annotator": 2, "sub": "kitchen"}), "Studio")
    assert counts.people == ["Studio (1)", "Studio (2)"]
    assert store.dossiers()[0].consensus.disputed == ("sub",)


def test_one_who_was_imported_alone_gets_no_second_vote(store, export):
    import_file(store, export(TASK), "Ana")
    import_file(store, export(TASK, TASK | {"annotator": 2}), "Ana")
    assert list(store.dossiers()[0].votes) == ["ana", "ana (2)"]


@pytest.mark.parametrize(
    ("text", "message"), [('[{"id": 1, "data": {}, "annotations": []}]', "JSON-MIN"), ('[{"id": 1', "not a whole")]
)
def test_other_json_is_named_for_what_it_is(store, tmp_path, text, message):
    (tmp_path / "export.json").write_text(text)
    with pytest.raises(RoomlensError, match=message):
        import_file(store, tmp_path / "export.json", "Ana")
