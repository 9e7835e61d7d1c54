"""The recipe of Hospitality-VQA: LoRA on the vision and language layers, taught to write each task's answer."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from engine.models.lora import in_model_precision, lora_files, new_lora
from engine.photos.models.adapter import Manifest
from engine.photos.models.paper.interview import Interviewer
from engine.photos.models.paper.questions import pairs
from engine.photos.models.vlm import Vlm, shown
from train.scorer.calibration import MIN_PHOTOS_TO_CALIBRATE, fit_calibration
from train.scorer.dataset import Example, in_split, spread_over
from train.scorer.loop import Loss, Run, Schedule

# The paper takes 16 questions a step. Four photos have about as many, and need a quarter of the encoder's work.
SCHEDULE = Schedule(rate=2e-5, epochs=2, batch=1, accumulation=4)
MOST_VAL_PHOTOS = 60  # each costs a pass for each of its questions


def train_paper(run: Run, examples: Sequence[Example], manifest: Manifest) -> None:
    """Write an adapter to `run.out`."""
    reasoning = manifest.recipe == "paper-cot"
    held_out = spread_over(in_split(examples, "val", required=False), MOST_VAL_PHOTOS)
    vlm = Vlm(manifest.vlm, run.hardware, manifest.side)
    lora = new_lora(vlm.model, [vlm.model.get_decoder(), vlm.model.get_encoder("image")], run.options.rank)

    def loss_over(photos: Sequence[Example]) -> Loss:
        return Loss(lambda model, rows: model([photos[row] for row in rows]), len(photos))

    replier = Replier(vlm, lora, reasoning)
    run.fit("lora", replier, SCHEDULE, loss_over(in_split(examples, "train")), loss_over(held_out))
    if run.accelerator.is_main_process:
        if len(held_out) >= MIN_PHOTOS_TO_CALIBRATE:
            interviewer = Interviewer(vlm, reasoning)
            outcomes = [(interviewer.answers([each.picture()])[0], each.labels) for each in held_out]
            manifest = manifest.changed(calibration=fit_calibration(outcomes))
        run.finish(lora_files(lora, vlm.name), manifest)


class Replier(nn.Module):
    """One call a batch: devices wait for each other in every call, and photos differ in their number of questions."""

    def __init__(self, vlm: Vlm, lora: nn.Module, reasoning: bool) -> None:
        super().__init__()
        self.vlm, self.lora, self.reasoning = vlm, lora, reasoning

    def forward(self, photos: Sequence[Example]) -> Tensor:
        return reply_loss(self.vlm, self.lora, photos, self.reasoning)


def reply_loss(vlm: Vlm, model: nn.Module, photos: Sequence[Example], reasoning: bool) -> Tensor:
    """The negative log-likelihood per photo of the replies to all its questions."""
    with in_model_precision(model, vlm.hardware):
        seen = vlm.see([photo.picture() for photo in photos]).tokens
        losses = [
            _question_loss(vlm, model, tokens, instruction, reply)
            for photo, tokens in zip(photos, seen, strict=True)
            for instruction, reply in pairs(photo.labels, reasoning)
        ]
    return torch.stack(losses).sum() / len(photos)


def _question_loss(vlm: Vlm, model: nn.Module, seen: Tensor, instruction: str, reply: str) -> Tensor:
    """A pass of its own, since instructions differ so much in length that a third of a batch would be padding."""
    prompt = vlm.prompt(instruction)
    written = vlm.reply_tokens(prompt, reply)
    inputs = vlm.text_inputs(prompt + vlm.processor.tokenizer.decode(written))
    logits = model(**inputs, **shown(seen[None]), logits_to_keep=len(written) + 1, use_cache=False).logits
    return functional.cross_entropy(logits[0, :-1].float(), inputs["input_ids"][0, -len(written) :], reduction="sum")
