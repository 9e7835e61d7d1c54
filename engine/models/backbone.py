"""The frozen open_clip model that puts pictures and sentences in one space."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import open_clip
import torch
from PIL import Image
from torch.overrides import TorchFunctionMode

from engine.models.hardware import Hardware, in_batches
from engine.models.hub import model_folder
from engine.storage.errors import SetupError

TEXTS_PER_PASS = 32


class Backbone:
    """`name` is a Hugging Face repository, a local folder, or open_clip's `ARCHITECTURE:PRETRAINED`."""

    def __init__(self, name: str, hardware: Hardware) -> None:
        self.name = name
        self.hardware = hardware
        try:
            architecture, pretrained = _locate(name)
            with _WithoutRandomStart():
                model, self._preprocess = open_clip.create_model_from_pretrained(architecture, pretrained)
            self.tokenizer = open_clip.get_tokenizer(architecture)
        except (OSError, RuntimeError, ValueError) as error:
            raise SetupError(f"Cannot load the open_clip model {name}: {error}") from error
        self.model = model.to(hardware.device, hardware.dtype).eval().requires_grad_(False)
        for module in self.model.visual.modules():
            if hasattr(module, "fused_attn"):  # timm's switch
                module.fused_attn = hardware.fuses_attention

    def encode_images(self, images: Sequence[Image.Image]) -> np.ndarray:
        """(len(images), width) float32 unit vectors."""
        return np.concatenate(list(in_batches(self._image_pass, images, self.hardware.batch_size)))

    def encode_texts(self, texts: Sequence[str]) -> np.ndarray:
        """(len(texts), width) float32 unit vectors. The tokenizer cuts each text at its context length."""
        return np.concatenate(list(in_batches(self._text_pass, texts, TEXTS_PER_PASS)))

    @torch.inference_mode()
    def _image_pass(self, images: Sequence[Image.Image]) -> np.ndarray:
        pixels = torch.stack([self._preprocess(image) for image in images])
        return _unit(self.model.encode_image(pixels.to(self.hardware.device, self.hardware.dtype)))

    @torch.inference_mode()
    def _text_pass(self, texts: Sequence[str]) -> np.ndarray:
        return _unit(self.model.encode_text(self.tokenizer(list(texts)).to(self.hardware.device)))


class _WithoutRandomStart(TorchFunctionMode):
    """Drawing random weights only to overwrite them takes two thirds of a load. A mode affects one thread only."""

    SKIPPED = frozenset({"uniform_", "normal_", "kaiming_uniform_", "erfinv_"})

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if getattr(func, "__name__", "") in self.SKIPPED:
            return args[0] if args else kwargs["tensor"]
        return func(*args, **(kwargs or {}))


def _locate(name: str) -> tuple[str, str | None]:
    # open_clip's own `hf-hub:` asks for a config.json that SigLIP's repository lacks.
    name = name.removeprefix("hf-hub:")
    if ":" in name and not Path(name).is_dir():
        architecture, pretrained = name.split(":", 1)
        return architecture, pretrained
    folder = model_folder(name, "open_clip_model.safetensors")
    if not any(folder.glob("*.safetensors")):
        model_folder(name, "open_clip_pytorch_model.bin")  # open_clip reads it with weights_only
    return f"local-dir:{folder}", None


def _unit(features: torch.Tensor) -> np.ndarray:
    return torch.nn.functional.normalize(features.float(), dim=-1).cpu().numpy()
