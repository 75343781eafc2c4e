"""Adding and forgetting single words."""

from contextlib import closing

import pytest

import foretype


@pytest.fixture
def path():
    return foretype.paths.memory_file()


@pytest.fixture
def predictor(story, path):
    with foretype.Predictor(story, path) as predictor:
        yield predictor


def exported(path):
    with closing(foretype.Memory(path)) as memory:
        return memory.export()


def offered(predictor, text):
    return [each.text for each in predictor.suggest(text)]


@pytest.mark.parametrize(
    ("word", "forms", "others"),
    [
        ("Okonkwo", "d'Okonkwo okonkwo'll Okonkwo’s dell'Okonkwo Okonkwo-Smith", "Okonkwoland"),
        ("Ann", "Ann's Mary-Ann l'Ann", "Anna annual Joann Anna's"),
        ("Müller", "Müllers Schmidt-Müllers", "Müllerstraße"),
        ("Иван", "Ивана Ивану Иваном", "Иванович Ива"),
        ("Анна", "Анны Анну Анной", "Аня"),
        ("Kowalski", "Kowalskiego Kowalskim", "Kowal"),
        ("regard", "regard's", "regards"),
        ("Don", "Don's", "don't done"),
        ("Li", "Li's Li-Wang", "lit Lisa"),
        ("Ayşe", "Ayşe'nin Ayşe'ye", "Ayşegül"),
        ("김철수", "김철수는 김철수에게 김철수씨가 김철수랑", "김철호"),
        ("민수", "민수는 민수가 민수한테", "민수경"),
        ("Google", "Google은 Google에서", "Googleplex"),
        ("יונתן", "ליונתן ויונתן", "יונה"),
        ("محمود", "لمحمود ومحمود", "محمد"),
    ],
)
def test_forgetting_reaches_a_words_forms_and_no_other_word(predictor, path, word, forms, others):
    text = "".join(f"I saw {each} there. " * 2 for each in f"{word} {forms} {others}".split())
    predictor.learn(text)
    assert len(exported(path)["words"]) == len(f"{word} {forms} {others} I saw there .".split())
    predictor.forget(word)
    for _ in range(2):
        assert set(exported(path)["words"]) == set(f"{others} I saw there .".split())
        for form in forms.split():
            assert form not in offered(predictor, f"{text} I saw {form[:-1]}")
        predictor.learn(text)


def test_a_forgotten_slip_does_not_bar_the_models_word(path):
    with foretype.Predictor(foretype.train(["Das ist nicht gut."]), path) as predictor:
        predictor.forget("nich")
        assert "nicht" in offered(predictor, "Das ist ni")


@pytest.mark.parametrize("word", ["Okonkwo", "zolmitriptan", "iPhonic", "ISO9001", "O'Brien-Ng"])
def test_an_added_word_is_offered_at_once_and_lasts(story, predictor, path, word):
    assert (predictor.add_words([word]), predictor.add_words([word])) == (1, 0)
    with foretype.Predictor(story, path) as later:
        for each in (predictor, later):
            assert offered(each, f"I saw {word[:3].lower()}")[0] == word
            assert each.personal.store.is_added(word.lower())
    assert (exported(path)["added"], exported(path)["words"]) == ([word], {word: 1})


def test_an_added_name_of_several_words_is_continued(predictor):
    assert predictor.add_words(["Ngozi Okonkwo", "", "  "]) == 2
    assert offered(predictor, "I saw Ngozi ")[0] == "Okonkwo"


def test_an_added_word_keeps_its_capitals(predictor, path):
    predictor.add_words(["McAlpin"])
    predictor.learn("I saw mcalpin there. We like mcalpin.")
    assert exported(path)["words"]["McAlpin"] == 3


def test_an_added_word_can_be_forgotten_and_added_again(predictor, path):
    predictor.add_words(["Okonkwo"])
    predictor.forget("okonkwo")
    assert "Okonkwo" not in offered(predictor, "I saw Oko")
    assert exported(path)["added"] == []
    assert b"okonkwo" not in path.read_bytes().lower()
    assert not predictor.personal.store.is_added("okonkwo")
    predictor.add_words(["Okonkwo"])
    assert offered(predictor, "I saw Oko") == ["Okonkwo"]


def test_a_running_predictor_takes_capitals_from_another_and_drops_them_when_cleared(
    story, predictor, path
):
    predictor.learn("We like the zorblat, the zorblat.")
    assert offered(predictor, "He saw zorb") == ["zorblat"]
    with foretype.Predictor(story, path) as other:
        other.add_words(["Zorblat"])
    assert offered(predictor, "He saw zorb") == ["Zorblat"]
    foretype.erase()
    assert "zorblat" not in map(str.lower, offered(predictor, "He saw zorb"))


def test_a_name_keeps_the_capital_that_it_waited_with(predictor, path):
    predictor.learn("I saw Okonkwo there.")
    assert offered(predictor, "We like oko")[0] == "Okonkwo"
    predictor.learn("Okonkwo smiled.")
    assert exported(path)["words"]["Okonkwo"] == 2


@pytest.mark.parametrize("words", ["Okonkwo", [3], [None]])
def test_only_a_list_of_words_can_be_added(predictor, words):
    with pytest.raises(foretype.Error):
        predictor.add_words(words)


def test_a_text_is_not_scored_by_what_was_learned_from_it(story, predictor, path):
    def perplexity(document):
        document.scores.cover(0, len(document.text))
        return document.scores.perplexity

    document = foretype.Document(scorer=predictor)
    document.replace(0, 0, "The wether was lovly, so lovly.\n", typed=True)
    before = perplexity(document)
    assert predictor.learn(document.take_unlearned()) == 1
    with foretype.Predictor(story, path) as later:
        reopened = foretype.Document(document.text, later)
        assert perplexity(reopened) == pytest.approx(before)
    document.replace(len(document.text), len(document.text), "\n", typed=True)
    assert perplexity(document) == pytest.approx(before)


def test_a_word_forgotten_by_mistake_can_be_allowed_again(story):
    predictor = foretype.Predictor(story, foretype.paths.memory_file())
    predictor.forget("narwhal")
    assert predictor.suggest("A narw") == []
    assert predictor.allow("Narwhal")
    assert not predictor.allow("narwhal")
    assert predictor.suggest("A narw")[0].text == "narwhal"
