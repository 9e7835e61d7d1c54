"""What an annotator does to a photo on the page: judge, settle, skip and undo."""

from engine.reviews.answers import labels_of
from engine.reviews.dossier import Dossier
from engine.reviews.records import Answers, Judgement, Skip, Undo
from engine.reviews.store import Store
from engine.storage.errors import RoomlensError


class Judging:
    """`model` is the served model, whose answers are prefilled. Each method returns the id that `undo` takes."""

    def __init__(self, store: Store, model: str) -> None:
        self.store = store
        self.model = model
        self._revealed: set[tuple[str, str]] = set()

    def reveal(self, dossier: Dossier, annotator: str) -> None:
        """Note that other answers were shown, so that turning blind mode on afterwards earns no blind judgement."""
        if dossier.predictions or dossier.settlement or dossier.votes.keys() - {annotator.casefold()}:
            self._revealed.add((dossier.id, annotator.casefold()))

    def is_unseen(self, dossier: Dossier, annotator: str) -> bool:
        who = annotator.casefold()
        return (dossier.id, who) not in self._revealed and who not in dossier.informed

    def judge(self, photo: str, annotator: str, answers: Answers, note: str = "", blind: bool = False) -> str:
        dossier = self.store.dossier(photo)
        labels_of(answers)  # refuses what cannot be
        # The form starts from the annotator's own earlier answers, if any, and only otherwise from the model's.
        shown = None if blind or annotator.casefold() in dossier.votes else dossier.prediction(self.model)
        return self._save(
            Judgement(
                photo=photo,
                annotator=annotator,
                answers=answers,
                blind=blind and self.is_unseen(dossier, annotator),
                model=shown.model if shown else None,
                prefilled=shown.answers if shown else {},
                note=note,
            )
        )

    def settle(self, photo: str, annotator: str, answers: Answers, note: str = "") -> str:
        if self.store.dossier(photo).consensus.status not in ("disputed", "settled"):
            raise RoomlensError("This photo is no longer disputed, so there is nothing to settle.")
        labels_of(answers)  # refuses what cannot be
        return self._save(Judgement(photo=photo, annotator=annotator, answers=answers, source="settled", note=note))

    def skip(self, photo: str, annotator: str) -> str:
        return self._save(Skip(photo=self.store.dossier(photo).id, annotator=annotator))

    def undo(self, photo: str, annotator: str, target: str) -> str:
        actions = (record for _, record in self.store.dossier(photo).history if isinstance(record, Judgement | Skip))
        if not any(action.id == target and action.who == annotator.casefold() for action in actions):
            raise RoomlensError("You can undo only your own judgements.")
        return self._save(Undo(photo=photo, annotator=annotator, target=target))

    def _save(self, record: Judgement | Skip | Undo) -> str:
        self.store.append([record])
        return record.id
