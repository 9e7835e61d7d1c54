"""The Review tab's own HTTP routes. Pictures go from the store to a signed-in browser, never through Gradio's cache."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import unquote

from fastapi import APIRouter, Body, Depends, FastAPI, Request, Response
from fastapi.responses import FileResponse, JSONResponse, RedirectResponse, StreamingResponse
from pydantic import BaseModel, Field
from starlette.routing import Mount

from app.access import LockedError, Refusal
from app.tabs.frontend import ROUTES_PREFIX
from app.tabs.review import views
from app.tabs.review.desk import Desk
from engine.photos.results import FailedPhoto
from engine.reviews.agreement import confusion
from engine.reviews.exchange.export import export_reviews
from engine.reviews.intake import score_stored, unscored
from engine.reviews.judging import SettledError
from engine.reviews.queue import Selection, queue
from engine.reviews.records import MAX_NOTE, Answers, Extras, Relevance
from engine.reviews.relevance import marks_by_wish, wish_key
from engine.reviews.store import NoSuchPhotoError, StoreError
from engine.storage.errors import RoomlensError

PATH = f"{ROUTES_PREFIX}/review"
PAGE = "../../?tab=review"  # from a route under PATH; relative, so that it holds behind any proxy
ZIP_NAME = "roomlens-reviews.zip"
MAX_BODY_BYTES = 256 * 1024
PRIVATE_PICTURE = {"Cache-Control": "private, max-age=600", "Vary": "Cookie", "X-Content-Type-Options": "nosniff"}
STATUSES: dict[type, int] = {SettledError: 409, NoSuchPhotoError: 410, StoreError: 503}

Json = dict[str, Any]


async def _desk(request: Request) -> Desk:
    return request.app.state.desk


async def _reviewer(request: Request) -> str:
    """A browser's tabs share one sign-in, so each says whose name it shows."""
    name = request.app.state.desk.gate.reviewer(request)
    shown = unquote(request.headers.get("x-reviewer", "")) or name
    if shown.casefold() != name.casefold():
        raise Refusal(412, f"Another tab has signed in as {name}, so nothing was done as {shown}.")
    return name


TheDesk = Annotated[Desk, Depends(_desk)]
Reviewer = Annotated[str, Depends(_reviewer)]
Text = Annotated[str, Body(embed=True)]
SAVE_ID = "^([0-9a-f]{32})?$"  # the page chooses it, and sends it again when it tries again


class Verdict(BaseModel):
    """The form of one photo. `replacing` is the settlement that its card showed."""

    answers: Answers
    extras: Extras = {}
    note: str = Field("", max_length=MAX_NOTE)
    how: Literal["open", "blind", "settle"] = "open"
    replacing: str | None = None
    id: str = Field("", pattern=SAVE_ID)


door = APIRouter()
reviews = APIRouter(dependencies=[Depends(_reviewer)])  # no route here runs for someone who is not signed in


def mount(desk: Desk) -> Mount:
    api = FastAPI(openapi_url=None, exception_handlers={RoomlensError: _explain})
    api.state.desk = desk
    api.include_router(door)
    api.include_router(reviews)
    return Mount(PATH, api, max_body_size=MAX_BODY_BYTES)


async def _explain(_: Request, error: Exception) -> Response:
    status = error.status if isinstance(error, Refusal) else STATUSES.get(type(error), 400)
    return JSONResponse({"detail": str(error)}, status)


@door.post("/session")
def session(request: Request, desk: TheDesk) -> Json:
    try:
        return {"mode": desk.gate.access.mode, "name": desk.gate.reviewer(request)}
    except LockedError:
        return {"mode": "locked"}
    except Refusal as refusal:
        return {"mode": desk.gate.access.mode} if refusal.status == 401 else {"mode": "off", "reason": str(refusal)}


@door.get("/unlock")
def follow_link(request: Request, desk: TheDesk, token: str = "") -> Response:
    """The redirect takes the token out of the address. After a wrong one, the tab says where the right one is."""
    response = RedirectResponse(PAGE, 303)
    with contextlib.suppress(Refusal):
        response.headers["Set-Cookie"] = desk.gate.unlock(request, token)
    return response


@door.post("/unlock")
def unlock(request: Request, response: Response, desk: TheDesk, link: Text) -> None:
    """For a pasted link, or its token alone."""
    response.headers["Set-Cookie"] = desk.gate.unlock(request, unquote(link.strip().rpartition("?token=")[2]))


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
def photo_card(
    desk: TheDesk,
    name: Reviewer,
    photo: str,
    blind: Annotated[bool, Body()],
    settling: Annotated[bool, Body()] = False,
) -> Json:
    if blind:
        return {"html": views.blind_card(desk.judging, photo, name)}
    return {"html": views.open_card(desk.judging, photo, name, settling)}


@reviews.get("/photos/{photo}/picture")
def photo_picture(desk: TheDesk, photo: str) -> Response:
    store = desk.judging.store
    return _picture(store.picture(store.dossier(photo).id))


@reviews.post("/photos/{photo}/judge")
def judge(desk: TheDesk, name: Reviewer, photo: str, verdict: Verdict) -> Json:
    answers, note, extras = verdict.answers, verdict.note, verdict.extras
    if verdict.how == "settle":
        return {"id": desk.judging.settle(photo, name, answers, note, verdict.replacing, extras, verdict.id)}
    return {"id": desk.judging.judge(photo, name, answers, note, verdict.how == "blind", extras, verdict.id)}


@reviews.post("/photos/{photo}/skip")
def skip(desk: TheDesk, name: Reviewer, photo: str, id: Annotated[str, Body(embed=True, pattern=SAVE_ID)]) -> Json:
    return {"id": desk.judging.skip(photo, name, id)}


@reviews.post("/photos/{photo}/undo")
def undo(desk: TheDesk, name: Reviewer, photo: str, target: Annotated[str, Body(embed=True, pattern=SAVE_ID)]) -> None:
    desk.judging.undo(photo, name, target)


@reviews.post("/photos/{photo}/remove")
def remove(desk: TheDesk, photo: str) -> None:
    desk.judging.store.remove(photo)


@reviews.post("/overview")
def overview(
    desk: TheDesk, model: Annotated[str | None, Body()] = None, against: Annotated[str | None, Body()] = None
) -> Json:
    return {"html": views.overview(desk.fresh_store(), desk.judging.model, model, against)}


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
    store, model = desk.fresh_store(), desk.judging.model
    failure = None
    for result in score_stored(store, unscored(store, model), desk.engine.score, model):
        if not isinstance(result, FailedPhoto):  # its whole batch is saved
            return {"left": len(unscored(store, model))}
        failure = failure or result
    if failure:
        raise RoomlensError(f"{failure.name} in the store cannot be scored: {failure.error}")
    return {"left": 0}


@reviews.post("/export")
def export(desk: TheDesk) -> Response:
    found = export_reviews(desk.fresh_store())
    if not (found.train or found.val or found.wishes):
        raise RoomlensError(f"No photo is ready to export. {found.left_out or 'Judge some first.'}")
    with contextlib.ExitStack() as stack:
        scratch = stack.enter_context(tempfile.TemporaryFile())
        found.zip_into(scratch)
        stack.pop_all()  # from here on, sending closes it

    def chunks() -> Iterator[bytes]:
        with scratch:
            scratch.seek(0)
            yield from iter(lambda: scratch.read(2**20), b"")

    headers = {"X-File-Name": ZIP_NAME, "X-Summary": f"{found.summary(ZIP_NAME)} {found.left_out}".strip()}
    return StreamingResponse(chunks(), headers=headers, media_type="application/zip")


@reviews.post("/search")
def search(desk: TheDesk, name: Reviewer, wish: Text) -> Json:
    homes = [desk.engine.catalog.home(home) for home in desk.ranking(wish)]
    return {"html": views.results(homes, marks_by_wish(desk.judging.store).get(wish_key(wish), {}), name)}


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
    note: Annotated[str, Body(max_length=MAX_NOTE)] = "",
) -> None:
    if home not in desk.ranking(wish):
        raise RoomlensError("That home is not among this wish's results. Search again.")
    store = desk.judging.store
    earlier = marks_by_wish(store).get(wish_key(wish), {}).get(home, {}).get(name.casefold())
    if not earlier or (earlier.relevant, earlier.note) != (relevant, note):
        store.append([Relevance(annotator=name, wish=wish, home=home, relevant=relevant, note=note)])


@reviews.post("/search-report")
def search_report(desk: TheDesk) -> Json:
    return {"html": views.search_report(marks_by_wish(desk.fresh_store()), desk.ranking)}


def _picture(path: Path) -> Response:
    if not path.is_file():
        raise RoomlensError("The picture's file is missing.")
    return FileResponse(path, headers=PRIVATE_PICTURE)
