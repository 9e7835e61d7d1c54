"""Tiny random models of the real architectures, and an adapter trained on them."""

import shutil

import pytest


@pytest.fixture(scope="session")
def tiny_vlm(tmp_path_factory):
    from benchmarks.scorers.random_models import save_smolvlm

    return save_smolvlm(tmp_path_factory.mktemp("smolvlm"), tiny=True)


@pytest.fixture(scope="session")
def tiny_qwen(tmp_path_factory):
    from benchmarks.scorers.random_models import save_tiny_qwen

    return save_tiny_qwen(tmp_path_factory.mktemp("qwen"))


@pytest.fixture(scope="session")
def tiny_siglip(tmp_path_factory):
    from benchmarks.scorers.random_models import save_siglip

    return save_siglip(tmp_path_factory.mktemp("siglip"), tiny=True)


@pytest.fixture(scope="session")
def tiny_models(tiny_siglip, tmp_path_factory):
    """Options that make the quick recipe of `train scorer` take seconds."""
    from safetensors.torch import load_file, save_file

    from benchmarks.scorers.random_models import save_dinov2

    # Every text gets one vector, so that no random match to a description overrules what was learnt.
    backbone = shutil.copytree(tiny_siglip, tmp_path_factory.mktemp("wordless") / "siglip")
    weights = load_file(f"{tiny_siglip}/open_clip_model.safetensors")
    weights |= {"text.ln_final.weight": weights["text.ln_final.bias"].clone()}
    weights["text.ln_final.bias"] = weights["text.ln_final.bias"] + 1
    save_file(weights, backbone / "open_clip_model.safetensors")
    return ["--backbone", str(backbone), "--geometry", save_dinov2(tmp_path_factory.mktemp("dinov2"), tiny=True)]


@pytest.fixture(scope="session")
def tiny_adapter(tiny_models, tmp_path_factory):
    """A quick adapter on the tiny models, which has learnt `pictures.WALLS`."""
    from tests.pictures import labelled_folder
    from tests.train.scorer.commands import run

    folder = tmp_path_factory.mktemp("scorer")
    run("train", "--data", labelled_folder(folder / "data", 64, 0), "--out", folder / "adapter", *tiny_models)
    return folder / "adapter"
