"""What search tells people when it has less to show than they hoped for."""

from collections.abc import Iterator, Sequence

from engine.search.results import Results
from engine.wishes.wish import Wish

EXAMPLE = "such as “2 bedrooms, a balcony, no leather”"
NO_WISH = f"Say what the home should have, {EXAMPLE}."
NOT_ENGLISH = f"Search understands English only. Try words {EXAMPLE}."
BY_PICTURES_ALONE = (
    "Search checks wishes in English only, so your words were just matched against the pictures. "
    "Any numbers, prices or refusals among them were not applied."
)
ALL_REMOVED = "Every wish has been removed. Search again to bring them back."
CAPPED = "To stay quick, this search read only the likeliest descriptions and matched only the first looks."
UNREAD = "Descriptions could not be read, because their model did not load."
MOST_QUOTED = 3


def notice(results: Results, pictured: Sequence[Wish], unread: bool) -> str:
    """`pictured` are the wishes that were matched against the pictures."""
    return " ".join([*_on_matches(results, pictured), *[CAPPED] * results.capped, *[UNREAD] * unread])


def _on_matches(results: Results, pictured: Sequence[Wish]) -> Iterator[str]:
    wishes, unchecked = results.wishes, results.unchecked
    if not results.total and any(wish.must and wish not in unchecked for wish in wishes):
        yield "No home meets all the must-haves."
        return
    if wishes and not results.full_matches:
        yield f"No home is known to meet {'every' if len(wishes) > 1 else 'this'} wish."
    if musts := [wish for wish in unchecked if wish.must]:
        yield f"Nothing here can confirm {_quoted(musts)}, which you must have: ask before you choose."
    if others := [wish for wish in unchecked if not (wish.must or wish in pictured)]:
        yield f"Nothing here can confirm {_quoted(others)}."
    if ordering := [wish for wish in unchecked if wish in pictured]:
        yield f"Homes are ordered by how well their pictures fit {_quoted(ordering)}."
    elif results.hits and len(unchecked) < len(wishes) and not results.full_matches:
        yield "These come closest."


def _quoted(wishes: Sequence[Wish]) -> str:
    return ", ".join(f"“{wish.label}”" for wish in wishes[:MOST_QUOTED]) + " and more" * (len(wishes) > MOST_QUOTED)
