"""Bounds on how well the models predict, on text that every install has."""

from itertools import islice

import pytest

import foretype
from foretype_corpora import open_corpus

LETTER = """\
Thank you for your message, and I am sorry that it took me so long to answer.
We had a meeting about the new project yesterday, and everyone agreed with your plan.
Could you please send me the latest version of the report before the end of the week?
I would like to read it again, because there are a few questions about the budget.
My sister is coming to visit next month, so I will be away from the office for several days.
If the weather is good, we are going to drive to the mountains and stay near the lake.
The children have never been there, and they have been talking about it since the summer.
Let me know if you need any more information, or if there is anything else that I can do.
I look forward to hearing from you, and I hope that you have a wonderful weekend.
"""


@pytest.fixture(scope="module")
def chats():
    texts = list(islice(open_corpus("chitchat").texts(), 300))
    return texts[:270], texts[270:]


@pytest.fixture(scope="module")
def mixture(chats):
    return foretype.train(chats[0], smoothing="mixture")


@pytest.mark.parametrize(
    ("adapt", "most"), [(False, 0.85), (True, 0.75)], ids=["fixed", "adapting"]
)
def test_the_mixture_lowers_perplexity(chats, mixture, adapt, most):
    """Unfitted weights fail these bounds, and so do random word classes."""
    training, held_out = chats
    plain = foretype.train(training).evaluate(held_out).perplexity_known
    assert mixture.evaluate(held_out, adapt=adapt).perplexity_known / plain < most


def test_a_model_of_your_own_text_saves_keys(chats, mixture):
    assert foretype.keystrokes(mixture, chats[1], words=400).savings > 49


@pytest.mark.parametrize(("k", "least"), [(1, 46), (5, 62)])
def test_the_default_model_saves_keys(everyday, k, least):
    """The bounds hold with and without the optional speech model."""
    assert foretype.keystrokes(everyday, [LETTER], k=k).savings > least
