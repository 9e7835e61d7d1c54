"""One photo's history, and the present state that follows from it."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from engine.reviews.consensus import Consensus, consensus_of, pooled_extras
from engine.reviews.records import (
    Answers,
    Extras,
    Judgement,
    Photo,
    PhotoRecord,
    Prediction,
    Removal,
    Skip,
    Split,
    SplitChoice,
    Undo,
)


@dataclass(frozen=True)
class Dossier:
    """Never changed, only replaced by `including`, so its cached views need no lock and cannot go stale."""

    id: str
    history: tuple[tuple[datetime, PhotoRecord], ...] = ()

    def including(self, time: datetime, record: PhotoRecord) -> "Dossier":
        history = sorted((*self.history, (time, record)), key=lambda event: event[0])
        removals = [at for at, (_, each) in enumerate(history) if isinstance(each, Removal)]
        return Dossier(self.id, tuple(history[max(removals, default=0) :]))

    def without(self, record_id: str) -> "Dossier":
        return Dossier(self.id, tuple(event for event in self.history if event[1].id != record_id))

    def live[Kind](self, kind: type[Kind]) -> list[Kind]:
        """The records of this kind that were not undone, oldest first."""
        return [record for record in self.records.values() if isinstance(record, kind) and record.id not in self.undone]

    @cached_property
    def records(self) -> dict[str, PhotoRecord]:
        """The last try at each save, by its id."""
        return {record.id: record for _, record in self.history}

    @cached_property
    def removed(self) -> bool:
        return bool(self.live(Removal)) and not self.live(Photo)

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
    def blind_votes(self) -> dict[str, Answers]:
        """Each person's latest blind answers, even if they changed their mind once they saw others."""
        votes: dict[str, Answers] = {}
        for judgement in self.live(Judgement):
            if judgement.blind:
                kept = {key: answer for key, answer in votes.get(judgement.who, {}).items() if key in judgement.answers}
                votes[judgement.who] = kept | judgement.blind_answers
        return votes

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

    @cached_property
    def extras(self) -> Extras:
        """Those that stand. They never make a photo disputed."""
        settled = self.settlement.extras if self.settlement else {}
        return pooled_extras([judgement.extras for judgement in self.votes.values()]) | settled
