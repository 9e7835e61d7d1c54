"""The few changes that would do most for a listing."""

from collections import Counter, defaultdict

from engine.homes.description import listed
from engine.photos.report.advice import fixes, sentence
from engine.photos.report.gallery import BY_CHOICE, Gallery

CHANGES_SHOWN = 3
PHOTOS_NAMED = 6
# On the scale of a fix's gain, where 1 is a whole photo's score.
GAIN_OF_A_COVER = 10.0
GAIN_OF_AN_AREA = 1.0
GAIN_OF_LEAVING_OUT = 0.25
COVER_WEIGHT = 3  # most guests see nothing else


def most_useful_changes(gallery: Gallery) -> list[str]:
    gains = Counter(_of_the_photos(gallery) | _of_the_listing(gallery))
    return [sentence(change) for change, _ in gains.most_common(CHANGES_SHOWN)]


def _of_the_listing(gallery: Gallery) -> dict[str, float]:
    gains = {}
    if not gallery.cover:
        gains["take a cover photo: the building or its best room, bright, sharp and level"] = GAIN_OF_A_COVER
    if missing := gallery.missing:
        gains[f"add {'photos' if missing[1:] else 'a photo'} of {listed(missing)}"] = GAIN_OF_AN_AREA * len(missing)
    if count := sum(why.reason != BY_CHOICE for why in gallery.left_out.values()):
        unwanted = "the photo" if count == 1 else f"the {count} photos"
        gains[f"take down {unwanted} that this report leaves out"] = GAIN_OF_LEAVING_OUT * count
    return gains


def _of_the_photos(gallery: Gallery) -> dict[str, float]:
    """An action that several photos need is one change."""
    gains: dict[str, dict[int, float]] = defaultdict(dict)
    for position, photo in enumerate(gallery.ordered, 1):
        for fix in fixes(photo):
            gains[fix.advice.action][position] = fix.gain * (COVER_WEIGHT if photo is gallery.cover else 1)
    return {
        f"{_photos(list(by_position), len(gallery.ordered))}: {action}": sum(by_position.values())
        for action, by_position in gains.items()
    }


def _photos(positions: list[int], total: int) -> str:
    if len(positions) == 1:
        return f"photo {positions[0]}"
    if len(positions) == total:
        return "every photo"
    named, more = [str(position) for position in positions[:PHOTOS_NAMED]], len(positions[PHOTOS_NAMED:])
    return f"photos {listed([*named, f'{more} more'] if more else named)}"
