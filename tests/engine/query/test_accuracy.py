import random

import pytest

import foretype
from foretype.pipeline.methods import SMOOTHING


def text(seed, sentences, size):
    rng, words = random.Random(seed), [f"w{n}" for n in range(size)]
    weights = [1 / (n + 1) for n in range(size)]
    return [rng.choices(words, weights, k=rng.randint(1, 8)) for _ in range(sentences)]


def first_five(model, before):
    return model.suggest(" ".join([*before, ""]), 5)


def assert_as_suggested(model, size):
    held_out = text(2, 30, size + 3)
    hits = [
        [each.text == word for each in first_five(model, sentence[:place])]
        for sentence in held_out
        for place, word in enumerate(sentence)
    ]
    result = model.evaluate(held_out, accuracy=True)
    assert result.top1 == sum(any(row[:1]) for row in hits) / len(hits) > 0
    assert result.top5 == sum(map(any, hits)) / len(hits)


@pytest.mark.parametrize("smoothing", SMOOTHING)
@pytest.mark.parametrize(("order", "size"), [(1, 8), (2, 200), (3, 8), (4, 40)])
def test_accuracy_is_that_of_the_suggestions(smoothing, order, size):
    assert_as_suggested(foretype.train(text(1, 300, size), order, smoothing), size)


def test_also_for_a_blend_with_an_arpa_model(tmp_path):
    foretype.train(text(3, 300, 60)).export(tmp_path / "a.arpa")
    arpa = foretype.load(tmp_path / "a.arpa")
    assert_as_suggested(arpa, 60)
    assert_as_suggested(foretype.blend([arpa, foretype.train(text(1, 300, 30), 2, "mle")]), 60)
