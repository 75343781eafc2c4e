import shutil
from contextlib import closing
from pathlib import Path

import pytest

import foretype

FRUIT = ["pear", "peach", "plum", "pepper", "pecan", "peanut"]


def texts(predictor, text, k):
    return [each.text for each in predictor.suggest(text, k)]


def eating(counts):
    return foretype.train([f"I ate {word}." for word, n in counts.items() for _ in range(n)])


def test_the_likeliest_words_stay_on_offer_while_they_are_typed():
    predictor = foretype.Predictor(eating({word: 20 - n for n, word in enumerate(FRUIT)}))
    for typed in ("", "p", "pe", "pea"):
        assert texts(predictor, f"I ate {typed}", 2) == ["pear", "peach"]


def test_the_list_is_the_same_whether_the_word_was_typed_or_jumped_to():
    model = eating({word: 20 - n for n, word in enumerate(FRUIT)})
    typist, text = foretype.Predictor(model), "I ate pecan. I ate Peanut"
    for end in range(len(text)):
        assert typist.suggest(text[:end], 2) == foretype.Predictor(model).suggest(text[:end], 2)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("I sent teh", "the"), ("Thanks alot", "a lot"), ("Alot", "A lot"), ("Me aswell", "as well")],
)
def test_a_typo_is_taken_for_a_whole_word_or_for_two(typed, meant):
    lines = ["I sent them.", "I sent them back.", "I sent the map.", "Thanks a lot.", "Me as well."]
    first = foretype.Predictor(foretype.train(lines * 3)).suggest(typed)[0]
    assert (first.text, first.kind) == (meant, "correction")


def test_a_released_memory_completes_the_words_that_it_stored_with_underscores(tmp_path):
    path = shutil.copy(Path(__file__).parents[2] / "fixtures/format-1/marks.sqlite", tmp_path)
    with closing(foretype.Predictor(foretype.train(["We saw the sail."]), path)) as predictor:
        assert texts(predictor, "We saw the _Zor", 1)[0].startswith("Zorblax")
