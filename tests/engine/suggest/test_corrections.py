"""Corrections, and misspellings that are never taught back. The examples are model-written."""

import random
from itertools import pairwise

import pytest

import foretype
from tiny_network import write_network

SLIP = "I definately agree with the plan."


@pytest.fixture(scope="module")
def predictor(everyday):
    return foretype.Predictor(everyday)


@pytest.fixture(scope="module")
def german():
    return foretype.Predictor(foretype.load(language="de", cache=False))


def texts(predictor, text):
    return [each.text for each in predictor.suggest(text)]


def doubted(predictor, text):
    document = foretype.Document(text, predictor)
    return [text[start:end] for start, end in document.doubtful(0, len(text))]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("nessesary", "necessary"),
        ("butiful", "beautiful"),
        ("becuz", "because"),
        ("Wensday", "Wednesday"),
        ("skool", "school"),
        ("elefant", "elephant"),
        ("enuf", "enough"),
        ("fone", "phone"),
        ("I have a kwestion", "question"),
        ("It is a fisical", "physical"),
        ("That is rong", "wrong"),
        ("Okay, lets", "let's"),
        ("I think its", "it's"),
        ("It is nessa", "necessary"),
        ("What a butif", "beautiful"),
        ("I saw the elef", "elephant"),
        ("I saw the fotog", "photograph"),
    ],
)
def test_the_word_that_was_meant_comes_first(predictor, typed, meant):
    pytest.importorskip("pocketsphinx", reason="these words rest on the speech part")
    first = predictor.suggest(typed)[0]
    assert (first.text, first.kind) == (meant, "correction")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("nessa", "necessary"), ("butif", "beautiful"), ("elef", "elephant"), ("I know wat", "what")],
)
def test_a_word_that_sounds_like_the_letters_is_listed(predictor, typed, meant):
    assert meant in texts(predictor, typed)


def test_a_slip_of_the_finger_is_mended_anywhere_in_a_word(predictor):
    dice, missed = random.Random(1), []
    for word in ["different", "important", "yesterday", "government", "question", "remember"]:
        for at in range(len(word) - 1):
            head, letter, rest = word[:at], dice.choice("qwrtypsdfghklzxcvbnm"), word[at + 1 :]
            swapped = head + rest[0] + word[at] + rest[1:]
            slips = {head + rest, head + letter + rest, head + letter + word[at:], swapped}
            missed += [slip for slip in slips - {word} if word not in texts(predictor, slip)]
    assert len(missed) <= 4, missed  # of about 180


@pytest.mark.parametrize("start", ["", "We should ask "])
@pytest.mark.parametrize(
    "word", ["Okonkwo", "zolmitriptan", "kubectl", "Marde", "sokol", "noncore", "numpy"]
)
def test_a_rare_name_or_term_is_not_corrected_in_the_first_row(predictor, start, word):
    pytest.importorskip("pocketsphinx", reason="these words rest on the speech part")
    assert "correction" not in [each.kind for each in predictor.suggest(start + word)[:1]]


@pytest.mark.parametrize("text", ["Ask Okonkwo", "Ask Ann's", "Call getNmae"])
def test_no_far_fetched_list_follows_a_name(predictor, text):
    assert "correction" not in [each.kind for each in predictor.suggest(text)]


def test_terms_are_learned_and_common_misspellings_are_not(everyday):
    pytest.importorskip("pocketsphinx", reason="these words rest on the speech part")
    terms = ["sudo", "schemas", "linting", "numpy", "mypy", "struct", "docstring", "enum"]
    slips = ["definately", "recieve", "seperate", "teh", "occured", "wierd", "truely", "befor"]
    predictor = foretype.Predictor(everyday)
    for word in (terms + slips) * 3:
        predictor.learn(f"We have to use the {word} for it.")
    offered = [w for w in terms + slips if w in texts(predictor, f"We have to use the {w[:-1]}")]
    assert offered == terms


def test_well_spelled_text_builds_no_index(everyday):
    predictor, text = foretype.Predictor(everyday), "Thank you for the report, which is good."
    for end in range(len(text)):
        predictor.suggest(text[:end])
    assert "_letters" not in vars(predictor.personal.corrections.channel)
    predictor.suggest("Thank you for the reprot")
    assert "_letters" in vars(predictor.personal.corrections.channel)


def test_a_doubtful_beginning_keeps_the_word_that_was_listed_while_it_was_typed(predictor):
    found = foretype.Document("I saw the elef today.", predictor).corrections(11)
    assert "elephant" in [each.text for each in found]


def test_a_cursor_inside_a_misspelling_gets_its_corrections(predictor):
    first = foretype.Document("Keep them seperate.", predictor).outlook(14).suggestions[0]
    assert (first.text, first.start) == ("separate", 10)


@pytest.mark.parametrize("pieces", [(), (" I", " defin", "ately", "!")], ids=["counts", "network"])
def test_a_misspelling_is_never_offered_however_often_it_is_written(everyday, tmp_path, pieces):
    network = bool(pieces) and write_network(tmp_path / "network", dict(pairwise(pieces)))
    predictor = foretype.Predictor(everyday, neural=network)
    for _ in range(5):
        predictor.learn(SLIP)
    for end in range(len("I definately")):
        for before in ("", SLIP + " ", "Yes. And "):
            assert "definately" not in " ".join(texts(predictor, before + SLIP[:end]))
    assert texts(predictor, "I def")[0].startswith("definitely")


def test_an_added_word_is_offered_and_no_longer_doubted(everyday):
    predictor = foretype.Predictor(everyday)
    for _ in range(3):
        predictor.learn(SLIP)
    assert doubted(predictor, SLIP) == ["definately"]
    predictor.add_words(["definately"])
    assert texts(predictor, "I def")[0].startswith("definately")
    assert doubted(predictor, SLIP) == []


@pytest.mark.parametrize(
    ("word", "slip"),
    [("Okonkwo", "Okonwko"), ("zolmitriptan", "zolmatripten"), ("kubectl", "kubcetl")],
)
def test_a_name_or_term_is_learned_by_itself_and_corrected_to(everyday, word, slip):
    predictor = foretype.Predictor(everyday)
    for verb in ("asked about", "wrote about", "thought about"):
        predictor.learn(f"We {verb} {word} today.")
    assert word in texts(predictor, f"Tell me about {word[:3]}")
    assert word in texts(predictor, f"Tell me about {slip}")[:2]
    assert doubted(predictor, f"Tell me about {word} now.") == []


def test_a_page_full_of_misspellings_is_not_taken_for_another_language(everyday):
    text = "Deer Mum, i hav bin verry bizy at skool. Mi teecher sed I cud hav anuther go. "
    predictor = foretype.Predictor(everyday)
    assert {"verry", "skool", "teecher", "anuther"} <= set(doubted(predictor, text))
    assert "anuther" not in texts(predictor, text * 3 + "I cud hav anu")


def test_a_language_that_the_model_lacks_is_neither_marked_nor_withheld(everyday):
    text = "Wir haben gestern über unsere neue Adresse gesprochen, und morgen ziehen wir um."
    predictor = foretype.Predictor(everyday)
    for _ in range(3):
        predictor.learn(text)
    assert doubted(predictor, text) == []
    assert texts(predictor, text[: text.index("esse")])[0].startswith("Adresse")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("fuer", "für"), ("Könnten Sie mir bit", "bitte"), ("Das ist vieleicht", "vielleicht")],
)
def test_german_goes_by_its_letters(german, typed, meant):
    assert texts(german, typed)[0] == meant


def test_a_rare_inflection_is_no_misspelling(german):
    text = "Das ist in den harmonischeren Zeiten in der Haupstadt so gewesen."
    assert doubted(german, text) == ["Haupstadt"]


@pytest.mark.parametrize(
    ("text", "slip", "meant"),
    [
        ("Это очень хорошо.", "Это харашо", "хорошо"),
        ("정말 괜찮아요.", "정말 괜찬아요", "괜찮아요"),
    ],
)
def test_another_script_goes_by_its_letters(text, slip, meant):
    assert texts(foretype.Predictor(foretype.train([text] * 3)), slip)[0] == meant


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("I dont", "don't"), ("I think thats", "that's"), ("Yes im", "I'm"), ("I saw teh", "the")],
)
def test_the_commonest_slips_are_mended_first(everyday, typed, meant):
    first = foretype.Predictor(everyday).suggest(typed)[0]
    assert (first.text, first.kind) == (meant, "correction")
