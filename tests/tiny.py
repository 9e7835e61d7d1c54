"""Tiny random models of the real architectures, saved as folders. They need no download."""

import json
import shutil

import pytest

TEXT = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2}
TEXT |= {"num_attention_heads": 2, "num_key_value_heads": 1, "initializer_range": 0.2}


def tokenizer(*special):
    from tokenizers import ByteLevelBPETokenizer
    from transformers import PreTrainedTokenizerFast

    from engine.photos.labels import TASKS
    from train.scorer.paper.questions import instruction

    pieces = ByteLevelBPETokenizer()
    pieces.train_from_iterator(map(instruction, TASKS), 700, 1, False, ["<pad>", "<end>", *special])
    return PreTrainedTokenizerFast(tokenizer_object=pieces._tokenizer, pad_token="<pad>", eos_token="<end>")


def chat_template(image):
    return (
        "{% for turn in messages %}{{ turn.role }}:{% for part in turn.content %}"
        f"{{{{ part.text if part.type == 'text' else '{image}' }}}}"
        "{% endfor %}<end>{% endfor %}{% if add_generation_prompt %}assistant:{% endif %}"
    )


def text_config(words):
    return TEXT | {"vocab_size": len(words), "pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 1}


def save(folder, architecture, config, processor):
    import torch

    torch.manual_seed(0)
    architecture(config).save_pretrained(folder)
    processor.save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def tiny_vlm(tmp_path_factory):
    """SmolVLM's architecture."""
    import transformers as hf

    words = tokenizer("<image>", "<fake_token_around_image>", "<global-img>", "<end_of_utterance>")
    vision = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = hf.Idefics3Config(
        text_config=text_config(words) | {"model_type": "llama"},
        vision_config=vision | {"image_size": 512, "patch_size": 32},
        scale_factor=2,
        image_token_id=words.convert_tokens_to_ids("<image>"),
        pad_token_id=0,
    )
    processor = hf.Idefics3Processor(hf.Idefics3ImageProcessor(), words, chat_template=chat_template("<image>"))
    return save(tmp_path_factory.mktemp("smolvlm"), hf.Idefics3ForConditionalGeneration, config, processor)


@pytest.fixture(scope="session")
def tiny_qwen(tmp_path_factory):
    """Qwen2.5-VL's architecture."""
    import transformers as hf

    marks = {"image": "<|image_pad|>", "video": "<|video_pad|>"}
    marks |= {"vision_start": "<|vision_start|>", "vision_end": "<|vision_end|>"}
    words = tokenizer(*marks.values())
    rope = {"rope_type": "default", "rope_theta": 10_000.0, "mrope_section": [2, 3, 3]}
    vision = {"hidden_size": 16, "intermediate_size": 32, "depth": 2, "num_heads": 2, "out_hidden_size": 32}
    config = hf.Qwen2_5_VLConfig(
        text_config=text_config(words) | {"rope_parameters": rope},
        vision_config=vision | {"fullatt_block_indexes": [1]},
        **{f"{name}_token_id": words.convert_tokens_to_ids(mark) for name, mark in marks.items()},
    )
    template = chat_template("<|vision_start|><|image_pad|><|vision_end|>")
    processor = hf.Qwen2_5_VLProcessor(hf.Qwen2VLImageProcessor(), words, hf.Qwen2VLVideoProcessor(), template)
    return save(tmp_path_factory.mktemp("qwen"), hf.Qwen2_5_VLForConditionalGeneration, config, processor)


@pytest.fixture(scope="session")
def tiny_siglip(tmp_path_factory):
    """An open_clip folder of SigLIP's architecture."""
    import open_clip
    import torch
    from safetensors.torch import save_file

    folder, words = tmp_path_factory.mktemp("siglip"), tokenizer()
    vision = {"image_size": 160, "timm_model_name": "test_vit3", "timm_pool": "map", "timm_proj": "none"}
    text = {"context_length": 16, "vocab_size": len(words), "width": 32, "heads": 2, "layers": 1}
    model = {"embed_dim": 96, "vision_cfg": vision, "text_cfg": text | {"hf_tokenizer_name": str(folder)}}
    torch.manual_seed(0)
    save_file(open_clip.CustomTextCLIP(**model).state_dict(), folder / "open_clip_model.safetensors")
    (folder / "open_clip_config.json").write_text(json.dumps({"model_cfg": model | {"custom_text": True}}))
    words.save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def tiny_models(tiny_vlm, tiny_siglip, tmp_path_factory):
    """Options that make `train scorer` take seconds."""
    import transformers as hf
    from safetensors.torch import load_file, save_file

    # Every text gets one vector, so that no random match to a description overrules what was learnt.
    backbone = shutil.copytree(tiny_siglip, tmp_path_factory.mktemp("wordless") / "siglip")
    weights = load_file(f"{tiny_siglip}/open_clip_model.safetensors")
    weights |= {"text.ln_final.weight": weights["text.ln_final.bias"].clone()}
    weights["text.ln_final.bias"] = weights["text.ln_final.bias"] + 1
    save_file(weights, backbone / "open_clip_model.safetensors")

    folder = tmp_path_factory.mktemp("dinov2")
    hf.set_seed(0)
    config = hf.Dinov2Config(hidden_size=16, num_hidden_layers=2, num_attention_heads=2, patch_size=28)
    hf.Dinov2Model(config).save_pretrained(folder)
    return ["--vlm", tiny_vlm, "--backbone", str(backbone), "--geometry", str(folder)]


@pytest.fixture(scope="session")
def tiny_adapter(tiny_models, tmp_path_factory):
    """A one-pass adapter on the tiny models, which has learnt `pictures.WALLS`."""
    from tests.pictures import labelled_folder
    from tests.train.scorer.commands import run

    folder = tmp_path_factory.mktemp("scorer")
    run("train", "--data", labelled_folder(folder / "data", 64, 0), "--out", folder / "adapter", *tiny_models)
    return folder / "adapter"
