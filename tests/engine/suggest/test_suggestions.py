import pytest

import foretype
from foretype.text.tokenizers import TOKENIZERS


def accepted(model, text):
    best = model.suggest(text)[0]
    return text[: best.start] + best.text


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("", "The"),
        ("I like the soup. ", "I like the soup. The"),
        ("I like the soup.", "I like the soup. The"),
        ("The young sai", "The young sailor"),
        ("near lond", "near London"),
        ("near LOND", "near LONDON"),
        ("the cafe", "the café"),
        ("I don'", "I don't"),
        ("I don’", "I don't"),
        ("the young cook,", "the young cook, but"),
        ("cook, but ", "cook, but I"),
    ],
)
def test_a_suggestion_replaces_the_text_from_its_start(story, text, wanted):
    assert accepted(story, text).replace("’", "'") == wanted


def test_the_probability_does_not_depend_on_the_prefix(story):
    for prefix in ("s", "sh", "ship"):
        [ship] = [s for s in story.suggest("The old " + prefix, 50) if s.text == "ship"]
        assert ship.prob == pytest.approx(story.prob("ship", ["the", "old"]))


def test_only_markers_are_held_back(story):
    outlook = story.outlook("I like the soup ", 1000)
    held = outlook.end_prob + story.prob("<unk>", ["the", "soup"])
    assert len(outlook.suggestions) == len(story.vocabulary) - 2
    assert sum(s.prob for s in outlook.suggestions) + held == pytest.approx(1)
    assert [token.text for token in outlook.context] == ["the", "soup"]


def test_ties_break_the_same_way_whatever_the_order_of_the_text():
    sentences = [["x", word] for word in "dbeac"]
    forward, backward = (foretype.train(each) for each in (sentences, sentences[::-1]))
    assert forward.suggest("x ", 3) == backward.suggest("x ", 3) == forward.suggest("x ", 5)[:3]


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
def test_typing_a_long_text_agrees_with_scoring_it(story_text, tokenizer):
    model = foretype.train([story_text], 4, tokenizer=tokenizer)
    text = story_text.replace("\n", " ") * 12
    for token in model.score(text).tokens[::17]:
        if token.token.isalpha() and text[token.start - 1] == " ":
            offered = {
                s.text.lower(): s.prob for s in model.suggest(text[: token.start], 999)[::-1]
            }
            cased = {s.text: s.prob for s in model.suggest(text[: token.start], 999)}
            found = offered[token.token.lower()] if tokenizer == "words" else cased[token.token]
            assert found == pytest.approx(2**token.logprob), text[: token.end][-40:]


@pytest.mark.parametrize("k", [0, -1, 1.5])
def test_a_bad_k(story, k):
    with pytest.raises(foretype.OptionError):
        story.suggest("I ", k)


def test_one_capital_before_an_apostrophe_is_not_shouting():
    assert foretype.train(["So I'm here."]).suggest("So I'")[0].text == "I'm"
