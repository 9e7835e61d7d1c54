import json
import sys
from dataclasses import replace
from fractions import Fraction

import pytest
import torch

from app.cli.detector import tag, train
from engine.catalog.tags import FILE, best_tag, read_tags, save_tags
from engine.storage.errors import RoomlensError
from tests.train.retrieval.toy import write_catalog
from train.detector.dataset import write_dataset
from train.retrieval.sources import open_data


@pytest.fixture
def catalog(tmp_path):
    return write_catalog(tmp_path / "catalog", "any", homes=10)


def test_a_tag_is_the_surest_class_from_ten_percent():
    assert best_tag([(0.2, "sofa"), (0.6, "bed"), (0.3, "lamp")]) == "bed"
    assert [best_tag(found) for found in ([(0.1, "bed")], [(0.09, "bed")], [])] == ["bed", None, None]


def test_the_data_set_has_exact_boxes_and_keeps_each_home_in_one_split(catalog, tmp_path):
    names = json.loads(write_dataset(catalog, tmp_path / "yolo", 64).read_text())["names"]
    assert names == ["chair", "desk", "shelf", "wardrobe"]
    labels = list((tmp_path / "yolo/labels").glob("*/*.txt"))
    assert len(labels) == len(catalog.features)
    assert {label.read_text()[2:] for label in labels} == {"0.50000 0.75000 0.50000 0.50000\n"}
    assert len({(label.parent, label.stem.split("-")[0]) for label in labels}) == len(catalog.homes)


def test_tags_reach_training_and_lapse_when_a_home_changes(catalog):
    views = [(home, view) for home in catalog.homes for view in home.views]
    save_tags(catalog, {catalog.picture(home, view): view.boxes[0].category for home, view in views})
    assert read_tags(catalog, catalog.homes) == [view.boxes[0].category for _, view in views]
    assert open_data(catalog.root).train.tags.unique().tolist() == [0, 1, 2, 3]
    assert not any(read_tags(catalog, [replace(catalog.homes[0], revision="changed")]))
    (catalog.root / FILE).write_text('{"format": 2}')
    with pytest.raises(RoomlensError, match="format 2"):
        read_tags(catalog, catalog.homes)


def test_training_from_scratch_then_from_weights_then_tagging(catalog, tmp_path, capfd):
    train(tmp_path / "first", catalog.root, epochs=1, image_size=64, as_json=True)
    assert json.loads(capfd.readouterr().out)["split"] == "test"

    own = write_dataset(catalog, tmp_path / "yolo", 64)
    own.write_text("train: images/train\nval: images/val\nnames: [a, b, c, d]\n")
    train(tmp_path / "second", own, tmp_path / "first/detector.pt", epochs=1, image_size=64, as_json=True)
    assert json.loads(capfd.readouterr().out)["split"] == "val"

    tag(catalog.root, tmp_path / "second")
    assert sum(map(len, json.loads((catalog.root / FILE).read_text())["homes"].values())) == len(catalog.features)
    assert "ultralytics" not in sys.modules


def test_a_data_set_s_download_script_is_not_run(tmp_path):
    script = f"open({str(tmp_path / 'ran')!r}, 'w')"
    (tmp_path / "data.yaml").write_text(json.dumps({"train": "x", "val": "x", "names": ["a"], "download": script}))
    with pytest.raises(RoomlensError, match="images not found"):
        train(tmp_path / "out", tmp_path / "data.yaml")
    assert not (tmp_path / "ran").exists()


def test_missing_weights_and_other_pickles_are_refused(catalog, tmp_path):
    with pytest.raises(RoomlensError, match=r"not a \.pt file"):
        tag(catalog.root, tmp_path / "weights.pt")
    torch.save({"model": Fraction(1, 2)}, tmp_path / "weights.pt")
    with pytest.raises(RoomlensError, match="outside the supported"):
        tag(catalog.root, tmp_path / "weights.pt")
