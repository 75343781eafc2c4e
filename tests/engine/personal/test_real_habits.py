import pickle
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


def test_models_can_go_to_other_processes(story):
    for model in (story, foretype.blend([(story, 1), (foretype.train(SAM), 2)])):
        assert pickle.loads(pickle.dumps(model)).score("I am") == model.score("I am")


def test_kenlm_files_in_the_wrong_place_are_named(story, tmp_path):
    story.export(tmp_path / "story.arpa")
    with pytest.raises(foretype.SourceError, match="is a model"):
        foretype.train(tmp_path / "story.arpa")
    (tmp_path / "story.bin").write_bytes(b"mmap lm " + bytes(100))
    with pytest.raises(foretype.ModelFileError, match="KenLM"):
        foretype.load(tmp_path / "story.bin")


def test_text_without_spaces_gets_a_hint():
    heard = []
    foretype.train(["今天天气很好我们去公园。明天可能会下雨所以带伞。"], report=heard.append)
    assert any("characters" in progress.message for progress in heard)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("I dont", "don't"), ("I think thats", "that's"), ("Yes im", "I'm"), ("I saw teh", "the")],
)
def test_the_commonest_slips_are_mended_first(everyday, typed, meant):
    first = foretype.Predictor(everyday).suggest(typed)[0]
    assert (first.text, first.kind) == (meant, "correction")


def test_a_word_forgotten_by_mistake_can_be_allowed_again(story):
    predictor = foretype.Predictor(story, foretype.paths.memory_file())
    predictor.forget("narwhal")
    assert predictor.suggest("A narw") == []
    assert predictor.allow("Narwhal")
    assert not predictor.allow("narwhal")
    assert predictor.suggest("A narw")[0].text == "narwhal"
