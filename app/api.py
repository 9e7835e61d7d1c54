"""`/search` and `/score`, for `gradio_client`, plain HTTP and MCP."""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import Any

import gradio as gr

from app import limits
from engine.engine import Engine
from engine.photos.report.export import record_of
from engine.storage.errors import RoomlensError


def add_endpoints(engine: Engine) -> None:
    def search(wish: str, top: int = 10) -> dict[str, Any]:
        """Rank homes by a wish in plain English, and say which parts of it each home meets.

        Args:
            wish: Such as "2 bed, balcony, no leather".
            top: How many homes to return.
        """
        with shown_as_message():
            if not isinstance(wish, str):
                raise RoomlensError("The wish must be text.")
            if type(top) is not int or not 1 <= top <= limits.RESULTS_PER_REQUEST:
                raise RoomlensError(f"top must be a whole number from 1 to {limits.RESULTS_PER_REQUEST}.")
            return engine.search(wish, top).to_json()

    def score(files: list[dict[str, str]] | None) -> list[dict[str, Any]]:
        """Tell each hotel photo's facility, and how informative it is on each axis that applies.

        Args:
            files: The photos.
        """
        with shown_as_message():
            if len(files or ()) > limits.PHOTOS_PER_REQUEST:
                raise RoomlensError(f"One request can score {limits.PHOTOS_PER_REQUEST} photos. Send several.")
            photos = [(file.get("orig_name") or Path(file["path"]).name, Path(file["path"])) for file in files or ()]
            return [record_of(result) for result in engine.score(photos)]

    gr.api(search, api_name="search", concurrency_id="search", concurrency_limit=limits.SEARCHES_AT_ONCE)
    # gr.File, unlike gr.api, refuses paths outside the upload folder. Unprocessed, its records keep their names.
    files, scores = gr.File(file_count="multiple", visible=False), gr.JSON(visible=False)
    gr.Button(visible=False).click(score, files, scores, api_name="score", preprocess=False, concurrency_id="scoring")


@contextmanager
def shown_as_message() -> Iterator[None]:
    try:
        yield
    except RoomlensError as error:
        raise gr.Error(escape(str(error), quote=False), print_exception=False) from error
