"""The VLM's decoder answers every slot in one pass: the picture, then one word per slot, each read where it stands."""

import torch
from PIL import Image
from torch import Tensor, nn
from transformers.modeling_outputs import BaseModelOutputWithPooling

from engine.photos.labels import FACES, GC, TASKS, readable
from engine.photos.models.slots import BASIS, SLOT_OF_OUTPUT, SLOTS
from engine.photos.models.vlm import Vlm

QUESTION = "What shows?"
DAMPING = 0.25  # a decoder's states are long vectors, so undamped steps on the read-out would jolt the logits


class SlotReader(nn.Module):
    """`readout` starts as the embeddings of each slot's own answers, so no other answer can be given."""

    def __init__(self, vlm: Vlm) -> None:
        super().__init__()
        self.model = vlm.model
        self.tokenizer = vlm.processor.tokenizer
        words = [f" {name}" for name in SLOTS]
        blank = vlm.inputs([Image.new("RGB", (vlm.side, vlm.side))], [vlm.prompt(QUESTION) + "".join(words)])
        self.template = {name: value for name, value in blank.items() if not name.startswith("pixel")}
        tokens_after = torch.tensor([len(self._tokens("".join(words[slot + 1 :]))) for slot in range(len(words))])
        self.positions = (-1 - tokens_after)[SLOT_OF_OUTPUT].tolist()
        self.readout = nn.Parameter(torch.cat([self._answer_directions(name) for name in SLOTS]))
        self.bias = nn.Parameter(torch.zeros(BASIS.shape[1], device=vlm.hardware.device))

    def forward(self, image_tokens: Tensor) -> Tensor:
        """(photos, tokens, width) from `Vlm.see`, to (photos, logits)."""
        inputs = {name: value.expand(len(image_tokens), -1) for name, value in self.template.items()}
        seen = {"image": BaseModelOutputWithPooling(pooler_output=list(image_tokens))}  # type: ignore[arg-type]
        states = self.model.base_model(**inputs, mm_encoder_outputs=seen, use_cache=False).last_hidden_state
        outputs = DAMPING * (states[:, self.positions].float() * self.readout).sum(2)
        return outputs @ BASIS.to(outputs) + self.bias

    def _answer_directions(self, name: str) -> Tensor:
        slot = SLOTS[name]
        if slot.ordered:
            return (self._embedding("yes") - self._embedding("no"))[None] / (len(slot.values) - 1)
        answers = TASKS[GC].values.values() if name in FACES else map(readable, slot.values)
        directions = torch.stack([self._embedding(answer) for answer in answers])
        return directions - directions.mean(0)

    def _embedding(self, answer: str) -> Tensor:
        return self.model.get_output_embeddings().weight[self._tokens(f" {answer}")].float().mean(0)

    def _tokens(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, add_special_tokens=False)
