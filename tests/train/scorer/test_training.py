import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file

from engine.models.hardware import cpu_hardware
from engine.photos.labels import AA, SL, Labels
from engine.photos.models.adapter import HEADS, LORA, Manifest, adapter_name
from engine.photos.models.lora import load_lora
from engine.photos.models.slots import LOGITS, slot_probabilities, task_probabilities
from engine.photos.models.vlm import Vlm
from engine.storage.errors import RoomlensError
from tests.pictures import BEDROOM, changed, labelled_folder, room
from tests.train.scorer.commands import run, run_json
from train.scorer import checkpoints
from train.scorer.dataset import Example, read_examples
from train.scorer.paper.questions import pairs
from train.scorer.paper.training import reply_loss
from train.scorer.targets import Targets
from train.scorer.views import SMALL_SIDE, TrainingView


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return labelled_folder(tmp_path_factory.mktemp("photos") / "data", train=4, val=4)


def test_the_one_pass_recipe_learns(tiny_adapter, tmp_path):
    unseen = labelled_folder(tmp_path / "unseen", train=60, val=12)
    [found] = run_json("evaluate", "--data", unseen, "--adapter", tiny_adapter)
    assert found["scores"]["main"] == {"count": 12, "accuracy": 100, "balanced": 100}
    assert found["mean"] > 80
    assert any(weight.any() for name, weight in load_file(tiny_adapter / LORA).items() if "lora_B" in name)
    assert {path.suffix for path in tiny_adapter.iterdir()} == {".json", ".safetensors"}


def test_three_photos_without_evidence_or_val_train_qwen(tiny_models, tiny_qwen, tmp_path):
    folder = labelled_folder(tmp_path / "data", train=3, val=0, evidence=False)
    run("train", "--data", folder, "--out", tmp_path / "out", *tiny_models, "--vlm", tiny_qwen)
    photos = run_json("score", folder, "--adapter", tmp_path / "out")
    assert len([Labels.parse(photo) for photo in photos]) == 3


def test_going_on_from_an_adapter_keeps_what_it_knew(tiny_adapter, data, tmp_path):
    one_bedroom = labelled_folder(tmp_path / "data", train=1, val=0, evidence=False)
    run("train", "--data", one_bedroom, "--out", tmp_path / "adapter", "--start-from", tiny_adapter)
    assert adapter_name(tmp_path / "adapter") != adapter_name(tiny_adapter)
    assert (
        run_json("evaluate", "--data", data, "--adapter", tmp_path / "adapter")[0]["scores"]["main"]["accuracy"] == 100
    )


def test_a_count_is_learnt_without_its_evidence(tmp_path):
    labels = changed(BEDROOM, {"planes": None, "components": None, SL: 1, AA: 2})
    targets = Targets.of([TrainingView(Example(tmp_path, "train", labels), True, tmp_path)])
    logits = torch.zeros(1, sum(LOGITS), requires_grad=True)
    optimizer = torch.optim.Adam([logits], 0.2)
    for _ in range(40):
        optimizer.zero_grad()
        targets.loss(logits).backward()
        optimizer.step()
    sums = task_probabilities(slot_probabilities(logits))
    assert (sums[SL].argmax(), sums[AA].argmax()) == (1, 2)


def test_the_place_is_learnt_only_from_equally_small_pictures(tmp_path):
    room(0).save(tmp_path / "a.jpg")
    sharp, small = (
        TrainingView(Example(tmp_path / "a.jpg", "train", BEDROOM), flag, tmp_path) for flag in (False, True)
    )
    assert Targets.of([sharp, small]).allowed[:, : LOGITS[0]].sum(1).tolist() == [LOGITS[0], 1]
    assert max(small.picture().size) == SMALL_SIDE


@pytest.mark.parametrize(("model", "recipe"), [("tiny_vlm", "paper"), ("tiny_qwen", "paper-cot")])
def test_the_papers_recipe_lowers_the_loss(request, data, tmp_path, model, recipe):
    name = request.getfixturevalue(model)
    run("train", "--data", data, "--out", tmp_path, "--recipe", recipe, "--vlm", name)
    config = json.loads((tmp_path / "adapter_config.json").read_text())
    assert (config["r"], config["lora_alpha"], config["lora_dropout"]) == (16, 32, 0)
    tuned = [key for key, weight in load_file(tmp_path / LORA).items() if "lora_B" in key and weight.any()]
    assert {"vis" in key for key in tuned} == {True, False}

    vlm = Vlm(name, replace(cpu_hardware(), dtype=torch.float32), Manifest.read(tmp_path).side)
    lessons = [(each, *pair) for each in read_examples(data)[:2] for pair in pairs(each.labels, recipe == "paper-cot")]
    with torch.no_grad():
        before = reply_loss(vlm, vlm.model, lessons)
        assert reply_loss(vlm, load_lora(vlm, tmp_path), lessons) < before
    [found] = run_json("evaluate", "--data", data, "--adapter", tmp_path, "--limit", 1)
    assert (found["model"], found["scores"][SL]["count"]) == (f"tuned, {recipe}", 1)
    with pytest.raises(RoomlensError, match="paper's baseline"):
        run("score", data, "--adapter", tmp_path)


def test_an_interrupted_run_ends_as_an_unbroken_one(tiny_models, data, tmp_path, monkeypatch):
    options = ["train", "--data", data, *tiny_models, "--out"]
    run(*options, tmp_path / "whole")
    save = checkpoints.Checkpoints.save

    def save_then_stop(self, losses):
        save(self, losses)
        if len(losses) == 2:
            raise InterruptedError

    with monkeypatch.context() as patch, pytest.raises(InterruptedError):
        patch.setattr(checkpoints, "EVERY_S", -1)
        patch.setattr(checkpoints.Checkpoints, "save", save_then_stop)
        run(*options, tmp_path / "broken")
    with pytest.raises(RoomlensError, match="other data or settings"):
        run(*options, tmp_path / "broken", "--steps", 3)
    run(*options, tmp_path / "broken")
    for name in (LORA, HEADS):
        assert (tmp_path / "broken" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()
    with pytest.raises(RoomlensError, match="already holds an adapter"):
        run(*options, tmp_path / "whole")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "line 9: Expecting"),
        ("[]", "line 9: expected an object"),
        ('{"file": "gone.jpg", "split": "val"}', "no file gone.jpg"),
        ('{"file": "images/0.jpg", "split": "dev"}', "split must be"),
        ('{"file": "images/0.jpg", "split": "val", "main": "lobby"}', "main must be one of"),
    ],
)
def test_a_bad_label_line_is_named(data, tmp_path, line, cause):
    shutil.copytree(data, tmp_path / "data")
    with (tmp_path / "data/labels.jsonl").open("a") as file:
        file.write(line)
    with pytest.raises(RoomlensError, match=cause):
        read_examples(tmp_path / "data")


def test_counts_saved_as_decimals_are_whole_numbers(data, tmp_path):
    shutil.copytree(data, tmp_path / "data")
    (tmp_path / "data/labels.jsonl").write_text((data / "labels.jsonl").read_text().replace(": 4,", ": 4.0,"))
    assert read_examples(tmp_path / "data")[0].labels == BEDROOM


def test_label_counts(data):
    assert {"task": "sub", "answer": "bedroom", "train": 1, "val": 1} in run_json("count-labels", "--data", data)


def test_two_processes_train_one_adapter(tiny_models, data, tmp_path):
    launch = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
    command = ["-m", "app.cli", "train", "scorer", "--data", data, "--out", tmp_path / "out", *tiny_models]
    settings = os.environ | {"ACCELERATE_USE_CPU": "true", "GLOO_SOCKET_IFNAME": "lo"}
    done = subprocess.run([*launch, "--nproc-per-node=2", *command], env=settings, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("Wrote") == 1
    assert len([Labels.parse(photo) for photo in run_json("score", data, "--adapter", tmp_path / "out")]) == 8
