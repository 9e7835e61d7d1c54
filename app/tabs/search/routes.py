"""The Search tab's own HTTP routes. Gradio's queue takes longer to pass on a search than the search itself does."""

import base64
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import anyio
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import FileResponse, HTMLResponse, PlainTextResponse
from PIL import Image
from pydantic import Base64Bytes, BaseModel
from starlette.requests import ClientDisconnect
from starlette.routing import Mount

from app import limits
from app.tabs.search.address import Address
from app.tabs.search.files import PATH
from app.tabs.search.screens import Gone, Screens
from engine.photos.decode import MAX_BYTES, as_jpeg, decode
from engine.storage.errors import RoomlensError

PHOTO_SIDE = 384  # more than any backbone looks at, and little for the browser to keep
MAX_PLACE_BYTES = 2**20  # the longest wish in any script, and a reduced photo
KEPT_FOR_A_DAY = {"Cache-Control": "max-age=86400"}
CLIENT_GONE = 499  # nginx's status for an answer that nobody waits for


class Place(BaseModel):
    """An address's query, and the visitor's photo as `/photo` returned it: the server keeps none."""

    query: str
    photo: Base64Bytes | None = None


class SearchRoutes:
    def __init__(self, screens: Screens) -> None:
        self._screens = screens
        self._workers = anyio.CapacityLimiter(limits.SEARCHES_AT_ONCE)

    def mount(self) -> Mount:
        api = FastAPI(openapi_url=None, exception_handlers={ClientDisconnect: _nobody_waits})
        api.post("/screen", max_body_size=MAX_PLACE_BYTES)(self.screen)
        api.post("/photo", max_body_size=MAX_BYTES)(self.photo)
        api.get("/homes/{revision}/{name}")(self.file)
        return Mount(PATH, api)

    async def screen(self, place: Place, request: Request) -> Response:
        return await self._while_wanted(request, lambda gone: self._draw(place, gone))

    async def photo(self, request: Request) -> Response:
        """Any photo in; a small JPEG, in Base64, out."""
        with _scratch_file() as upload:
            async with await anyio.open_file(upload, "wb") as file:
                async for chunk in request.stream():
                    await file.write(chunk)
            return await self._while_wanted(request, lambda _: _reduce(upload))

    def file(self, revision: str, name: str) -> Response:
        if file := self._screens.files.find(revision, name):
            return FileResponse(file, headers=KEPT_FOR_A_DAY)
        raise HTTPException(404)

    def _draw(self, place: Place, gone: Gone) -> Response:
        try:
            photo = _decode(place.photo) if place.photo else None
            return HTMLResponse(self._screens.show(Address.parse(place.query), photo, gone))
        except RoomlensError as error:
            return HTMLResponse(self._screens.problem(str(error)), 400)

    async def _while_wanted(self, request: Request, work: Callable[[Gone], Response]) -> Response:
        """Run `work` in its turn, unless the client has left by then. The request's body must have been read."""
        if self._workers.statistics().tasks_waiting >= limits.QUEUE_DEPTH:
            raise HTTPException(503)
        response, gone = Response(status_code=CLIENT_GONE), threading.Event()
        async with anyio.create_task_group() as tasks:

            async def cancel_on_disconnect() -> None:
                await request.receive()  # after the body, the only message left
                gone.set()
                tasks.cancel_scope.cancel()

            tasks.start_soon(cancel_on_disconnect)
            response = await anyio.to_thread.run_sync(work, gone.is_set, limiter=self._workers)
            tasks.cancel_scope.cancel()
        return response


async def _nobody_waits(_: Request, __: Exception) -> Response:
    return Response(status_code=CLIENT_GONE)


def _reduce(upload: Path) -> Response:
    try:
        return PlainTextResponse(base64.b64encode(as_jpeg(decode(upload, PHOTO_SIDE))))
    except RoomlensError as error:
        return PlainTextResponse(f"{error}.", 400)


def _decode(photo: bytes) -> Image.Image:
    with _scratch_file() as file:
        file.write_bytes(photo)
        return decode(file, PHOTO_SIDE)


@contextmanager
def _scratch_file() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder) / "photo"
