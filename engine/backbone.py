"""The frozen open_clip model that puts pictures and sentences in one space."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import open_clip
import torch
from huggingface_hub import snapshot_download
from PIL import Image

from engine.errors import SetupError
from engine.hardware import Hardware, in_batches

TEXTS_PER_PASS = 32


class Backbone:
    """`name` is a Hugging Face repository, a local folder, or open_clip's `ARCHITECTURE:PRETRAINED`."""

    def __init__(self, name: str, hardware: Hardware) -> None:
        self.name = name
        self.hardware = hardware
        try:
            architecture, pretrained = _locate(name)
            model, _, self._preprocess = open_clip.create_model_and_transforms(architecture, pretrained)
            self.tokenizer = open_clip.get_tokenizer(architecture)
        except (OSError, RuntimeError, ValueError) as error:
            raise SetupError(f"Cannot load the open_clip model {name}: {error}") from error
        self.model = model.to(hardware.device, hardware.dtype).eval().requires_grad_(False)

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


def _locate(name: str) -> tuple[str, str | None]:
    if Path(name).is_dir():
        return f"local-dir:{name}", None
    if ":" in name:
        architecture, pretrained = name.split(":", 1)
        return architecture, pretrained
    # open_clip's own `hf-hub:` asks for a config.json that SigLIP's repository lacks.
    files = ["*.json", "*.txt", "*.model", "open_clip_model.safetensors"]
    return f"local-dir:{snapshot_download(name, allow_patterns=files)}", None


def _unit(features: torch.Tensor) -> np.ndarray:
    return torch.nn.functional.normalize(features.float(), dim=-1).cpu().numpy()
