"""How words are matched against real photos, where no label of the scorer names them."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from engine.homes.home import Home
from engine.search.verdicts.photos import SCORED_SUBJECTS, photos_of
from engine.wishes.wish import SOME, Condition, Has, Look, Pieces, Rooms, Wish

# The lead of a photo's cosine with the phrase over that with a mere home: see `Embedding`. Of the training lets that
# reached 0.06, 77% were labelled as showing the thing, and at 0.07, 92%.
LIKELY_FROM = 0.065
# In standard deviations of the picture score. The first words of a text are all in its wishes anyway.
WHOLE_WEIGHT_PER_WORD, WORDS_WITHOUT_WEIGHT, MOST_WHOLE_WEIGHT = 1.0, 2, 4.0


def pictured(wish: Wish) -> Wish:
    """Real photos, unlike rendered rooms, show what kind of home it is."""
    return replace(wish, picture=wish.label) if wish.kind == "type" and wish.wanted and not wish.picture else wish


def is_likely(wish: Wish, home: Home, fit: float) -> bool:
    """Never a refusal or a count, which no photo shows, nor something that the scorer looked for and is not sure of."""
    photos = photos_of(home)
    scored = SCORED_SUBJECTS if any(view.chances for view in photos) else ()
    return (
        bool(photos) and fit >= LIKELY_FROM and wish.wanted and all(_is_phrase(each, scored) for each in wish.options)
    )


def _is_phrase(condition: Condition | None, scored: Collection[str]) -> bool:
    match condition:
        case Has(subject):
            return subject not in scored
        case Rooms(area=None) | Pieces(every=False):
            return condition.count == SOME and _is_phrase(condition.said, scored)
    return isinstance(condition, Look)


def whole_weight(text: str, wishes: Sequence[Wish]) -> float:
    """What the text as a whole counts for, beside its wishes. The encoder would read "no carpet" as carpet."""
    if not all(wish.wanted for wish in wishes):
        return 0
    return min(WHOLE_WEIGHT_PER_WORD * max(len(text.split()) - WORDS_WITHOUT_WEIGHT, 0), MOST_WHOLE_WEIGHT)
