"""The frozen open_clip model that puts pictures and sentences in one space."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np
import open_clip
import torch
from PIL import Image
from safetensors import SafetensorError
from torch.overrides import TorchFunctionMode

from engine.models.hardware import Hardware
from engine.models.hub import model_folder
from engine.storage.errors import SetupError

TEXTS_PER_PASS = 32
LOCAL, WEIGHTS = "local-dir:", "open_clip_model.safetensors"
Part = Literal["visual", "text", "tokens"]

# It warns of that between making a model and our loading its weights. Missing weights are an error anyway.
logging.getLogger("open_clip.factory").addFilter(lambda record: "initialized randomly" not in record.getMessage())


class Backbone:
    """`name` is a Hugging Face repository, a local folder, or open_clip's `ARCHITECTURE:PRETRAINED`.

    Weights stay mapped from their file until a tower is first used, so a tower that nobody uses takes no memory.
    """

    def __init__(self, name: str, hardware: Hardware) -> None:
        self.name = name
        self.hardware = hardware
        with self._loading():
            self._architecture, pretrained = _locate(name)
            self.width: int = open_clip.get_model_config(self._architecture)["embed_dim"]
            self._model, self._preprocess = _create(self._architecture, pretrained, hardware)
        self.picture_settings: dict[str, Any] = open_clip.get_model_preprocess_cfg(self._model)

    @cached_property
    def visual(self) -> Any:
        for module in self._model.visual.modules():
            if hasattr(module, "fused_attn"):  # timm's switch
                module.fused_attn = self.hardware.fuses_attention
        return self._model.visual.to(self.hardware.device, self.hardware.dtype)

    @cached_property
    def text_model(self) -> Any:
        """The open_clip model, ready for text. A CPU reads only the rows that it needs of the vast table of tokens."""
        parts = ("text",) if self.hardware.device.type == "cpu" else ("text", "tokens")
        for name, tensor in (*self._model.named_parameters(), *self._model.named_buffers()):
            if _part_of(name) in parts:
                tensor.data = tensor.to(
                    self.hardware.device, self.hardware.dtype if tensor.is_floating_point() else None
                )
        return self._model

    @cached_property
    def tokenizer(self) -> Any:
        with self._loading():
            tokenizer = open_clip.get_tokenizer(self._architecture)
        # transformers keeps the lists that it built its tokenizer from and never reads again: 200 MB for SigLIP2.
        for spent in ("_vocab", "_merges"):
            vars(getattr(tokenizer, "tokenizer", tokenizer)).pop(spent, None)
        return tokenizer

    def encode_images(self, images: Sequence[Image.Image]) -> np.ndarray:
        """(len(images), width) float32 unit vectors."""
        return np.concatenate(list(self.hardware.in_batches(self._image_pass, images)))

    def encode_texts(self, texts: Sequence[str]) -> np.ndarray:
        """(len(texts), width) float32 unit vectors. The tokenizer cuts each text at its context length."""
        return np.concatenate(list(self.hardware.in_batches(self._text_pass, texts, TEXTS_PER_PASS)))

    @torch.inference_mode()
    def _image_pass(self, images: Sequence[Image.Image]) -> np.ndarray:
        pixels = torch.stack([self._preprocess(image) for image in images])
        return _unit(self.visual(pixels.to(self.hardware.device, self.hardware.dtype)))

    @torch.inference_mode()
    def _text_pass(self, texts: Sequence[str]) -> np.ndarray:
        return _unit(self.text_model.encode_text(self.tokenizer(list(texts)).to(self.hardware.device)))

    @contextmanager
    def _loading(self) -> Iterator[None]:
        try:
            yield
        except (OSError, RuntimeError, ValueError, TypeError, SafetensorError) as error:
            raise SetupError(f"Cannot load the open_clip model {self.name}: {error}") from error


def _create(architecture: str, pretrained: str | None, hardware: Hardware) -> tuple[Any, Any]:
    """The model, and its preparation of pictures."""
    file = Path(architecture.removeprefix(LOCAL), WEIGHTS)
    mapped = architecture.startswith(LOCAL) and file.is_file()
    with _WithoutRandomStart():
        if not mapped:
            model, preprocess = open_clip.create_model_from_pretrained(architecture, pretrained)
        else:
            model, _, preprocess = open_clip.create_model_and_transforms(
                architecture, load_weights=False, pretrained_text=False
            )
            _map_weights(model, file, will_be_copied=(hardware.device.type, hardware.dtype) != ("cpu", torch.float32))
    return model.eval().requires_grad_(False), preprocess


def _map_weights(model: torch.nn.Module, file: Path, will_be_copied: bool) -> None:
    """The file's own pages. A part that will be converted or moved gets its own mapping, which ends when it is."""

    def assign(parts: Sequence[Part], weights: dict[str, torch.Tensor], strict: bool) -> Any:
        others = {name: tensor for name, tensor in model.state_dict().items() if _part_of(name) not in parts}
        chosen = {name: others.get(name, tensor) for name, tensor in weights.items()}
        return type(model).load_state_dict(model, chosen, strict, assign=True)

    # No more mappings than needed: merely opening one can make 200 MB of it resident.
    for parts in [[part] for part in get_args(Part)] if will_be_copied else [get_args(Part)]:
        model.load_state_dict = partial(assign, parts)  # type: ignore[method-assign,assignment]
        open_clip.load_checkpoint(model, str(file))
    del model.load_state_dict


def _part_of(weight: str) -> Part:
    if weight.startswith("visual."):
        return "visual"
    return "tokens" if weight.removeprefix("text.").startswith("token_embedding.") else "text"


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
    folder = model_folder(name, WEIGHTS)
    if not any(folder.glob("*.safetensors")):
        model_folder(name, "open_clip_pytorch_model.bin")  # open_clip reads it with weights_only
    return f"{LOCAL}{folder}", None


def _unit(features: torch.Tensor) -> np.ndarray:
    return torch.nn.functional.normalize(features.float(), dim=-1).cpu().numpy()
