"""What an annotator does to a photo on the page: judge, settle, skip and undo."""

import contextlib
import threading
from collections.abc import Iterator

from engine.reviews.answers import checked_extras, evidence_that_holds, labels_of
from engine.reviews.dossier import Dossier
from engine.reviews.records import Answers, Extras, Judgement, Skip, Undo, new_id
from engine.reviews.store import Store
from engine.storage.errors import RoomlensError


class SettledError(RoomlensError):
    """The photo has a settlement that the annotator has not seen."""


class Judging:
    """`model` is the served model, whose answers are prefilled. Each action returns the id that `undo` takes.

    The caller may choose that id, as `save_id`. Tries with the same one are then one action, and are undone as one.
    """

    def __init__(self, store: Store, model: str) -> None:
        self.store = store
        self.model = model
        self._revealed: set[tuple[str, str]] = set()
        self._turns: dict[str, threading.Lock] = {}

    def reveal(self, dossier: Dossier, annotator: str) -> None:
        """Note that other answers were shown, so that turning blind mode on afterwards earns no blind judgement."""
        if dossier.predictions or dossier.settlement or dossier.votes.keys() - {annotator.casefold()}:
            self._revealed.add((dossier.id, annotator.casefold()))

    def is_unseen(self, dossier: Dossier, annotator: str) -> bool:
        who = annotator.casefold()
        return (dossier.id, who) not in self._revealed and who not in dossier.informed

    def judge(
        self,
        photo: str,
        annotator: str,
        answers: Answers,
        note: str = "",
        blind: bool = False,
        extras: Extras | None = None,
        save_id: str = "",
    ) -> str:
        labels_of(answers)  # refuses what cannot be
        with self._turn(photo, annotator, save_id) as dossier:
            if not blind:  # a blind vote still counts in alpha
                _check_settlement(dossier, seen=None)
            earlier = dossier.votes.get(annotator.casefold())
            # The form starts from the annotator's own earlier answers, if any, and only otherwise from the model's.
            shown = None if blind or earlier else dossier.prediction(self.model)
            judgement = Judgement(
                id=save_id or new_id(),
                photo=photo,
                annotator=annotator,
                answers=answers,
                blind=blind and self.is_unseen(dossier, annotator),
                model=shown.model if shown else None,
                prefilled=shown.answers if shown else {},
                evidence=evidence_that_holds(earlier.evidence, answers) if earlier else {},
                extras=checked_extras(extras or {}),
                note=note,
            )
            return self._save(judgement)

    def settle(
        self,
        photo: str,
        annotator: str,
        answers: Answers,
        note: str = "",
        replacing: str | None = None,
        extras: Extras | None = None,
        save_id: str = "",
    ) -> str:
        """`replacing` is the id of the settlement that the annotator has seen, and means to overrule."""
        labels_of(answers)  # refuses what cannot be
        self.store.refresh()  # another server may have settled it
        with self._turn(photo, annotator, save_id) as dossier:
            _check_settlement(dossier, replacing)
            if dossier.consensus.status not in ("disputed", "settled"):
                raise RoomlensError("This photo is no longer disputed, so there is nothing to settle.")
            settlement = Judgement(
                id=save_id or new_id(),
                photo=photo,
                annotator=annotator,
                answers=answers,
                source="settled",
                extras=checked_extras(extras or {}),
                note=note,
            )
            return self._save(settlement)

    def skip(self, photo: str, annotator: str, save_id: str = "") -> str:
        with self._turn(photo, annotator, save_id):
            return self._save(Skip(id=save_id or new_id(), photo=photo, annotator=annotator))

    def undo(self, photo: str, annotator: str, target: str) -> None:
        """A `target` that is not there is undone too: its request may still be on the way."""
        with self._turn(photo, annotator, target) as dossier:
            if target not in dossier.undone:
                self._save(Undo(photo=photo, annotator=annotator, target=target))

    @contextlib.contextmanager
    def _turn(self, photo: str, annotator: str, save_id: str) -> Iterator[Dossier]:
        """One person at a time gets the photo, as it is without their earlier tries at this save."""
        if not self.store.picture(self.store.dossier(photo).id).exists():
            self.store.refresh()  # another process has removed it, and no note on it may be written now
        with self._turns.setdefault(photo, threading.Lock()):
            dossier = self.store.dossier(photo)
            tried = dossier.records.get(save_id)
            if tried and not (isinstance(tried, Judgement | Skip) and tried.who == annotator.casefold()):
                raise RoomlensError("You can change only your own judgements.")
            yield dossier.without(save_id)

    def _save(self, record: Judgement | Skip | Undo) -> str:
        dossier = self.store.dossier(record.photo)
        if record.id in dossier.undone:
            raise RoomlensError("This save was undone before it arrived.")
        if dossier.records.get(record.id) != record:
            self.store.append([record])
        return record.id


def _check_settlement(dossier: Dossier, seen: str | None) -> None:
    if dossier.settlement and dossier.settlement.id != seen:
        raise SettledError(f"{dossier.settlement.annotator} has settled this photo, so your answers were not saved.")
