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


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("See you soon. 🎉 ple", "Please"),
        ("See you soon. (ple", "Please"),
        ("see you soon. ple", "please"),
        ("SEE YOU SOON, AND TOMOR", "TOMORROW"),
        ("Tom and i left. Check it and ", "I"),
        ("I’m sure it doesn", "doesn’t"),
    ],
)
def test_the_writers_habits_are_followed(everyday, text, word):
    offered = [each.text for each in foretype.Predictor(everyday).suggest(text)]
    assert [each for each in offered if each.lower() == word.lower()] == [word]


def test_one_dropped_capital_in_the_memory_is_no_habit(everyday):
    predictor = foretype.Predictor(everyday)
    predictor.learn("Tom and i left.")
    assert "I" in [each.text for each in predictor.suggest("Check it and ")]


def test_a_name_that_was_begun_with_a_capital_goes_on_with_one():
    filler = [f"A {a}{b}{c} is here." for a in "bcdfg" for b in "aeiou" for c in "klmnprst"]
    model = foretype.train([*filler, *["We joined the chess club today."] * 3])
    assert model.suggest("We joined the chess ", 1)[0].text == "club"
    assert model.suggest("We joined the Chess ", 1)[0].text == "Club"


def test_a_common_word_takes_the_users_capital_only_after_the_same_word(everyday):
    predictor, text = foretype.Predictor(everyday), "We sold the Power Company. "
    for typed, word in [("It has the Power ", "Company"), ("It is a small com", "company")]:
        assert word in [each.text for each in predictor.suggest(text + typed)]
