"""Quotes, brackets and emphasis come in pairs, and a mark that is no half of one is left alone."""

import re

import pytest

import foretype
from engine.oracle import normalised
from engine.sampling.test_sampling import assert_drawn_from
from engine.sampling.test_sentences import texts

SPEECH = ["'Good day,' said Ann.", '"So it is," said Bob.']


@pytest.mark.parametrize(
    "line",
    [
        "Back in the '90s we danced.",
        "We were singin' all night.",
        "Go get 'em now.",
        "'Tis a fine season.",
        "They play rock 'n' roll.",
        "Those were our boys' toys.",
        'Use a 5" nail.',
        "He stands 6' tall.",
        "1) Open a tin.",
        "Compute x * y first.",
        "* Milk is on sale.",
        "Prices may vary* a lot.",
        "Pass *args along.",
        "I am *really* sure.",
    ],
)
def test_a_sentence_comes_as_it_was_written_and_as_often(line):
    other = "Back in the day we sang."
    made = texts(foretype.train([line, other]), count=300)
    assert_drawn_from(made, normalised({line: 1, other: 1}))
    assert texts(foretype.train([line])) == texts(foretype.train([line]), greedy=True) == [line]


@pytest.mark.parametrize("speech", [[], SPEECH], ids=["no speech", "speech"])
@pytest.mark.parametrize("start", ["In the '90s", "After singin'", "With 'em", 'At 5" deep', "2)"])
def test_a_new_sentence_may_hold_a_mark_that_stands_alone(start, speech):
    model = foretype.train([f"{start} we all danced.", "Then we all sang.", *speech])
    made = [text for text in texts(model, count=600) if "we all" in text]
    wanted = {f"{a} we all {b}.": 1 for a in (start, "Then") for b in ("danced", "sang")}
    assert_drawn_from(made, normalised(wanted))


@pytest.mark.parametrize("options", [{}, {"distinct": True}, {"smoothed": True}], ids=str)
@pytest.mark.parametrize("order", [2, 3])
@pytest.mark.parametrize("mark", ["*", "**", "_", "`", '"'])
def test_emphasis_comes_in_pairs(mark, order, options):
    lines = [
        f"I am {mark}really{mark} sure.",
        f"It is {mark}not so very far{mark} away.",
        "We are not so very sure.",
        "I am really tired.",
    ]
    made = texts(foretype.train(lines, order), count=200, **options)
    assert any(mark in text for text in made)
    assert [text for text in made if text.count(mark[0]) % 2] == []


def test_half_of_a_speech_is_no_sample_though_the_corpus_has_it():
    model = foretype.train(["'Look. It rains,' said she.", "'Come in,' said he.", "We went."])
    assert all(text.count("'") in (0, 2) for text in texts(model, count=200))


@pytest.mark.parametrize(
    ("prompt", "ending"),
    [
        ('He said "we', r'[^"]+"'),
        ("He said (we", r"[^()]+\)\.?"),
        ('He said "no" and "we', r'[^"]+"'),
        ("He was walkin' and we", r"[^']+"),
        ("In the '80s we", r"[^']+"),
    ],
)
def test_what_a_prompt_opens_is_closed_and_nothing_else(prompt, ending):
    model = foretype.train(["So we went home.", *SPEECH, "It rained (again)."])
    [text] = texts(model, prompt)
    assert re.fullmatch(re.escape(prompt) + ending, text)


@pytest.mark.parametrize(("opener", "closer"), ["«»", "»«", "»»"])
def test_guillemets_pair_as_the_corpus_has_them(opener, closer):
    lines = [f"Er rief: {opener}Komm doch her{closer} und ging.", "Komm doch her und iss."] * 20
    made = texts(foretype.train(lines, 2), count=200)
    assert lines[0] in made
    assert all(len(re.findall("[«»]", text)) % 2 == 0 for text in made)


def test_a_word_with_an_apostrophe_at_its_edge_can_be_included():
    model = foretype.train(["We were singin' all night.", "We sang.", "So we were."])
    assert texts(model, include=["singin'"])[0].endswith("were singin' all night.")
