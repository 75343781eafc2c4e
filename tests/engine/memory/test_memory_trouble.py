import sqlite3

import pytest

import foretype
from foretype.memory import database as storage


def stored(path):
    memory = foretype.Memory(path)
    ngrams = [" ".join(each["tokens"]) for each in memory.export()["ngrams"]]
    memory.close()
    return ngrams


@pytest.fixture
def path(monkeypatch):
    monkeypatch.setattr(storage, "_WAIT_SECONDS", 0.01)
    return foretype.paths.memory_file()


def test_a_sentence_that_meets_a_busy_memory_is_stored_later(story, path):
    predictor = foretype.Predictor(story, path)
    other = sqlite3.connect(path, isolation_level=None)
    other.execute("BEGIN IMMEDIATE")
    predictor.learn("The cook smiled.")
    with pytest.raises(foretype.PersonalMemoryError, match="Try again"):
        foretype.erase()
    other.close()
    predictor.close()
    assert predictor.problem is None
    assert "cook smiled" in stored(path)


def test_forgetting_reaches_the_disk_under_a_model_that_does_not_use_it(story, path):
    foretype.Predictor(story, path).learn("The cook smiled.")
    foretype.Predictor(foretype.train([["a", "b"]]), path).forget("cook")
    assert not any("cook" in ngram for ngram in stored(path))


@pytest.mark.parametrize("phrase", ["white whale", "a white whale", "saw a white whale"])
def test_a_forgotten_phrase_is_not_learned_again(story, path, phrase):
    predictor = foretype.Predictor(story, path)
    predictor.learn("He saw a white whale near London.")
    predictor.forget(phrase)
    predictor.learn("He saw a white whale near London.")
    assert "near london" in stored(path)
    assert not any(" ".join(phrase.split()[-3:]) in ngram for ngram in stored(path))


def test_a_word_forgotten_in_one_app_leaves_the_other(story, path):
    first, second = foretype.Predictor(story, path), foretype.Predictor(story, path)
    assert second.suggest("A narw")[0].text == "narwhal"
    first.forget("narwhal")
    assert not [each for each in second.suggest("The narw") if each.text.startswith("narw")]
