import random
import textwrap
import unicodedata

import pytest

import foretype
from foretype.text.tokenizers import TOKENIZERS

FRAGMENTS = [
    *["the", "The", "cat", "I", "don't", "don’t", "Mr.", "etc.", "U.S.", "3.50", "well-", "cannot"],
    *[
        "café",
        "cafe\u0301",
        "İ",
        "ß",
        "김치를",
        "हिन्दी",
        "中文",
        "🇰🇷",
        "👩‍👩‍👧",
        "\u0301",
        "_",
        "a" * 17,
    ],
    *["<s>", "</s>", "<unk>", "http://a.b/c", "a@b.cd", ":)", "\\", "\x1b", "\x00", "\U0010ffff"],
    *".,!?\"'()“”…。」-$",
    *["...", "``", "''", ". ", ".\n", "\n", "\n", "\r\n", "\r", "\n\n", "\t", "\v", "\f"],
    *"\xa0\u2028\u200b\ufeff\x85\x1c\u3000\u2060\u200d\xad·»«",
    *" " * 30,
]


def rules(name):
    return foretype.train(["x"], 1, tokenizer=name).tokenizer


def typed(name, text):
    return [[token.text for token in sentence] for sentence in rules(name).sentences(text)]


def noise(dice, length):
    return "".join(
        dice.choice(FRAGMENTS) if dice.random() < 0.95 else chr(dice.randrange(0xD800))
        for _ in range(length)
    )


def as_typed(tokenizer, texts):
    escaped = {"<s>": "\\<s>", "</s>": "\\</s>"}
    return [
        [escaped.get(token.text) or tokenizer.normalise(token.text) for token in sentence]
        for text in texts
        for sentence in tokenizer.sentences(text)
    ]


def in_bulk(name, texts):
    return foretype.split(texts, (1, 0), tokenizer=name)[0]


@pytest.mark.parametrize("name", TOKENIZERS)
def test_training_and_typing_cut_any_text_alike(name):
    dice, tokenizer = random.Random(1), rules(name)
    for _ in range(300):
        texts = ["x", noise(dice, dice.randint(0, 30)), noise(dice, 4)]
        assert in_bulk(name, texts) == as_typed(tokenizer, texts), texts


@pytest.mark.parametrize("name", TOKENIZERS)
def test_they_also_agree_across_blocks(name, monkeypatch):
    monkeypatch.setattr("foretype.text.scanner._BLOCK_CHARACTERS", 16)
    dice, tokenizer = random.Random(2), rules(name)
    for _ in range(40):
        texts = ["x", noise(dice, 100), noise(dice, 4)]
        assert in_bulk(name, texts) == as_typed(tokenizer, texts), texts


@pytest.mark.parametrize("name", TOKENIZERS)
def test_tokens_know_their_places(name):
    dice, tokenizer = random.Random(3), rules(name)
    for _ in range(300):
        # The few characters that NFC expands give several tokens, which can't each have a place.
        text = "".join(c for c in noise(dice, 25) if len(unicodedata.normalize("NFC", c)) == 1)
        end = 0
        for token in (token for sentence in tokenizer.sentences(text) for token in sentence):
            assert end <= token.start < token.end, text
            found = text[token.start : token.end]
            broken = "\xad" in token.text  # a word that holds a line end or a format character
            assert broken or token.text in (
                found,
                unicodedata.normalize("NFC", found),
                "``",
                "''",
            ), text
            end = token.end


@pytest.mark.parametrize("name", TOKENIZERS)
def test_any_text_can_be_typed_scored_and_continued(name):
    dice = random.Random(4)
    model = foretype.train([noise(dice, 300)], tokenizer=name)
    predictor = foretype.Predictor(model)
    for seed in range(80):
        text = noise(dice, dice.randint(0, 12))
        for each in (model, predictor):
            assert all(0 <= s.start <= len(text) and 0 < s.prob <= 1 for s in each.suggest(text))
            for finished in (True, False):
                assert all(-99 < t.logprob <= 0 for t in each.score(text, finished=finished).tokens)
        predictor.learn(text)
        [sentence] = model.generate(text, seed=seed)
        assert sentence.text.startswith(text)
        assert sentence.score.tokens[-1].token == "</s>"


@pytest.mark.parametrize(
    "sentence",
    [
        "I can't believe they're gonna pay $3.50 (or 10%) for Mr. Hale's dog.",
        '"Well," she said, "you cannot -- must not -- go; it\'s 5:30, isn\'t it?"',
        "The dogs' bowls [all 1,000 of them] are in the U.S. now...",
        "He said 'hello' & left, e.g. at a@b.com #1!",
        "'Tis the “best” of times, d'ye see.",
        'She wrote: "the end."',
    ],
)
def test_the_nltk_tokenizer_is_nltks(sentence):
    from nltk import word_tokenize

    assert typed("nltk", sentence) == [word_tokenize(sentence, preserve_line=True)]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Hi, Sam. I don't know!", "Hi , Sam . | I don't know !"),
        ("hi there. how are you", "hi there . | how are you"),
        ("hey whats up\nnot much you\nsame here", "hey whats up | not much you | same here"),
        ("मैं हिन्दी बोलता हूँ", "मैं हिन्दी बोलता हूँ"),
        ("저는 김치를 먹습니다.", "저는 김치를 먹습니다 ."),
        ("A heading\n\nThen text.", "A heading | Then text ."),
    ],
)
def test_words(text, wanted):
    assert " | ".join(map(" ".join, typed("words", text))) == wanted


@pytest.mark.parametrize("cut", range(1, 4))
def test_a_wrapped_sentence_is_one(cut):
    head = ["It was late in the evening of the third day of the fair when", "Mr.", "Hale", "paid"]
    text = " ".join(head[: cut + 1]) + "\n" + " ".join([*head[cut + 1 :], "$3.50."]) + "\n"
    [sentence] = typed("words", text)
    assert sentence[-6:] == ["Mr.", "Hale", "paid", "$", "3.50", "."]


def test_markers_in_prose_are_text():
    model = foretype.train(["strike <s>this</s> out"])
    tokens = [token.token for token in model.score("strike <s>this</s> out").tokens]
    assert (tokens.count("<s>"), tokens.count("</s>")) == (0, 1)
    assert model.evaluate(["strike <s>this</s> out"]).sentences == 1


def test_whitespace_takes_outer_markers_and_a_literal_unknown():
    model = foretype.train(["<s> a <unk> b </s>\n"], tokenizer="whitespace")
    assert model.tokens == 4
    assert not any(token.unknown for token in model.score("a <unk> b").tokens)
    assert foretype.train(["a b"], tokenizer="whitespace").score("<unk>").tokens[0].unknown


@pytest.mark.parametrize("name", TOKENIZERS)
def test_decomposed_text_gives_the_same_model(name):
    text = "Zoé aime le café.\n저는 김치를 먹습니다."
    composed, decomposed = (
        foretype.train([unicodedata.normalize(form, text)], tokenizer=name)
        for form in ("NFC", "NFD")
    )
    assert decomposed.vocabulary == composed.vocabulary
    assert (
        composed.score(unicodedata.normalize("NFD", text)).logprob == composed.score(text).logprob
    )


@pytest.mark.parametrize("width", [40, 60, 72])
@pytest.mark.parametrize("greeting", ["", "Hi Bob,\n"])
@pytest.mark.parametrize(
    "sign_off", ["Ann", "Thanks,\nAnn", "Cheers!\nann", "Best\nAnn Lee\nAcme Inc.\nRoom 12"]
)
def test_a_sign_off_leaves_the_paragraph_above_it_wrapped(width, greeting, sign_off):
    body = "I wanted to ask whether you could send me the figures for the last quarter by Friday."
    if width < 55:
        greeting = ""  # so narrow a text must be full to the column
    text = f"{greeting}{textwrap.fill(body, width)}\n{sign_off}\n"
    assert typed("words", text) == typed("words", f"{greeting}\n{body}\n\n{sign_off}\n")


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("The totals were read by hand before, which was slow and went wrong\nwhenever a", 1),
        ("- Read the totals from the invoices, since by hand it often went\n  wrong wh", 1),
        ("Read the totals from the invoices of all suppliers since last year\nCall Ann", 2),
        ("so i read the totals from the invoices of all suppliers last night\nwow", 2),
        ("# Reading the totals from the invoices of all suppliers this year\nfirst we", 2),
    ],
)
def test_a_wrapped_first_sentence_is_one_before_it_has_a_stop(text, sentences):
    assert len(typed("words", text)) == sentences


@pytest.mark.parametrize(
    "sentence",
    [
        "यह एक बहुत लंबा वाक्य है जो कई पंक्तियों में फैला हुआ है और जिसे संपादक ने तोड़ दिया है।",
        "یہ ایک بہت لمبا جملہ ہے جو کئی سطروں میں پھیلا ہوا ہے اور جسے مدیر نے توڑ دیا ہے۔",
        "Սա շատ երկար նախադասություն է, որը տարածվում է մի քանի տողերի վրա և որը կոտրված է։",
    ],
)
def test_a_wrapped_paragraph_is_joined_whatever_its_stops(sentence):
    wrapped = textwrap.fill(" ".join([sentence] * 4), 60)
    found = foretype.train([wrapped], order=3).tokenizer.sentences(wrapped)
    texts = [wrapped[each[0].start : each[-1].end].replace("\n", " ") for each in found]
    assert texts == [sentence] * 4


def test_no_format_character_is_a_token():
    tokenizer = rules("words")
    for code in range(0x110000):
        if unicodedata.category(mark := chr(code)) == "Cf":
            text = f"{mark}So{mark}—it is {mark} done.{mark} Yes,{mark}no"
            tokens = [token for sentence in tokenizer.sentences(text) for token in sentence]
            expected = ["So", "—", "it", "is", "done", ".", "Yes", ",", "no"]
            assert [token.text for token in tokens] == expected
            assert [text[token.start : token.end] for token in tokens] == expected
    assert "\u2060" not in "".join(foretype.train(["Well\u2060—so \u2060…"]).vocabulary)
    assert tokenizer.counted_tokens("co\u2060op") == ["<s>", "coop", "</s>"]


@pytest.mark.parametrize(
    "word", ["col·lecció", "צה״ל", 'צה"ל', "ג׳ירפה", "וכו׳", "EU:s", "ինչո՞ւ", "می\u200cروم", "٣٫٥"]
)
def test_a_word_keeps_the_marks_that_unicode_joins(word):
    assert typed("words", f"({word}), a · b: c") == [["(", word, ")", ",", "a", "·", "b", ":", "c"]]


def test_an_older_model_cuts_words_as_it_did():
    tokenizer = rules("words")
    state = tokenizer.language.state()
    del state["unicode_words"]
    older = tokenizer.for_language(tokenizer.language.restore(state))
    assert older.counted_tokens("col·lecció\u2060")[1:-1] == ["col", "·", "lecció", "\u2060"]


@pytest.mark.parametrize("marks", ["»«", "«»", "›‹", "‹›"])
def test_quotation_marks_are_written_facing_as_they_were_read(marks):
    text = "Sie nannte es {}ein Wunder{} und lachte.".format(*marks)
    tokenizer = foretype.train([text]).tokenizer
    assert tokenizer.write([token.text for token in tokenizer.sentences(text)[0]]) == text


@pytest.mark.parametrize("marks", ["»«", "«»", "›‹", "»»", "„“", "‚‘"])
def test_a_sample_keeps_its_quotation_marks_as_they_were_read(marks):
    lines = ["Sie nannte es {}ein Wunder{} und lachte.", "Dann rief er {}Halt{}, ganz laut."]
    lines = [line.format(*marks) for line in lines]
    samples = foretype.train(lines, order=4).generate(count=30, seed=1)
    assert {sample.text for sample in samples} == set(lines)
