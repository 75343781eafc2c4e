"""Unseen contexts and unknown words, against hand arithmetic."""

import itertools

import pytest

import foretype

SAM = ["I am Sam", "Sam I am", "I do not like green eggs and ham"]


@pytest.fixture(scope="module")
def sam():
    return foretype.train(SAM, 2, "mle")


def test_a_context_seen_once_is_not_called_unseen(sam):
    assert sam.explain("like ham").steps[-1].arithmetic == "0 / 1 = 0"
    assert "context not seen" in sam.explain("zebra ham").steps[-1].arithmetic


def test_followers_are_counted_after_the_very_context(sam):
    assert sam.explain("zebra am").followers == []
    smoothed = foretype.train(SAM, 3)
    assert {each.count for each in smoothed.explain("zebra I am").followers} == {0}
    assert smoothed.followers(["<s>", "I"], 2)[0].count == 1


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
