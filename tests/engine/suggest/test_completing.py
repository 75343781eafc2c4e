import pytest

import foretype
from foretype.suggest.casing import keeps
from foretype.text.language import any_language


@pytest.fixture(params=["model", "predictor"])
def suggester(request, everyday):
    return everyday if request.param == "model" else foretype.Predictor(everyday)


@pytest.mark.parametrize(
    ("typed", "written", "kept"),
    [
        ("fur", "für", True),
        ("cafe", "Cafés", True),
        ("cafe\u0301", "cafés", True),
        ("ㄱ", "김치", True),
        ("οδος", "οδοστρωτήρας", True),
        ("für", "further", False),
        ("élé", "élève", False),
        ("café", "cafe", False),
        ("straß", "strasse", False),
        ("мой", "моих", False),
        ("Th", "the", False),
        ("don’", "don't", False),
    ],
)
def test_only_accents_and_capitals_may_be_added(typed, written, kept):
    assert keeps(typed, written, any_language()) == kept


@pytest.mark.parametrize("text", ["Vielen Dank für", "a résu", "la señ", "Die Straß", "ÜBE"])
def test_typed_letters_change_only_by_a_correction(suggester, text):
    changed = [
        each for each in suggester.suggest(text) if not each.text.startswith(text[each.start :])
    ]
    assert {each.kind for each in changed} <= {"correction"}


def test_a_wrong_accent_is_corrected():
    predictor = foretype.Predictor(foretype.train(["Un élève lit."]))
    assert [(each.text, each.kind) for each in predictor.suggest("Un élé")] == [
        ("élève", "correction")
    ]


def test_the_typed_apostrophe_stays(suggester):
    assert suggester.suggest("I don’")[0].text == "don’t"
    assert suggester.suggest("I don'")[0].text == "don't"


@pytest.mark.parametrize("text", ["Hi Mark", "Thanks, Bill", "I live in the UK", "one of the"])
def test_a_likely_word_is_complete(everyday, text):
    assert foretype.Predictor(everyday).outlook(text).complete


@pytest.mark.parametrize("text", ["", "one of ", "Thank yo", "for more inform", "see the zzq"])
def test_a_beginning_is_not_complete(suggester, text):
    assert not suggester.outlook(text).complete


def test_an_acronym_keeps_its_small_ending_unless_the_sentence_is_shouted(suggester):
    pytest.importorskip("pocketsphinx", reason="these words rest on the speech part")
    assert "FBI's" in [each.text for each in suggester.suggest("I met the FBI")]
    assert "FBI'S" in [each.text for each in suggester.suggest("I MET THE FBI")]


def test_an_acronym_is_not_the_start_of_a_shouted_word(suggester):
    assert "UKRAINE" not in [each.text for each in suggester.suggest("I live in the UK")]
    assert suggester.outlook("I live in the UK").complete
    assert "USE" not in [each.text for each in suggester.suggest("made in the US")]
    assert "INFORMATION" in [each.text for each in suggester.suggest("FOR MORE IN")]
