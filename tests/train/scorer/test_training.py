import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file

from engine.engine import Engine, Settings
from engine.models.defaults import LORA
from engine.models.hardware import cpu_hardware
from engine.models.lora import load_lora
from engine.photos.labels import AA, SL, Labels
from engine.photos.models.adapter import HEADS, Manifest, adapter_name
from engine.photos.models.paper.questions import pairs
from engine.photos.models.slots import SLOTS, Slots, task_probabilities
from engine.photos.models.vlm import Vlm
from engine.storage.errors import RoomlensError
from tests.pictures import BEDROOM, changed, labelled_folder, room
from tests.release.test_stored import STORED
from tests.train.scorer.commands import run, run_json
from train.scorer import checkpoints
from train.scorer.copies import MIRRORED, SHRUNK, SHRUNK_SIDE, Copy, training_copies
from train.scorer.dataset import Example, read_examples
from train.scorer.loop import Loss, Options, Run, Schedule
from train.scorer.paper.training import reply_loss
from train.scorer.spoiling import SPOILERS
from train.scorer.targets import Targets


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return labelled_folder(tmp_path_factory.mktemp("photos") / "data", train=4, val=4)


def test_the_quick_recipe_learns(tiny_adapter, tmp_path):
    unseen = labelled_folder(tmp_path / "unseen", train=60, val=12)
    [found] = run_json("evaluate", "--data", unseen, "--adapter", tiny_adapter)
    assert found["scores"]["main"] == {"count": 12, "accuracy": 100, "balanced": 100}
    assert found["mean"] > 80
    assert any(weight.any() for name, weight in load_file(tiny_adapter / LORA).items() if "lora_B" in name)
    assert {path.suffix for path in tiny_adapter.glob("[!.]*")} == {".json", ".safetensors"}


def test_the_one_pass_recipe_learns_from_its_decoder_alone(tiny_vlm, tiny_adapter, tmp_path):
    folders = [labelled_folder(tmp_path / "a", train=16, val=0), labelled_folder(tmp_path / "b", train=0, val=8)]
    options = ["--vlm", tiny_vlm, "--teacher", tiny_adapter, "--rate", 5e-3, "--epochs", 20]
    assert "On val: " in run("train", "--data", *folders, "--out", tmp_path / "out", *options)
    assert set(load_file(tmp_path / "out" / HEADS)) == {"reader.readout", "reader.bias"}
    [found] = run_json("evaluate", "--data", folders[0], "--data", folders[1], "--adapter", tmp_path / "out")
    assert found["scores"]["main"] == {"count": 8, "accuracy": 100, "balanced": 100}
    run("train", "--data", *folders, "--out", tmp_path / "further", "--start-from", tmp_path / "out", "--steps", 2)
    first, further = (load_file(tmp_path / name / LORA) for name in ("out", "further"))
    in_the_encoder = [name for name in first if "vision_model" in name and "lora_B" in name]
    assert in_the_encoder and all(first[name].any() and not first[name].equal(further[name]) for name in in_the_encoder)


def test_traits_are_learnt_from_labels_and_spoilt_copies(tiny_models, tmp_path):
    data = labelled_folder(tmp_path / "data", train=64, val=0)
    lines = [json.loads(line) for line in (data / "labels.jsonl").read_text().splitlines()]
    for line in lines:
        pool = line["sub"] == "outdoor_pool_spa"
        line |= {"appeal": 5 if pool else 3, "flaws": [], "features": ["lawn"] if pool else []}
    (data / "labels.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    run("train", "--data", data, "--out", tmp_path / "out", *tiny_models, "--epochs", 8, "--rank", 0)
    assert not (tmp_path / "out" / LORA).exists()
    pictures = [room(99, wall="#20c060"), room(99), room(99).point(lambda value: value // 4)]
    pool, bedroom, dark = Engine(Settings(adapter=tmp_path / "out")).score_pictures(pictures)
    assert (pool.labels.features, bedroom.labels.features, bedroom.labels.flaws) == (("lawn",), (), ())
    assert pool.labels.appeal > bedroom.labels.appeal == 3
    assert "dark" in dark.labels.flaws


def test_going_on_from_an_adapter_of_version_1(data, tmp_path, monkeypatch):
    monkeypatch.chdir(STORED)  # it names its models by relative path
    run("train", "--data", data, "--out", tmp_path, "--start-from", "adapter", "--steps", 2)
    assert (Manifest.read(tmp_path).version, Manifest.read(tmp_path).parts) == (2, {"probes": 0.75, "reader": 0.25})
    assert run_json("score", "photos/bedroom.png", "--adapter", tmp_path)[0]["sub"] == "bedroom"


def test_the_weights_kept_are_those_that_did_best_on_val(tmp_path):
    model = torch.nn.Linear(1, 1, bias=False)
    torch.nn.init.zeros_(model.weight)

    def distance_to(goal):
        return Loss(lambda model, _: (model(torch.ones(1)) - goal).square().sum(), 1)

    Run(tmp_path, "", Options()).fit("line", model, Schedule(0.2, 12, 1), distance_to(5), distance_to(0.6))
    assert model.weight.item() == pytest.approx(0.6, abs=0.1)


def test_another_programs_adapter_is_not_overwritten(data, tmp_path):
    (tmp_path / LORA).write_text("theirs")
    with pytest.raises(RoomlensError, match="would be overwritten"):
        run("train", "--data", data, "--out", tmp_path)


def test_three_photos_without_evidence_or_val_train_qwen(tiny_qwen, tmp_path):
    folder = labelled_folder(tmp_path / "data", train=3, val=0, evidence=False)
    run("train", "--data", folder, "--out", tmp_path / "out", "--vlm", tiny_qwen)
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
    slots = Slots()
    targets = Targets.of([Copy(Example(tmp_path, "train", labels))], slots)
    logits = torch.zeros(1, slots.logits, requires_grad=True)
    optimizer = torch.optim.Adam([logits], 0.2)
    for _ in range(40):
        optimizer.zero_grad()
        targets.loss(logits).backward()
        optimizer.step()
    sums = task_probabilities(slots.probabilities(logits))
    assert (sums[SL].argmax(), sums[AA].argmax()) == (1, 2)


def test_every_place_also_comes_as_a_tiny_photo_which_is_not_called_sharp(tmp_path):
    examples = read_examples(labelled_folder(tmp_path / "data", train=80, val=0))
    copies = training_copies(examples, spoilt=True)
    assert {copy.change for copy in copies} == {"original", MIRRORED, SHRUNK}  # their flaws are unknown
    assert len({copy.example.labels.place for copy in copies if copy.change == SHRUNK}) == 4
    shrunk = Copy(replace(examples[0], labels=changed(BEDROOM, {"flaws": [], "appeal": 4})), SHRUNK)
    assert max(shrunk.picture().size) == SHRUNK_SIDE
    assert {"place", "dark"} <= shrunk.known().keys() <= SLOTS.keys() - {"blurred", "appeal"}


@pytest.mark.parametrize("flaw", SPOILERS)
def test_a_spoilt_copy_has_its_flaw_and_less_appeal(data, flaw):
    example = replace(read_examples(data)[0], labels=changed(BEDROOM, {"flaws": ["people"], "appeal": 4}))
    copy = Copy(example, flaw)
    assert copy.picture() == copy.picture() != example.picture()
    assert [copy.known()[slot] for slot in (flaw, "people", "appeal")] == [[True], [True], [1, 2, 3]]
    assert ("walls" in copy.known()) == (flaw == "text")


@pytest.mark.parametrize(("model", "recipe"), [("tiny_vlm", "paper"), ("tiny_qwen", "paper-cot")])
def test_the_papers_recipe_lowers_the_loss(request, data, tmp_path, model, recipe):
    name = request.getfixturevalue(model)
    run("train", "--data", data, "--out", tmp_path, "--recipe", recipe, "--vlm", name)
    config = json.loads((tmp_path / "adapter_config.json").read_text())
    assert (config["r"], config["lora_alpha"], config["lora_dropout"]) == (16, 32, 0)
    tuned = [key for key, weight in load_file(tmp_path / LORA).items() if "lora_B" in key and weight.any()]
    assert {"vis" in key for key in tuned} == {True, False}

    vlm = Vlm(name, replace(cpu_hardware(), dtype=torch.float32), Manifest.read(tmp_path).side)
    photos, reasoning = read_examples(data)[:2], recipe == "paper-cot"
    with torch.no_grad():
        before = reply_loss(vlm, vlm.model, photos, reasoning)
        assert reply_loss(vlm, load_lora(vlm.model, tmp_path), photos, reasoning) < before
    [found] = run_json("evaluate", "--data", data, "--adapter", tmp_path, "--limit", 1)
    assert (found["model"], found["scores"][SL]["count"]) == (f"tuned, {recipe}", 1)
    [answer] = Engine(Settings(adapter=tmp_path)).score_pictures([room(0)])
    assert tuple(answer.confidence) == answer.labels.tasks and not answer.labels.unanswered
    assert all(0 < chance <= 1 for chance in answer.confidence.values())


@pytest.mark.parametrize("model", ["tiny_vlm", "tiny_qwen"])
def test_questions_that_share_a_photo_lose_what_each_would_alone(request, data, model):
    vlm = Vlm(request.getfixturevalue(model), replace(cpu_hardware(), dtype=torch.float32), 128)
    photos, alone = read_examples(data)[:3], 0
    for photo in photos:
        for instruction, reply in pairs(photo.labels):
            prompt = vlm.prompt(instruction)
            tokens = vlm.reply_tokens(prompt, reply)
            inputs = vlm.inputs([photo.picture()], [prompt + vlm.processor.tokenizer.decode(tokens)])
            labels = inputs["input_ids"].clone()
            labels[:, : -len(tokens)] = -100
            alone += vlm.model(**inputs, labels=labels).loss.item() * len(tokens)
    assert reply_loss(vlm, vlm.model, photos, False).item() == pytest.approx(alone / len(photos), rel=1e-5)


def test_an_adapter_of_the_papers_recipe_serves_what_it_learnt(tiny_vlm, data, tmp_path):
    options = ["--recipe", "paper", "--vlm", tiny_vlm, "--rate", 1e-2, "--epochs", 60]
    run("train", "--data", data, "--out", tmp_path, *options)
    photos = run_json("score", *(example.path for example in read_examples(data)[:4]), "--adapter", tmp_path)
    assert [photo["main"] for photo in photos] == [example.labels.main for example in read_examples(data)[:4]]
    assert (photos[0]["sub"], photos[0][SL], photos[0]["planes"]) == ("bedroom", 4, None)


def test_an_interrupted_run_ends_as_an_unbroken_one(tiny_models, data, tmp_path, monkeypatch):
    options = ["train", "--data", data, *tiny_models, "--steps", 6, "--out"]
    run(*options, tmp_path / "whole")
    save = checkpoints.Checkpoints.save

    def save_then_stop(self, progress):
        save(self, progress)
        if len(progress.losses) == 2 and self._folder.name == "finder":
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


@pytest.mark.parametrize("recipe", ["quick", "paper"])
def test_two_processes_train_one_adapter(tiny_models, tiny_vlm, data, tmp_path, recipe):
    models = ["--vlm", tiny_vlm] if recipe == "paper" else tiny_models
    launch = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
    command = ["-m", "app.cli", "train", "scorer", "--data", data, "--out", tmp_path / "out", *models]
    command += ["--recipe", recipe, "--steps", "4"]
    settings = os.environ | {"ACCELERATE_USE_CPU": "true", "GLOO_SOCKET_IFNAME": "lo"}
    done = subprocess.run([*launch, "--nproc-per-node=2", *command], env=settings, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("Wrote") == 1
    assert len([Labels.parse(photo) for photo in run_json("score", data, "--adapter", tmp_path / "out")]) == 8
