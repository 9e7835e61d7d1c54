"""Serves a model that answers in words: each answer decides the next question, and only valid ones can be written."""

import itertools
from collections.abc import Sequence
from typing import Any

import torch
from PIL import Image
from torch import Tensor

from engine.photos.answer import Answer
from engine.photos.labels import FACES, FACILITIES, GC, ROOM, TASKS, Labels, answer_text, tasks_for
from engine.photos.models.paper.questions import MARKER, REASONING_TOKENS, instruction
from engine.photos.models.vlm import Vlm, shown


class Interviewer:
    """Its answers come without evidence, which the paper does not ask for."""

    def __init__(self, vlm: Vlm, reasoning: bool) -> None:
        self.vlm, self.reasoning = vlm, reasoning
        self.tokenizer = vlm.processor.tokenizer

    @torch.no_grad()
    def answers(self, pictures: Sequence[Image.Image]) -> list[Answer]:
        return [self._interview(seen[None]) for seen in self.vlm.see(pictures).tokens]  # once, for all the questions

    def _interview(self, seen: Tensor) -> Answer:
        labels: dict[str, Any] = {}
        confidence: dict[str, float] = {}
        waiting = ["main"]
        while waiting:
            task = waiting[0]
            labels[task], chance = self._choose(seen, task, _choices(task, labels))
            confidence[task] = chance * confidence.get("sub" if task == ROOM else "main", 1)  # that it applies at all
            waiting = [task for task in tasks_for(labels["main"], labels.get("sub")) if task not in labels]
        return Answer(Labels.parse(labels), confidence)

    def _choose(self, seen: Tensor, task: str, values: list[Any]) -> tuple[Any, float]:
        """The value that greedy decoding writes when it can write no other, and its chance among them."""
        prompt = self.vlm.prompt(instruction(task, self.reasoning))
        if self.reasoning:
            options = {"max_new_tokens": REASONING_TOKENS, "stop_strings": MARKER, "tokenizer": self.tokenizer}
            reason = self.tokenizer.decode(self._generate(seen, prompt, **options)[0], True)
            prompt += f"{reason.partition(MARKER)[0].rstrip()} {MARKER}"
        replies = [self.vlm.reply_tokens(prompt, answer_text(value)) for value in values]
        start = self.vlm.text_inputs(prompt)["input_ids"].shape[1]

        def allowed(_: int, tokens: Tensor) -> list[int]:
            written = tokens[start:].tolist()
            return [reply[len(written)] for reply in replies if reply[: len(written)] == written]

        longest = max(map(len, replies))
        tokens, chance = self._generate(seen, prompt, max_new_tokens=longest, prefix_allowed_tokens_fn=allowed)
        return values[replies.index(tokens)], chance

    def _generate(self, seen: Tensor, prompt: str, **options: Any) -> tuple[list[int], float]:
        """The new tokens, and their chance."""
        inputs = self.vlm.text_inputs(prompt)
        output = self.vlm.model.generate(
            **inputs,
            **shown(seen),
            **options,
            do_sample=False,
            repetition_penalty=1.0,  # Qwen's own settings have one, and every answer repeats a word of the question
            eos_token_id=self.tokenizer.eos_token_id,
            output_scores=True,
            return_dict_in_generate=True,
        )
        tokens = output.sequences[0, inputs["input_ids"].shape[1] :]
        chances = torch.cat(output.scores).softmax(1).gather(1, tokens[:, None])
        return tokens.tolist(), chances.prod().item()


def _choices(task: str, labels: dict[str, Any]) -> list[Any]:
    if task == GC:
        return [
            dict(zip(FACES, codes, strict=True)) for codes in itertools.product(TASKS[GC].values, repeat=len(FACES))
        ]
    return list(FACILITIES[labels["main"]].subs if task == "sub" else TASKS[task].values)
