"""Models that answer in words: one on this machine, or one behind an OpenAI-compatible endpoint."""

import base64
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import httpx
import torch
from PIL import Image

from engine.photos.decode import as_jpeg
from engine.photos.labels import Labels
from engine.photos.models.paper.questions import ANSWER_TOKENS, REASONING_TOKENS, final_answer, instruction
from engine.photos.models.vlm import Vlm
from engine.storage.errors import RoomlensError

Ask = Callable[[Image.Image, str, int], str]  # picture, instruction, most tokens: the model's reply
RETRY_WAITS_S = (0, 1, 4, 15)
BUSY = (429, 500, 502, 503, 504)


def ask_all(ask: Ask, picture: Image.Image, truth: Labels, reasoning: bool = False) -> dict[str, str]:
    """Each task's answer. As in the paper, the true facility decides which tasks are asked."""
    tokens = REASONING_TOKENS if reasoning else ANSWER_TOKENS
    return {task: final_answer(ask(picture, instruction(task, reasoning), tokens), reasoning) for task in truth.tasks}


@torch.inference_mode()
def generate(vlm: Vlm, picture: Image.Image, question: str, most_tokens: int) -> str:
    inputs = vlm.inputs([picture], [vlm.prompt(question)])
    tokens = vlm.model.generate(**inputs, max_new_tokens=most_tokens, do_sample=False)
    return vlm.processor.decode(tokens[0, inputs["input_ids"].shape[1] :], skip_special_tokens=True)


@dataclass(frozen=True)
class Endpoint:
    url: str  # such as http://127.0.0.1:8000/v1
    model: str
    key: str | None = field(default=None, repr=False)

    def ask(self, picture: Image.Image, question: str, most_tokens: int) -> str:
        image = {"url": f"data:image/jpeg;base64,{base64.b64encode(as_jpeg(picture)).decode()}"}
        content = [{"type": "image_url", "image_url": image}, {"type": "text", "text": question}]
        messages = [{"role": "user", "content": content}]
        response = self._post({"model": self.model, "messages": messages, "temperature": 0, "max_tokens": most_tokens})
        if not response.is_success:
            raise RoomlensError(f"{self.url} answered {response.status_code}: {response.text[:200]}")
        try:
            return str(response.json()["choices"][0]["message"]["content"] or "")
        except (ValueError, LookupError, TypeError) as error:
            raise RoomlensError(f"{self.url} did not answer with a chat completion: {response.text[:200]}") from error

    def _post(self, request: dict[str, object]) -> httpx.Response:
        address = f"{self.url.rstrip('/').removesuffix('/chat/completions')}/chat/completions"
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        for wait in RETRY_WAITS_S:
            time.sleep(wait)
            try:
                response = httpx.post(address, json=request, headers=headers, timeout=120)
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                raise RoomlensError(f"Cannot reach {self.url}: {error}") from error
            if response.status_code not in BUSY:
                break
        return response
