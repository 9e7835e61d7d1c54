"""Everything that a review store holds. The present state is read off the records, which only a removal takes away."""

import unicodedata
import uuid
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from engine.storage.errors import RoomlensError

MAX_NAME = 60
MAX_NOTE = 2000

PhotoId = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]  # SHA-256 of the file as it arrived
Answers = dict[str, int | str]  # see engine.reviews.answers
Extras = dict[str, int | list[str]]  # appeal, flaws and features, as far as they are known
Split = Literal["train", "val"]


def new_id() -> str:
    return uuid.uuid4().hex


class Record(BaseModel):
    """A later record with the same `id` is another try at the same save, and takes this one's place."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str = Field(default_factory=new_id)


class Photo(Record):
    """`stored` is the SHA-256 of the store's upright copy, so that an exported photo is known when it comes back.

    `pixels` is that of the decoded picture, which files share if only their metadata differs. Version 1 has none.
    """

    kind: Literal["photo"] = "photo"
    photo: PhotoId
    stored: PhotoId
    pixels: PhotoId | None = None
    name: str


class Removal(Record):
    """All that is left of a removed photo. It tells processes that have the store open to forget the rest."""

    kind: Literal["removal"] = "removal"
    photo: PhotoId


class Prediction(Record):
    """`confidence` is by task."""

    kind: Literal["prediction"] = "prediction"
    photo: PhotoId
    model: str
    answers: Answers
    confidence: dict[str, float]
    extras: Extras = {}


class SplitChoice(Record):
    kind: Literal["split"] = "split"
    photo: PhotoId
    split: Split


class Action(Record):
    """What a person did. Names that differ only in letter case are one person."""

    annotator: str

    @property
    def who(self) -> str:
        return self.annotator.casefold()


class Origin(BaseModel):
    """The row that a judgement was imported from: the file's name, its filled cells, and its author in Label Studio."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    file: str
    cells: dict[str, Any]
    author: str = ""


class Judgement(Action):
    """One person's answers for a photo. Their next judgement of it takes this one's place.

    `prefilled` is what `model` had filled in, if anything. A `settled` judgement is no vote: it decides.
    """

    kind: Literal["judgement"] = "judgement"
    photo: PhotoId
    answers: Answers
    source: Literal["page", "import", "settled"] = "page"
    blind: bool = False
    model: str | None = None
    prefilled: Answers = {}
    evidence: dict[str, Any] = {}
    extras: Extras = {}
    note: str = ""
    origin: Origin | None = None

    @property
    def blind_answers(self) -> Answers:
        """An imported row makes only its own answers blind, not those that it carried over."""
        given = self.origin.cells if self.origin else self.answers
        return {key: answer for key, answer in self.answers.items() if self.blind and given.get(key) == answer}


class Skip(Action):
    kind: Literal["skip"] = "skip"
    photo: PhotoId


class Undo(Action):
    kind: Literal["undo"] = "undo"
    photo: PhotoId
    target: str


class Relevance(Action):
    """Whether `home` answers `wish`. None takes an earlier mark back."""

    kind: Literal["relevance"] = "relevance"
    wish: str
    home: str
    relevant: bool | None
    note: str = ""


PhotoRecord = Photo | Removal | Prediction | SplitChoice | Judgement | Skip | Undo
AnyRecord = PhotoRecord | Relevance


class Transaction(BaseModel):
    """One file of the journal: records that were saved together or not at all."""

    version: int
    time: AwareDatetime
    records: list[Annotated[AnyRecord, Field(discriminator="kind")]]


def annotator_name(typed: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    if not 0 < len(name) <= MAX_NAME or not name.isprintable():
        raise RoomlensError(f"A reviewer's name must be 1 to {MAX_NAME} printable characters.")
    return name
