"""The VLM's decoder answers every slot in one pass: the picture, then one word per slot, each read where it stands."""

import torch
from torch import Tensor, nn

from engine.models.lora import in_model_precision
from engine.photos.labels import FACES, GC, TASKS, readable
from engine.photos.models.features import Features
from engine.photos.models.slots import SLOTS, Slots
from engine.photos.models.vlm import Vlm, shown

QUESTION = "What shows?"
DAMPING = 0.25  # a decoder's states are long vectors, so undamped steps on the read-out would jolt the logits


class SlotReader(nn.Module):
    """`readout` starts as the embeddings of each slot's own answers, so no other answer can be given."""

    def __init__(self, vlm: Vlm, slots: Slots) -> None:
        super().__init__()
        self.vlm, self.slots = vlm, slots
        self.model = vlm.model
        self.tokenizer = vlm.processor.tokenizer
        words = [f" {name}" for name in slots.named]
        self.template = vlm.text_inputs(vlm.prompt(QUESTION) + "".join(words))
        tokens_after = torch.tensor([len(self._tokens("".join(words[slot + 1 :]))) for slot in range(len(words))])
        self.positions = (-1 - tokens_after)[slots.slot_of_output].tolist()
        self.readout = nn.Parameter(torch.cat([self._answer_directions(name) for name in slots.named]))
        self.bias = nn.Parameter(torch.zeros(slots.logits, device=vlm.hardware.device))

    def forward(self, features: Features) -> Tensor:
        """(photos, logits)."""
        sight = features["vlm_sight"]
        inputs = {name: value.expand(len(sight), -1) for name, value in self.template.items()}
        with in_model_precision(self.model, self.vlm.hardware):
            pictures = shown(self.vlm.tokens_of(sight))
            states = self.model.base_model(**inputs, **pictures, use_cache=False).last_hidden_state
        return self.slots.as_logits(DAMPING * (states[:, self.positions].float() * self.readout).sum(2)) + self.bias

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
