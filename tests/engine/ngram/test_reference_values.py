import math

import pytest

import foretype
from engine.oracle import SAM


def test_the_textbook_bigram():
    model = foretype.train(SAM, 2, "mle")
    pairs = ["<s> I", "<s> Sam", "I am", "I do", "am Sam", "Sam </s>"]
    found = [model.prob(pair.split()[1], pair.split()[:1]) for pair in pairs]
    assert found == pytest.approx([2 / 3, 1 / 3, 2 / 3, 1 / 3, 1 / 2, 1 / 2])
    score = model.score("I am Sam")
    assert (2**score.logprob, len(score.tokens), score.perplexity) == pytest.approx(
        (1 / 9, 4, 3**0.5)
    )


def test_the_sliding_window():
    text = ["I love natural language processing and machine learning."]
    totals = [foretype.ngrams(text, n, tokenizer="nltk").total for n in (1, 2, 3, 4)]
    assert totals == [9, 8, 7, 6]


@pytest.fixture(scope="module")
def five_gram(brown):
    return foretype.train(brown[0], 5)


@pytest.mark.parametrize(
    ("order", "every", "known"),
    [(2, 330.633, 239.942), (3, 307.891, 222.427), (5, 305.532, 220.741)],
)
def test_brown_against_kenlm(five_gram, brown, order, every, known):
    found = five_gram.reestimate(order).evaluate(brown[1])
    assert (found.tokens, found.unknown) == (193_014, 7_169)
    assert (found.perplexity, found.perplexity_known) == pytest.approx((every, known), rel=1e-4)


def test_brown_laplace(five_gram, brown):
    model = five_gram.reestimate(3, "laplace")
    assert len(model.vocabulary) == 51_463
    assert model.evaluate(brown[1]).perplexity == pytest.approx(20372.432, abs=1e-3)


def test_the_tutorial_recipe_from_our_counts(brown):
    train, test = brown

    def counts(n):
        padded = [["<pad>"] * (n - 1) + sentence + ["<pad>"] * (n - 1) for sentence in train]
        return {row.tokens: row.count for row in foretype.ngrams(padded, n).ngrams}

    triples, pairs = counts(3), counts(2)
    size = foretype.ngrams(train, 1, limit=0).types + 1
    logs = []
    for sentence in test:
        padded = ["<pad>", "<pad>", *sentence, "<pad>", "<pad>"]
        for gram in zip(padded, padded[1:], padded[2:], strict=False):
            logs.append(math.log2((triples.get(gram, 0) + 1) / (pairs.get(gram[:2], 0) + size)))
    assert (size, len(logs)) == (51_462, 204_482)
    assert 2 ** (-sum(logs) / sum(map(len, test))) == pytest.approx(39764.020490463474, rel=1e-9)


def test_penn_treebank_against_kenlm(shared_data):
    model = foretype.train(shared_data / "ptb" / "train.txt", 5, tokenizer="whitespace")
    for order, wanted in ((5, 141.186), (3, 148.281)):
        found = model.reestimate(order).evaluate(shared_data / "ptb" / "test.txt")
        assert (found.tokens, found.unknown) == (82_430, 0)
        assert found.perplexity == pytest.approx(wanted, rel=1e-3)
