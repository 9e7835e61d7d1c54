"""The recipe of Hospitality-VQA: LoRA on the vision and language layers, taught to write each task's answer."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from engine.photos.models.adapter import Manifest
from engine.photos.models.lora import new_lora, save_lora
from engine.photos.models.vlm import Vlm
from train.scorer.dataset import Example, in_split
from train.scorer.loop import Run, Schedule
from train.scorer.paper.questions import pairs

SCHEDULE = Schedule(rate=2e-5, epochs=2, batch=2, accumulation=8)


def train_paper(run: Run, examples: Sequence[Example], manifest: Manifest) -> list[float]:
    """Write an adapter to `run.out`, and return the losses."""
    reasoning = manifest.recipe == "paper-cot"
    lessons = [(each, *pair) for each in in_split(examples, "train") for pair in pairs(each.labels, reasoning)]
    vlm = Vlm(manifest.vlm, run.hardware, manifest.side)
    lora = new_lora(vlm, vision=True)

    def loss_of(model: nn.Module, rows: list[int]) -> Tensor:
        return reply_loss(vlm, model, [lessons[row] for row in rows])

    losses = run.fit("lora", lora, loss_of, len(lessons), SCHEDULE)
    if run.accelerator.is_main_process:
        save_lora(lora, vlm, run.out)
        run.finish(manifest)
    return losses


def reply_loss(vlm: Vlm, model: nn.Module, lessons: Sequence[tuple[Example, str, str]]) -> Tensor:
    """Cross-entropy on the replies' tokens alone, for (example, instruction, reply)."""
    tokenizer = vlm.processor.tokenizer
    prompts = [vlm.prompt(instruction) for _, instruction, _ in lessons]
    gap = "" if prompts[0][-1].isspace() else " "
    replies = [f"{gap}{reply}{tokenizer.eos_token}" for *_, reply in lessons]
    texts = [prompt + reply for prompt, reply in zip(prompts, replies, strict=True)]
    inputs = vlm.inputs([example.picture() for example, *_ in lessons], texts)
    labels = torch.full_like(inputs["input_ids"], -100)
    for row, (reply, end) in enumerate(zip(replies, inputs["attention_mask"].sum(1).tolist(), strict=True)):
        span = slice(end - len(tokenizer.encode(reply, add_special_tokens=False)), end)
        labels[row, span] = inputs["input_ids"][row, span]
    return model(**inputs, labels=labels, use_cache=False).loss
