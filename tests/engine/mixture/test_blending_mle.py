"""A blend with an unsmoothed part, against hand arithmetic."""

import itertools

import pytest

import foretype

SAM = ["I am Sam", "Sam I am", "I do not like green eggs and ham"]


@pytest.mark.parametrize("other", ["mle", "kneser-ney"])
def test_a_blend_with_an_mle_part_sums_to_one(other):
    parts = foretype.train(SAM, 3, "mle"), foretype.train(["you like the eggs"], 2, other)
    blend = foretype.blend(zip(parts, (0.6, 0.4), strict=True))
    for context in itertools.product(["<s>", "I", "like", "you", "zebra"], repeat=2):
        assert sum(blend.prob(word, context) for word in blend.vocabulary) == pytest.approx(1)
        assert sum(each.prob for each in blend.followers(context, 99)) <= 1 + 1e-9


def test_an_mle_part_uses_the_longest_context_that_it_saw():
    parts = foretype.train(SAM, 3, "mle"), foretype.train(["you like the eggs"], 2, "mle")
    blend = foretype.blend(zip(parts, (0.6, 0.4), strict=True))
    assert blend.prob("am", ["you", "I"]) == pytest.approx(0.6 * 2 / 3)
