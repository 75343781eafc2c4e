import itertools
import math

import pytest

import foretype
from engine.ngram.test_estimators import check, probes
from engine.oracle import SAM, Oracle, corpus, histories

METHOD = "jelinek-mercer"


def test_a_trigram_is_the_textbooks_weighted_sum():
    model = foretype.train(SAM, 3, METHOD, parameter=(0.9, 0.6, 0.5))
    wanted = 0.5 * 1 / 2 + 0.3 * 1 / 2 + 0.18 * 2 / 17 + 0.02 / 12
    assert model.prob("Sam", ["I", "am"]) == pytest.approx(wanted)


@pytest.mark.parametrize("parameter", [0.3, (0.99, 0.1), (0.2, 0.9, 0.5, 0.7)])
def test_given_lambdas_match_the_oracle_after_saving(parameter, tmp_path):
    sentences = corpus(5)
    foretype.train(sentences, 4, METHOD, parameter=parameter).save(tmp_path / "m.foretype")
    for order in (4, 2):
        model = foretype.load(tmp_path / "m.foretype", order=order)
        check(model, Oracle(sentences, order, METHOD, parameter), probes(5, sentences))


@pytest.mark.parametrize("seed", [1, 2])
def test_tuning_finds_what_a_search_with_the_oracle_finds(seed):
    sentences = corpus(seed, 260, 150)
    train, held_out = sentences[:200], sentences[200:]

    def entropy(lambdas):
        oracle = Oracle(train, 3, METHOD, lambdas)
        probs = [oracle.prob(token, context) for context, token in histories(held_out)]
        return -sum(map(math.log2, probs)) / len(probs)

    def cost(lambdas):
        """The fit adds one made-up token at each order, shared out as the default λ would."""
        pairs = zip((0.8, 0.6, 0.2), lambdas, strict=True)
        made_up = sum(s * math.log2(x) + (1 - s) * math.log2(1 - x) for s, x in pairs)
        return entropy(lambdas) - made_up / len(list(histories(held_out)))

    model = foretype.train(train, 3, METHOD, tune=held_out)
    fitted = model.lm.smoothing.parameter
    assert model.evaluate(held_out).entropy == pytest.approx(entropy(fitted))
    for place, change in itertools.product(range(3), (-0.02, 0.02)):
        moved = list(fitted)
        moved[place] = min(max(moved[place] + change, 0.001), 0.999)
        assert cost(fitted) < cost(tuple(moved))


@pytest.mark.parametrize("held_out", [SAM, ["zebra"], ["I"]])
def test_tuning_on_odd_text_leaves_no_word_impossible(held_out):
    model = foretype.train(SAM, 8, METHOD, tune=held_out)
    assert math.isfinite(model.score("ham Sam zebra I am Sam green").perplexity)


@pytest.mark.parametrize(
    ("method", "parameter"),
    [(METHOD, 1.1), (METHOD, ()), (METHOD, (0.5, 0)), (METHOD, "0.5"), ("lidstone", (0.1, 0.2))],
)
def test_a_bad_parameter_is_refused(method, parameter):
    with pytest.raises(foretype.OptionError, match="parameter"):
        foretype.train(SAM, 2, method, parameter=parameter)
