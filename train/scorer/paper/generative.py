"""Asking a model that answers in words."""

from collections.abc import Callable

import torch
from PIL import Image

from engine.photos.labels import Labels
from engine.photos.models.paper.questions import ANSWER_TOKENS, REASONING_TOKENS, final_answer, instruction
from engine.photos.models.vlm import Vlm, shown

Ask = Callable[[Image.Image, str, int], str | None]  # picture, instruction, most tokens: the reply, if one came


def ask_all(ask: Ask, picture: Image.Image, truth: Labels, reasoning: bool = False) -> dict[str, str] | None:
    """Each task's answer, or None if any got no reply. As in the paper, the true facility decides which are asked."""
    answers = {}
    for task in truth.tasks:
        reply = ask(picture, instruction(task, reasoning), REASONING_TOKENS if reasoning else ANSWER_TOKENS)
        if reply is None:
            return None
        answers[task] = final_answer(reply, reasoning)
    return answers


class Respondent:
    """An `Ask` for a model on this machine. It looks at a picture once for all the questions that follow about it."""

    def __init__(self, vlm: Vlm) -> None:
        self._vlm = vlm
        self._picture: Image.Image | None = None
        self._seen = torch.empty(0)

    @torch.inference_mode()
    def __call__(self, picture: Image.Image, question: str, most_tokens: int) -> str:
        vlm = self._vlm
        if picture is not self._picture:
            self._picture, self._seen = picture, vlm.see([picture]).tokens
        inputs = vlm.text_inputs(vlm.prompt(question))
        tokens = vlm.model.generate(**inputs, **shown(self._seen), max_new_tokens=most_tokens, do_sample=False)
        return vlm.processor.decode(tokens[0, inputs["input_ids"].shape[1] :], skip_special_tokens=True)
