"""The photo scorer: a LoRA-tuned VLM read in one pass, joined with probes on the frozen features."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from PIL import Image
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor, nn

from engine.models.backbone import Backbone
from engine.models.hardware import Hardware, in_batches
from engine.photos.answer import Answer
from engine.photos.models.adapter import HEADS, Manifest
from engine.photos.models.answers import calibrated, read_answers
from engine.photos.models.features import Encoders, Features
from engine.photos.models.lora import load_lora
from engine.photos.models.priors import DESCRIBED, Priors
from engine.photos.models.probes import Probes, blend
from engine.photos.models.reader import SlotReader
from engine.photos.models.vlm import Vlm
from engine.storage.errors import SetupError
from engine.storage.files import write_atomically

READER_SHARE = 0.25  # beside five probes; it is too slow to cross-validate, so its share is fixed


class SlotNetwork(nn.Module):
    """Everything between the frozen features and the slots' logits. Untuned, it has no probes."""

    def __init__(self, reader: SlotReader, probes: Probes | None, priors: Priors) -> None:
        super().__init__()
        self.reader, self.probes, self.priors = reader, probes, priors

    def forward(self, features: Features, reader_share: float = READER_SHARE) -> Tensor:
        logits = self.reader(features["image_tokens"])
        if self.probes:
            logits = blend(self.probes(features), self.probes.trust, self.probes.shift).lerp(logits, reader_share)
        return self.priors(logits, features["embedding"])

    def save_heads(self, folder: Path) -> None:
        heads = {name: tensor.half().cpu().contiguous() for name, tensor in self._heads().items()}
        write_atomically(folder / HEADS, save(heads))

    @classmethod
    def load(cls, vlm: Vlm, folder: Path) -> "SlotNetwork":
        """The heads only: `vlm` gets its LoRA from `load_lora`."""
        try:
            heads = load_file(folder / HEADS)
            texts = torch.zeros(len(DESCRIBED), heads["priors.texts"].shape[1])
            network = cls(SlotReader(vlm), Probes(Manifest.read(folder).shapes), Priors(texts))
            network.load_state_dict({name: heads[name] for name in network._heads()}, strict=False)
        except (OSError, KeyError, RuntimeError, SafetensorError) as error:
            raise SetupError(f"{folder / HEADS} is damaged or does not fit {vlm.name}: {error}") from error
        return network.to(vlm.hardware.device)

    def _heads(self) -> dict[str, Tensor]:
        return {name: tensor for name, tensor in self.state_dict().items() if not name.startswith("reader.model.")}


class Scorer:
    """`vlm` replaces the model that the adapter names; `backbone` lends an open_clip model by name."""

    def __init__(
        self, adapter: Path | None, vlm: str | None, hardware: Hardware, backbone: Callable[[str], Backbone]
    ) -> None:
        self.manifest = Manifest.read(adapter) if adapter else Manifest()
        if self.manifest.recipe != "one-pass":
            raise SetupError(f"{adapter} holds the paper's baseline, which answers in words: use `eval scorer`.")
        model = Vlm(vlm or self.manifest.vlm, hardware, self.manifest.side)
        self.encoders = Encoders(model, backbone(self.manifest.backbone), self.manifest.geometry)
        if adapter:
            load_lora(model, adapter).merge_and_unload()
            self.network = SlotNetwork.load(model, adapter).eval()
        else:
            priors = Priors.of(self.encoders.backbone)
            self.network = SlotNetwork(SlotReader(model), None, priors).to(hardware.device).eval()

    def score(self, pictures: Sequence[Image.Image]) -> list[Answer]:
        batches = in_batches(self._pass, pictures, self.encoders.hardware.batch_size)
        return [answer for batch in batches for answer in batch]

    @torch.inference_mode()
    def _pass(self, pictures: Sequence[Image.Image]) -> list[Answer]:
        features = self.encoders(pictures)
        answers = zip(read_answers(self.network(features)), features["embedding"].float().cpu().numpy(), strict=True)
        return [replace(calibrated(answer, self.manifest.calibration), embedding=row) for answer, row in answers]
