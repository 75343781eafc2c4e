import random
import unicodedata
from collections import Counter

import numpy as np
import pytest

import foretype
from engine.oracle import SAM, corpus, histories

TEXT = "Zoé doesn't like the café. She said so twice.\nThe café doesn't mind at all.\n"


def described(model):
    return model.vocabulary, model.sizes, model.score(TEXT).logprob


@pytest.mark.parametrize(
    "data",
    [
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("cp1252"),
        unicodedata.normalize("NFD", TEXT).encode(),
        TEXT.replace("'", "’").encode(),
        TEXT.replace("'", "’").encode("cp1252"),
    ],
    ids=["crlf", "cr", "bom", "utf-16", "cp1252", "decomposed", "curly", "curly cp1252"],
)
def test_the_same_text_saved_another_way_gives_the_same_model(data, tmp_path):
    (tmp_path / "a.txt").write_bytes(data)
    assert described(foretype.train(tmp_path / "a.txt")) == described(foretype.train([TEXT]))


@pytest.mark.parametrize(
    ("text", "encoding", "word"),
    [
        ("저는 김치를 먹습니다.\n오늘 날씨가 좋습니다.\n", "cp949", "김치를"),
        ("A plain line of text.\n" * 50_000 + "The café is shut.\n", "cp1252", "café"),
        ("A plain line of text.\n" * 50_000 + "The café is shut.\n", "utf-8", "café"),
    ],
    ids=["korean", "late cp1252", "late utf-8"],
)
def test_the_right_letters(text, encoding, word, tmp_path):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert word in foretype.train(tmp_path / "a.txt").vocabulary


@pytest.mark.parametrize(
    "data", [b"", b" \n\n", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(99), None]
)
def test_a_source_without_text_is_named_in_the_error(data, tmp_path):
    path = tmp_path / "nothing"
    path.mkdir() if data is None else path.write_bytes(data)
    with pytest.raises(foretype.SourceError, match="nothing"):
        foretype.train(path)


@pytest.mark.parametrize(
    "source",
    [[], [""], [[]], [["<s>", "</s>"]], 3, None, b"a", [1, 2], ["a", ["b"]], [["a"], "b"], [[""]]],
)
def test_bad_sources(source):
    with pytest.raises(foretype.SourceError):
        foretype.train(source)


@pytest.mark.parametrize(
    "options",
    [
        *({"order": order} for order in (0, 9, 2.5, "3")),
        {"smoothing": "good"},
        {"tokenizer": "bpe"},
        {"smoothing": "katz", "parameter": 1},
        {"smoothing": "mixture", "parameter": 0.5},
        {"smoothing": "absolute", "parameter": 2},
        {"smoothing": "lidstone", "parameter": float("nan")},
        {"min_count": 0},
        {"min_count": 99},
        {"vocab_size": 0},
        {"prune": -1},
        {"smoothing": "mle", "prune": 1},
        {"tune": SAM},
    ],
    ids=str,
)
def test_bad_options(options):
    with pytest.raises(foretype.OptionError):
        foretype.train(SAM, **options)


def test_token_lists_of_anything():
    model = foretype.train([[1, 1, -1, 1], ["light rain", "Sun"]], 2, "mle")
    assert model.prob(-1, [1]) == pytest.approx(1 / 3)
    assert model.prob("Sun", ["light rain"]) == 1


def test_vocab_size_keeps_the_commonest_words():
    sentences = [["a"] * 5, ["b"] * 3, ["c", "d"]]
    model = foretype.train(sentences, 1, "mle", vocab_size=2)
    assert set(model.vocabulary) == {"a", "b", "</s>", "<unk>"}
    assert model.prob("c") == pytest.approx(2 / 13)


def test_twenty_megabytes_on_one_line(tmp_path):
    sentence = "The harbourmaster's granddaughter photographed everything extraordinarily well. "
    repeats = 20_000_000 // len(sentence)
    (tmp_path / "line.txt").write_text(sentence * repeats)
    model = foretype.train(tmp_path / "line.txt", 2, "mle")
    assert model.tokens == 9 * repeats
    assert model.prob("</s>", ["."]) == model.prob("the", ["<s>"]) == 1


def test_order_eight_with_more_types_than_packed_ids_could_hold():
    dice = np.random.default_rng(1)
    sentences = [list(map(str, row)) for row in dice.permutation(140_000).reshape(-1, 10).tolist()]
    chosen = random.Random(1).sample(sentences, 20)
    sentences += [[*sentence[:8], "fork"] for sentence in chosen]
    model = foretype.train(sentences, 8, "mle")
    assert model.sizes[7] == 5 * 14_000 + 2 * 20
    for sentence in chosen:
        assert model.prob(sentence[8], sentence[:8]) == model.prob("fork", sentence[:8]) == 0.5
        assert model.prob(sentence[7], sentence[:7]) == 1
        assert model.prob(sentence[7], ["fork", *sentence[1:7]]) == 0


def test_sizes_count_the_different_ngrams():
    sentences = corpus(1, 200, 30)
    grams = {(*context, token)[-n:] for context, token in histories(sentences) for n in range(2, 9)}
    lengths = Counter(map(len, grams))
    assert foretype.train(sentences, 8).sizes[1:] == [lengths[n] for n in range(2, 9)]


def test_raising_from_report_cancels():
    def cancel(progress):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        foretype.train(SAM, report=cancel)
