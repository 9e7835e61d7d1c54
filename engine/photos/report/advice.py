"""What to change about one photo. It gets at most one change of framing, so no two tips pull against each other."""

from dataclasses import dataclass

from engine.photos.flaws import MIN_LONG_SIDE
from engine.photos.labels import AA
from engine.photos.places import IRRELEVANT
from engine.photos.report.axes import Advice, Rating, rate
from engine.photos.report.score import APPEAL_WEIGHT, appeal_merit, caveats, cost_of, serious_flaws
from engine.photos.results import ScoredPhoto

PLAIN_BELOW, APPEALING_FROM = 3.25, 4.0
# The merit up to which an axis is worth another shot. It must be lower if the photo appeals, if the model is unsure,
# and for affordance, where one kind short of the usual is no fault.
WORTH_A_TIP, ALWAYS_WORTH_A_TIP = 0.75, 0.5

CURES = {
    "dark": Advice("it is too dark", "shoot again by day, with any lights on"),
    "glare": Advice("it is washed out by light", "shoot with the sun or the window behind you"),
    "blurred": Advice("it is blurred", "shoot again with the camera steady and in focus"),
    "tilted": Advice("it is not level", "straighten the picture, so that walls stand upright"),
    "sideways": Advice("it is on its side or upside down", "turn the picture the right way up"),
    "text": Advice("text or a logo is laid over it", "use a copy with no text or logo"),
    "people": Advice("people are in view", "shoot again with nobody in view"),
    "cluttered": Advice("it looks untidy", "clear away loose things and shoot again"),
    "tiny": Advice(f"it is under {MIN_LONG_SIDE} pixels across", "upload the full-size original"),
}
PLAIN = Advice("it looks plain", "shoot again in soft daylight, with the camera level and the scene tidy")
NO_PROPERTY = (
    "It shows no room, facility or building. If it is your view, take it with the window or terrace in the frame."
)


@dataclass(frozen=True)
class Fix:
    advice: Advice
    gain: float  # roughly the share of a full score that it would win
    unsure: bool = False

    def __str__(self) -> str:
        finding = f"it seems that {self.advice.finding}" if self.unsure else self.advice.finding
        return sentence(f"{finding}: {self.advice.action}")


def fixes(photo: ScoredPhoto) -> list[Fix]:
    """Most useful first. A serious flaw misleads the model about the framing too, so then only flaws are spoken of."""
    found = [Fix(CURES[flaw], cost_of(flaw)) for flaw in photo.flaws]
    if not serious_flaws(photo) and (fix := _reframing(photo) or _restyling(photo)):
        found.append(fix)
    return sorted(found, key=lambda fix: -fix.gain)


def tip(photo: ScoredPhoto) -> str:
    if photo.labels.main == IRRELEVANT and not serious_flaws(photo):
        return NO_PROPERTY
    praise = "Well framed, as far as this model can tell." if caveats(photo) else "A good photo: keep it as it is."
    return " ".join(map(str, fixes(photo))) or praise


def sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."


def _reframing(photo: ScoredPhoto) -> Fix | None:
    ratings = rate(photo.labels)
    for rating in sorted(ratings, key=lambda rating: rating.merit):
        if rating.advice and _is_worth_saying(rating, photo):
            gain = (1 - rating.merit) / len(ratings)
            return Fix(rating.advice, gain, unsure=rating.axis in photo.doubtful)
    return None


def _is_worth_saying(rating: Rating, photo: ScoredPhoto) -> bool:
    appeal = photo.answer.appeal or PLAIN_BELOW
    appealing = appeal >= APPEALING_FROM
    # What is usual depends on the place, and more things would spoil a photo that appeals or is cluttered.
    if rating.axis == AA and (photo.unsure or appealing or "cluttered" in photo.flaws):
        return False
    spared = appealing or rating.axis == AA or (rating.axis in photo.doubtful and appeal >= PLAIN_BELOW)
    return rating.merit <= (ALWAYS_WORTH_A_TIP if spared else WORTH_A_TIP)


def _restyling(photo: ScoredPhoto) -> Fix | None:
    """For a plain photo whose flaws do not already say why."""
    appeal = photo.answer.appeal
    if appeal is None or appeal >= PLAIN_BELOW or set(photo.flaws) - {"tiny"}:
        return None
    return Fix(PLAIN, APPEAL_WEIGHT * (appeal_merit(APPEALING_FROM) - appeal_merit(appeal)))
