"""Text comes out as its writer wrote it."""

import random

import numpy as np
import pytest

import foretype
from foretype.text import spelling_training
from foretype.text.spelling import Speller, joined, outvoted
from foretype.text.tokenizers import tokenizer_named

WORDS = tokenizer_named("words")


def said(model, count=200):
    return {sentence.text for sentence in model.generate(count=count, seed=1)}


def first(model, text):
    return model.suggest(text, 1)[0].text


@pytest.mark.parametrize(
    "sentences",
    [
        ["Open notes.txt on example.com today."],
        ["I write C++ or C# for R&D."],
        ["Il dit : « bonjour » ; tu viens ?"],
        ["Il dit\xa0: «\u202fbonjour\u202f»\xa0; tu viens\u202f?"],
        ["They told us so.", "He gave us tea.", "She left the US today."],
        ["Das Essen ist gut.", "Wir essen heute.", "Wir essen gern."],
        ["Don’t say “no” yet…", 'We don\'t say "yes" either.', "Er sagt „ja“ dazu."],
        ["It was _very_ good, and/or 5 % off - not 10%."],
    ],
)
def test_a_model_repeats_its_source_exactly(sentences, tmp_path):
    model = foretype.train([" ".join(sentences)], order=6)
    model.save(tmp_path / "saved.foretype")
    assert said(model) == said(foretype.load(tmp_path / "saved.foretype")) == set(sentences)
    assert said(model, 1) <= set(sentences)
    for sentence in model.generate(count=5, seed=1):
        assert all(sentence.text[t.start : t.end] == t.token for t in sentence.score.tokens[:-1])


def test_a_turkish_capital_keeps_its_dots(tmp_path):
    sentences = ["Işık çok güzel.", "Bu ışık parlak.", "O ışık söndü.", "İyi bir ışık yandı."]
    sentences += ["Dün Ayşe Işık ile geldi.", "Sonra Ayşe Işık ile gitti.", "Şu ışık sarı."]
    trained = foretype.train([" ".join(sentences)], language="tr", order=6)
    trained.save(tmp_path / "saved.foretype")
    for model in trained, foretype.load(tmp_path / "saved.foretype"):
        assert said(model) == set(sentences)
        assert (first(model, "Dün Ayşe "), first(model, "Bu ")) == ("Işık", "ışık")


@pytest.mark.parametrize("marks", ["»«", "«»", "„“", "‚‘", "›‹"])
def test_a_capital_after_an_opening_quote_is_the_sentences(marks):
    model = foretype.train(["{}Komm doch her{}, sagte er.".format(*marks)])
    assert first(model, "er sagte ko") == "komm"


def test_a_prompt_and_a_blend_keep_the_spelling():
    files = foretype.train(["Open notes.txt in the US today. They told us to tell us."], order=6)
    assert files.generate("Open notes", seed=1)[0].text == "Open notes.txt in the US today."
    blended = foretype.blend([foretype.train(["Apples are red."], order=6), files])
    assert first(blended, "Open notes.txt in the ") == "US"


def test_spelling_changes_no_probability():
    text = "She left the US. They told us: it’s notes.txt, (Really)."
    plain = "She left the us. They told us : it's notes.txt , ( really ) ."
    scores = [foretype.train([each]).score(text).logprob for each in (text, plain)]
    assert scores[0] == scores[1]


def test_one_heading_does_not_capitalise_a_word():
    model = foretype.train(["The Performing Arts", "We like performing."])
    assert first(model, "The per") == first(model, "so per") == "performing"
    assert "The Performing Arts" in said(model)


def test_a_word_left_out_of_the_vocabulary_is_not_stored(tmp_path):
    foretype.train(["We met Okonkwo here. We met here."], min_count=2).save(tmp_path / "m.foretype")
    assert b"konkwo" not in (tmp_path / "m.foretype").read_bytes()


def test_a_long_text_is_learned_from_passages(monkeypatch):
    monkeypatch.setattr(spelling_training, "_ENOUGH", 5000)
    assert said(foretype.train(["Tu viens ? "] * 5000)) == {"Tu viens ?"}


def test_without_evidence_a_batch_is_spaced_by_the_rules():
    dice, forms = random.Random(1), ["1", "2s", *"\"'(),.$_", "--", "``", "''"]
    sentences = [dice.choices(range(len(forms) - 2), k=dice.randint(1, 9)) for _ in range(500)]
    starts = np.array([place == 0 for each in sentences for place in range(len(each))])
    spelled = Speller(WORDS.language).spell(WORDS, forms, np.concatenate(sentences), starts)
    expected = [WORDS.write([forms[word] for word in each]) for each in sentences]
    assert joined(*spelled, np.array(list(map(len, sentences)))) == expected


def test_exceptions_are_the_majorities():
    dice = np.random.default_rng(1)
    keys, actual = dice.integers(0, 300, 2000), dice.integers(0, 3, 2000)
    places = outvoted(keys, actual, np.zeros(2000, int), np.ones(2000), 2)
    found = dict(zip(keys[places].tolist(), actual[places].tolist(), strict=True))
    for key in range(300):
        votes = np.bincount(actual[keys == key], minlength=3)
        wins = votes[1:].max() > max(votes[0], 1)
        assert (key in found) == wins
        assert not wins or votes[found[key]] == votes.max()


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("the represen-\ntatives met", "the representatives met"),
        ("the represen-\r\n  tatives met", "the representatives met"),
        ("die Ver-\nsammlung tagt", "die versammlung tagt"),
        ("some-\nthing well-\nknown", "something well-known"),
        ("state-of-\nthe-art", "state-of-the-art"),
        ("soft\xadware", "software"),
        ("_very_ __bold__ snake_case", "_ very _ __ bold __ snake_case"),
    ],
)
def test_words_are_read_whole(text, tokens):
    [sentence] = WORDS.sentences(text)
    assert [WORDS.normalise(token.text) for token in sentence] == tokens.split()
    assert foretype.train([text]).lm.vocabulary.tokens[3:] == sorted(set(tokens.split()))


def test_a_word_is_completed_after_an_elision():
    model = foretype.train(["Une exposition sur l'expert. Some tea."])
    for asked in (model, foretype.Predictor(model)):
        text = "Voici l'exp"
        texts = [text[: each.start] + each.text for each in asked.suggest(text)]
        assert texts == ["Voici l'expert", "Voici l'exposition"]
        assert first(asked, "L’expo") == "exposition"
        assert asked.suggest("Ann's") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the United ", "States"),
        ("We met in lond", "London"),
        ("I use linu", "Linux"),
        ("Thanks. ple", "Please"),
        ("thanks. ple", "please"),
        ("THIS IS VERY I", "IMPORTANT"),
        ("WE WOULD LIKE ", "TO"),
        ("This is _import", "important"),
        ("It’s late and I didn", "didn’t"),
        ("It's late and I didn", "didn't"),
    ],
)
def test_everyday_writes_as_the_typist_would(everyday, text, expected):
    assert first(everyday, text) == first(foretype.Predictor(everyday), text) == expected


def test_a_capital_carries_on_through_a_name(everyday):
    assert {"Diego", "Francisco"} <= {each.text for each in everyday.suggest("We met in San ")}
    assert "That" not in {each.text for each in everyday.suggest("I told Mark ", 50)}
