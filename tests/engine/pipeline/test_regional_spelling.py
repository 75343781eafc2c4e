import pytest

import foretype
from foretype.pipeline.everyday.loading import is_british

# American, then British, as dictionaries of each give them.
PAIRS = """
    color colour   neighbor neighbour   behavior behaviour   realize realise   analyze analyse
    organization organisation   center centre   theater theatre   fiber fibre   gray grey
    traveled travelled   marvelous marvellous   defense defence   skeptical sceptical
    pediatric paediatric   enrollment enrolment   estrogen oestrogen   catalog catalogue
"""


@pytest.fixture(scope="module")
def british():
    return foretype.load(language="en-GB", cache=False)


def first(suggester, text):
    return suggester.suggest(text)[0].text.split()[0]


def test_each_model_prefers_its_own_spelling(everyday, british):
    words = PAIRS.split()
    for american, other in zip(words[::2], words[1::2], strict=True):
        assert everyday.prob(american, ["the"]) > everyday.prob(other, ["the"]), american
        assert british.prob(other, ["the"]) > british.prob(american, ["the"]), other
    assert first(british, "I did not reali") == "realise"
    assert first(british, "We met in the city cent") == "centre"


def test_lookalikes_are_not_taken_for_spellings(everyday):
    vocabulary = everyday.lm.vocabulary
    american = set(map(vocabulary.token, vocabulary.twins[0].tolist()))
    assert len(american) > 800
    assert not american & {"ponder", "elated", "gallop", "size", "prize", "for", "filed", "check"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I like the colour and the flavo", "flavour"),
        ("My neighbours came.\n\nIt was late, and I did not reali", "realise"),
        ("I like the color and the flavo", "flavor"),
        ("The Labour Party did not reali", "realize"),
        ("It was cancelled, and I did not reali", "realize"),
        ("I realize that the colour is off. I did not reali", "realize"),
        ("I realize that the colour is off. So is the flavo", "flavour"),
    ],
)
def test_a_plainly_british_text_chooses_the_spelling(everyday, text, expected):
    assert first(everyday, text) == first(foretype.Predictor(everyday), text) == expected


def test_a_plainly_british_memory_chooses_it_until_the_text_says_otherwise(everyday):
    predictor = foretype.Predictor(everyday)
    predictor.learn("That was a lovely colour.")
    assert first(predictor, "I did not reali") == "realize"
    predictor.learn("We organised a party for the neighbours.")
    assert first(predictor, "I did not reali") == "realise"
    assert first(predictor, "The behavior is odd. I did not reali") == "realize"


@pytest.mark.parametrize(
    ("language", "is_default", "expected", "note"),
    [
        ("en", True, False, ""),
        ("en-US", True, False, ""),
        ("en_GB.UTF-8", True, True, ""),
        ("de,en-au", True, True, ""),
        ("en-CA", True, False, "en-CA changes nothing"),
        ("pt-BR", True, False, "pt-BR changes nothing"),
        ("en-GB", False, False, "en-GB changes nothing"),
    ],
)
def test_a_region_that_changes_nothing_says_so(language, is_default, expected, note):
    notes = []
    assert is_british(language, is_default, notes.append) == expected
    assert [note in each.message for each in notes] == ([True] if note else [])
