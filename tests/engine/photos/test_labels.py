import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.photos.labels import AA, EVIDENCE_KEYS, ROOM, SL, TASKS, Labels
from engine.storage.errors import RoomlensError
from tests.pictures import BEDROOM, EXTERIOR, changed


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"sub": "hallway", ROOM: None}, "sub must be one of bedroom"),
        ({"sub": "kitchen"}, "room_type does not apply"),
        ({SL: None}, "spatial_legibility must be one of"),
        ({SL: True, "planes": None}, "spatial_legibility must be one of"),
        ({AA: 2}, "does not add up"),
        ({"components": ["piano"]}, "a component must be"),
        ({"openness_percent": 30}, "does not add up"),
    ],
)
def test_wrong_labels_are_explained(change, cause):
    with pytest.raises(RoomlensError, match=cause):
        changed(BEDROOM, change)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 7) | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["front", "walls"]), inner),
    max_leaves=4,
)


@given(st.sampled_from([BEDROOM, EXTERIOR]), st.sampled_from([*TASKS, *EVIDENCE_KEYS]), JSON)
def test_any_json_value_is_accepted_or_explained(labels, key, value):
    try:
        assert changed(labels, {key: value})[key] == value
    except RoomlensError as error:
        assert str(error)


def test_only_incomplete_labels_may_leave_a_task_unanswered():
    record = {"main": "indoor_facility", "sub": "hallway", SL: 3}
    assert Labels.parse(record, complete=False).unanswered == [AA]
    with pytest.raises(RoomlensError, match=AA):
        Labels.parse(record)
