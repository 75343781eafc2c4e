"""Where sentences end in chats, wrapped text and padded lines."""

import random
import textwrap

import pytest
from nltk.lm.preprocessing import pad_both_ends

import foretype

SAM = ["I am Sam", "Sam I am", "I do not like green eggs and ham"]


def count_sentences(text):
    return len(foretype.split([text], [1])[0])


@pytest.mark.parametrize("order", [2, 3, 4])
def test_nltk_padding_gives_the_same_model(order):
    padded = [list(pad_both_ends(line.split(), order)) for line in SAM]
    for source in (padded, [" ".join(tokens) for tokens in padded]):
        model = foretype.train(source, order, "mle", "whitespace")
        assert model.prob("I", ["<s>"] * 2) == pytest.approx(2 / 3)
        assert len(model.vocabulary) == 12
    assert len(model.score(" ".join(padded[0])).tokens) == 4


def test_a_stop_in_a_chat_does_not_join_its_messages():
    chat = [
        "are you coming to the party tonight",
        "yeah i think so but maybe a bit late",
        "ok cool.",
        "can you bring some drinks with you",
        "sure what kind do you want",
    ]
    assert count_sentences("\n".join(chat)) == 5
    assert count_sentences("\n".join(chat * 4)) == 20


@pytest.mark.parametrize("width", [40, 60, 72, 100])
@pytest.mark.parametrize("ending", [".", ":--", '!"'])
@pytest.mark.parametrize("case", [str.capitalize, str.lower])
def test_a_long_wrapped_sentence_is_one(story_text, width, ending, case):
    words = random.Random(width).choices(list(filter(str.isalpha, story_text.split())), k=90)
    assert count_sentences(textwrap.fill(case(" ".join(words)) + ending, width)) == 1


def test_an_abbreviation_before_a_number_ends_no_sentence():
    assert count_sentences("See Fig. 2 on p. 4 before Jan. 3 at noon. 12 of us will come.") == 2


def test_text_without_spaces_gets_a_hint():
    heard = []
    foretype.train(["今天天气很好我们去公园。明天可能会下雨所以带伞。"], report=heard.append)
    assert any("characters" in progress.message for progress in heard)
