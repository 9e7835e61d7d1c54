import json
from datetime import UTC, datetime

import pytest
from PIL import Image

from engine.reviews.intake import add_scored
from engine.reviews.judging import Judging
from engine.reviews.queue import Selection, queue
from engine.reviews.store import Store
from engine.storage.errors import RoomlensError
from tests.engine.reviews.stores import BEDROOM, EXTERIOR, IRRELEVANT, MODEL, POOL, add_photos, draw, scored
from tests.pictures import room


def listed(store, annotator="Ana", **selection):
    return queue(store.dossiers(), Selection(**selection), annotator, MODEL)


def test_corrections_and_undo_only_add_files(store, judging):
    [photo] = add_photos(store, [BEDROOM])
    judging.judge(photo, "Ana", BEDROOM)
    before = {path: path.read_bytes() for path in store.root.rglob("*.*")}
    correction = judging.judge(photo, "ANA", POOL)
    assert Store(store.root).dossier(photo).consensus.standing == POOL
    judging.undo(photo, "Ana", correction)
    assert Store(store.root).dossier(photo).consensus.standing == BEDROOM
    assert all(path.read_bytes() == content for path, content in before.items())


def test_no_one_undoes_anothers_judgement(store, judging):
    [photo] = add_photos(store, [BEDROOM])
    with pytest.raises(RoomlensError, match="your own"):
        judging.undo(photo, "Ben", judging.judge(photo, "Ana", BEDROOM))


def test_two_open_stores_see_each_other_after_a_refresh(store, judging):
    [photo] = add_photos(store, [BEDROOM])
    Judging(Store(store.root), MODEL).judge(photo, "Ana", POOL)
    judging.judge(photo, "Ana", EXTERIOR)
    Judging(Store(store.root), MODEL).judge(photo, "Ben", EXTERIOR)
    store.refresh()
    assert [vote.answers for vote in store.dossier(photo).votes.values()] == [EXTERIOR, EXTERIOR]


def test_a_correction_wins_although_the_clock_was_set_back(store, judging):
    [photo] = add_photos(store, [BEDROOM])
    judging.judge(photo, "Ana", BEDROOM)
    last = max(store.journal.folder.iterdir())
    last.write_text(json.dumps(json.loads(last.read_text()) | {"time": datetime(2999, 1, 1, tzinfo=UTC).isoformat()}))
    Judging(Store(store.root), MODEL).judge(photo, "Ana", POOL)
    assert Store(store.root).dossier(photo).consensus.standing == POOL


def test_a_damaged_file_is_named_and_costs_nothing_else(store, judging, caplog):
    [photo] = add_photos(store, [BEDROOM])
    judging.judge(photo, "Ana", BEDROOM)
    (store.journal.folder / "cut.json").write_text('{"version": 1, "ti')
    (store.journal.folder / ".0123.partial").write_text('{"vers')
    reopened = Store(store.root)
    assert reopened.journal.damaged == ["cut.json"]
    assert "cut.json" in caplog.text
    assert reopened.dossier(photo).consensus.complete


def test_a_newer_format_is_refused(store):
    add_photos(store, [BEDROOM])
    (store.journal.folder / "new.json").write_text('{"version": 2}')
    with pytest.raises(RoomlensError, match="Upgrade"):
        Store(store.root)


def test_a_failed_write_is_an_error_and_changes_nothing(store, judging):
    [photo] = add_photos(store, [BEDROOM])
    store.journal.folder.rename(store.root / "moved")
    store.journal.folder.write_text("in the way")
    with pytest.raises(RoomlensError, match="Cannot write"):
        judging.judge(photo, "Ana", BEDROOM)
    assert not store.dossier(photo).votes


@pytest.mark.parametrize(
    "answers",
    [{}, {"main": "room_interior"}, POOL | {"view_type": "city"}, POOL | {"sub": "kitchen"}, EXTERIOR | {"roof": 5}],
)
def test_impossible_answers_are_refused(store, judging, answers):
    [photo] = add_photos(store, [BEDROOM])
    with pytest.raises(RoomlensError):
        judging.judge(photo, "Ana", answers)


def test_photos_are_known_by_content_and_not_by_name(store, tmp_path):
    paths = [draw(tmp_path / "a/room.jpg", 1), draw(tmp_path / "b/room.jpg", 2), draw(tmp_path / "copy.jpg", 1)]
    add_scored(store, [scored(path, BEDROOM) for path in paths], MODEL)
    assert [dossier.name for dossier in store.dossiers()] == ["room.jpg", "room.jpg"]


def test_the_stored_copy_is_upright_without_metadata_and_known_again(store, tmp_path):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "a camera"})
    room(0, (96, 72)).save(tmp_path / "phone.jpg", exif=exif)
    [photo] = add_scored(store, [scored(tmp_path / "phone.jpg", BEDROOM)], MODEL)
    with Image.open(store.picture(photo)) as copy:
        assert (copy.size, dict(copy.getexif())) == ((72, 96), {})
    assert add_scored(store, [scored(store.picture(photo), BEDROOM)], MODEL) == [photo]


def test_the_queue_is_least_confident_first_and_personal(store, judging):
    first, second, third = add_photos(store, [BEDROOM, POOL, EXTERIOR])
    assert listed(store) == [first, second, third]
    judging.judge(first, "Ana", BEDROOM)
    judging.skip(second, "Ana")
    assert [listed(store, status=status) for status in ("todo", "skipped", "mine")] == [[third], [second], [first]]
    assert listed(store, "Ben") == [first, second, third]
    assert listed(store, "Ben", status="untouched") == [second, third]


def test_queue_filters(store, judging):
    corrected, split, exterior, _ = add_photos(store, [BEDROOM, POOL, EXTERIOR, IRRELEVANT])
    judging.judge(corrected, "Ana", BEDROOM | {"view_type": "city"})
    judging.judge(split, "Ana", POOL)
    judging.judge(split, "Ben", POOL | {"activity_affordance": 3})
    assert listed(store, status="all", facility="accommodation_exterior") == [exterior]
    assert set(listed(store, status="all", axis="contextual_openness")) == {split, exterior}
    assert listed(store, status="all", disagreement="people") == listed(store, status="disputed") == [split]
    assert listed(store, status="all", disagreement="model") == [corrected]
    assert listed(store, status="all", disagreement="model", axis="room_type") == []


def test_a_blind_queue_tells_nothing_by_its_order_or_filters(store):
    photos = add_photos(store, [BEDROOM, POOL] * 4)
    assert listed(store, blind=True, facility="room_interior", status="disputed") == sorted(photos) != photos


def test_settling_decides_a_dispute_and_can_be_undone(store, judging):
    [photo] = add_photos(store, [BEDROOM])
    judging.judge(photo, "Ana", BEDROOM)
    with pytest.raises(RoomlensError, match="nothing to settle"):
        judging.settle(photo, "Cy", POOL)
    judging.judge(photo, "Ben", POOL)
    settlement = judging.settle(photo, "Cy", POOL)
    assert (store.dossier(photo).consensus.standing, len(store.dossier(photo).votes)) == (POOL, 2)
    judging.undo(photo, "Cy", settlement)
    assert store.dossier(photo).consensus.status == "disputed"
