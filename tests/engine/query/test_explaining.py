"""Explaining after unseen contexts, against hand arithmetic."""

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
