from pathlib import Path

import numpy as np
import pytest

from engine.photos.report.changes import most_useful_changes
from engine.photos.report.gallery import Choices, arrange
from engine.photos.report.score import SERIOUS_FLAWS
from engine.photos.results import FailedPhoto
from tests.pictures import BEDROOM, CLOSE_UP, EXTERIOR, IRRELEVANT, POOL, scored

ONE, OTHER = np.eye(2)
LISTING = [
    scored(CLOSE_UP, "close-up"),
    scored(BEDROOM, "twin", appeal=3, embedding=ONE),
    scored(POOL, "pool", embedding=OTHER),
    scored(IRRELEVANT, "receipt"),
    FailedPhoto("broken", Path(), "the file is empty"),
    scored(BEDROOM, "bedroom", embedding=ONE),
    scored(BEDROOM, "murky", ("dark",)),
    scored(EXTERIOR, "outside"),
]


def names(photos):
    return [photo.name for photo in photos]


def test_a_gallery_leads_with_its_best_and_shows_each_area_before_repeating():
    gallery = arrange(LISTING)
    assert names(gallery.ordered) == ["outside", "bedroom", "pool", "close-up"]
    assert gallery.cover.name == "outside"
    assert {photo.name: why.reason for photo, why in gallery.left_out.items()} == {
        "twin": "near-duplicate of bedroom",
        "receipt": "irrelevant",
        "murky": "dark; bedroom shows the bedroom better",
    }
    assert names(gallery.unreadable) == ["broken"]
    assert gallery.missing == ["a bathroom", "somewhere to sit", "somewhere to cook or eat"]


def test_a_fine_room_beats_a_poor_or_tiny_exterior_to_the_cover():
    for outside in (scored(EXTERIOR, appeal=2.5), scored(EXTERIOR, flaws=("tiny",))):
        assert arrange([outside, scored(BEDROOM, "room", appeal=4.5)]).cover.name == "room"


@pytest.mark.parametrize("flaw", SERIOUS_FLAWS)
def test_a_seriously_flawed_photo_is_never_the_cover_but_stays_if_it_alone_shows_its_area(flaw):
    flawed = scored(EXTERIOR, "flawed", (flaw,), appeal=5)
    assert names(arrange([flawed, scored(CLOSE_UP, "poor", appeal=1)]).ordered) == ["poor", "flawed"]
    alone = arrange([flawed])
    assert (alone.ordered, alone.cover) == ([flawed], None)
    assert most_useful_changes(alone)[0].startswith("Take a cover photo")


def test_the_owners_choices_overrule_the_suggestions():
    choices = Choices().keeping(Path("murky")).dropping(Path("bedroom"))
    gallery = arrange(LISTING, choices)
    assert names(gallery.ordered) == ["outside", "close-up", "pool", "twin", "murky"]
    assert gallery.left_out[LISTING[5]].reason == "your choice"
    gallery = arrange(LISTING, choices.moving(Path("murky"), 1, gallery.ordered))
    assert names(gallery.ordered) == ["murky", "outside", "close-up", "pool", "twin"]
    assert gallery.cover.name == "murky"


def test_a_flawed_photo_does_not_inherit_the_cover_from_a_chosen_one():
    photos = [scored(POOL, "chosen"), scored(EXTERIOR, "flawed", ("text",)), scored(BEDROOM, "sound")]
    choices = Choices(leading=tuple(photo.path for photo in photos)).dropping(Path("chosen"))
    assert names(arrange(photos, choices).ordered) == ["sound", "flawed"]


def test_the_most_useful_changes_come_first_and_each_is_said_once():
    photos = [scored(EXTERIOR), scored(POOL, flaws=("tilted",)), scored(BEDROOM, flaws=("tilted",))]
    assert most_useful_changes(arrange([*photos, scored(IRRELEVANT)])) == [
        "Add photos of a bathroom, somewhere to sit and somewhere to cook or eat.",
        "Photos 2 and 3: straighten the picture, so that walls stand upright.",
        "Take down the photo that this report leaves out.",
    ]
