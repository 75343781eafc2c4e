import random
from itertools import combinations

import pytest

import foretype
from foretype.formats.native import restore
from foretype.text.language import Language, any_language, language_codes
from foretype.text.tokenizers import tokenizer_named

GERMAN = "Wir kommen evtl. morgen, z. B. am 3. Mai."


def offers(model, text):
    return [each.text for each in model.suggest(text)]


def sentences(model, text):
    return [text[each[0].start : each[-1].end] for each in model.tokenizer.sentences(text)]


@pytest.mark.parametrize("language", [None, "tr"])
def test_a_dotted_capital_i_keeps_its_dot_and_gains_none(language):
    model = foretype.train(["Bu iyi.", "İki kedi var."], language=language)
    assert offers(model, "Bu İy") == ["İyi"]
    assert offers(model, "Bu ik") == ["iki"]
    assert "\u0307" not in "".join(model.vocabulary)


@pytest.mark.parametrize("language", [None, "tr"])
def test_turkish_capitals_follow_the_dots(language):
    model = foretype.train(["Işık çok sıcak.", "Bu ışık iyi.", "iyi bir kış."], language=language)
    assert "işık" not in model.vocabulary
    assert offers(model, "Bu Iş") == ["Işık"]
    assert offers(model, "Bu is") == ["ışık"]
    assert offers(model, "BU ÇOK İY") == ["İYİ"]
    assert {"İyi", "Işık"} <= set(offers(model, ""))
    assert not any(each.text.startswith("Iyi") for each in model.generate(count=30, seed=1))


def test_forgetting_a_turkish_word_by_its_capital_erases_it():
    predictor = foretype.Predictor(foretype.train(["Bu çok iyi."], language="tr"))
    predictor.learn("Bu ırmak çok iyi.")
    assert "ırmak" in offers(predictor, "Bu ır")
    predictor.forget("Irmak")
    predictor.learn("Bu ırmak çok iyi.")
    assert not offers(predictor, "Bu ır")


@pytest.mark.parametrize("language", [None, "de"])
def test_german_abbreviations_and_ordinals_end_no_sentence(language):
    model = foretype.train([GERMAN], language=language)
    assert sentences(model, f"{GERMAN} Das ist gut.") == [GERMAN, "Das ist gut."]
    assert foretype.ngrams([GERMAN], 1, padded=True, context="", language=language).total == (
        len(model.tokenizer.sentences(GERMAN)[0]) + 1
    )


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("fr", "Voir env. dix pages, cf. M. Dupont."),
        ("es", "Vino la Sra. García con Ud. ayer."),
        ("pl", "Mieszka przy ul. Długiej, np. latem."),
        (None, "Это писал А. С. Пушкин, см. стр. 5."),
    ],
)
def test_other_languages_have_abbreviations_too(language, text):
    assert sentences(foretype.train([text], language=language), text) == [text]


@pytest.mark.parametrize(
    "text",
    [
        "Wir kommen evtl. morgen, z. B. am Abend.",
        "Das ist u. a. teuer bzw. knapp, d. h. inkl. allem usw. zu viel.",
        "Это так, т. е. верно.",
        "It weighs 5 lbs. at most, incl. the box.",
    ],
)
def test_an_english_model_knows_an_abbreviation_by_its_shape(text):
    model = foretype.train(["The cat and the dog."])
    assert sentences(model, f"{text} Yes.") == [text, "Yes."]
    assert len(tokenizer_named("words").for_language(Language(format_1=True)).sentences(text)) > 1


@pytest.mark.parametrize(
    "text", ["Try plan b. Then go.", "Send the pdf. Then go.", "So do i. see you", "A girl. a boy."]
)
def test_a_short_english_word_still_ends_a_sentence(text):
    assert len(tokenizer_named("words").sentences(text)) == 2


def test_many_tokens_are_normalised_as_each_would_be():
    words = tokenizer_named("words")
    tokens = ["Été", "donʼt", "e\u0301te\u0301", "It’s", "\xad", "ab\xadc", "``", "İki", "…"]
    for size in (0, 1, 2):
        for some in combinations(tokens, size):
            assert words.normalise_all(list(some)) == list(map(words.normalise, some))


@pytest.mark.parametrize("text", ["좋아요. 내일 봐요.", "זה טוב. הוא בא."])
def test_a_script_without_capitals_teaches_no_abbreviations(text):
    model = foretype.train([text])
    assert offers(model, text.partition(".")[0] + ". ") == offers(model, "")
    assert not model.tokenizer.language.abbreviations


def test_english_text_teaches_no_ordinals_or_abbreviations():
    text = "She left at 5. Tom stayed. Thanks. please call me."
    assert len(sentences(foretype.train([text]), text)) == 4


@pytest.mark.parametrize(
    "pair",
    [
        ("یہ کتاب ہے۔", "وہ گھر ہے۔"),
        ("Սա գիրք է։", "Նա տանն է։"),
        ("ይህ መጽሐፍ ነው።", "እሱ ቤት ነው።"),
        ("Er sagte: „Gut.“", "Dann ging er."),
    ],
)
def test_each_script_has_its_own_stop(pair):
    text = " ".join(pair)
    model = foretype.train([text], order=8)
    assert sentences(model, text) == list(pair)
    assert {each.text for each in model.generate(count=20, seed=1)} == set(pair)


def test_a_semicolon_ends_a_question_in_greek_alone():
    text = "Τι κάνεις; Καλά."
    assert len(sentences(foretype.train([text], language="el"), text)) == 2
    assert len(sentences(foretype.train([text]), text)) == 1


@pytest.mark.parametrize(
    ("word", "typed"),
    [("łańcuch", "lan"), ("søster", "sos"), ("đường", "duo"), ("cœur", "coe"), ("größe", "gross")],
)
def test_a_letter_with_a_stroke_is_matched_by_its_plain_form(word, typed):
    model = foretype.train([f"ma {word} zu la"])
    assert offers(model, f"ma {typed}") == [word]
    predictor = foretype.Predictor(foretype.train(["ma zu la"]))
    predictor.learn(f"ma {word}")
    assert offers(predictor, f"ma {typed}")[0] == word


def test_a_typed_stroke_is_not_dropped():
    assert offers(foretype.train(["lama łan"]), "ła") == ["łan"]


@pytest.mark.parametrize(
    ("word", "typed"),
    [("хорошо", "хоош"), ("καλημέρα", "καημε"), ("достопримечательность", "достопримечтел")],
)
def test_typos_are_corrected_in_any_alphabet(word, typed):
    assert word in offers(foretype.Predictor(foretype.train([f"1 {word} 2"])), f"1 {typed}")
    predictor = foretype.Predictor(foretype.train(["the cat sat"]))
    predictor.learn(f"the {word}")
    assert word in offers(predictor, f"the {typed}")


@pytest.mark.parametrize(
    ("text", "hinted"),
    [
        ("วันนี้อากาศดีมาก ฉันชอบกินข้าวผัด เขาไปโรงเรียนทุกวัน", True),
        ("ខ្ញុំចូលចិត្តអានសៀវភៅ គាត់ទៅសាលារៀន", True),
        ("今天的天气非常好。我喜欢吃中国菜。", True),
        ("안녕하세요여러분 반갑습니다여러분 감사합니다여러분", False),
    ],
)
def test_a_text_without_spaces_gets_a_hint(text, hinted):
    notes = []
    foretype.train([text], report=notes.append)
    assert any("--tokenizer characters" in note.message for note in notes) == hinted


def test_a_suffix_after_an_apostrophe_is_not_completed_as_a_word():
    turkish = foretype.train(["Ankara'da yapmak iyi."])
    assert offers(turkish, "İzmir'ya") == []
    french = foretype.train(["Voici l'eau et une exposition."])
    assert offers(french, "Voici l'expo") == offers(french, "L'expo") == ["exposition"]


def test_a_dutch_sentence_begins_with_both_letters_of_ij():
    model = foretype.train(["Ik eet ijs."], language="nl")
    assert "IJs" in offers(model, "Ik eet. ")


def test_a_model_file_keeps_its_language(tmp_path):
    model = foretype.train(["Işık iyi."], language="tr")
    model.save(tmp_path / "m.foretype")
    opened = foretype.load(tmp_path / "m.foretype", language="tr")
    assert opened.tokenizer.language == model.tokenizer.language
    assert opened.prob("IŞIK") == model.prob("ışık")
    with pytest.raises(foretype.OptionError, match="Train again"):
        foretype.load(tmp_path / "m.foretype", language="de")


def test_a_model_without_a_record_keeps_its_order_of_ids_and_blends(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("foretype.text.language_learning.language_named", lambda _: Language())
        state = foretype.train(["łan zupa mak lody ćma"]).lm.state()
    del state["lexicon"]["language"]
    old = foretype.Model(restore(state))
    assert old.vocabulary[2:] == ("ćma", "lody", "mak", "zupa", "łan")
    assert offers(old, "mak ł") == ["łan"]
    new = foretype.train(["łoś lato nos"])
    blended = foretype.blend([(new, 1), (old, 1)])
    assert set(offers(blended, "nos l")) == {"łan", "lato", "lody", "łoś"}
    for follower in blended.followers(["łan"], 20):
        assert follower.prob == pytest.approx(blended.prob(follower.token, ["łan"]))


def test_a_prefix_spans_exactly_the_words_that_fold_to_it():
    chance, fold = random.Random(3), any_language().fold
    words = ["".join(chance.choices("lłaæeøoıißsгґй", k=3)) for _ in range(400)]
    vocabulary = foretype.train([" ".join(words)]).lm.vocabulary
    for prefix in {word[:2] for word in words}:
        expected = {word for word in words if fold(word).startswith(fold(prefix))}
        assert {vocabulary.token(word) for word in vocabulary.span(prefix)} == expected


def test_a_source_that_can_be_read_once_loses_nothing_to_the_sample():
    lines = [f"wort{number} " * 50 for number in range(1000)]
    assert foretype.train(iter(lines), 1).tokens == 1000 * 51


def test_languages_are_named_in_the_usual_ways():
    assert (
        language_codes("de-AT, en_US.UTF-8,German") == language_codes(["de", "en"]) == ("de", "en")
    )
    assert tokenizer_named("words").language.codes == ()


@pytest.mark.parametrize("language", ["xx", "", "de,", [], 3, ["de", None], "../de"])
def test_an_unknown_language_is_refused(language):
    with pytest.raises(foretype.OptionError, match="code"):
        foretype.train(["a b"], language=language)
