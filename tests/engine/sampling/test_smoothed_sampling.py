"""A smoothed batch draws a part and an order first. It must still be the model's distribution."""

from pathlib import Path

import numpy as np
import pytest

import foretype
from engine.oracle import corpus, normalised
from engine.sampling.test_sampling import assert_drawn_from, next_tokens
from foretype.mixture.languages import multilingual
from foretype.model import Model
from foretype.ngram.smoothing import METHODS
from foretype.sampling.tokens import SamplingOptions, pick
from foretype.text.vocabulary import Vocabulary

SENTENCES, OTHERS = corpus(1, 150, 12), corpus(2, 60, 16)
PROMPTS = ["w0", "w1 w0", "w0 w2 w2 w7 w1", "new w1", "w3 new"]


def assert_true_to(model, prompts=PROMPTS):
    assert model.lm.with_fallback.propose(np.ones((1, 1), int)) is not None
    scorer = Model(model.lm.with_fallback)
    words = ["</s>", *(word for word in model.vocabulary if word[0] != "<")]
    for prompt in prompts:
        wanted = normalised({w: scorer.prob(w, ["<s>", *prompt.split()]) for w in words})
        assert_drawn_from(next_tokens(model, prompt, 4000, 4000, smoothed=True), wanted)


@pytest.mark.parametrize("order", [1, 3])
@pytest.mark.parametrize("smoothing", METHODS)
def test_every_method(smoothing, order):
    assert_true_to(foretype.train(SENTENCES, order, smoothing), PROMPTS[: 2 * order - 1])


def test_a_pruned_arpa_file():
    model = foretype.load(Path(__file__).parents[2] / "fixtures/kenlm/pruned.arpa")
    first, second, *_ = model.generate(seed=1, min_length=3)[0].text.split()
    assert_true_to(model, [first, f"{first} {second}"])


def test_a_mixture():
    assert_true_to(foretype.train(corpus(1, 600, 12), 3, "mixture"))


def test_each_part_of_a_mixture():
    """The gate may give a part too little weight for a fault in it to show in the whole."""
    lm = foretype.train(corpus(3, 3000, 60), 3, "mixture").lm
    history = [1, *lm.vocabulary.encode(["w0", "w9", "w9", "w1"])]
    assert len(lm.parts) > 5
    for part in lm.parts.values():
        proposal = part.propose(np.tile(history, (8000, 1)))
        distribution = part.next_distribution(history)
        assert [row[0] for row in proposal.features] == pytest.approx(distribution.features)
        drawn = proposal.draw(np.arange(8000), np.random.default_rng(1)).tolist()
        assert_drawn_from(drawn, dict(enumerate(distribution.over(range(lm.vocabulary.size)))))


def test_a_blend_of_back_off_and_interpolation():
    parts = foretype.train(SENTENCES, 3, "katz"), foretype.train(OTHERS, 2)
    assert_true_to(foretype.blend(zip(parts, (1, 2), strict=True)))


def test_two_languages():
    parts = [foretype.train(SENTENCES).lm, foretype.train(OTHERS, 1).lm]
    vocabulary = Vocabulary.union([part.vocabulary for part in parts])
    assert_true_to(Model(multilingual("two", vocabulary, parts)), ["w0 w1", "w14 w15 w0"])


def test_top_p_of_a_large_vocabulary_is_cut_where_sorting_would_cut_it():
    weights = np.full(6000, 1e-4)
    weights[[4000, 7, 5999, 600]] = 0.5, 0.3, 0.3, 0.3  # of the equal three, the first two are in
    options, random = SamplingOptions(top_p=0.5), np.random.default_rng(1)
    drawn = [options.draw(np.arange(6000), weights, random) for _ in range(1000)]
    assert_drawn_from(drawn, normalised({4000: 0.5, 7: 0.3, 600: 0.3}))


def test_picking_by_blocks_is_picking_by_a_running_sum():
    random = np.random.default_rng(1)
    weights = random.random(9000) * (random.random(9000) < 0.01)
    for roll in [0, *random.random(300)]:
        assert pick(weights, roll) == weights.cumsum().searchsorted(roll * weights.sum(), "right")


def test_a_hot_sentence_ends_long_before_the_limit():
    words = [f"w{number}" for number in range(20_000)]
    model = foretype.train([words[start : start + 5] for start in range(0, len(words), 5)])
    made = model.generate(count=10, seed=1, smoothed=True, top_p=0.9, temperature=2)
    assert max(each.text.count(" ") for each in made) < 100
