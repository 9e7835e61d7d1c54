"""Any transformers image-text model with its processor, set to see one square picture and no tiles."""

import inspect
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import torch
from PIL import Image
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModelForImageTextToText, AutoProcessor, BatchFeature, logging
from transformers.modeling_outputs import BaseModelOutputWithPooling

from engine.models.attention import attention_for
from engine.models.hardware import Hardware
from engine.models.hub import model_folder
from engine.models.pixels import squashed
from engine.storage.errors import SetupError

REMEMBERED_TEXTS = 256  # the same few questions and answers come for every photo

logging.disable_progress_bar()  # transformers draws one for every model that it reads from disk


class Seen(NamedTuple):
    """Each is (pictures, count, width)."""

    patches: Tensor  # the encoder's
    tokens: Tensor  # as the decoder gets them
    sight: Tensor  # for `Vlm.tokens_of`: it stops short of the connector, if any, so that a LoRA can tune that too


class Vlm:
    """`name` is a Hugging Face repository or a local folder; pictures are squashed to `side` pixels.

    `smooth_positions` fits SmolVLM's table of positions to a `side` that it was not trained at.
    """

    def __init__(self, name: str, hardware: Hardware, side: int, smooth_positions: bool = False) -> None:
        self.name = name
        self.hardware = hardware
        self.side = side
        try:
            folder = model_folder(name)
            self.processor = AutoProcessor.from_pretrained(folder)
            model = AutoModelForImageTextToText.from_pretrained(
                folder, dtype=hardware.dtype, use_safetensors=True, attn_implementation=attention_for(hardware)
            )
        except (OSError, ValueError) as error:
            raise SetupError(f"Cannot load the image-text model {name}: {error}") from error
        self.model = model.to(hardware.device).eval().requires_grad_(False)
        self.connector: nn.Module | None = getattr(self.model.base_model, "connector", None)
        self.text_inputs = lru_cache(REMEMBERED_TEXTS)(self._text_inputs)
        self.processor.tokenizer.padding_side = "right"
        if hasattr(self.processor.image_processor, "do_image_splitting"):
            self._stop_tiling()
            if smooth_positions:
                tower = self.model.get_encoder("image")
                tower.embeddings = _SmoothPositions(tower.embeddings, side)

    def prompt(self, question: str) -> str:
        """The chat up to where the model answers, with a place for one picture."""
        turn = {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": question}]}
        return self.processor.apply_chat_template([turn], add_generation_prompt=True, tokenize=False)

    def reply_tokens(self, prompt: str, reply: str) -> list[int]:
        """What the model should write after `prompt`, to the end of its turn."""
        tokenizer, gap = self.processor.tokenizer, "" if prompt[-1].isspace() else " "
        return [*tokenizer.encode(gap + reply, add_special_tokens=False), tokenizer.eos_token_id]

    def inputs(self, pictures: Sequence[Image.Image], texts: Sequence[str]) -> BatchFeature:
        squares = [[square] for square in squashed(pictures, (self.side, self.side))]
        batch = self.processor(
            images=squares, text=list(texts), padding=True, add_special_tokens=False, return_tensors="pt"
        )
        return batch.to(device=self.hardware.device, dtype=self.hardware.dtype)

    def see(self, pictures: Sequence[Image.Image]) -> Seen:
        inputs = self.inputs(pictures, [self.prompt("")] * len(pictures))
        wanted = inspect.signature(self.model.get_image_features).parameters
        seen = self.model.get_image_features(**{name: value for name, value in inputs.items() if name in wanted})
        patches = seen.last_hidden_state.reshape(len(pictures), -1, seen.last_hidden_state.shape[-1])
        tokens = torch.stack(list(seen.pooler_output))
        return Seen(patches, tokens, patches if self.connector else tokens)

    def top_encoder_layers(self, count: int) -> list[nn.Module]:
        stacks = (part for part in self.model.get_encoder("image").modules() if isinstance(part, nn.ModuleList))
        return list(next(stacks))[::-1][:count]

    def tokens_of(self, sight: Tensor) -> Tensor:
        sight = sight.to(self.hardware.dtype)
        return self.connector(sight) if self.connector else sight

    def _text_inputs(self, text: str) -> dict[str, Tensor]:
        """A batch of one, with a place for a picture and no pixels. Only the processor knows what that place holds."""
        inputs = self.inputs([Image.new("RGB", (self.side, self.side))], [text])
        return {name: value for name, value in inputs.items() if not name.startswith("pixel")}

    def _stop_tiling(self) -> None:
        """SmolVLM otherwise enlarges each photo to 2048 pixels and reads it as 17 tiles."""
        config, images = self.model.config, self.processor.image_processor
        images.do_image_splitting = False
        images.do_resize = False
        images.max_image_size = {"longest_edge": self.side}
        self.processor.image_seq_len = (self.side // config.vision_config.patch_size // config.scale_factor) ** 2


def shown(tokens: Tensor) -> dict[str, Any]:
    """The arguments that stand for pixels in a call of the model."""
    pictures: Any = list(tokens)
    return {"mm_encoder_outputs": {"image": BaseModelOutputWithPooling(pooler_output=pictures)}}


class _SmoothPositions(nn.Module):
    """SmolVLM picks the nearest of its trained positions for each patch, which skips rows. Bicubic sees better."""

    positions: Tensor

    def __init__(self, trained: Any, side: int) -> None:
        super().__init__()
        self.patch_embedding = trained.patch_embedding
        table = trained.position_embedding.weight
        grid = table.float().T.unflatten(1, (trained.num_patches_per_side, -1))
        fitted = functional.interpolate(grid[None], side // trained.patch_size, mode="bicubic")
        self.register_buffer("positions", fitted.to(table), persistent=False)

    def forward(self, pixel_values: Tensor, patch_attention_mask: Tensor) -> Tensor:
        return (self.patch_embedding(pixel_values) + self.positions).flatten(2).mT
