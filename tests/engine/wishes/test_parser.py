import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.wishes.lexicon import GRAMMAR, TABLES, Lexicon
from engine.wishes.parser import parse
from engine.wishes.wish import NONE, Area, Price, Span

LEXICON = Lexicon(categories=["Harpsichord"], places=["Lisbon", "São Paulo"])


def labels(text):
    return " | ".join(f"{'must: ' * wish.must}{wish.label}" for wish in parse(text, LEXICON))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3bd/2ba w/o balcony", "3 bedrooms | 2 bathrooms | no balcony"),
        ("an 80 m² flat with a 20 sqm bedroom", "about 80 m² | bedroom of about 20 m²"),
        ("three-bed semi, at least a couple of bathrooms", "3 bedrooms | 2+ bathrooms"),
        ("Japanese studio under 70 m²", "Japanese furniture | studio (no bedroom) | under 70 m²"),
        ("3b2b", "3 bedrooms | 2 bathrooms"),
        ("2+ beds, 2.5 baths", "2+ bedrooms | 3 bathrooms"),
        ("between two and four bedrooms", "2–4 bedrooms"),
        ("at least 2 but no more than 3 bedrooms", "2–3 bedrooms"),
        ("two bedrooms, maybe three", "2–3 bedrooms"),
        ("three bedrooms at the very least", "3+ bedrooms"),
        ("I don't need more than one bedroom", "at most 1 bedroom"),
        ("bedrooms: 3, nightstands x2", "3 bedrooms | 2+ nightstands"),
        ("a dining table that seats 8", "dining table | 8+ dining chairs"),
        ("two beds and a bath", "2 bedrooms | bathtub"),
        ("two beds in the guest room", "2+ beds in the second bedroom"),
        ("a living room of at least 25 m2 in a flat under 80 sqm", "living room of at least 25 m² | under 80 m²"),
    ],
)
def test_counts(text, expected):
    assert labels(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("no balcony, terrace or courtyard", "no balcony | no terrace | no courtyard"),
        ("no TV stand, desk, bookcase", "no TV stand | desk | bookcase"),
        ("no balcony and two bedrooms", "no balcony | 2 bedrooms"),
        ("no leather, a terrace or a courtyard", "no leather furniture | terrace or courtyard"),
        ("a settee, but nothing in suede", "sofa | no suede furniture"),
        ("a sofa that isn't leather", "sofa | no leather sofa"),
        ("a study instead of a nursery", "study | no kids' room"),
        ("Balcony? No thanks. Study? Yes!", "no balcony | study"),
        ("marble is a dealbreaker", "no marble furniture"),
        ("leather-free", "no leather furniture"),
        ("I can't live without a balcony", "must: balcony"),
        ("no kids, no pets, just a desk", "desk"),
        ("I'm not fussy: two bedrooms", "2 bedrooms"),
        ("not only a balcony but also a study", "balcony | study"),
        ("Must have:\n* desk\nDon't want:\n* balcony\n* stool", "must: desk | no balcony | no stool"),
    ],
)
def test_negation_reaches_as_far_as_meant(text, expected):
    assert labels(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a bedroom with a stool and a shelf", "stool in the bedroom | shelf in the bedroom"),
        ("two bedrooms with a sofa", "2 bedrooms | sofa"),
        ("two bedrooms, each with a wardrobe", "2 bedrooms | wardrobe in every bedroom"),
        ("In the living room I want a desk, a shelf", "desk in the living room | shelf in the living room"),
        ("a desk, but not in the bedroom", "desk | no desk in the bedroom"),
        ("I need a study. It should have a desk.", "study | desk in the study"),
        ("I need a study. It would be good to have a cot.", "study | kids' bed"),
        ("stone coffee table or a glass one", "stone coffee table or glass coffee table"),
        ("bed and wardrobe in Korean style", "Korean bed | Korean wardrobe"),
        ("desk and sofa in leather", "desk | leather sofa"),
        ("L-shaped sofa in grey fabric", "grey fabric L-shaped sofa"),
        ("marble coffee table or dining table", "marble coffee table or marble dining table"),
        ("a sofa and an armchair, both leather", "leather sofa | leather armchair"),
        ("a stone-top desk, wooden floors", "stone desk | wooden floors"),
    ],
)
def test_rooms_and_qualities_attach_to_the_right_piece(text, expected):
    assert labels(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("lether sofa, dinning table, 2 bedroms", "leather sofa | dining table | 2 bedrooms"),
        ("a sturdy desk, whatever the weather", "desk | sturdy desk"),  # neither a study nor leather
        ("I'm a student, I study late, so all I need is a desk.", "desk"),
        ("Downsizing from a five-bedroom house. Two bedrooms would be plenty.", "2 bedrooms"),
        ("We already have a sofa, and I don't care about a balcony, but we need a cot", "kids' bed"),
        ("a place to do the washing", "laundry room"),
        ("airy, like a Kyoto inn", "airy | Kyoto inn"),
        ("a desk is a must, a harpsichord would be nice", "must: desk | Harpsichord"),
        ("in sao paulo, not in Porto", "in São Paulo | not in Porto"),
        ("\ufeffＴＷＯ\u00a0BEDROOMS\r\nI don’t want a balcony", "2 bedrooms | no balcony"),
    ],
)
def test_everyday_writing(text, expected):
    assert labels(text) == expected


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        ("under 1,200", Price(Span(0, 1200))),
        ("€1.200 a month", Price(Span(0, 1200), "€")),
        ("budget 1.5k", Price(Span(0, 1500))),
        ("between 900 and 1 200 pounds", Price(Span(900, 1200), "£")),
        ("nothing over $2000", Price(Span(0, 2000), "$")),
        ("60-80 m²", Area(Span(60, 80))),
        ("over 1000 sq. ft.", Area(Span(1000 * 0.09290304))),
    ],
)
def test_prices_and_areas(text, condition):
    assert [wish.options for wish in parse(text, LEXICON)] == [(condition,)]


NAMES = sorted(
    {
        (field, word, member)
        for field in ("room", "category")
        for entry in (*TABLES[field].terms.values(), *TABLES[field].groups.values())
        for word in (entry.name, *entry.words)
        for member in entry.members[:1]
    }
)


def test_every_word_of_the_vocabulary_finds_its_thing():
    lost = []
    for field, word, member in NAMES:
        first = parse(f"{word} please", LEXICON)[0].options[0]
        if member not in (getattr(first, "types" if field == "room" else "categories", None) or ()):
            lost.append(word)
    assert not lost


@given(st.sampled_from(NAMES), st.sampled_from(["no", "without any", "I don't want the", "avoid the"]))
def test_anything_can_be_negated(name, negation):
    assert [wish.options[0].count for wish in parse(f"{negation} {name[1]}", LEXICON)] == [NONE]


WORDS = [
    *(phrases[0] for table in ("kinds", "bounds", "units") for phrases in GRAMMAR[table].values()),
    *("sofa", "bed", "beds", "bedroom", "dining table", "chairs", "leather", "blue", "Lisbon", "zzz"),
    *("2", "0", "1500", "second", *"(),:?./-\n"),
]


@given(st.lists(st.one_of(st.text(), st.lists(st.sampled_from(WORDS), max_size=30).map(" ".join)), max_size=20))
def test_any_text_gives_labelled_wishes_in_order(texts):
    for text in texts:
        wishes = parse(text, LEXICON)
        assert [wish.index for wish in wishes] == list(range(len(wishes)))
        assert all(wish.label and wish.options for wish in wishes)
