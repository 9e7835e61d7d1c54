from typer.testing import CliRunner

from app.cli.root import cli
from engine.reviews.store import Store
from tests.commands import roomlens
from tests.pictures import labelled_folder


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
