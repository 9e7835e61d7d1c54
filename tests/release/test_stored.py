"""What users stored with the first release opens, and gives the answers that it gave then. Keys may be added."""

import csv
import gzip
import json
import shutil
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
import torch
from typer.testing import CliRunner

from app.cli.root import cli
from engine.engine import Engine, Settings

STORED = Path(__file__).with_name("stored")
ANSWERS = json.loads(Path(__file__).with_name("answers.json").read_bytes())
# The other keys of a scored photo are advice, which may improve.
LABELS = (
    *("main", "sub", "spatial_legibility", "activity_affordance", "contextual_openness", "geometric_completeness"),
    *("view_type", "room_type", "planes", "components"),
)
ROUNDING = 0.05  # what bfloat16 may do to a confidence or a score


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "stored"))


@pytest.fixture(params=["float32", "bfloat16"])
def precision(request, monkeypatch):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: request.param == "bfloat16")


def run(*arguments):
    result = CliRunner().invoke(cli, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def rows_of(path):
    text = path.read_text(encoding="utf-8-sig")
    return list(csv.DictReader(text.splitlines())) if path.suffix == ".csv" else json_lines(text)


def labels_by_picture(export):
    rows = rows_of(export / "labels.jsonl")
    return {(export / row["file"]).read_bytes(): [row[key] for key in ("split", *LABELS)] for row in rows}


def cut_to(old, new):
    """`new` without the keys that `old` lacks, at any depth."""
    if isinstance(old, dict):
        return {key: cut_to(value, new[key]) for key, value in old.items()}
    if isinstance(old, list):
        return [cut_to(*pair) for pair in zip(old, new, strict=True)]
    return new


def assert_catalogue_is_whole():
    [listed] = STORED.glob("catalog/homes-*.json.gz")
    catalog = Engine(Settings(Path("catalog"))).catalog
    for old in json.loads(gzip.decompress(listed.read_bytes())):
        home = catalog.home(old["id"])
        assert cut_to(old, asdict(home)) == old
        for view in home.views:
            picture = STORED / "catalog" / "homes" / old["revision"] / view.file
            assert catalog.picture(home, view).read_bytes() == picture.read_bytes()


def test_the_catalogue_opens_whole():
    assert_catalogue_is_whole()


def test_the_catalogue_stays_whole_when_a_home_is_added():
    Path("more.jsonl").write_text('{"id": "new", "room_types": ["Bedroom"]}\n')
    [report] = json_lines(run("index", "more.jsonl", "--out", "catalog", "--json"))
    assert (report["homes"], report["trained_retriever"]) == (14, True)
    assert_catalogue_is_whole()


@pytest.mark.parametrize("wish", ANSWERS["verdicts"])
def test_search_gives_the_same_verdicts(wish):
    [found] = json_lines(run("search", wish, "--catalog", "catalog", "--top", "20", "--json"))
    verdicts = {key: sorted(home["id"] for home in found["results"] if home[key]) for key in ("met", "missed")}
    assert verdicts == ANSWERS["verdicts"][wish]


def test_the_same_homes_look_alike(precision):
    searcher = Engine(Settings(Path("catalog"), Path("retriever"))).searcher
    assert searcher.trained
    assert {home: searcher.like_home(home).hits[0].home.id for home in ANSWERS["like"]} == ANSWERS["like"]


def test_the_retriever_gives_the_same_scores(precision):
    run("eval", "retriever", "--data", "catalog", "--model", "retriever", "--scores", "scores.npy")
    assert np.load("scores.npy") == pytest.approx(np.array(ANSWERS["retriever_scores"]), abs=ROUNDING)


def test_the_adapter_gives_the_same_labels_in_a_report_with_the_same_keys(precision):
    run("score", "photos", "--adapter", "adapter", "--export", "report")
    old, new = (json.loads(Path(name).read_bytes()) for name in ("scores.json", "report/scores.json"))
    assert old.keys() <= new.keys()
    scored = {Path(photo["file"]): photo for photo in new["photos"]}
    for then in old["photos"]:
        now = scored[Path(then["file"])]
        assert then.keys() <= now.keys()
        assert [now[key] for key in LABELS] == [then[key] for key in LABELS]
        assert cut_to(then["confidence"], now["confidence"]) == pytest.approx(then["confidence"], abs=ROUNDING)


@pytest.mark.parametrize("out", ["new", "export"], ids=["to a new folder", "over the old export"])
def test_the_review_store_gives_the_same_export(out):
    run("review", "export", "--store", "reviews", "--out", out)
    for name in ("labels.jsonl", "judgements.csv", "relevance.csv"):
        old = rows_of(STORED / "export" / name)
        assert cut_to(old, rows_of(Path(out, name))) == old
    for picture in STORED.glob("export/images/*"):
        assert Path(out, "images", picture.name).read_bytes() == picture.read_bytes()


def test_the_export_is_still_training_data():
    counts = json_lines(run("eval", "labels", "--data", "export", "--json"))
    assert all(any(old.items() <= new.items() for new in counts) for old in ANSWERS["label_counts"])


def test_the_export_can_be_imported():
    run("review", "import", "export/labels.jsonl", "--as", "fourth", "--store", "other")
    run("review", "export", "--store", "other", "--out", "new")
    assert labels_by_picture(Path("new")) == labels_by_picture(Path("export"))
