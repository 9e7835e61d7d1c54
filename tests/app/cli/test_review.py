import shutil

import pytest
from typer.testing import CliRunner

from app.cli.root import cli
from engine.reviews.store import Store
from engine.storage.errors import RoomlensError
from tests.commands import roomlens
from tests.engine.reviews.stores import BEDROOM, add_photos, tagged
from tests.pictures import labelled_folder
from tests.release.test_stored import STORED


def run(*arguments):
    """In this process, so that torch is imported once."""
    result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def test_import_and_export_say_what_they_did(tmp_path):
    labels, store = labelled_folder(tmp_path / "photos") / "labels.jsonl", ("--store", tmp_path / "store")
    assert "no reviews" in roomlens("review", "export", *store, "--out", tmp_path / "out", succeeds=False).stderr
    assert "12 judgements" in roomlens("review", "import", labels, "--as", "Ana", *store).stdout
    (tmp_path / "photos/ben.csv").write_text("File;Main\nimages/0.jpg;Irrelevant\n")
    roomlens("review", "import", tmp_path / "photos/ben.csv", "--as", "Ben", *store)
    done = roomlens("review", "export", *store, "--out", tmp_path / "out")
    assert "7 train, 4 val" in done.stdout
    assert "1 disputed" in done.stderr


def test_add_queues_the_readable_photos_once(tiny_adapter, tmp_path):
    folder = labelled_folder(tmp_path / "photos", 3, 0)
    (folder / "cut.jpg").write_bytes(b"\xff\xd8")
    add = ("review", "add", folder, "--store", tmp_path / "store", "--adapter", tiny_adapter)
    first, second = run(*add), run(*add)
    assert "Added 3" in first.stdout
    assert "cut.jpg" in first.stderr
    assert "3 were there already" in second.stdout
    assert [len(dossier.predictions) for dossier in Store(tmp_path / "store").dossiers()] == [1, 1, 1]


def test_compare_tells_a_trained_adapter_from_a_barely_trained_one(tiny_adapter, tiny_models, tmp_path):
    folder, store = labelled_folder(tmp_path / "photos", 1, 8), ("--store", tmp_path / "store")
    run("train", "scorer", "--data", folder, "--out", tmp_path / "barely", "--steps", 1, *tiny_models)
    run("review", "import", folder / "labels.jsonl", "--as", "Ana", *store)
    table = run("review", "compare", tiny_adapter, "--against", tmp_path / "barely", *store).stdout.splitlines()
    photos, old, new = map(float, table[2].strip("|").split("|")[1:])
    assert "barely@" in table[0]
    assert photos == 8
    assert old < new


def test_add_gives_stored_photos_a_second_models_answers(tiny_adapter, tmp_path):
    store = Store(tmp_path / "store")
    add_photos(store, [BEDROOM] * 2)
    done = run("review", "add", tmp_path / "originals", "--store", store.root, "--adapter", tiny_adapter)
    assert "2 of those that were there now have the answers of" in done.stdout
    assert [len(dossier.predictions) for dossier in Store(store.root).dossiers()] == [2, 2]


def test_remove_takes_a_file_a_name_or_an_id_and_leaves_the_users_own_files(tmp_path):
    store = Store(tmp_path / "store")
    *_, by_id, kept = add_photos(store, [BEDROOM] * 4)
    with pytest.raises(RoomlensError, match="not in the review store"):
        run("review", "remove", "3.jpg", "nothing.jpg", "--store", store.root)
    run("review", "remove", tagged(tmp_path / "copy.jpg", 0, "a camera"), "1.JPG", by_id, "--store", store.root)
    assert [dossier.id for dossier in Store(store.root).dossiers()] == [kept]
    assert len(list(tmp_path.glob("originals/*"))) == 4


def test_a_version_1_store_takes_a_removal_and_keeps_the_rest(tmp_path):
    root = shutil.copytree(STORED / "reviews", tmp_path / "store")
    first, *others = (before := Store(root)).dossiers()
    run("review", "remove", first.id, "--store", root)
    after = Store(root)
    assert (after.dossiers(), after.relevance(), after.journal.damaged) == (others, before.relevance(), [])
