"""What three frozen encoders see in a photo. Training caches it, and everything that is learnt starts from it.

The VLM's own encoder feeds its decoder. SigLIP, which search loads anyway, knows what things are called.
DINOv2 is small, and knows best where the floor, walls and sky lie.
"""

from collections.abc import Sequence

import numpy as np
import open_clip
import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional
from transformers import AutoModel

from engine.models.backbone import Backbone
from engine.models.hub import model_folder
from engine.photos.models.vlm import Vlm
from engine.storage.errors import SetupError

Features = dict[str, Tensor]  # each (photos, ...)
PATCHES = ("vlm_patches", "backbone_patches", "geometry_patches")
GEOMETRY_INPUT = {
    "size": (224, 224),
    "mean": open_clip.constants.IMAGENET_MEAN,
    "std": open_clip.constants.IMAGENET_STD,
}
GRID = 4


class Encoders:
    def __init__(self, vlm: Vlm, backbone: Backbone, geometry: str) -> None:
        self.vlm = vlm
        self.backbone = backbone
        self.hardware = vlm.hardware
        try:
            model = AutoModel.from_pretrained(model_folder(geometry), dtype=self.hardware.dtype, use_safetensors=True)
        except (OSError, ValueError) as error:
            raise SetupError(f"Cannot load the DINOv2 model {geometry}: {error}") from error
        self.geometry = model.to(self.hardware.device).eval().requires_grad_(False)

    @torch.no_grad()
    def __call__(self, pictures: Sequence[Image.Image]) -> Features:
        """`image_tokens` and PATCHES are (photos, tokens, width); the rest are one vector a photo."""
        image_tokens, vlm_patches = self.vlm.see(pictures)
        embedding, named = self._backbone_layers(pictures)
        scene, shaped = self._geometry_layers(pictures)
        # Middle layers keep more of a picture's shape than the last, which were trained to forget it.
        middles = [named[round(len(named) * 2 / 3) - 1], named[round(len(named) * 5 / 6) - 1]]
        middles += [shaped[round(len(shaped) * 5 / 6) - 1], shaped[-1]]
        features = {
            "image_tokens": image_tokens,
            "embedding": embedding,
            "summary": torch.cat([_normal(embedding), _normal(named[-1]).mean(1), _normal(scene)], 1),
            "layout": torch.cat([_folded_grid(_normal(layer)) for layer in middles], 1),
        }
        features |= dict(zip(PATCHES, map(_normal, (vlm_patches, named[-1], shaped[-1])), strict=True))
        return {name: tensor.half() for name, tensor in features.items()}

    def _backbone_layers(self, pictures: Sequence[Image.Image]) -> tuple[Tensor, list[Tensor]]:
        model = self.backbone.model
        pixels = self._pixels(pictures, open_clip.get_model_preprocess_cfg(model))
        found = model.visual.forward_intermediates(
            pixels.to(self.backbone.hardware.device, self.backbone.hardware.dtype)
        )
        layers = [layer.flatten(2).mT.to(self.hardware.device) for layer in found["image_intermediates"]]
        return functional.normalize(found["image_features"].float()).to(self.hardware.device), layers

    def _geometry_layers(self, pictures: Sequence[Image.Image]) -> tuple[Tensor, list[Tensor]]:
        pixels = self._pixels(pictures, GEOMETRY_INPUT).to(self.hardware.device, self.hardware.dtype)
        found = self.geometry(pixels, output_hidden_states=True)
        return found.pooler_output, [layer[:, 1:] for layer in found.hidden_states[1:]]

    @staticmethod
    def _pixels(pictures: Sequence[Image.Image], settings: dict) -> Tensor:
        """Squashed, never cropped: what the frame cuts off is part of the answer."""
        size = np.broadcast_to(settings["size"], 2).tolist()
        squares = torch.from_numpy(np.array([picture.resize(size, Image.Resampling.BICUBIC) for picture in pictures]))
        return ((squares / 255 - torch.tensor(settings["mean"])) / torch.tensor(settings["std"])).permute(0, 3, 1, 2)


def _normal(vectors: Tensor) -> Tensor:
    return functional.layer_norm(vectors.float(), vectors.shape[-1:])


def _folded_grid(patches: Tensor) -> Tensor:
    """The mean of each cell of a GRID by GRID split, with left added to right: no label changes in a mirror."""
    side = round(patches.shape[1] ** 0.5)
    rows = functional.adaptive_avg_pool1d(torch.eye(side), GRID).to(patches)  # MPS lacks uneven pooling
    columns = (rows + rows.flip(1))[:, : GRID // 2]
    return torch.einsum("pyxw,yr,xc->pwrc", patches.unflatten(1, (side, side)), rows, columns).flatten(1)
