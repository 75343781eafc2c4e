"""A typist's lower-case letters win where they seem to be meant."""

import pytest

import foretype


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("I live in irel", "Ireland"),
        ("so i live in irel", "ireland"),
        ("we live in irel", "Ireland"),
        ("in irel", "Ireland"),
        ("we live in Irel", "Ireland"),
        ("we live in ireland", "Ireland"),
        ("i was away. Now I live in irel", "Ireland"),
        ("Then i left, as i said, and ", "i"),
        ("Then I left, and ", "I"),
        ("We read the Quarterly Subtotal today. It has a subto", "subtotal"),
        ("We met old Zorblax there. Then we left zorb", "Zorblax"),
    ],
)
def test_the_case_that_is_offered(everyday, text, word):
    offered = [each.text for each in foretype.Predictor(everyday).suggest(text)]
    assert [each for each in offered if each.lower() == word.lower()] == [word]
