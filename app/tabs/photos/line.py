"""The line for the scorer, in which listings take turns a batch at a time. It goes on while a visitor is away."""

import contextlib
import logging
import threading
from concurrent.futures import ThreadPoolExecutor

import gradio as gr
from gradio.context import LocalContext

from app.tabs.photos.listing import Listing
from engine.engine import Engine
from engine.photos.decode import as_jpeg, decode
from engine.photos.results import ScoredPhoto
from engine.storage.errors import RoomlensError

PREVIEW_SIDE, PREVIEW_QUALITY = 720, 80


class Line:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._listings: list[Listing] = []  # the first is being scored
        self._lock = threading.Lock()
        self._worker = ThreadPoolExecutor(1)

    def join(self, listing: Listing) -> int:
        """If it has a batch ready, and is not in line already. Returns how many listings are ahead of it."""
        with self._lock:
            if listing not in self._listings and self._is_ready(listing):
                self._listings.append(listing)
                self._worker.submit(self._take_turn, listing)
            return self._listings.index(listing) if listing in self._listings else 0

    def _is_ready(self, listing: Listing) -> bool:
        """While more photos are coming, only a full batch is worth a turn: on ZeroGPU, each costs quota."""
        count = len(listing.waiting)
        return count > 0 and not listing.problem and (not listing.more_coming or count >= self.engine.photos_per_batch)

    def _take_turn(self, listing: Listing) -> None:
        try:
            self._score_batch(listing)
        except (RoomlensError, gr.Error) as error:  # such as a model that will not load, or a spent GPU quota
            listing.problem = error.message if isinstance(error, gr.Error) else str(error)
        except Exception:
            logging.getLogger(__name__).exception("Scoring failed")
            listing.problem = "Something went wrong on the server."
        with self._lock:
            self._listings.remove(listing)
        self.join(listing)

    def _score_batch(self, listing: Listing) -> None:
        LocalContext.request.set(gr.Request(listing.request))  # how ZeroGPU tells whose quota to spend
        model, batch = listing.model, listing.waiting[: self.engine.photos_per_batch]
        results = self.engine.score([(upload.name, upload.path) for upload in batch], model)
        for upload, result in zip(batch, results, strict=True):
            preview = b""
            if isinstance(result, ScoredPhoto):
                with contextlib.suppress(RoomlensError):  # it was removed meanwhile
                    preview = as_jpeg(decode(upload.path, PREVIEW_SIDE), PREVIEW_QUALITY)
            listing.record(upload, model, result, preview)
