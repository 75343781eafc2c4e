import numpy as np
import pytest

import foretype
from foretype.manners.lists import obscene_words
from foretype.pipeline.everyday import loading

pytest.importorskip("wordfreq")


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    """Each list is built once, in a home of its own."""
    home = tmp_path_factory.mktemp("languages")

    def load(language, **options):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("FORETYPE_HOME", str(home))
            return foretype.load(language=language, **options)

    return load


def offers(model, text, k=5):
    return [each.text for each in model.suggest(text, k)]


@pytest.mark.parametrize(
    ("language", "text", "first"),
    [
        ("de", "Das ist nich", "nicht"),
        ("de", "Mit freundlichen ", "Grüßen"),
        ("de", "Vielen ", "Dank"),
        ("de", "Könnten Sie mir bit", "bitte"),
        ("de", "Frohe ", "Weihnachten"),
        ("fr", "S'il vous ", "plaît"),
        ("es", "Muchas ", "gracias"),
        ("de,en", "Please tell u", "us"),
        ("de,en", "Please sen", "send"),
        ("de,en", "It is a warm han", "hand"),
        ("de,en", "Gib mir deine han", "Hand"),
        ("de", "in der regier", "Regierung"),
        ("de", "in der schul", "Schule"),
        ("de", "eine klein", "kleine"),
        ("de", "auf der stras", "Straße"),
        ("de", "und ausserd", "außerdem"),
        ("de", "er mus", "muss"),
        ("fr", "Il faut etr", "être"),
        ("fr", "Voici l'exposi", "exposition"),
        ("el", "ο πρωθυπουργ", "πρωθυπουργός"),
        ("tr", "Bu çok güzel. iç", "İçin"),
    ],
)
def test_a_listed_word_is_offered_as_it_is_spelled(load, language, text, first):
    assert offers(load(language), text)[0] == first


def test_french_is_offered_no_pieces_of_elisions(load):
    assert not {"qu", "qu'tu", "qu'ça", "aujourdhui"} & set(load("fr").vocabulary)
    assert {"quelqu'un", "aujourd'hui"} <= set(load("fr").vocabulary)


def test_a_noun_gets_its_capital_once_seen(load):
    predictor = foretype.Predictor(load("de"))
    assert "fliegen" in offers(predictor, "Da sind viele flieg")
    predictor.learn("Im Sommer sitzen die Fliegen am Fenster.")
    assert "Fliegen" in offers(predictor, "Da sind viele flieg")


def test_endings_carry_the_starter_texts_grammar_to_words_that_it_lacks(load):
    german = load("de")
    assert german.prob("tapferen", ["mit", "einem"]) > 3 * german.prob("tapfere", ["mit", "einem"])
    assert german.prob("tapfere", ["ist", "eine"]) > german.prob("tapferen", ["ist", "eine"])


def test_a_spelling_without_its_umlaut_is_no_word(load):
    words = load("de").vocabulary
    assert not [word for word in ("fuer", "koennen", "waere") if word in words]
    assert all(word in words for word in ("für", "feuer", "aktuell", "poesie"))


def test_the_memory_adds_phrases_to_a_word_list(load):
    predictor = foretype.Predictor(load("de"))
    predictor.learn("Mit kollegialer Hochachtung aus Bonn")
    assert offers(predictor, "Mit kollegialer ")[0].startswith("Hochachtung")


@pytest.mark.parametrize("language", ["de", "de,en"])
def test_probabilities_sum_to_one_and_an_unknown_word_gets_little(load, language):
    model = load(language)
    ids = np.array([1, *model.lm.vocabulary.encode(["das", "ist", "the", "haus"])])
    probs = model.lm.next_distribution(ids[:-1]).over(range(model.lm.vocabulary.size))
    assert probs.sum() == pytest.approx(1)
    assert model.lm.token_probs(ids).prob[-1] == pytest.approx(probs[ids[-1]])
    assert model.score("das ist xqzvw").logprob < model.score("das ist Kaffeetasse").logprob


def test_the_weights_follow_the_last_few_words(load):
    both = load(["en", "de"])
    german, english = "Ich weiß es wirklich ", "I really do not "
    assert offers(both, german + "ni")[0] == "nicht"
    assert offers(both, "It was a dark and stormy ni")[0] == "night"
    assert offers(both, german + "und dann sagte er what do you ")[0] in offers(
        load("en"), "do you "
    )
    assert offers(both, english + "aber das ist mir ")[0] in offers(load("de"), "mir ")
    texts = [german, english, german]
    assert both.score_many(texts).logprob == pytest.approx([both.score(t).logprob for t in texts])


def test_turkish_and_english_each_keep_their_capital_i(load):
    both = load("tr,en")
    assert offers(both, "Bu çok güzel. iç")[0] == "İçin"
    assert offers(both, "That is good. interes")[0].startswith("Interest")


def test_a_word_list_does_not_free_offensive_english(load):
    both = foretype.Predictor(load("de,en"))
    assert not {"kill", "killed", "killing"} & set(offers(both, "I want to ki", 20))


@pytest.mark.parametrize(
    ("language", "word"),
    [("de", "Arschloch"), ("de", "Scheiße"), ("de", "gefickt"), ("fr", "putain"), ("fr", "merdes")],
)
def test_an_offensive_word_is_offered_only_once_written(load, language, word):
    predictor = foretype.Predictor(load(language))
    assert word not in offers(predictor, f"so {word[:-1]}", 50)
    predictor.learn(f"so ein {word} aber auch")
    assert word in offers(predictor, f"so {word[:-1]}")


def test_an_english_obscenity_may_be_an_ordinary_word_elsewhere():
    swedish, english = {"slut": 4e-4, "fuck": 1e-5, "hus": 1e-4}, {"slut": 8e-6, "fuck": 2e-4}
    assert obscene_words("sv", swedish, english) == {"fuck"}


@pytest.mark.parametrize("language", [None, "ko"])
def test_a_learned_language_is_continued_in_that_language(load, language):
    predictor = foretype.Predictor(load(language))
    predictor.learn_source(
        ["오늘 날씨가 좋아요.", "오늘 뭐 해요?", "내일 만나요.", "I will be there."]
    )
    for text in ("오늘 ", "I will call you. 오늘 ", "처음보는말 ", "오늘 뭐 해요? "):
        found = offers(predictor, text)
        assert found
        assert not any(word.isascii() for word in found), text
    assert all(word.isascii() for word in offers(predictor, "I think "))


def test_keystroke_savings_in_german(load, shared_data):
    source = shared_data / "languages" / "de.txt"
    assert foretype.keystrokes(load("de"), source, words=2500).savings > 44


@pytest.mark.parametrize(
    ("language", "options", "message"),
    [
        ("zh", {}, "no spaces between words"),
        ("de,ja", {}, "--tokenizer characters"),
        ("th", {}, "no word list for th"),
        ("de", {"min_count": 2}, "can't take min_count"),
        ("de", {"order": 3}, "word list"),
        ("de,en", {"order": 2}, "word list"),
    ],
)
def test_what_a_word_list_cannot_do_is_refused(load, language, options, message):
    with pytest.raises(foretype.OptionError, match=message):
        load(language, **options)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(loading, "find_spec", lambda name: None)
    with pytest.raises(foretype.OptionError, match=r"pip install .*\[languages\]"):
        foretype.load(language="de")
