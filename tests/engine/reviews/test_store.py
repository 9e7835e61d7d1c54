import hashlib
import json
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
from PIL import Image

from engine.reviews.intake import add_scored, score_stored, unscored
from engine.reviews.judging import Judging, SettledError
from engine.reviews.queue import Selection, queue
from engine.reviews.records import Judgement, Photo, new_id
from engine.reviews.store import Store
from engine.storage.errors import RoomlensError
from tests.engine.reviews.stores import BEDROOM, EXTERIOR, IRRELEVANT, MODEL, POOL, add_photos, draw, scored, tagged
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
    (store.journal.folder / "new.json").write_text('{"version": 3}')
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


def test_files_that_differ_only_in_metadata_are_one_photo(store, tmp_path):
    paths = [draw(tmp_path / "plain.jpg", 0), *(tagged(tmp_path / f"{make}.jpg", 0, make) for make in "abc")]
    [photo] = add_scored(store, [scored(path, BEDROOM) for path in paths[:3]], MODEL)
    assert add_scored(Store(store.root), [scored(paths[3], BEDROOM)], MODEL) == [photo]
    assert len(list(store.root.glob("photos/*"))) == 1


def test_twins_that_version_1_stored_are_both_scored_and_both_removed(store):
    [photo] = add_photos(store, [BEDROOM])
    store.save_picture("0" * 64, store.picture(photo).read_bytes())
    store.append([Photo(photo="0" * 64, stored=photo, name="twin.jpg")])
    list(score_stored(store, unscored(store, "new"), lambda files: [scored(path, POOL) for _, path in files], "new"))
    assert unscored(store, "new") == []
    store.remove(photo)
    assert (store.dossiers(), list(store.root.glob("photos/*"))) == ([], [])


def test_a_file_where_the_stores_copy_would_go_is_left_alone(store, tmp_path):
    original = tagged(tmp_path / "a.jpg", 0, "a camera").read_bytes()
    store.save_picture(digest := hashlib.sha256(original).hexdigest(), original)
    with pytest.raises(RoomlensError, match="folder of its own"):
        add_scored(store, [scored(store.picture(digest), BEDROOM)], MODEL)
    assert store.picture(digest).read_bytes() == original


def test_a_removed_photo_leaves_nothing_private_and_costs_nothing_else(store, judging):
    private, other = add_photos(store, [BEDROOM, POOL])
    judging.judge(private, "Ana", BEDROOM, note="my passport")
    judging.judge(other, "Ben", POOL)
    elsewhere, history = Judging(Store(store.root), MODEL), store.dossier(other).history
    store.remove(private)
    with pytest.raises(RoomlensError, match="removed"):
        elsewhere.judge(private, "Ana", BEDROOM, note="my passport")
    assert not re.search("passport|0.jpg|bedroom|Ana", "".join(map(Path.read_text, store.journal.folder.iterdir())))
    assert list(store.root.glob("photos/*")) == [store.picture(other)]
    for each in (store, elsewhere.store, Store(store.root)):
        assert [dossier.history for dossier in each.dossiers()] == [history]
    assert add_photos(store, [BEDROOM]) == [private]
    assert Store(store.root).dossier(private).consensus.status == "untouched"


def test_a_removal_is_not_called_done_while_a_damaged_file_mentions_the_photo(store):
    [photo] = add_photos(store, [BEDROOM])
    (store.journal.folder / "cut.json").write_text(f'{{"photo": "{photo}", "note": "priv')
    with pytest.raises(RoomlensError, match=r"cut\.json"):
        store.remove(photo)
    (store.journal.folder / "cut.json").unlink()
    Store(store.root).remove(photo)
    assert not Store(store.root).dossiers()


def test_tries_at_one_save_are_one_judgement(store, judging):
    [photo], save_id = add_photos(store, [BEDROOM]), new_id()
    for answers in (BEDROOM, BEDROOM, POOL):
        judging.judge(photo, "Ana", answers, save_id=save_id)
    [judgement] = Store(store.root).dossier(photo).live(Judgement)
    assert (judgement.answers, judgement.prefilled, len(list(store.journal.folder.iterdir()))) == (POOL, BEDROOM, 3)
    with pytest.raises(RoomlensError, match="your own"):
        judging.skip(photo, "Ben", save_id)
    judging.undo(photo, "Ana", save_id)
    with pytest.raises(RoomlensError, match="undone"):
        judging.judge(photo, "Ana", BEDROOM, save_id=save_id)
    assert not store.dossier(photo).votes


def test_a_settlement_gives_way_only_to_one_who_has_seen_it(store, judging):
    [photo] = add_photos(store, [BEDROOM])
    judging.judge(photo, "Ana", BEDROOM)
    judging.judge(photo, "Ben", POOL)
    first = Judging(Store(store.root), MODEL).settle(photo, "Ben", POOL)
    for act in (judging.settle, judging.judge):
        with pytest.raises(SettledError, match="Ben has settled"):
            act(photo, "Ana", BEDROOM)
    judging.settle(photo, "Ana", BEDROOM, replacing=first)
    assert store.dossier(photo).consensus.standing == BEDROOM


def test_photos_that_two_models_disagree_on_come_first(store):
    agreed, slightly, wholly = add_photos(store, [BEDROOM] * 3)
    add_photos(store, [BEDROOM, BEDROOM | {"view_type": "city"}, POOL], model="other@1")
    assert listed(store) == [wholly, slightly, agreed]
    assert listed(store, disagreement="models") == [wholly, slightly]
    assert listed(store, disagreement="models", axis="room_type") == [wholly]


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
