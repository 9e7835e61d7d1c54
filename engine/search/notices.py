"""What search tells people when it has less to show than they hoped for."""

from collections.abc import Mapping, Sequence

from engine.wishes.wish import Wish

EXAMPLE = "such as “2 bedrooms, a balcony, no leather”"
NO_WISH = f"Say what the home should have, {EXAMPLE}."
NOT_ENGLISH = f"Search understands English only. Try words {EXAMPLE}."
ALL_REMOVED = "Every wish has been removed. Search again to bring them back."
MOST_QUOTED = 3


def notice(wishes: Sequence[Wish], full: int, total: int, has_pictures: bool, synonyms: Mapping[str, str]) -> str:
    looks = [f"“{wish.label}”" for wish in wishes if wish.kind == "look"]
    quoted = ", ".join(looks[:MOST_QUOTED]) + " and more" * (len(looks) > MOST_QUOTED)
    parts = [f"Read “{word}” as “{name}”." for word, name in synonyms.items()]
    if not total and any(wish.must for wish in wishes):
        return " ".join([*parts, "No home meets all the must-haves."])
    if not full:
        parts.append(
            "No home is known to meet every wish." if len(wishes) > 1 else "No home is known to meet this wish."
        )
    if looks and not has_pictures:
        parts.append(f"This catalogue has no pictures to match {quoted} against.")
    elif looks:
        parts.append(f"Homes are ordered by how well their pictures fit {quoted}.")
    elif not full:
        parts.append("These come closest.")
    return " ".join(parts)
