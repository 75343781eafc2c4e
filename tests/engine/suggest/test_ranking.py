import shutil
from contextlib import closing
from pathlib import Path

import pytest

import foretype

FRUIT = ["pear", "peach", "plum", "pepper", "pecan", "peanut"]


def texts(predictor, text, k):
    return [each.text for each in predictor.suggest(text, k)]


def eating(counts):
    return foretype.train([f"I ate {word}." for word, n in counts.items() for _ in range(n)])


def test_the_likeliest_words_stay_on_offer_while_they_are_typed():
    predictor = foretype.Predictor(eating({word: 20 - n for n, word in enumerate(FRUIT)}))
    for typed in ("", "p", "pe", "pea"):
        assert texts(predictor, f"I ate {typed}", 2) == ["pear", "peach"]


def test_the_list_is_the_same_whether_the_word_was_typed_or_jumped_to():
    model = eating({word: 20 - n for n, word in enumerate(FRUIT)})
    typist, text = foretype.Predictor(model), "I ate pecan. I ate Peanut"
    for end in range(len(text)):
        assert typist.suggest(text[:end], 2) == foretype.Predictor(model).suggest(text[:end], 2)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("I sent teh", "the"), ("Thanks alot", "a lot"), ("Alot", "A lot"), ("Me aswell", "as well")],
)
def test_a_typo_is_taken_for_a_whole_word_or_for_two(typed, meant):
    lines = ["I sent them.", "I sent them back.", "I sent the map.", "Thanks a lot.", "Me as well."]
    first = foretype.Predictor(foretype.train(lines * 3)).suggest(typed)[0]
    assert (first.text, first.kind) == (meant, "correction")


def test_a_released_memory_completes_the_words_that_it_stored_with_underscores(tmp_path):
    path = shutil.copy(Path(__file__).parents[2] / "fixtures/format-1/marks.sqlite", tmp_path)
    with closing(foretype.Predictor(foretype.train(["We saw the sail."]), path)) as predictor:
        assert texts(predictor, "We saw the _Zor", 1)[0].startswith("Zorblax")


def predicting(lines, **options):
    return foretype.Predictor(foretype.train(lines), **options)


def test_a_word_is_not_offered_first_straight_after_itself():
    predictor = predicting(["It is very very good."] * 3 + ["It is very good."] * 2)
    assert texts(predictor, "It is very ", 5)[0].startswith("good")


def test_a_capital_inside_a_sentence_speaks_for_a_name():
    predictor = predicting(["We saw marble."] * 3 + ["We saw Maria."])
    assert texts(predictor, "We saw Mar", 2) == ["Maria", "Marble"]


def test_a_small_letter_speaks_against_a_name():
    predictor = predicting(["We saw marble."] * 2 + ["We saw Maria."] * 3)
    assert texts(predictor, "We saw ", 2) == ["Maria", "marble"]
    assert texts(predictor, "We saw mar", 2) == ["marble", "Maria"]


def test_the_last_part_of_a_new_compound_is_completed_after_the_known_compounds():
    predictor = predicting(["A well-known.", *["A kind one."] * 9])
    found = predictor.suggest("A well-k")
    assert [(each.text, each.start) for each in found] == [("well-known", 2), ("kind", 7)]


def test_a_word_is_completed_after_an_elision_that_it_was_never_seen_with():
    predictor = predicting(["Voici l'eau.", *["Voici exposition et art."] * 3])
    assert texts(predictor, "Voici l'e", 2) == ["l'eau", "exposition"]


def test_a_sure_phrase_goes_before_its_word_and_a_fair_one_after_it():
    sure = predicting(["We look forward to it."] * 20)
    assert texts(sure, "We look f", 2)[0].startswith("forward to")
    fair = predicting(["We look forward to it."] * 11 + ["We look forward with hope."] * 9)
    assert texts(fair, "We look f", 2) == ["forward", "forward to"]


def test_an_unlikely_phrase_is_left_out():
    predictor = predicting([f"We ate {a}{b}." for a in "bcdfg" for b in ("at", "ot")] * 9)
    assert texts(predictor, "We at", 5) == ["ate"]


def test_no_phrase_is_built_on_a_word_that_has_rivals():
    predictor = predicting([f"We {verb} it all." for verb in ("saw", "sold", "sent", "spent")] * 9)
    for text in ("We ", "We s"):
        assert {each.kind for each in predictor.suggest(text, 9)} == {"word"}


def test_phrases_are_short_and_leave_room_for_words():
    predictor = predicting(["We shall one two three four five six."] * 50)
    lengths = [len(each.split()) for each in texts(predictor, "We sh", 5)]
    assert lengths == [4, 3, 1]


def test_a_word_in_another_script_is_no_guess():
    predictor = predicting(["the cat, the dog, the end"] * 9 + ["мы идём домой"])
    assert all(not each.isascii() for each in texts(predictor, "они идём домой опять ", 5))


def test_an_abbreviation_is_offered_first_and_replaces_its_short_form():
    address = "12 High Street,\nLeeds"
    predictor = predicting(["I add it."], abbreviations={"add": address, ";sig": "Yours, A."})
    assert [(s.text, s.start) for s in predictor.suggest("To add", 1)] == [(address, 3)]
    assert [(s.text, s.start) for s in predictor.suggest("So ;sig", 1)] == [("Yours, A.", 3)]
    assert address not in texts(predictor, "To ad", 5) + texts(predictor, "To ladd", 5)
    assert predictor.ghost_text("To add") == ""


def test_the_longest_abbreviation_wins_even_if_it_is_several_words():
    predictor = predicting(["I add it."], abbreviations={"addr": "Leeds", "work addr": "York"})
    for text, first in [("To work addr", ("York", 3)), ("Homework addr", ("Leeds", 9))]:
        assert [(s.text, s.start) for s in predictor.suggest(text, 1)] == [first]


def test_a_commit_subject_begins_with_a_verb_and_its_body_need_not(everyday):
    document = foretype.Document("\n# Please enter it.\n", foretype.Predictor(everyday), "commit")
    assert {"Fix", "Add"} <= {each.text for each in document.outlook(0).suggestions}
    document.replace(0, 0, "Rem")
    assert document.outlook(3).suggestions[0].text == "Remove"
    document.replace(3, 3, "ove it\n\n")
    assert "Fix" not in {each.text for each in document.outlook(11).suggestions}
