"""Accepting and spacing, without an app. `|` is the cursor."""

import pytest

from foretype.document import accepting
from foretype.results import Outlook, Suggestion
from foretype.text.tokenizers import tokenizer_named

WORDS = tokenizer_named("words")


def applied(text, edit):
    return text[: edit.start] + edit.text + text[edit.end :], edit.start + len(edit.text)


def parsed(marked, typed, word):
    cursor = marked.index("|")
    return marked.replace("|", ""), cursor, Suggestion(word, cursor - len(typed), 0.5, 1)


@pytest.mark.parametrize(
    ("marked", "typed", "word", "just_typed", "expected"),
    [
        ("see the inform|tion", "inform", "information", 0, "see the information "),
        ("the inform|tion, now", "inform", "informed", 0, "the informed, now"),
        ("the informa|tion is", "informa", "information", 1, "the information is"),
        ("I do|n’t go", "do", "doubt", 0, "I doubt go"),
        ("a caf|e\u0301 here", "caf", "cafeteria", 0, "a cafeteria here"),
        ("a bi|cat", "bi", "big", 2, "a big cat"),
        ("a gre|at", "gre", "greedy", 3, "a greedy at"),
        ("the in|formation", "in", "information", 2, "the information "),
        ("see |'cats'", "", "the", 0, "see the 'cats'"),
        ("**impor|** now", "impor", "important", 5, "**important** now"),
        ("„impor|“", "impor", "important", 5, "„important“"),
        ("wel|-known", "wel", "well", 0, "well-known"),
    ],
)
def test_accepting_in_the_middle(marked, typed, word, just_typed, expected):
    text, cursor, suggestion = parsed(marked, typed, word)
    edit = accepting.accept(text, cursor, suggestion, WORDS, typed_from=cursor - just_typed)
    assert applied(text, edit)[0] == expected


@pytest.mark.parametrize(
    ("before", "keys", "gap"),
    [
        *((opening, closing, "") for opening, closing in ["„“", "“”", "»«", "«»", "‚‘", "()"]),
        *((mark, mark + " x", "") for mark in ["**", "*", "_", "__", "`", "~~", '"', "'"]),
        ('f("', '")', ""),
        ('"a “b” ', '"', ""),
        ("**a\nb ", "**", ""),
        ("well ", "-made", ""),
        ("", "/or", ""),
        ("", "- and", " "),
        ("", "-- and", " "),
        ("", "“a”", " "),
        ("„a“ ", "„b“", " "),
        ("**a** ", "**b**", " "),
        ("* ", "*b*", " "),
        ("2 * ", "* 3", " "),
        ('a 5" ', '"b"', " "),
        ("« ", "»", " "),
        ("*a\n\n", "*b*", " "),
    ],
)
def test_marks_after_an_accepted_word(before, keys, gap):
    text, cursor, suggestion = parsed(before + "kno|", "kno", "known")
    edit = accepting.accept(text, cursor, suggestion, WORDS, typed_from=0)
    text, cursor = applied(text, edit)
    for key in keys:
        edit = accepting.type_character(text, cursor, key, WORDS, edit.spacing)
        text, cursor = applied(text, edit)
    assert text == f"{before}known{gap}{keys}"


@pytest.mark.parametrize(
    ("typed", "word", "rest"),
    [("für", "further", None), ("lond", "London", None), ("don’", "don't", None), ("a", "an", "n")],
)
def test_only_an_exact_start_is_completed(typed, word, rest):
    assert accepting.completion(*parsed(typed + "|", typed, word)) == rest


@pytest.mark.parametrize(
    ("marked", "typed", "word", "complete", "choice"),
    [
        ("Hi Mark|", "Mark", "Market", True, None),
        ("Hi Mark|", "Mark", "Market", False, 0),
        ("I thank|", "thank", "thank you", True, 0),
        ("- item\n|", "", "I", False, None),
        ("1. item\n\t |more", "", "I", False, None),
        ("- |", "", "I", False, None),
        ("- I|", "I", "It", False, 0),
        ("Done. |", "", "I", False, 0),
    ],
)
def test_what_is_highlighted_unasked(marked, typed, word, complete, choice):
    text, cursor, suggestion = parsed(marked, typed, word)
    outlook = Outlook([suggestion], [], 0.0, complete=complete)
    assert accepting.default_choice(text, cursor, outlook) == choice
