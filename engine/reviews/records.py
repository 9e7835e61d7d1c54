"""Everything that a review store holds. Records are only ever added; the present state is read off them."""

import unicodedata
import uuid
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from engine.storage.errors import RoomlensError

MAX_NAME = 60
MAX_NOTE = 2000

PhotoId = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]  # SHA-256 of the file as it arrived
Answers = dict[str, int | str]  # see engine.reviews.answers
Split = Literal["train", "val"]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str = Field(default_factory=lambda: uuid.uuid4().hex)


class Photo(Record):
    """`stored` is the SHA-256 of the store's upright copy, so that an exported photo is known when it comes back."""

    kind: Literal["photo"] = "photo"
    photo: PhotoId
    stored: PhotoId
    name: str


class Prediction(Record):
    """`confidence` is by task."""

    kind: Literal["prediction"] = "prediction"
    photo: PhotoId
    model: str
    answers: Answers
    confidence: dict[str, float]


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
    note: str = ""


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


PhotoRecord = Photo | Prediction | SplitChoice | Judgement | Skip | Undo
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
