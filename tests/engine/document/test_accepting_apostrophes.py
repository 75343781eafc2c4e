import pytest

import foretype
from foretype.results import Suggestion


@pytest.mark.parametrize(
    ("before", "word", "after"),
    [
        ("my frie|nd's dog", "friend", "my friend's dog"),
        ("my frie|d’s dog", "friend", "my friend’s dog"),
        ("my frie|nd's dog", "friends", "my friends dog"),
        ("my frie|d's dog", "friend's", "my friend's dog"),
        ("we don|’t know", "don't", "we don’t know"),
        ("we do|n't know", "doubt", "we doubt know"),
    ],
)
def test_accepting_inside_a_word_keeps_its_possessive_and_apostrophe(story, before, word, after):
    document = foretype.Document(before.replace("|", ""), foretype.Predictor(story))
    edit = document.accept(before.index("|"), Suggestion(word, 3, 0.5, 1))
    document.replace(edit.start, edit.end, edit.text, typed=True)
    assert document.text == after
