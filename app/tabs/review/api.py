"""The Review tab's own HTTP routes. Pictures go from the store to a signed-in browser, never through Gradio's cache."""

import functools
import tempfile
import threading
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Depends, FastAPI, Request, Response
from fastapi.responses import FileResponse, JSONResponse, StreamingResponse
from starlette.routing import Mount

from app.access import Access, Gate, Refusal
from app.tabs.review import views
from app.tabs.review.views import Json
from engine.engine import Engine
from engine.photos.results import FailedPhoto
from engine.reviews.agreement import confusion
from engine.reviews.exchange.export import export_reviews
from engine.reviews.intake import PHOTOS_PER_SAVE, score_into, unscored
from engine.reviews.judging import Judging
from engine.reviews.queue import Selection, queue
from engine.reviews.records import MAX_NOTE, Answers, Relevance
from engine.reviews.relevance import DEPTH, marks_by_wish, search_quality, wish_key
from engine.reviews.store import Store, StoreError
from engine.storage.errors import RoomlensError

PATH = "/gradio_api/review"  # with server-side rendering, Gradio's front proxy passes on only its own prefixes
MAX_BODY_BYTES = 256 * 1024
PRIVATE_PICTURE = {"Cache-Control": "private, max-age=600", "Vary": "Cookie", "X-Content-Type-Options": "nosniff"}


class Desk:
    """What the routes share. The store is opened by the first reviewer to need it."""

    def __init__(self, engine: Engine, access: Access) -> None:
        self.engine = engine
        self.gate = Gate(access)
        self.ranking = functools.lru_cache(maxsize=4096)(self._rank)
        self._judging: Judging | None = None
        self._opening = threading.Lock()

    @property
    def judging(self) -> Judging:
        with self._opening:
            self._judging = self._judging or Judging(Store(self.gate.access.store), self.engine.scorer_name)
            return self._judging

    def fresh_store(self) -> Store:
        self.judging.store.refresh()
        return self.judging.store

    def _rank(self, wish: str) -> list[str]:
        return [result["id"] for result in self.engine.search(wish, top=DEPTH).to_json()["results"]]


async def _desk(request: Request) -> Desk:
    return request.app.state.desk


async def _reviewer(request: Request) -> str:
    return request.app.state.desk.gate.reviewer(request)


TheDesk = Annotated[Desk, Depends(_desk)]
Reviewer = Annotated[str, Depends(_reviewer)]
Text = Annotated[str, Body(embed=True)]
Note = Annotated[str, Body(max_length=MAX_NOTE)]

door = APIRouter()
reviews = APIRouter(dependencies=[Depends(_reviewer)])  # no route here runs for someone who is not signed in


def mount(desk: Desk) -> Mount:
    api = FastAPI(openapi_url=None, exception_handlers={RoomlensError: _explain})
    api.state.desk = desk
    api.include_router(door)
    api.include_router(reviews)
    return Mount(PATH, api, max_body_size=MAX_BODY_BYTES)


async def _explain(_: Request, error: Exception) -> Response:
    status = error.status if isinstance(error, Refusal) else 503 if isinstance(error, StoreError) else 400
    return JSONResponse({"detail": str(error)}, status)


@door.post("/session")
def session(request: Request, desk: TheDesk) -> Json:
    try:
        return {"mode": desk.gate.access.mode, "name": desk.gate.reviewer(request)}
    except Refusal as refusal:
        return {"mode": desk.gate.access.mode} if refusal.status == 401 else {"mode": "off", "reason": str(refusal)}


@door.post("/sign-in")
def sign_in(request: Request, response: Response, desk: TheDesk, name: Text, password: Text = "") -> None:
    response.headers["Set-Cookie"] = desk.gate.sign_in(request, name, password)


@door.post("/sign-out")
def sign_out(request: Request, response: Response, desk: TheDesk) -> None:
    response.headers["Set-Cookie"] = desk.gate.sign_out(request)


@reviews.post("/queue")
def photo_queue(desk: TheDesk, name: Reviewer, selection: Selection) -> Json:
    dossiers = desk.fresh_store().dossiers()
    return {"photos": queue(dossiers, selection, name, desk.judging.model), "stored": len(dossiers)}


@reviews.post("/photos/{photo}/card")
def photo_card(desk: TheDesk, name: Reviewer, photo: str, blind: Annotated[bool, Body(embed=True)]) -> Json:
    return views.photo_card(desk.judging, photo, name, blind)


@reviews.get("/photos/{photo}/picture")
def photo_picture(desk: TheDesk, photo: str) -> Response:
    store = desk.judging.store
    return _picture(store.picture(store.dossier(photo).id))


@reviews.post("/photos/{photo}/judge")
def judge(
    desk: TheDesk,
    name: Reviewer,
    photo: str,
    answers: Answers,
    how: Annotated[Literal["open", "blind", "settle"], Body()] = "open",
    note: Note = "",
) -> Json:
    if how == "settle":
        return {"id": desk.judging.settle(photo, name, answers, note)}
    return {"id": desk.judging.judge(photo, name, answers, note, blind=how == "blind")}


@reviews.post("/photos/{photo}/skip")
def skip(desk: TheDesk, name: Reviewer, photo: str) -> Json:
    return {"id": desk.judging.skip(photo, name)}


@reviews.post("/photos/{photo}/undo")
def undo(desk: TheDesk, name: Reviewer, photo: str, target: Text) -> Json:
    return {"id": desk.judging.undo(photo, name, target)}


@reviews.post("/overview")
def overview(
    desk: TheDesk, model: Annotated[str | None, Body()] = None, against: Annotated[str | None, Body()] = None
) -> Json:
    return views.overview(desk.fresh_store(), desk.judging.model, model, against)


@reviews.post("/cell")
def confusion_cell(
    desk: TheDesk,
    key: Text,
    model: Text,
    truth: Annotated[int | str, Body()],
    answer: Annotated[int | str | None, Body()] = None,
) -> Json:
    return {"photos": confusion(desk.judging.store.dossiers(), key, model).get((truth, answer), [])}


@reviews.post("/score")
def score_some(desk: TheDesk) -> Json:
    """A few photos a call, so that the page can show progress and visitors get their turn at the model."""
    store, model = desk.judging.store, desk.judging.model
    results = list(score_into(store, unscored(store, model)[:PHOTOS_PER_SAVE], desk.engine.score, model))
    failed = [result for result in results if isinstance(result, FailedPhoto)]
    if failed and len(failed) == len(results):
        raise RoomlensError(f"{failed[0].name} in the store cannot be scored: {failed[0].error}")
    return {"left": len(unscored(store, model))}


@reviews.post("/export")
def export(desk: TheDesk) -> Response:
    files = export_reviews(desk.fresh_store()).files

    def zipped() -> Iterator[bytes]:
        with tempfile.TemporaryFile() as scratch:
            with zipfile.ZipFile(scratch, "w", strict_timestamps=False) as archive:
                for name, content in files.items():
                    archive.writestr(name, content.read_bytes() if isinstance(content, Path) else content)
            scratch.seek(0)
            yield from iter(lambda: scratch.read(2**20), b"")

    return StreamingResponse(zipped(), media_type="application/zip")


@reviews.post("/search")
def search(desk: TheDesk, name: Reviewer, wish: Text) -> Json:
    marks = marks_by_wish(desk.judging.store).get(wish_key(wish), {})
    return {"results": [views.result_card(desk.engine.catalog.home(home), marks, name) for home in desk.ranking(wish)]}


@reviews.get("/home-picture")
def home_picture(desk: TheDesk, home: str, view: int) -> Response:
    found = desk.engine.catalog.home(home)
    if not 0 <= view < len(found.views):
        raise RoomlensError("This home has no such picture.")
    return _picture(desk.engine.catalog.picture(found, found.views[view]))


@reviews.post("/relevance")
def mark_result(
    desk: TheDesk,
    name: Reviewer,
    wish: Text,
    home: Text,
    relevant: Annotated[bool | None, Body()] = None,
    note: Note = "",
) -> None:
    if home not in desk.ranking(wish):
        raise RoomlensError("That home is not among this wish's results. Search again.")
    desk.judging.store.append([Relevance(annotator=name, wish=wish, home=home, relevant=relevant, note=note)])


@reviews.post("/search-report")
def search_report(desk: TheDesk) -> Json:
    marks = marks_by_wish(desk.fresh_store())
    return views.search_report(search_quality(marks, desk.ranking), marks)


def _picture(path: Path) -> Response:
    if not path.is_file():
        raise RoomlensError("The picture's file is missing.")
    return FileResponse(path, headers=PRIVATE_PICTURE)
