"""LoRA through peft. It changes the model in place, so callers go on using `vlm.model`."""

from pathlib import Path

from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict
from safetensors import SafetensorError
from safetensors.torch import save

from engine.photos.models.adapter import LORA
from engine.photos.models.vlm import Vlm
from engine.storage.errors import SetupError
from engine.storage.files import write_atomically

RANK, ALPHA = 16, 32


def new_lora(vlm: Vlm, vision: bool) -> PeftModel:
    """On the attention and MLP layers of the decoder, and of the vision encoder if asked."""
    layers = vlm.linear_layers(vlm.model.get_decoder())
    if vision:
        layers += vlm.linear_layers(vlm.model.get_encoder("image"))
    return get_peft_model(vlm.model, LoraConfig(r=RANK, lora_alpha=ALPHA, target_modules=layers))


def load_lora(vlm: Vlm, folder: Path, trainable: bool = False) -> PeftModel:
    try:
        return PeftModel.from_pretrained(vlm.model, folder, is_trainable=trainable, torch_device="cpu")
    except (ValueError, RuntimeError, SafetensorError) as error:
        raise SetupError(f"The adapter in {folder} does not fit {vlm.name}: {str(error)[:200]}") from error


def save_lora(lora: PeftModel, vlm: Vlm, folder: Path) -> None:
    """In peft's format, at half the size."""
    config = lora.peft_config["default"]
    config.base_model_name_or_path = vlm.name  # not the folder that it was downloaded to
    config.save_pretrained(str(folder))
    weights = get_peft_model_state_dict(lora, save_embedding_layers=False)
    write_atomically(folder / LORA, save({name: weight.half().cpu().contiguous() for name, weight in weights.items()}))
