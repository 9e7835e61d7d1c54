"""The Photos tab: upload a listing's photos, and get each one's scores and a plan for the gallery."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any

import gradio as gr

import assets
from app.api import shown_as_message
from app.limits import PHOTOS_PER_REQUEST
from app.tabs.photos import cards
from engine.engine import Engine
from engine.photos.decode import SUFFIXES, is_photo_name
from engine.photos.report.export import write_exports
from engine.photos.report.gallery import arrange
from engine.photos.results import PhotoResult, ScoredPhoto
from engine.storage.errors import RoomlensError

Updates = dict[Any, Any]  # component: its new value
Upload = dict[str, str]  # Gradio's own record, which alone has the name as the user knows it
SendToReview = Callable[[gr.Request, Sequence[PhotoResult]], str]


@dataclass
class Session:
    """One visitor's photos so far. Each upload adds to them."""

    photos: list[PhotoResult] = field(default_factory=list)
    previews: dict[Path, str] = field(default_factory=dict)
    is_example: bool = False  # an upload replaces the examples


def build(engine: Engine, send_to_review: SendToReview | None) -> None:
    PhotosTab(engine, send_to_review).listen()


class PhotosTab:
    def __init__(self, engine: Engine, send_to_review: SendToReview | None) -> None:
        self.engine = engine
        self.send_to_review = send_to_review
        self.samples = [
            (path.name, path) for path in sorted(assets.EXAMPLE_PHOTOS.glob("*")) if path.suffix in SUFFIXES
        ]
        self.listing = gr.State(Session())
        # No `file_types`: Gradio would refuse a whole upload for one stray file, without naming it.
        self.drop = gr.File(label="Photos of one listing", file_count="multiple", height=150, elem_id="photo-drop")
        with gr.Row(elem_id="photo-sources"):
            self.folder = gr.UploadButton("Add a folder", file_count="directory", size="md", elem_id="photo-folder")
            self.examples = gr.Button("Try example photos", size="md", visible=bool(self.samples))
            self.clear = gr.Button("Start over", size="md", visible=False)
        self.summary = gr.HTML(cards.introduction(), apply_default_css=False, elem_id="photo-summary")
        with gr.Row(visible=False, elem_id="photo-exports") as self.actions:
            self.downloads = [
                gr.DownloadButton("Scores (CSV)", size="md"),
                gr.DownloadButton("Scores (JSON)", size="md"),
                gr.DownloadButton("Photos in order (zip)", variant="primary", size="md"),
            ]
            self.review = gr.Button("Send to review", size="md", visible=send_to_review is not None)
        self.cards = gr.HTML(
            html_template='<div class="photo-grid">${value}</div>', apply_default_css=False, elem_id="photo-cards"
        )

    def listen(self) -> None:
        buttons = [self.examples, self.clear, self.actions, *self.downloads]
        outputs = [self.listing, self.drop, self.summary, self.cards, *buttons]
        shown: dict[str, Any] = {"outputs": outputs, "api_visibility": "private", "show_progress": "hidden"}
        scoring: dict[str, Any] = shown | {"concurrency_id": "scoring"}
        self.drop.upload(
            self.add_files, [self.listing, self.drop], preprocess=False, trigger_mode="multiple", **scoring
        )
        self.folder.upload(self.add_folder, [self.listing, self.folder], preprocess=False, **scoring)
        self.examples.click(self.show_examples, **scoring)
        self.clear.click(self.start_over, **shown)
        self.review.click(self.send, self.listing, api_visibility="private")

    def add_files(self, listing: Session, uploads: list[Upload] | None) -> Iterator[Updates]:
        paths = [(upload.get("orig_name"), Path(upload["path"])) for upload in uploads or []]
        named = [(name or path.name, path) for name, path in paths]
        yield from self._score(Session() if listing.is_example else listing, named)

    def add_folder(self, listing: Session, uploads: list[Upload] | None) -> Iterator[Updates]:
        photos = [upload for upload in uploads or [] if is_photo_name(Path(Path(upload["path"]).name))]
        if not photos:
            raise gr.Error("That folder has no photos.", print_exception=False)
        yield from self.add_files(listing, photos)

    def show_examples(self) -> Iterator[Updates]:
        yield from self._score(Session(is_example=True), self.samples)

    def start_over(self) -> Updates:
        emptied = {self.listing: Session(), self.summary: cards.introduction(), self.cards: ""}
        return emptied | _showing(False, self.clear, self.actions) | _showing(bool(self.samples), self.examples)

    def send(self, listing: Session, request: gr.Request) -> None:
        if self.send_to_review:
            with shown_as_message():
                gr.Info(self.send_to_review(request, listing.photos))

    def _score(self, listing: Session, photos: list[tuple[str, Path]]) -> Iterator[Updates]:
        if len(listing.photos) + len(photos) > PHOTOS_PER_REQUEST:
            yield {self.drop: None}
            raise gr.Error(
                f"A listing can have {PHOTOS_PER_REQUEST} photos here. For more, use roomlens score.",
                print_exception=False,
            )
        hidden = _showing(False, self.examples, self.clear, self.actions)
        yield hidden | {self.listing: listing, self.drop: None, self.summary: cards.progress(0, len(photos))}
        shown = ""  # only ever appended to, so that Gradio sends just the new card
        try:
            for done, photo in enumerate(self.engine.score(photos), 1):
                listing.photos.append(photo)
                if isinstance(photo, ScoredPhoto):
                    listing.previews[photo.path] = cards.preview(photo.path)
                shown += cards.card(photo, listing.previews)
                yield {self.summary: cards.progress(done, len(photos)), self.cards: shown}
        except (RoomlensError, gr.Error) as error:  # such as a spent GPU quota: keep what was scored
            gr.Warning(escape(str(error)), duration=None)
        yield from self._report(listing)

    def _report(self, listing: Session) -> Iterator[Updates]:
        gallery = arrange(listing.photos)
        report = {self.summary: cards.summary(gallery), self.cards: cards.arranged(gallery, listing.previews)}
        yield report | _showing(True, self.clear)
        with tempfile.TemporaryDirectory() as folder:  # Gradio copies the files to its cache, which it also empties
            try:
                files = write_exports(gallery, Path(folder))
            except RoomlensError as error:
                raise gr.Error("Earlier uploads have expired. Start over to export.", print_exception=False) from error
            yield dict(zip(self.downloads, map(str, files), strict=True)) | _showing(True, self.actions)


def _showing(visible: bool, *components: object) -> Updates:
    return {component: gr.update(visible=visible) for component in components}
