"""One photo's history, and the present state that follows from it."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import TypeVar

from engine.reviews.consensus import Consensus, consensus_of
from engine.reviews.records import Judgement, Photo, PhotoRecord, Prediction, Skip, Split, SplitChoice, Undo

Kind = TypeVar("Kind")


@dataclass(frozen=True)
class Dossier:
    """Never changed, only replaced by `including`, so its cached views need no lock and cannot go stale."""

    id: str
    history: tuple[tuple[datetime, PhotoRecord], ...] = ()

    def including(self, time: datetime, record: PhotoRecord) -> "Dossier":
        return Dossier(self.id, tuple(sorted((*self.history, (time, record)), key=lambda event: event[0])))

    def live(self, kind: type[Kind]) -> list[Kind]:
        """The records of this kind that were not undone, oldest first."""
        return [record for _, record in self.history if isinstance(record, kind) and record.id not in self.undone]

    @cached_property
    def undone(self) -> set[str]:
        return {record.target for _, record in self.history if isinstance(record, Undo)}

    @cached_property
    def name(self) -> str:
        return next((photo.name for photo in self.live(Photo)), self.id[:12])

    @cached_property
    def split(self) -> Split | None:
        return next((choice.split for choice in self.live(SplitChoice)), None)

    @cached_property
    def predictions(self) -> dict[str, Prediction]:
        return {prediction.model: prediction for prediction in self.live(Prediction)}

    def prediction(self, served: str) -> Prediction | None:
        """The served model's, or else that of the last model to see this photo."""
        return self.predictions.get(served) or next(reversed(self.predictions.values()), None)

    @cached_property
    def votes(self) -> dict[str, Judgement]:
        """Each person's latest judgement."""
        return {judgement.who: judgement for judgement in self.live(Judgement) if judgement.source != "settled"}

    @cached_property
    def blind_votes(self) -> dict[str, Judgement]:
        """Each person's latest blind judgement, even if they changed their mind once they saw other answers."""
        return {judgement.who: judgement for judgement in self.live(Judgement) if judgement.blind}

    @cached_property
    def settlement(self) -> Judgement | None:
        return next((each for each in reversed(self.live(Judgement)) if each.source == "settled"), None)

    @cached_property
    def skipped_by(self) -> set[str]:
        return {skip.who for skip in self.live(Skip)} - set(self.votes)

    @cached_property
    def informed(self) -> set[str]:
        """Who has judged it with other answers in sight. Undoing does not make them forget."""
        return {record.who for _, record in self.history if isinstance(record, Judgement) and not record.blind}

    @cached_property
    def consensus(self) -> Consensus:
        votes = [judgement.answers for judgement in self.votes.values()]
        return consensus_of(votes, self.settlement.answers if self.settlement else None)
