import io

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageEnhance

import assets
from engine.photos.decode import as_jpeg, decode
from engine.photos.report.duplicates import find_duplicates
from tests.pictures import BEDROOM, scored

PICTURES = {name: decode(assets.EXAMPLE_PHOTOS / f"{name}.webp") for name in ("bedroom", "kitchen", "living-room")}


def cropped(picture, left=0.1, top=0.2, right=0.85, bottom=0.95):
    return picture.crop(np.multiply((left, top, right, bottom), picture.size * 2).tolist())


def overprinted(picture):
    copy = picture.copy()
    ImageDraw.Draw(copy).text((20, copy.height / 2), "Call 555 0134", "black", font_size=copy.width // 8)
    return copy


EDITS = {
    "cropped": cropped,
    "cropped to a square": lambda picture: cropped(picture, 0.3, 0, 0.9, 1),
    "cropped and enlarged": lambda picture: cropped(picture).resize(np.multiply(cropped(picture).size, 2).tolist()),
    "brightened": lambda picture: ImageEnhance.Brightness(picture).enhance(1.4),
    "dimmed": lambda picture: ImageEnhance.Brightness(picture).enhance(0.7),
    "shrunk": lambda picture: picture.reduce(2),
    "overprinted": overprinted,
}


def names(photos):
    return {copy.name: original.name for copy, original in find_duplicates(photos).items()}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("name", PICTURES)
def test_the_original_is_kept_even_if_its_copy_comes_first_and_scores_higher(name, edit):
    picture = Image.open(io.BytesIO(as_jpeg(EDITS[edit](PICTURES[name]), 80)))
    copy = scored(BEDROOM, "copy", picture=picture, appeal=5, chances={"text": 0.4 * (edit == "overprinted")})
    originals = [scored(BEDROOM, name, picture=picture) for name, picture in PICTURES.items()]
    assert names([copy, *originals]) == names([*originals, copy]) == {"copy": name}


def test_an_original_that_comes_last_takes_the_place_of_all_its_copies():
    whole = PICTURES["kitchen"]
    parts = {"left": cropped(whole, 0, 0, 0.55, 1), "right": cropped(whole, 0.45, 0, 1, 1)}
    parts |= {"left again": parts["left"], "whole": whole}
    photos = [scored(BEDROOM, name, picture=picture) for name, picture in parts.items()]
    assert names(photos) == dict.fromkeys(["left", "right", "left again"], "whole")


def test_of_two_shots_of_one_view_the_better_is_kept():
    one, other = np.eye(2)
    photos = [scored(BEDROOM, "plain", appeal=3, embedding=one), scored(BEDROOM, "fine", embedding=one)]
    assert names([*photos, scored(BEDROOM, "elsewhere", embedding=other)]) == {"plain": "fine"}


def test_blank_pictures_and_strips_match_nothing_by_chance():
    blanks = [Image.new("RGB", size, "grey") for size in ((800, 32), (32, 800), (640, 480))]
    assert not names([scored(BEDROOM, picture=picture) for picture in (*blanks, PICTURES["bedroom"])])
