"""The Review tab's HTML that depends on the store. Templates escape every value."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from app import wording
from app.tabs.frontend import Frontend
from engine.homes.home import Home
from engine.photos import labels, traits
from engine.photos.labels import FACILITIES
from engine.photos.results import UNSURE_BELOW
from engine.reviews.agreement import compare_models, confusion, reliability
from engine.reviews.answers import QUESTIONS, tasks_asked
from engine.reviews.dossier import Dossier
from engine.reviews.judging import Judging
from engine.reviews.queue import BLIND_STATUSES
from engine.reviews.records import MAX_NAME, MAX_NOTE, Answers, Judgement, Prediction
from engine.reviews.relevance import DEPTH, Marks, as_typed, search_quality, wish_key
from engine.reviews.store import Store


@dataclass(frozen=True)
class Option:
    """`digit` types it: a number is typed as itself, and any other answer by its place. A sub-facility has a `main`."""

    value: int | str
    label: str
    meaning: str
    digit: int
    main: str = ""


def _options(key: str) -> dict[int | str, Option]:
    meanings = labels.TASKS[QUESTIONS[key].task].values
    groups = {main: facility.subs for main, facility in FACILITIES.items()} if key == "sub" else {"": meanings}
    return {
        value: Option(
            value,
            meanings[value] if key in labels.FACES else labels.readable(value),
            meanings[value],
            value if isinstance(value, int) else place,
            main,
        )
        for main, values in groups.items()
        for place, value in enumerate(values, 1)
    }


def _answering(records: Iterable[Judgement | Prediction], key: str, value: object) -> list[Judgement | Prediction]:
    return [record for record in records if record.answers.get(key) == value]


FRONTEND = Frontend("review")
FRONTEND.templates.filters["answering"] = _answering
FRONTEND.templates.globals.update(
    zip=zip,
    labels=labels,
    traits=traits,
    wording=wording,
    QUESTIONS=QUESTIONS,
    OPTIONS={key: _options(key) for key in QUESTIONS},
    # The tasks that apply, by facility and sub-facility, with "" for none.
    ASKED={
        main: {sub: tasks_asked({"main": main, "sub": sub}) for sub in ("", *facility.subs)}
        for main, facility in FACILITIES.items()
    },
    BLIND_STATUSES=BLIND_STATUSES,
    MAX_NAME=MAX_NAME,
    MAX_NOTE=MAX_NOTE,
    DEPTH=DEPTH,
    UNSURE_BELOW=UNSURE_BELOW,
)


def blind_card(judging: Judging, photo: str, annotator: str) -> str:
    """The template gets nothing but the annotator's own answers. Even a file's name can give the facility away."""
    dossier = judging.store.dossier(photo)
    own = dossier.votes.get(annotator.casefold())
    seen = not judging.is_unseen(dossier, annotator)
    return _card(Dossier(photo), "blind", own, own.answers if own else {}, model=None, seen=seen)


def open_card(judging: Judging, photo: str, annotator: str, settling: bool) -> str:
    """With `settling`, a disputed photo is settled rather than voted on. A settled one always is."""
    dossier, who = judging.store.dossier(photo), annotator.casefold()
    judging.reveal(dossier, annotator)
    model, settlement = dossier.prediction(judging.model), dossier.settlement
    own: Judgement | None
    if settlement or (settling and dossier.consensus.status == "disputed"):
        how, own = "settle", settlement if settlement and settlement.who == who else None
        answers = _unanimous(dossier) | dossier.consensus.standing
    else:
        how, own = "open", dossier.votes.get(who)
        answers = own.answers if own else model.answers if model else {}
    return _card(dossier, how, own, answers, model=model)


def _card(dossier: Dossier, how: str, own: Judgement | None, answers: Answers, **more: object) -> str:
    unanimous = _unanimous(dossier)
    return FRONTEND.render("card.html", dossier=dossier, how=how, own=own, answers=answers, unanimous=unanimous, **more)


def _unanimous(dossier: Dossier) -> Answers:
    """What every voter agrees on needs no settling, even within a disputed task."""
    given = {key: {vote.answers[key] for vote in dossier.votes.values() if key in vote.answers} for key in QUESTIONS}
    return {key: answers.pop() for key, answers in given.items() if len(answers) == 1}


def overview(store: Store, served: str, model: str | None, against: str | None) -> str:
    """`model` is the one in the confusion matrices, and is compared with `against`."""
    dossiers = store.dossiers()
    scored = Counter(name for dossier in dossiers for name in dossier.predictions)
    models = sorted(scored, key=lambda name: (name != served, -scored[name]))
    model = model if model in models else next(iter(models), served)
    others = [name for name in models if name != model]
    compared = [model, *([against] if against in others else others[:1])]
    return FRONTEND.render(
        "agreement.html",
        statuses=Counter(dossier.consensus.status for dossier in dossiers),
        annotators=len({who for dossier in dossiers for who in dossier.votes}),
        damaged=store.journal.damaged,
        unscored=len(dossiers) - scored[served],
        models=models,
        compared=compared,
        reliability={key: reliability(dossiers, key) for key in QUESTIONS},
        disputes=Counter(task for dossier in dossiers for task in dossier.consensus.disputed),
        matrices={key: _matrix(dossiers, key, model) for key in QUESTIONS},
        accuracy=compare_models(dossiers, compared, held_out=True),
    )


def _matrix(dossiers: Sequence[Dossier], key: str, model: str) -> dict[int | str | None, Counter[int | str | None]]:
    """Counts of photos by the people's answer, then the model's. Every answer that either gave has a row."""
    cells = confusion(dossiers, key, model)
    given = [value for value in (*QUESTIONS[key].values, None) if any(value in cell for cell in cells)]
    return {
        row: Counter({answer: len(photos) for (truth, answer), photos in cells.items() if truth == row})
        for row in given
    }


def results(homes: Sequence[Home], marks: Marks, annotator: str) -> str:
    """Without the ranker's own verdicts or other people's marks, which would sway the judge."""
    own = {home: people.get(annotator.casefold()) for home, people in marks.items()}
    return FRONTEND.render("results.html", homes=homes, marks=own)


def search_report(marks: Mapping[str, Marks], rank: Callable[[str], Sequence[str]]) -> str:
    qualities = search_quality(marks, rank)
    measured = {wish_key(quality.wish) for quality in qualities}
    return FRONTEND.render(
        "quality.html",
        qualities=[(quality, marks[wish_key(quality.wish)]) for quality in qualities],
        unmeasured=[as_typed(homes) for wish, homes in marks.items() if wish not in measured],
        precision=fmean(quality.precision for quality in qualities) if qualities else None,
        ndcg=fmean(quality.ndcg for quality in qualities) if qualities else None,
    )
