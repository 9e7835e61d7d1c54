import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from engine.homes.facts import Item
from engine.search import notices
from engine.search.searcher import MAX_CHARACTERS
from engine.storage.errors import RoomlensError
from tests.engine.search.homes import home, ids, searcher_of, verdicts

LAMP, DESK, WARDROBE = Item("Pendant Lamp"), Item("Desk", material="Wood"), Item("Wardrobe")
LEATHER_SOFA, CLOTH_SOFA = Item("L-shaped Sofa", material="Leather"), Item("Loveseat Sofa", material="Cloth")
HOMES = (
    home("leather", ("LivingRoom", LEATHER_SOFA, Item("TV Stand"), LAMP), ("Bedroom", WARDROBE), "Balcony"),
    home("cloth", ("LivingRoom", CLOTH_SOFA, Item("Piano"), LAMP), ("Bedroom", DESK, WARDROBE), ("KidsRoom", LAMP)),
    home("vague", ("LivingRoom", Item("Loveseat Sofa"), DESK, Item("Rug")), "Bedroom", "Library", "Balcony"),
    home("bare", "LivingRoom", "Bedroom", "MasterBedroom"),
)
SEARCHER = searcher_of(*HOMES)


@pytest.mark.parametrize(
    ("wish", "leather", "cloth", "vague", "bare"),
    [
        ("two bedrooms", "MISSED", "MET", "MISSED", "MET"),
        ("leather sofa", "MET", "MISSED", "UNKNOWN", "UNKNOWN"),
        ("no leather", "MISSED", "MET", "MET", "UNKNOWN"),  # unlabelled lamps raise no doubt
        ("desk in the bedroom", "MISSED", "MET", "UNKNOWN", "UNKNOWN"),
        ("desk in the study", "MISSED", "MISSED", "UNKNOWN", "MISSED"),
        ("wardrobe in every bedroom", "MET", "MISSED", "UNKNOWN", "UNKNOWN"),
        ("a piano", "UNKNOWN", "MET", "MISSED", "UNKNOWN"),  # only two inventories list such things
        ("no bathtub", "UNKNOWN", "UNKNOWN", "UNKNOWN", "UNKNOWN"),
        ("nothing blue", "UNKNOWN", "UNKNOWN", "UNKNOWN", "UNKNOWN"),
        ("over 50 m2", "UNKNOWN", "UNKNOWN", "UNKNOWN", "UNKNOWN"),
        ("a study or a TV stand", "MET", "MISSED", "MET", "UNKNOWN"),
    ],
)
def test_verdicts(wish, leather, cloth, vague, bare):
    assert verdicts(SEARCHER, wish) == {"leather": leather, "cloth": cloth, "vague": vague, "bare": bare}


def test_met_ranks_before_unknown_before_missed():
    results = SEARCHER.search("leather sofa")
    assert [hit.findings[0].verdict.name for hit in results.hits] == ["MET", "UNKNOWN", "UNKNOWN", "MISSED"]
    scores = [hit.score for hit in results.hits]
    assert scores == sorted(scores, reverse=True)
    assert 0 < scores[-1] < scores[0] < 1


def test_with_and_without_give_opposite_results():
    wanted, unwanted = ids(SEARCHER.search("with a TV stand")), ids(SEARCHER.search("without a TV stand"))
    assert wanted[0] == unwanted[-1] == "leather"
    assert set(wanted[2:]) == set(unwanted[:2])


def test_the_last_of_a_hundred_words_counts():
    text = "we would really love somewhere nice to live for many years " * 9 + "piano"
    assert len(text.split()) == 100
    assert SEARCHER.search(text).to_json()["results"][0]["met"] == ["piano"]


@pytest.mark.parametrize("text", ["", "   ", "...", "without", "please", "=1+1"])
def test_no_wish_gets_a_hint_and_no_ranking(text):
    results = SEARCHER.search(text)
    assert (results.hits, results.notice) == ((), notices.NO_WISH)


@pytest.mark.parametrize(
    "text",
    [
        "dos dormitorios sin balcón",
        "sin balcón",
        "ohne Balkon",
        "chambre avec balcon",
        "iki yatak odalı balkonlu daire",
        "발코니가 있는 집",
        "две спальни и балкон",
    ],
)
def test_another_language_is_told_that_search_is_in_english(text):
    results = SEARCHER.search(text)
    assert (results.hits, results.notice) == ((), notices.NOT_ENGLISH)


@pytest.mark.parametrize("text", ["air con, 2 bed", "2 bedrom, balcny, wardobe", "café chair and a balcony"])
def test_odd_english_is_still_english(text):
    assert SEARCHER.search(text).hits


def test_full_matches_end_where_they_end():
    results = SEARCHER.search("a balcony and one bedroom")
    assert (results.full_matches, results.total, results.notice) == (2, 4, "")
    assert [hit.full for hit in results.hits] == [True, True, False, False]


def test_only_what_can_be_checked_is_counted_and_the_rest_is_named():
    results = SEARCHER.search("a balcony, and wifi is essential")
    assert results.summary == "2 of 4 homes meet every wish that can be checked."
    assert [wish.label for wish in results.unchecked] == ["Wi-Fi"]
    assert "“Wi-Fi”, which you must have" in results.notice
    assert SEARCHER.search("carpet-free bedroom").full_matches == 0


def test_a_phrase_is_missed_without_its_thing_and_never_met_by_it():
    hits = SEARCHER.search("a sunny balcony", only=["leather", "cloth"]).hits
    assert [hit.findings[0].verdict.name for hit in hits] == ["UNKNOWN", "MISSED"]


def test_an_extra_that_is_lacking_spoils_no_match():
    first, second = SEARCHER.search("a desk, a study would be a bonus", top=2).to_json()["results"]
    assert (first["id"], second["id"], second["full_match"], second["missed"]) == ("vague", "cloth", True, [])
    assert [finding["verdict"] for finding in second["findings"]] == ["met", "forgone"]


def test_hallways_are_no_rooms():
    searcher = searcher_of(
        home("one", "Bedroom", "Hallway", "Bathroom"), home("three", "Bedroom", "Bedroom", "LivingRoom", "Hallway")
    )
    assert verdicts(searcher, "three rooms") == {"one": "MISSED", "three": "MET"}


@pytest.mark.parametrize(
    ("wish", "expected"),
    [
        ("2 bedrooms", "UNKNOWN"),
        ("3 bedrooms", "MISSED"),
        ("no sofa", "UNKNOWN"),
        ("a single bed", "UNKNOWN"),
        ("a bed", "MET"),
    ],
)
def test_a_name_that_was_not_understood_proves_no_absence(wish, expected):
    searcher = searcher_of(home("it", ("Bedroom", Item("Kanapee"), Item("bed")), "Zimmer"))
    assert verdicts(searcher, wish) == {"it": expected}


def test_a_submarine_matches_nothing():
    results = SEARCHER.search("submarine")
    assert (results.hits, results.full_matches) == ((), 0)
    assert "No home" in results.notice


def test_markup_stays_text():
    answer = json.loads(json.dumps(SEARCHER.search("<b>sofa</b>").to_json()))
    assert answer["wish"] == "<b>sofa</b>"
    assert answer["results"][0].keys() >= {"id", "score", "met", "missed", "unknown"}
    assert answer["results"][0]["met"] == ["sofa"]


def test_a_must_have_outranks_other_wishes_and_excludes():
    text = "two bedrooms, a desk, leather sofa"
    assert ids(SEARCHER.search(text))[0] == "cloth"
    for results in (SEARCHER.search(text, must=[2]), SEARCHER.search(f"{text} is a must")):
        assert ids(results)[0] == "leather"
        assert "cloth" not in ids(results)
    assert ids(SEARCHER.search(text, must=[2], only=["cloth"])) == ["cloth"]
    assert SEARCHER.search("a garage is essential").notice == "No home meets all the must-haves."


def test_a_dropped_wish_leaves_the_others_their_numbers():
    results = SEARCHER.search("balcony, two bedrooms", dropped=[0])
    assert [(wish.index, wish.label) for wish in results.wishes] == [(1, "2 bedrooms")]
    assert SEARCHER.search("balcony", dropped=[0]).notice == notices.ALL_REMOVED


def test_the_closer_reading_comes_first():
    rooms = {"five": 5, "six": 6, "eight": 8}
    searcher = searcher_of(*(home(name, ("LivingRoom", *[Item("Dining Chair")] * n)) for name, n in rooms.items()))
    assert ids(searcher.search("six chairs")) == ["six", "eight", "five"]


def test_notes_give_the_grounds():
    [hit] = SEARCHER.search("fabric sofa, no wine cabinet", only=["leather"]).hits
    assert [finding.note for finding in hit.findings] == [
        "1 leather L-shaped sofa in the living room (inventory for 2 of 3 rooms)",
        "none listed (inventory for 2 of 3 rooms)",
    ]


@pytest.mark.parametrize("described", HOMES, ids=lambda described: described.id)
def test_a_home_meets_its_own_description_best(described):
    [hit] = SEARCHER.search(f"Hello. {described.description}", top=1).hits
    assert (hit.home, hit.full) == (described, True)


def test_pages_join_up_past_the_shortlist():
    searcher = searcher_of(*(home(str(number), *["Bedroom"] * (number % 3 + 1)) for number in range(400)))
    pages = [ids(searcher.search("2 bed", top=100, offset=offset)) for offset in range(0, 500, 100)]
    assert [home_id for page in pages for home_id in page] == ids(searcher.search("2 bed", top=400))
    assert len({home_id for page in pages for home_id in page}) == 400


def test_more_like_a_home_without_pictures():
    twin = home("twin", ("LivingRoom", LEATHER_SOFA, LAMP), ("Bedroom", WARDROBE), "Balcony")
    found = ids(searcher_of(*HOMES, twin).like_home("leather"))
    assert found[0] == "twin"
    assert "leather" not in found


def test_limits_and_unknown_homes_are_named():
    with pytest.raises(RoomlensError, match="40,000"):
        SEARCHER.search("x" * (MAX_CHARACTERS + 1))
    with pytest.raises(RoomlensError, match="8,000"):
        SEARCHER.search("2 " * 8001)
    with pytest.raises(RoomlensError, match="limit is 500"):
        SEARCHER.search("sofa or " * 501)
    with pytest.raises(RoomlensError, match="no home nowhere"):
        SEARCHER.like_home("nowhere")


def test_threads_get_the_same_answers():
    wishes = ["leather sofa", "no balcony", "a desk in the bedroom", "2 bed"] * 10
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(SEARCHER.search, wishes)) == [SEARCHER.search(wish) for wish in wishes]
