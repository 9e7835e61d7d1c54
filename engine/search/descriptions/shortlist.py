"""Reading at search time: whatever indexing could not foresee, in the likeliest homes, as far as the budget goes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import inf
from typing import NamedTuple

import numpy as np

from engine.homes.home import Home
from engine.homes.reading import Reading, Statement
from engine.homes.vocabulary.amenities import AMENITIES
from engine.search.budget import Budget, entailment_cost, reading_cost, scanning_cost
from engine.search.descriptions.mentions import (
    NAMED,
    NAMED_IN_DOUBT,
    Mention,
    claim_about,
    claim_of,
    hints_in,
    mentions_in,
    text_of,
    whole_text,
)
from engine.search.descriptions.phrases import PhraseFinder
from engine.search.descriptions.reader import Entail, Pair, questions_in, statements_from, worth_asking
from engine.search.descriptions.subjects import SUBJECTS, narrower, related, telltale, telltales
from engine.storage.errors import SetupError
from engine.wishes.spelling import plain
from engine.wishes.wish import Has, Look

Topic = Has | Look
Heard = dict[int, list[Statement]]  # by the home's position

FIRST_HOMES = 20  # whose sentences are read for mere hints too
# Of the very first homes, a short text is read whole. A long one mostly names what it has.
HOMES_READ_WHOLE, SHORT_TEXT = 5, 300  # characters
REMEMBERED_ANSWERS = 20_000  # so that paging, or removing a chip, asks nothing again
QUESTIONS_PER_STEP = 16  # between two looks at whether the client is still there


class Errand(NamedTuple):
    """Which homes to read, and how. A text without any of the `telltales` has no `mentions`."""

    homes: np.ndarray
    telltales: frozenset[str]
    mentions: Callable[[str], Iterable[Mention]]


class Descriptions:
    """`failure` says why the model could not be loaded, once that has been tried."""

    def __init__(self, homes: Sequence[Home], readings: Sequence[Reading | None], model: Callable[[], Entail]) -> None:
        self._homes, self._model = homes, model
        self._plain = [plain(text_of(home)) for home in homes]
        self.present = np.array([bool(text) for text in self._plain], dtype=bool)
        self._unread = np.array([bool(reading and reading.statements is None) for reading in readings], dtype=bool)
        self._answers: dict[Pair, np.ndarray] = {}
        self.failure = ""

    def read(self, unknown: dict[Topic, np.ndarray], order: np.ndarray, budget: Budget) -> Heard:
        """`unknown` marks the homes of which each topic is unknown. `order` has positions, the likeliest first."""
        heard = self._heard(self._affordable(unknown, order, budget), budget)
        for position, statements in self._heard(self._whole_texts(unknown, order, heard, budget), budget).items():
            heard.setdefault(position, []).extend(statements)
        return heard

    def _heard(self, found_in_homes: Iterable[tuple[int, list[Mention]]], budget: Budget) -> Heard:
        mentions = list(found_in_homes)
        chances = self._ask([pair for _, found in mentions for pair in questions_in(found)], budget)
        heard: Heard = {}
        for position, found in mentions:
            answered = [each for each in found if each.sense or (each.sentence, each.claim) in chances]
            heard.setdefault(position, []).extend(statements_from(answered, chances))
        return heard

    def _affordable(
        self, unknown: dict[Topic, np.ndarray], order: np.ndarray, budget: Budget
    ) -> Iterator[tuple[int, list[Mention]]]:
        is_first = np.zeros_like(self.present)
        is_first[order[:FIRST_HOMES]] = True
        errands = [
            errand
            for topic, homes in unknown.items()
            for errand in self._errands(topic, homes & self.present, is_first)
        ]
        is_wanted = np.any([np.zeros_like(is_first), *(errand.homes for errand in errands)], axis=0)
        for position in order[is_wanted[order]].tolist():
            text = self._plain[position]
            for errand in (errand for errand in errands if errand.homes[position]):
                if not budget.spend(scanning_cost(len(text) * len(errand.telltales))):
                    return
                if not any(run in text for run in errand.telltales):
                    continue
                if not budget.spend(reading_cost(len(text))):
                    return
                found = worth_asking(errand.mentions(text_of(self._homes[position])))
                found = found if len(text) <= SHORT_TEXT else list(map(_without_inferred_cross, found))
                if not budget.spend(_cost_of_asking(found)):
                    return
                yield position, found

    def _whole_texts(
        self, unknown: dict[Topic, np.ndarray], order: np.ndarray, heard: Heard, budget: Budget
    ) -> Iterator[tuple[int, list[Mention]]]:
        """For the topics that the text does not name, and of which nothing has been heard."""
        for position in order[:HOMES_READ_WHOLE].tolist():
            if len(text := text_of(self._homes[position])) > SHORT_TEXT:
                continue
            told = {each.subject for each in (*heard.get(position, ()), *mentions_in(text, SUBJECTS))}
            for topic in (topic for topic, homes in unknown.items() if homes[position]):
                found = [each for each in whole_text(text, *_subject_and_claim(topic)) if each.subject not in told]
                if not budget.spend(_cost_of_asking(found)):
                    return
                yield position, found

    def _errands(self, topic: Topic, homes: np.ndarray, is_first: np.ndarray) -> Iterator[Errand]:
        if isinstance(topic, Look):
            finder = PhraseFinder(topic)
            yield Errand(homes, finder.telltales, finder.mentions)
            return
        subject = SUBJECTS[topic.subject]
        was_indexed = narrower(subject.key) | {subject.key} <= AMENITIES.keys()
        by_name = partial(mentions_in, subjects=related(subject.key))
        yield Errand(homes & self._unread if was_indexed else homes, telltales(subject.key), by_name)
        yield Errand(homes & is_first, frozenset(map(telltale, subject.hints)), partial(hints_in, subject=subject))

    def _ask(self, questions: list[Pair], budget: Budget) -> dict[Pair, np.ndarray]:
        chances = {pair: answer for pair in questions if (answer := self._answers.get(pair)) is not None}
        new = sorted(set(questions) - chances.keys(), key=lambda pair: (len(pair[0]), pair))
        try:
            for start in range(0, 0 if self.failure else len(new), QUESTIONS_PER_STEP):
                budget.check_client()
                step = new[start : start + QUESTIONS_PER_STEP]
                chances |= zip(step, self._model()(step), strict=True)
        except SetupError as error:
            self.failure = str(error)
        if len(self._answers) > REMEMBERED_ANSWERS:
            self._answers = {}
        self._answers.update(chances)
        return chances


def _cost_of_asking(mentions: list[Mention]) -> float:
    return sum(map(entailment_cost, questions_in(mentions)))


def _without_inferred_cross(mention: Mention) -> Mention:
    """In a long text, a double bed in one room says nothing of a king in another."""
    is_named = mention.thresholds in (NAMED, NAMED_IN_DOUBT)
    return mention if is_named else replace(mention, thresholds=mention.thresholds._replace(cross=inf))


def _subject_and_claim(topic: Topic) -> tuple[str, str]:
    if isinstance(topic, Look):
        return topic.text, claim_of(topic.text, topic.describes)
    return topic.subject, claim_about(SUBJECTS[topic.subject], SUBJECTS[topic.subject].name)
