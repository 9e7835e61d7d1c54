"""Judgements of photos stay true, whatever the network, other people and other tabs do."""

import json

from playwright.sync_api import expect

from app.tabs.review.api import PATH
from engine.reviews.exchange.importing import import_file
from engine.reviews.intake import add_scored
from engine.reviews.records import Judgement, Prediction
from tests.app.tabs.review.steps import (
    chosen,
    click,
    lose_reply,
    message,
    open_review,
    press,
    show,
    shown,
    sign_in,
    start,
)
from tests.app.tabs.search.steps import PHONE, sticking_out
from tests.engine.reviews.stores import BEDROOM, MODEL, POOL, add_photos, scored, tagged

TWIN = BEDROOM | {"room_type": "twin"}
TO_TWIN = "j j j j j 3"


def dossier(site, photo):
    site.store.refresh()
    return site.store.dossier(photo)


def write_note(page, text):
    press(page, "n")
    page.keyboard.type(text)


def disputed(site):
    [photo] = add_photos(site.store, [BEDROOM])
    site.judging.judge(photo, "Ana", BEDROOM)
    site.judging.judge(photo, "Ben", TWIN)
    return photo


def test_on_a_phone_the_next_photo_is_in_view_and_nothing_overflows(page, site):
    _, second = add_photos(site.store, [BEDROOM] * 2)
    page.set_viewport_size(PHONE)
    start(page, site)
    page.get_by_text("Appeal, flaws and features").click()
    page.get_by_label("Sauna").check()
    expect(page.locator(".rv-stage img")).not_to_be_in_viewport()
    click(page, "Confirm")
    assert shown(page) == second
    expect(page.locator(".rv-stage img")).to_be_in_viewport(ratio=0.99)
    for view in ("Label photos", "Judge search", "Agreement"):
        click(page, view)
        assert sticking_out(page) == []


def test_a_correction_outlives_imports_and_keeps_what_they_gave(page, site, tmp_path):
    [photo] = add_photos(site.store, [BEDROOM])
    (labels := tmp_path / "labels.jsonl").write_text(
        json.dumps(BEDROOM | {"file": "0.jpg", "note": "dim", "appeal": 2})
    )
    (views := tmp_path / "views.csv").write_text("file,view\n0.jpg,city\n")
    import_file(site.store, labels, "Ana")
    start(page, site)
    show(page, "Judged by me")
    press(page, f"{TO_TWIN} Enter")
    site.store.refresh()
    assert import_file(site.store, labels, "Ana").judgements == 0
    import_file(site.store, views, "Ana", blind=True)
    click(page, "Look again")
    expect(chosen(page, "Room type")).to_have_text("Twin")
    expect(chosen(page, "View")).to_have_text("City")
    expect(page.get_by_label("Note", exact=True)).to_have_value("dim")
    assert dossier(site, photo).extras == {"appeal": 2}
    assert dossier(site, photo).blind_votes == {"ana": {"view_type": "city"}}


def test_the_second_to_settle_is_told_of_the_first(page, site):
    photo = disputed(site)
    start(page, site)
    show(page, "Disputed: to settle")
    site.judging.settle(photo, "Ben", TWIN, note="his")
    press(page, "2")
    write_note(page, "hers")
    press(page, "Enter")
    expect(message(page)).to_contain_text("Ben has settled this photo")
    expect(page.locator(".rv figcaption q")).to_have_text("Ben: his")
    press(page, "Enter")
    assert dossier(site, photo).settlement.annotator == "Ben"
    click(page, "Replace the settlement")
    settlement = dossier(site, photo).settlement
    assert (settlement.annotator, settlement.answers, settlement.note) == ("Ana", BEDROOM, "hers")


def test_enter_does_not_take_over_anothers_settlement(page, site):
    site.judging.settle(photo := disputed(site), "Ben", TWIN, note="his")
    start(page, site)
    show(page, "Judged by me")
    press(page, "Enter Enter")
    expect(message(page)).to_contain_text("Ben has settled this photo")
    expect(page.get_by_label("Note", exact=True)).to_have_value("")
    assert len(dossier(site, photo).live(Judgement)) == 3


def test_nothing_is_saved_under_a_name_that_another_tab_signed_in_with(page, site):
    [photo] = add_photos(site.store, [BEDROOM])
    start(page, site)
    press(page, TO_TWIN)
    other = page.context.new_page()
    open_review(other, site)
    click(other, "Sign out")
    sign_in(other, "Ben")
    press(page, "Enter")
    expect(message(page)).to_contain_text("Another tab has signed in as Ben")
    assert not dossier(site, photo).votes
    sign_in(page, "Ana")
    press(page, "Enter")
    assert {who: vote.answers for who, vote in dossier(site, photo).votes.items()} == {"ana": TWIN}


def test_undo_takes_back_a_save_whose_reply_was_lost(page, site):
    photo, _ = add_photos(site.store, [BEDROOM] * 2)
    start(page, site)
    for retry in ("Enter", f"{TO_TWIN} Enter", "s", ""):
        lose_reply(page, "judge")
        press(page, "Enter")
        expect(message(page)).to_contain_text("did not answer")
        assert (shown(page), list(dossier(site, photo).votes)) == (photo, ["ana"])
        press(page, f"{retry} u")
        assert (shown(page), dossier(site, photo).votes, dossier(site, photo).skipped_by) == (photo, {}, set())
    press(page, "Enter")
    assert list(dossier(site, photo).votes) == ["ana"]


def test_what_was_typed_comes_back_after_undo_and_browsing(page, site):
    add_photos(site.store, [BEDROOM] * 2)
    start(page, site)
    press(page, f"{TO_TWIN} e 2 Escape")
    write_note(page, "two beds")
    for away_and_back in ("Enter u", "s u", "] ["):
        press(page, f"Escape {away_and_back}")
        expect(chosen(page, "Room type")).to_have_text("Twin")
        expect(page.get_by_label("Note", exact=True)).to_have_value("two beds")
        expect(page.get_by_label("2 a poor snapshot")).to_be_checked()


def test_a_models_extras_count_only_where_a_person_checked_them(page, site):
    [photo] = add_photos(site.store, [BEDROOM])
    extras = {"appeal": 3, "flaws": ["dark"], "features": ["sea"]}
    site.store.append([Prediction(photo=photo, model=MODEL, answers=BEDROOM, confidence={}, extras=extras)])
    start(page, site)
    press(page, "e")
    page.get_by_label("Dark").uncheck()
    page.get_by_label("I checked the features").check()
    press(page, "Enter")
    assert dossier(site, photo).extras == {"flaws": [], "features": ["sea"]}


def test_blind_mode_outlives_a_detour_and_a_new_sign_in(page, site):
    disputed(site)
    [unseen] = add_photos(site.store, [POOL], first=50)  # the server remembers who saw other tests' photos
    start(page, site, blind=True)
    blind = page.get_by_role("button", name="Blind")
    for way_in in ("people say room interior", "Settle 1 dispute"):
        click(page, "Agreement")
        click(page, way_in)
        click(page, "Back to my queue")
        expect(blind).to_have_attribute("aria-pressed", "true")
    page.request.post(f"{site.url}{PATH}/sign-out")
    press(page, "s")
    expect(message(page)).to_contain_text("Your session ended")
    expect(page.get_by_label("Start blind")).to_be_checked()
    sign_in(page, "Ana", blind=True)
    press(page, "3 1 1 4 Enter")
    assert list(dossier(site, unseen).blind_votes) == ["ana"]
    press(page, "b")
    page.request.post(f"{site.url}{PATH}/sign-out")
    click(page, "Look again")
    sign_in(page, "Ana", blind=True)
    expect(blind).to_have_attribute("aria-pressed", "true")


def test_export_says_what_it_left_out_and_gives_no_empty_zip(page, site):
    disputed(site)
    start(page, site)
    downloads = []
    page.on("download", lambda download: downloads.append(download))
    click(page, "Export")
    expect(message(page)).to_contain_text("Left out: 1 disputed")
    assert not downloads
    site.judging.judge(*add_photos(site.store, [POOL], first=1), "Ana", POOL)
    with page.expect_download():
        click(page, "Export")
    expect(message(page)).to_have_text(
        "Exported 1 photo to roomlens-reviews.zip: 1 train, 0 val. Left out: 1 disputed, 0 with an axis unanswered."
    )


def test_scoring_ends_with_files_that_differ_only_in_exif(page, site, tmp_path):
    add_scored(site.store, [scored(tagged(tmp_path / f"{make}.jpg", 0, make), POOL) for make in "ab"], MODEL)
    start(page, site)
    click(page, "Agreement")
    click(page, "Score 1 photo with the served model")
    expect(page.locator("[data-score]")).to_have_count(0)


def test_a_removed_photo_is_gone_for_everyone(page, site):
    private, removed_elsewhere, kept = add_photos(site.store, [BEDROOM] * 3)
    start(page, site)
    site.store.remove(removed_elsewhere)
    page.get_by_text("Remove this photo").click()
    click(page, "Remove for good")
    assert shown(page) == kept
    assert list(site.store.root.glob("photos/*")) == [site.store.picture(kept)]
    assert page.request.get(f"{site.url}{PATH}/photos/{private}/picture").status == 410
