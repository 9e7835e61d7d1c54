from PIL import ImageEnhance, ImageFilter

from engine.photos.flaws import joined_flaws, measure_flaws
from tests.pictures import room


def test_size_exposure_and_blur_are_measured():
    sharp = room(0)
    assert measure_flaws(sharp) == set()
    assert measure_flaws(room(0, (320, 240))) == {"tiny"}
    assert measure_flaws(ImageEnhance.Brightness(sharp).enhance(0.2)) == {"dark"}
    assert measure_flaws(ImageEnhance.Brightness(sharp).enhance(2)) == {"glare"}
    assert measure_flaws(sharp.filter(ImageFilter.GaussianBlur(4))) == {"blurred"}


def test_they_join_those_that_a_model_saw():
    assert joined_flaws({"tiny", "dark"}, None) == ("dark", "tiny")
    assert joined_flaws({"tiny"}, ("tilted", "sideways", "text")) == ("sideways", "text", "tiny")
