import math
import random

import numpy as np
import pytest

import foretype
from foretype.pipeline.methods import SMOOTHING
from foretype.text.tokenizers import TOKENIZERS

PIECES = [
    *[
        "the",
        "old",
        "ship",
        "I",
        "like",
        "sea",
        "soup",
        "captain",
        "The",
        "Mr.",
        "etc.",
        "U.S.",
        "don't",
        "cannot",
        "3.50",
        "zebra",
    ],
    *["sea.", "ship!", '"I', 'sea,"', "(the", "London)", "café", "cafe\u0301", "it’s", "好。好"],
    *["<s>", "</s>", "<unk>", "\\<s>", "\n", "\n\n", "\r\n", "\r", "\t", "\0", "\xa0", "\ud800"],
    *["\u2028", "\x1c", "\u0301", "?", "...", "www.example.com/a", "👍🏽", "a" * 40],
]


def random_texts(count, seed=1):
    rng = random.Random(seed)
    return [
        "".join(
            rng.choice(PIECES) + rng.choice(["", " ", " ", " ", "  "])
            for _ in range(rng.choice([0, 1, 2, 5, 30]))
        )
        for _ in range(count)
    ]


def assert_equal_to_score(model, texts):
    scores = model.score_many(iter(texts))
    assert len(scores) == len(texts)
    for place, text in enumerate(texts):
        one = model.score(text)
        assert model.logprob(text) == pytest.approx(one.logprob, rel=1e-9), repr(text)
        assert scores.tokens[place] == len(one.tokens), repr(text)
        assert scores.unknown[place] == sum(token.unknown for token in one.tokens), repr(text)
        assert scores.logprob[place] == pytest.approx(one.logprob, rel=1e-9), repr(text)
        expected = math.nan if one.perplexity is None else one.perplexity
        assert scores.perplexity[place] == pytest.approx(expected, nan_ok=True), repr(text)


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
@pytest.mark.parametrize("min_count", [1, 2])
def test_every_tokenizer_agrees_with_score(story_text, tokenizer, min_count):
    model = foretype.train([story_text, "a <s> b"], tokenizer=tokenizer, min_count=min_count)
    wrapped = story_text.replace(". ", ".\n", 2)
    assert_equal_to_score(model, ["", *random_texts(300), wrapped, "<s> </s>", ""])
    lines = [" ".join(text.splitlines()) for text in random_texts(100, seed=2)]
    assert_equal_to_score(model, lines)


@pytest.mark.parametrize("smoothing", SMOOTHING)
@pytest.mark.parametrize("order", [1, 2, 4])
def test_every_method_agrees_with_score(story_text, smoothing, order):
    model = foretype.train([story_text], order, smoothing)
    assert_equal_to_score(model, [*story_text.splitlines(), *random_texts(25)])


def test_blends_and_arpa_models_agree_with_score(story, story_text, tmp_path):
    story.export(tmp_path / "story.arpa")
    arpa = foretype.load(tmp_path / "story.arpa", tokenizer="words")
    blend = foretype.blend([(story, 2), (foretype.train(["I like a zebra."], 2, "mle"), 1)])
    for model in (arpa, blend):
        assert_equal_to_score(model, [*story_text.splitlines(), *random_texts(50)])


@pytest.mark.parametrize("tokenizer", ["words", "whitespace"])
def test_batches_past_what_the_encoder_remembers_change_nothing(story_text, tokenizer):
    model, texts = foretype.train([story_text], tokenizer=tokenizer), random_texts(100)
    long_words = [f"{number}{'x' * 1_000_000}" for number in range(36)]
    scores = model.score_many([*texts, *long_words, *texts])
    assert scores.logprob[-100:] == pytest.approx(list(map(model.logprob, texts)))
    assert scores.unknown[100:-100].tolist() == [1] * 36


def test_no_texts_and_no_tokens(story):
    assert len(story.score_many([])) == 0
    scores = story.score_many(["", " \n"])
    assert scores.logprob.tolist() == scores.tokens.tolist() == [0, 0]
    assert np.isnan(scores.perplexity).all()


@pytest.mark.parametrize("texts", ["one text", b"bytes", None, [1], ["a", ["b"]], [b"a"]])
def test_anything_but_texts_is_refused(story, texts):
    with pytest.raises(foretype.Error, match="Expected"):
        story.score_many(texts)


def test_scores_show_as_rows(story):
    scores = story.score_many(["I like zebras"] * 3)
    assert [(row["tokens"], row["unknown"]) for row in scores.rows] == [(4, 1)] * 3
    assert scores._repr_html_().count("<td>4</td><td>1</td>") == 3


def test_a_mixture_sees_the_whole_of_a_long_sentence(story_text, monkeypatch):
    model = foretype.train([story_text], smoothing="mixture")
    monkeypatch.setattr(model.lm, "block_size", lambda tokens: 250)
    assert_equal_to_score(model, ["the old ship saw a young cook " * 60] * 3)
