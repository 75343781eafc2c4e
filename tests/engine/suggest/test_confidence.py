"""A suggestion's confidence, and the grey text that rests on it."""

import random
import re
from collections import defaultdict

import pytest

import foretype
from foretype.personal.replay import first_lines


def eating(**counts):
    lines = [f"we ate {word}" for word, times in counts.items() for _ in range(times)]
    return foretype.train(lines, smoothing="mle")


def confidences(model, text):
    return {each.text: round(each.confidence, 3) for each in model.suggest(text)}


def test_it_is_the_words_share_among_those_that_fit_the_letters():
    model = eating(pears=5, peaches=3, plums=2, rice=10)
    assert confidences(model, "we ate ")["pears"] == 5 / 20
    assert confidences(model, "we ate p") == {"pears": 5 / 10, "peaches": 3 / 10, "plums": 2 / 10}
    assert confidences(model, "we ate pe") == {"pears": 5 / 8, "peaches": 3 / 8}
    assert model.suggest("we ate pe")[0].prob == pytest.approx(5 / 20)


def test_it_allows_that_the_word_is_finished():
    model = eating(pea=3, peaches=1)
    assert confidences(model, "we ate pea")["peaches"] == 1 / 4
    assert model.ghost_text("we ate pea", confidence=0) == ""


def test_grey_text_waits_for_its_threshold():
    model = eating(pears=5, peaches=3, plums=2)
    assert model.ghost_text("we ate p") == ""
    assert model.ghost_text("we ate pe") == "ars"
    assert model.ghost_text("we ate pe", confidence=0.9) == ""
    assert model.ghost_text("we ate p", confidence=0) == "ears"


def test_grey_text_is_never_one_character():
    assert eating(pears=5).ghost_text("we ate pear") == ""


def test_grey_text_is_the_longest_phrase_that_is_sure_enough():
    lines = ["We look forward to it."] * 16 + ["We look forward with hope."] * 4
    predictor = foretype.Predictor(foretype.train(lines))
    assert predictor.ghost_text("We look f").startswith("orward to")
    outlook = predictor.outlook("We look f", confidence=0.9)
    assert (outlook.ghost, outlook.suggestions[0].text) == ("orward", "forward")
    assert foretype.Predictor(predictor.model, confidence=0.9).ghost_text("We look f") == "orward"


@pytest.mark.parametrize("confidence", [-0.1, 1.5, "high", float("nan")])
def test_a_threshold_is_a_probability(story, confidence):
    with pytest.raises(foretype.OptionError, match="from 0 to 1"):
        story.ghost_text("The ", confidence=confidence)


def test_grey_text_is_exactly_what_the_first_row_adds(story, story_text):
    predictor, dice, drawn = foretype.Predictor(story), random.Random(0), 0
    for end in dice.sample(range(len(story_text)), 200):
        text = story_text[:end]
        if (outlook := predictor.outlook(text, confidence=dice.random())).ghost:
            first, drawn = outlook.suggestions[0], drawn + 1
            assert text[: first.start] + first.text == text + outlook.ghost
    assert drawn > 30


def test_a_document_draws_none_inside_a_word_or_in_code(story):
    text = "We saw a narw\n\n```\na narw\n```\n\nA narwhal"
    document = foretype.Document(text, foretype.Predictor(story), "markdown")
    ends = [found.end() for found in re.finditer("narw", text)]
    assert [document.ghost_text(end)[:3] for end in ends] == ["hal", "", ""]


def test_rows_have_their_chance_given_the_letters_and_an_unlikely_name_is_not_drawn(everyday):
    predictor = foretype.Predictor(everyday)
    assert 0.3 < sum(each.confidence for each in predictor.suggest("I will send you the rev")) <= 1
    assert predictor.ghost_text("Martin Ke") == ""


def test_a_rare_word_is_not_sure_merely_because_no_known_word_rivals_it(everyday):
    assert foretype.Predictor(everyday).suggest("We met Aardv")[0].confidence < 0.5


def test_it_is_calibrated_on_mail(everyday, shared_data):
    predictor, tenths = foretype.Predictor(everyday), defaultdict(list)
    for line in first_lines([(shared_data / "mailbox.txt").read_text("utf-8")], 1500):
        for end in range(len(line)):
            for each in predictor.suggest(line[:end]):
                meant = re.compile(rf"{re.escape(each.text)}(?!'?\w)", re.I).match(line, each.start)
                tenths[min(int(10 * each.confidence), 9)].append(each.confidence - bool(meant))
        predictor.learn(line)
    assert len(tenths) == 10
    assert all(abs(sum(errors) / len(errors)) < 0.07 for errors in tenths.values())


@pytest.mark.parametrize("text", ["Sarah Jo", "Hi Mich", "David Rob", "It costs 5"])
def test_a_strangers_name_or_number_is_drawn_only_when_all_but_certain(everyday, text):
    predictor = foretype.Predictor(everyday)
    assert predictor.ghost_text(text) == ""
    assert predictor.ghost_text(text, confidence=0)


def test_a_name_is_drawn_if_it_is_certain_or_the_writers_own(everyday):
    predictor = foretype.Predictor(everyday)
    assert predictor.ghost_text("See you on Thurs") == "day"
    own = predictor.outlook("Michelle called.\n\nHi Mich")
    assert predictor.ghost_text("Michelle called.\n\nHi Mich", own.suggestions[0].confidence)


def test_the_context_is_as_long_as_the_longest_ngram_that_matched(everyday):
    outlook = foretype.Predictor(everyday).outlook("Sorry for the de")
    assert len(outlook.context) + 1 == max(each.order for each in outlook.suggestions) == 4
