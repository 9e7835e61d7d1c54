"""The two endpoints. Their docstrings are what an MCP client reads."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from typing import Any

import gradio as gr

from app import limits
from app.api.sent_photos import score_sent
from engine.engine import Engine
from engine.photos.report.export import record_of
from engine.storage.errors import RoomlensError


def add_endpoints(demo: gr.Blocks, engine: Engine) -> None:
    def search(wish: str, top: int = 10) -> dict[str, Any]:
        """Rank homes by a wish in plain English, and say which parts of it each home meets.

        Args:
            wish: Such as "2 bed, balcony, no leather".
            top: How many homes to return.
        """
        with _shown_as_message():
            if not isinstance(wish, str):
                raise RoomlensError("The wish must be text.")
            if type(top) is not int or not 1 <= top <= limits.RESULTS_PER_REQUEST:
                raise RoomlensError(f"top must be a whole number from 1 to {limits.RESULTS_PER_REQUEST}.")
            return engine.search(wish, top).to_json()

    def score(files: list[str], model: str = "") -> list[dict[str, Any]]:
        """Tell each hotel photo's facility, how informative and appealing it is, its flaws, and what to change.

        Args:
            files: The photos: public URLs, or uploads.
            model: "quick" or "vlm". Default: the server's own.
        """
        with _shown_as_message():
            if not isinstance(files or [], list) or not isinstance(model or "", str):
                raise RoomlensError("files must be a list of photos, and model must be a name.")
            if len(files or ()) > limits.PHOTOS_PER_REQUEST:
                raise RoomlensError(f"One request can score {limits.PHOTOS_PER_REQUEST} photos. Send several.")
            return [record_of(result) for result in score_sent(engine, files or [], model or None)]

    gr.api(search, api_name="search", concurrency_id="search", concurrency_limit=limits.SEARCHES_AT_ONCE)
    gr.api(score, api_name="score", concurrency_id="scoring")
    _pass_arguments_untouched(demo, [search, score])


def _pass_arguments_untouched(demo: gr.Blocks, endpoints: list[Callable[..., Any]]) -> None:
    """Gradio would fetch every URL, of any size, before our limits apply, and fail mutely on an argument left out."""
    gradios_own = demo.preprocess_data

    async def preprocess_data(block_fn: Any, inputs: list[Any], *arguments: Any, **options: Any) -> list[Any]:
        if block_fn.fn not in endpoints:
            return await gradios_own(block_fn, inputs, *arguments, **options)
        parameters = inspect.signature(block_fn.fn).parameters.values()
        defaults = [None if each.default is each.empty else each.default for each in parameters]
        return [*inputs[: len(defaults)], *defaults[len(inputs) :]]

    demo.preprocess_data = preprocess_data  # type: ignore[method-assign]


@contextmanager
def _shown_as_message() -> Iterator[None]:
    try:
        yield
    except RoomlensError as error:
        raise gr.Error(escape(str(error), quote=False), print_exception=False) from error
