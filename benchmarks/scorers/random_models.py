"""Random models of the real architectures, saved as folders, so that they need no download. Tests use tiny ones."""

import json
from pathlib import Path
from typing import Any

import open_clip
import torch
import transformers as hf
from safetensors.torch import save_file
from tokenizers import ByteLevelBPETokenizer

from engine.photos.labels import TASKS
from engine.photos.models.paper.questions import instruction
from engine.photos.models.slots import SLOTS

Sizes = dict[str, Any]
TINY_DECODER: Sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "initializer_range": 0.2}
TINY_DECODER |= {"num_attention_heads": 2, "num_key_value_heads": 1}
REAL_DECODER: Sizes = {"hidden_size": 576, "intermediate_size": 1536, "num_hidden_layers": 30, "vocab_size": 49280}
REAL_DECODER |= {"num_attention_heads": 9, "num_key_value_heads": 3}
TINY_ENCODER: Sizes = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
REAL_ENCODER: Sizes = {
    "hidden_size": 768,
    "intermediate_size": 3072,
    "num_hidden_layers": 12,
    "num_attention_heads": 12,
}


def save_smolvlm(folder: Path, tiny: bool) -> str:
    words = _tokenizer("<image>", "<fake_token_around_image>", "<global-img>", "<end_of_utterance>")
    config = hf.Idefics3Config(
        text_config=_token_ids(words) | (TINY_DECODER if tiny else REAL_DECODER) | {"model_type": "llama"},
        vision_config=(TINY_ENCODER if tiny else REAL_ENCODER) | {"image_size": 512, "patch_size": 32 if tiny else 16},
        scale_factor=2 if tiny else 4,
        image_token_id=words.convert_tokens_to_ids("<image>"),
        pad_token_id=0,  # type: ignore[call-arg]
    )
    images = hf.Idefics3ImageProcessor(max_image_size={"longest_edge": 512})
    processor = hf.Idefics3Processor(images, words, image_seq_len=64, chat_template=_chat_template("<image>"))
    processor.save_pretrained(folder)
    return _save(folder, hf.Idefics3ForConditionalGeneration, config)


def save_tiny_qwen(folder: Path) -> str:
    marks = {"image": "<|image_pad|>", "video": "<|video_pad|>"}
    marks |= {"vision_start": "<|vision_start|>", "vision_end": "<|vision_end|>"}
    words = _tokenizer(*marks.values())
    rope = {"rope_type": "default", "rope_theta": 10_000.0, "mrope_section": [2, 3, 3]}
    vision = {"hidden_size": 16, "intermediate_size": 32, "depth": 2, "num_heads": 2, "out_hidden_size": 32}
    config = hf.Qwen2_5_VLConfig(
        text_config=_token_ids(words) | TINY_DECODER | {"rope_parameters": rope},
        vision_config=vision | {"fullatt_block_indexes": [1]},
        **{f"{name}_token_id": words.convert_tokens_to_ids(mark) for name, mark in marks.items()},
    )
    template = _chat_template("<|vision_start|><|image_pad|><|vision_end|>")
    processor = hf.Qwen2_5_VLProcessor(hf.Qwen2VLImageProcessor(), words, hf.Qwen2VLVideoProcessor(), template)
    processor.save_pretrained(folder)
    return _save(folder, hf.Qwen2_5_VLForConditionalGeneration, config)


def save_siglip(folder: Path, tiny: bool) -> str:
    """The text tower is always tiny, since scoring a photo never uses it."""
    words = _tokenizer()
    trunk, side, width = ("test_vit3", 160, 96) if tiny else ("vit_base_patch16_siglip_224", 224, 768)
    vision = {"image_size": side, "timm_model_name": trunk, "timm_pool": "map", "timm_proj": "none"}
    text = {"context_length": 16, "vocab_size": len(words), "width": 32, "heads": 2, "layers": 1}
    model = {"embed_dim": width, "vision_cfg": vision, "text_cfg": text | {"hf_tokenizer_name": str(folder)}}
    words.save_pretrained(folder)
    torch.manual_seed(0)
    save_file(open_clip.CustomTextCLIP(**model).state_dict(), folder / "open_clip_model.safetensors")
    (folder / "open_clip_config.json").write_text(json.dumps({"model_cfg": model | {"custom_text": True}}))
    return str(folder)


def save_dinov2(folder: Path, tiny: bool) -> str:
    width, layers, heads, patch = (16, 3, 2, 28) if tiny else (384, 12, 6, 14)
    config = hf.Dinov2Config(hidden_size=width, num_hidden_layers=layers, num_attention_heads=heads, patch_size=patch)
    return _save(folder, hf.Dinov2Model, config)


def _save(folder: Path, architecture: Any, config: hf.PreTrainedConfig) -> str:
    torch.manual_seed(0)
    architecture(config).save_pretrained(folder)
    return str(folder)


def _tokenizer(*special: str) -> Any:
    """Trained on our own prompts, so that they are about as many tokens long as they really are."""
    pieces = ByteLevelBPETokenizer()
    texts = [*map(instruction, TASKS), " ".join(SLOTS)]
    pieces.train_from_iterator(texts, 1200, 1, False, ["<pad>", "<end>", *special])
    return hf.PreTrainedTokenizerFast(tokenizer_object=pieces._tokenizer, pad_token="<pad>", eos_token="<end>")


def _token_ids(words: Any) -> Sizes:
    return {"vocab_size": len(words), "pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 1}


def _chat_template(image: str) -> str:
    return (
        "{% for turn in messages %}{{ turn.role }}:{% for part in turn.content %}"
        f"{{{{ part.text if part.type == 'text' else '{image}' }}}}"
        "{% endfor %}<end>{% endfor %}{% if add_generation_prompt %}assistant:{% endif %}"
    )
