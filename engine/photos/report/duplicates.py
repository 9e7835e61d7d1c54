"""Which photos repeat another, and which of them is the original."""

from collections.abc import Iterable, Sequence

import numpy as np

from engine.photos.report.score import overall_score, serious_flaws
from engine.photos.results import ScoredPhoto
from engine.photos.sketch import Sketch

SAME_SHOT_COSINE = 0.975  # between embeddings: just under it are the same subject from other angles
SHORTLIST = 2  # photos searched for a copy, by each clue, so that the work grows only with the number of photos
# The cosine under which a clue is not worth following.
CLUES = {"embedding": 0.75, "colours": 0.8, "layout": 0.3}
CROPPED_BELOW = 0.96  # of the area: just over what rounding makes of an uncropped copy
MORE_TEXT = 0.2  # in the model's chance of text
MORE_LOST_TONES = 0.015  # just over what saving again does


def find_duplicates(photos: Iterable[ScoredPhoto]) -> dict[ScoredPhoto, ScoredPhoto]:
    """For each photo that repeats another, the one to keep."""
    kept: list[ScoredPhoto] = []
    originals: dict[ScoredPhoto, ScoredPhoto] = {}
    for photo in photos:
        winners = {other: _keeper(other, photo) for other in _shortlist(photo, kept)}
        if earlier := next((other for other, winner in winners.items() if winner is other), None):
            originals[photo] = earlier
            continue
        if copies := [other for other, winner in winners.items() if winner is photo]:
            originals |= {copy: photo for copy, original in originals.items() if original in copies}
            originals |= dict.fromkeys(copies, photo)
            kept = [other for other in kept if other not in copies]
        kept.append(photo)
    return originals


def _shortlist(photo: ScoredPhoto, others: Sequence[ScoredPhoto]) -> list[ScoredPhoto]:
    found = []
    for clue, least in CLUES.items():
        mine = _clue(photo, clue)
        theirs = {other: vector for other in others if (vector := _clue(other, clue)) is not None}
        if mine is not None and theirs:
            candidates, cosines = list(theirs), np.stack(list(theirs.values())) @ mine
            found += [candidates[row] for row in np.argsort(-cosines)[:SHORTLIST] if cosines[row] >= least]
    return found


def _clue(photo: ScoredPhoto, clue: str) -> np.ndarray | None:
    return photo.answer.embedding if clue == "embedding" else getattr(photo.sketch, clue, None)


def _keeper(earlier: ScoredPhoto, later: ScoredPhoto) -> ScoredPhoto | None:
    """None if they are different photos."""
    if earlier.sketch and later.sketch and (leads := _signs_of_original(earlier.sketch, later.sketch)):
        cropped, exposed, larger = leads
        soundness = len(serious_flaws(later)) - len(serious_flaws(earlier))
        text = _beyond(later.answer.chances.get("text", 0) - earlier.answer.chances.get("text", 0), MORE_TEXT)
        return earlier if next(filter(None, (soundness, cropped, text, exposed, larger)), 1) > 0 else later
    one, other = earlier.answer.embedding, later.answer.embedding
    if one is not None and other is not None and one @ other >= SAME_SHOT_COSINE:
        return max(earlier, later, key=overall_score)
    return None


def _signs_of_original(one: Sketch, other: Sketch) -> tuple[float, float, float] | None:
    """By framing, exposure and size: above 0 for `one`, below 0 for `other`. None if neither is cut from the other."""
    one_in_other, other_in_one = other.share_shown_by(one), one.share_shown_by(other)
    if not (one_in_other or other_in_one):
        return None
    framing = _beyond((one_in_other or 1) - (other_in_one or 1), 1 - CROPPED_BELOW)
    return framing, _beyond(other.lost_tones - one.lost_tones, MORE_LOST_TONES), one.pixels - other.pixels


def _beyond(difference: float, noise: float) -> float:
    return difference if abs(difference) > noise else 0
