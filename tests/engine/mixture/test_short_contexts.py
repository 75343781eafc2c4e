"""A context given to `prob` or `followers` need not begin a sentence."""

import random

import pytest

import foretype


@pytest.fixture(scope="module")
def mixture():
    rng = random.Random(0)
    words = [f"w{number}" for number in range(30)]
    lines = [" ".join(rng.choices(words, range(30, 0, -1), k=8)) for _ in range(300)]
    return foretype.train(lines, smoothing="mixture", tokenizer="whitespace")


@pytest.mark.parametrize("context", [[], ["w1"], ["w2", "w0"], ["unseen"], ["<s>", "w3"]])
def test_prob_sums_to_one_and_agrees_with_followers(mixture, context):
    probs = {word: mixture.prob(word, context) for word in mixture.vocabulary}
    assert sum(probs.values()) == pytest.approx(1)
    for each in mixture.followers(context, 100):
        assert each.prob == pytest.approx(probs[each.token])
