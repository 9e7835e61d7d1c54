import numpy as np

from engine.photos.report.pointing import parts_to_point_at, spotlight
from tests.pictures import BEDROOM, scored


def test_the_veil_is_clear_only_where_the_model_looked():
    attention = np.full((4, 4), 0.01)
    attention[3, 0] = 0.85
    opacity = spotlight(attention, (400, 200)).getchannel("A")
    assert opacity.getpixel((50, 175)) < 10
    assert min(opacity.getpixel(corner) for corner in ((50, 25), (350, 25), (350, 175))) > 150


def test_a_model_points_only_at_what_it_was_checked_on():
    photo = scored(BEDROOM, attention=dict.fromkeys(["bed", "parking"], np.ones((4, 4))))
    assert parts_to_point_at(photo, "quick") == {"bed"}
    assert parts_to_point_at(photo, "custom") == set()
