"""Everything that the Search tab shows follows from its address, so links, reloads and Back all work."""

from urllib.parse import parse_qs

from pydantic import BaseModel, Field, ValidationError

from engine.storage.errors import RoomlensError

PAGE = 12
MOST_SHOWN = 600
MOST_COMPARED = 6


class Address(BaseModel):
    """What to rank by is the first of `like` (a home's id), `photo` (the visitor's upload) and `q` that is set."""

    q: str | None = None
    like: str | None = None
    photo: bool = False
    drop: list[int] = []
    must: list[int] = []
    sort: str | None = None  # None leaves the order to the wish
    shown: int = Field(default=PAGE, ge=1, le=MOST_SHOWN)
    home: str | None = None
    solid: bool = False  # the open home is shown in 3D
    compare: bool = False
    saved: list[str] = Field(default=[], max_length=MOST_COMPARED)  # the homes to compare

    @classmethod
    def parse(cls, query: str) -> "Address":
        given = parse_qs(query, keep_blank_values=True)
        lists = {"drop", "must", "saved"}
        try:
            return cls.model_validate({key: values if key in lists else values[-1] for key, values in given.items()})
        except ValidationError as error:
            raise RoomlensError("This link is not one of ours, or was cut short. Search again.") from error
