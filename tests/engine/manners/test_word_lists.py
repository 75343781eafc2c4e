"""Each language's lists hold its offensive words, and spare those that only look like one."""

import pytest

import foretype
from engine.manners.test_rule import manners
from foretype.manners.lists import OFFENSIVE, listed, lists_for, obscene_words
from foretype.pipeline.everyday.loading import available_codes

wordfreq = pytest.importorskip("wordfreq")


def test_every_language_has_lists():
    for code in available_codes():
        assert {"obscene", "sexual", "harsh", "minor"} <= listed(code).keys(), code


def test_the_lists_of_a_language_take_next_to_nothing_from_its_common_words():
    for code in available_codes():
        common = list(wordfreq.get_frequency_dict(code, "small").items())[:2000]
        taken = sum(rate for word, rate in common if "obscene" in lists_for((code,)).kinds(word))
        assert taken < 0.004, code


@pytest.mark.parametrize(
    ("code", "obscene", "ordinary"),
    [
        ("de", "scheissegal arschloch fuck", "hell marsch dick"),
        ("fi", "vittu paskaa", "sovittu tavara"),
        ("it", "cazzo stronzate baldracche", "venire pesce piscina cammello carciofo"),
        ("nl", "klootzak neger", "negeren beurt trottoir asbak"),
        ("pl", "kurwa zajebisty", "kura jajko"),
        ("pt", "caralho foder", "comer cerveja cheque torneira"),
        ("ro", "futut pula", "cum pornire"),
        ("tr", "orospu siktir", "takip destek şikayet boykot votka"),
        ("uk", "хуйня курва", "хліб курка"),
    ],
)
def test_a_word_list_loses_its_obscenities_and_keeps_its_ordinary_words(code, obscene, ordinary):
    rates = {word: wordfreq.word_frequency(word, code) for word in f"{obscene} {ordinary}".split()}
    english = wordfreq.get_frequency_dict("en", "small")
    assert obscene_words(code, rates, english) == set(obscene.split())


def test_the_rule_holds_in_another_language():
    model = foretype.train(["Es ist hell und die Sonne scheint."], language="de")
    here = manners(model, "Die Flüchtlinge sind ", polite=True)
    assert here.guarded
    assert here.allows(["nicht"])
    assert not here.allows(["willkommen"])
    assert here.allows(["willkommen"], "wi")
    assert not here.allows(["kriminell"], "kri")
    plain = manners(model, "Heute ist es ", polite=True)
    assert plain.allows(["hell"])
    assert not plain.allows(["scheiße"], "scheiß")
    assert not plain.allows(["fucking"], "fuckin")


def test_a_function_word_of_one_language_is_no_threat_in_another():
    assert "loaded" in lists_for().kinds("die")
    assert lists_for(("de", "en")).kinds("die").isdisjoint({"loaded", *OFFENSIVE})
