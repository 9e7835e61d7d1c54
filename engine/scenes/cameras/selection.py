"""From every room's candidate cameras, the few that make a gallery."""

import numpy as np

from engine.homes.vocabulary.tables import LIVING_ROOMS, component
from engine.scenes.cameras.candidates import Candidates, Shot, candidates
from engine.scenes.cameras.quality import contents
from engine.scenes.cameras.sight import Sight
from engine.scenes.scene import Role

COVERED = 0.94  # the share of pieces after which a stray ornament is not worth another picture
PIECE_WORTHS = (1.2, 3.0, 8.0, 25.0)  # of an unseen piece, in points of quality: raised until the home is covered
FIRST_VIEW = 1000  # every room's first picture comes before any room's second
FIRST_VIEW_COVERAGE = 0.15  # of the worth of its new pieces: a room's first picture is chosen for its looks
LARGE_ROOM = 11.0  # square metres: worth a second picture even if the first shows every piece
SECOND_ANGLE_KINDS = 2  # of furniture, or that second picture is of an empty corner
FRESH_TURN = np.radians(55)  # two views this far apart share less than a third of their width
FRESH_STEP = 2  # metres; from this far off the same heading is another picture
FRESH = 2  # points for a new heading, so that it beats a slightly better copy of the last
REPEATED = 8  # points off for a whole frame of furniture that the room's other pictures show
LIVING_ROOM_APPEAL = 4  # points: only a far better picture of another room takes the cover
AREA_APPEAL = 2  # points for each natural logarithm of area, so 1.4 for a room twice the size


def choose_shots(sight: Sight, aspect: float, max_views: int) -> list[Shot]:
    """The few views that together show the most: the cover first, then room by room."""
    scene = sight.scene
    # Beside furnished rooms, a picture of a bare one would pass unknown contents off as none. A GLB is all there is.
    furnished = [room for room in scene.rooms if contents(sight, room) or not scene.pieces or scene.facts is None]
    for rooms, strict in ((furnished, True), (scene.rooms, True), (furnished or scene.rooms, False)):
        if pools := [pool for room in rooms if (pool := candidates(sight, room, aspect, strict))]:
            break
    furniture = sight.roles == Role.FURNITURE.value
    useful = np.array([*(component(part.category) is not None for part in scene.parts), False])
    attempts = []
    for worth in PIECE_WORTHS:
        attempts.append(_take_greedily(pools, furniture, useful, worth, max_views))
        if attempts[-1][0] <= (1 - COVERED) * furniture.sum():
            break
    _, taken = min(attempts, key=lambda attempt: attempt[0])
    ranked = [[(_appeal(pool, i), pool.shot(i)) for i in chosen] for pool, chosen in zip(pools, taken, strict=True)]
    ranked = [sorted(shots, key=lambda pair: -pair[0]) for shots in ranked if shots]
    return [shot for shots in sorted(ranked, key=lambda shots: -shots[0][0]) for _, shot in shots]


def _appeal(pool: Candidates, index: int) -> float:
    """People expect a listing to open on its living room, and on a large room before a small one."""
    living = pool.room.type in LIVING_ROOMS
    return pool.quality[index] + LIVING_ROOM_APPEAL * living + AREA_APPEAL * np.log(pool.room.outline.area)


def _take_greedily(
    pools: list[Candidates], furniture: np.ndarray, useful: np.ndarray, worth: float, max_views: int
) -> tuple[int, list[list[int]]]:
    """How many pieces stay unseen, and the candidates taken from each pool."""
    unseen = furniture.astype(np.float32)
    taken: list[list[int]] = [[] for _ in pools]
    for _ in range(max_views if pools else 0):
        wanted = worth * unseen * (useful | (unseen.sum() > (1 - COVERED) * furniture.sum()))
        gains = [_gains(pool, chosen, pool.shows @ wanted) for pool, chosen in zip(pools, taken, strict=True)]
        best = int(np.argmax([gain.max() for gain in gains]))
        if gains[best].max() == -np.inf:
            break
        taken[best].append(int(gains[best].argmax()))
        unseen *= ~pools[best].shows[taken[best][-1]]
    return int(unseen.sum()), taken


def _gains(pool: Candidates, chosen: list[int], new: np.ndarray) -> np.ndarray:
    """What each candidate would add to the gallery, given the worth of the `new` pieces in it; -inf for nothing."""
    if not chosen and not pool.minor:
        return FIRST_VIEW + pool.quality + FIRST_VIEW_COVERAGE * new
    if not chosen:
        return np.where(new > 0, pool.quality + new, -np.inf)
    turn = np.abs((pool.yaws[:, None] - pool.yaws[chosen] + np.pi) % (2 * np.pi) - np.pi).min(axis=1)
    step = np.linalg.norm(pool.positions[:, None] - pool.positions[chosen], axis=2).min(axis=1)
    furniture = np.flatnonzero(pool.shows[chosen].any(axis=0))
    repeated = np.minimum(pool.share[:, furniture], pool.share[chosen].max(axis=0)[furniture]).sum(axis=1)
    fresh = turn > FRESH_TURN
    second_angle = (
        fresh & (pool.kinds >= SECOND_ANGLE_KINDS) & (len(chosen) == 1 and pool.room.outline.area > LARGE_ROOM)
    )
    adds = (new > 0) & (fresh | (step > FRESH_STEP))
    return np.where(adds | second_angle, pool.quality + new + FRESH * fresh - REPEATED * repeated, -np.inf)
