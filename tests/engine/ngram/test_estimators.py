import math

import pytest

import foretype
from engine.oracle import METHODS, Oracle, corpus, histories, lines, total


def check(model, oracle, sentences):
    """Holds every way of asking for a probability to the oracle."""
    assert set(model.vocabulary) == oracle.vocabulary
    cases = list(histories(sentences))
    text = lines(sentences)
    for index, ((context, token), scored) in enumerate(
        zip(cases, model.score(text).tokens, strict=True)
    ):
        wanted = pytest.approx(oracle.prob(token, context), rel=1e-7, abs=1e-14)
        assert 2**scored.logprob == wanted
        assert scored.order == oracle.longest_match(token, context)
        assert scored.unknown == (token not in oracle.vocabulary)
        if index % 3:
            continue
        assert model.prob(token, context) == wanted
        explained = model.explain(text, index)
        assert explained.prob == wanted
        for step in explained.steps:
            assert step.share + step.passed * step.lower == pytest.approx(step.prob)
            assert step.share * step.denominator == pytest.approx(step.count - step.discount)
        distribution = {w: p for w, p in oracle.distribution(context).items() if p}
        if distribution:
            assert sum(distribution.values()) == pytest.approx(1)
            offered = model.suggest(" ".join([*context[1:], ""]), 1000)
            words = {w: p for w, p in distribution.items() if w not in ("</s>", "<unk>")}
            assert {each.text: each.prob for each in offered} == pytest.approx(words)
            assert [s.prob for s in offered] == sorted((s.prob for s in offered), reverse=True)
            assert all(s.order == oracle.longest_match(s.text, context) for s in offered)


def probes(seed, sentences):
    return [max(sentences, key=len), *corpus(seed + 99, 2), ["w0", "new", "w1", "w0"]]


@pytest.mark.parametrize("order", range(1, 9))
@pytest.mark.parametrize("method", METHODS)
def test_matches_the_oracle(method, order):
    for seed, size, types in ((order, 4, 3), (order + 10, 120, 60)):
        sentences = corpus(seed, size, types)
        model = foretype.train(sentences, order, method)
        check(model, Oracle(sentences, order, method), probes(seed, sentences))


@pytest.mark.parametrize("method", METHODS)
def test_reestimating_a_saved_model_equals_training(method, tmp_path):
    sentences = corpus(1, 80, 30)
    foretype.train(sentences, 5, "absolute").save(tmp_path / "m.foretype")
    for order in (1, 3, 5):
        model = foretype.load(tmp_path / "m.foretype", order=order, smoothing=method)
        model.save(tmp_path / "again.foretype")
        again = foretype.load(tmp_path / "again.foretype")
        check(again, Oracle(sentences, order, method), probes(1, sentences))


@pytest.mark.parametrize("method", METHODS)
def test_rare_words_become_unknown(method):
    sentences = corpus(2, 60, 40)
    model = foretype.train(sentences, 3, method, min_count=4)
    check(model, Oracle(sentences, 3, method, min_count=4), probes(2, sentences))


@pytest.mark.parametrize(
    ("method", "parameter"),
    [
        ("lidstone", 2.5),
        ("absolute", 1),
        ("absolute", 0.2),
        ("kneser-ney", 0.75),
        ("kneser-ney", (0, 1, 0.3)),
        ("jelinek-mercer", 1),
        ("jelinek-mercer", (1, 0.5)),
    ],
)
def test_parameters(method, parameter):
    sentences = corpus(5)
    model = foretype.train(sentences, 3, method, parameter=parameter)
    check(model, Oracle(sentences, 3, method, parameter), probes(5, sentences))


@pytest.mark.parametrize("method", ["kneser-ney", "katz"])
@pytest.mark.parametrize("repeats", [1, 500])
def test_corpora_too_small_for_the_discount_formula(method, repeats):
    model = foretype.train(["one two three\n" * repeats], smoothing=method)
    for context in (["<s>"], ["<s>", "one"], ["two", "three"], ["new"], []):
        assert total(model, context) == pytest.approx(1)
    assert math.isfinite(model.score("three new one").perplexity)
    assert model.suggest("one two ")[0].text == "three"


@pytest.mark.parametrize("method", ["mle", "laplace", "lidstone"])
def test_agrees_with_nltk(method):
    from nltk import lm
    from nltk.util import everygrams

    sentences = corpus(6)
    # NLTK would count <s> in V, so it is left out and stands in for the unknown label.
    vocabulary = lm.Vocabulary([w for s in sentences for w in [*s, "</s>"]])
    theirs = {
        "mle": lambda: lm.MLE(3, vocabulary),
        "laplace": lambda: lm.Laplace(3, vocabulary),
        "lidstone": lambda: lm.Lidstone(0.1, 3, vocabulary),
    }[method]()
    theirs.fit(everygrams(["<s>", *sentence, "</s>"], max_len=3) for sentence in sentences)
    ours = foretype.train(sentences, 3, method)
    for context, token in histories(sentences[:5] + corpus(7, 5, 6)):
        assert ours.prob(token, context) == pytest.approx(theirs.score(token, context[-2:]))


def test_kneser_ney_with_a_fixed_discount_agrees_with_nltk():
    from nltk import lm
    from nltk.util import everygrams

    sentences = corpus(6)
    vocabulary = lm.Vocabulary([w for s in sentences for w in ["<s>", *s, "</s>"]])
    theirs = lm.KneserNeyInterpolated(2, 0.75, vocabulary=vocabulary)
    theirs.fit(everygrams(["<s>", *sentence, "</s>"], max_len=2) for sentence in sentences)
    ours = foretype.train(sentences, 2, parameter=(0, 0.75))
    for context, token in histories(corpus(7, 5, 6)):
        assert ours.prob(token, context) == pytest.approx(theirs.score(token, context[-1:]))


@pytest.mark.parametrize(("alias", "name"), [("add-one", "laplace"), ("add-k", "lidstone")])
def test_the_textbooks_names_are_accepted(alias, name):
    sentences = corpus(6)
    assert foretype.train(sentences, 2, alias).smoothing == name
    assert foretype.train(sentences, 2).reestimate(smoothing=alias).smoothing == name
    assert foretype.compare(sentences, orders=[2], methods=[alias]).best.smoothing == name


@pytest.mark.parametrize(
    "options", [{"smoothing": "jelinek-mercer", "parameter": 1}, {"parameter": 0}]
)
def test_a_parameter_that_smooths_nothing_gives_zeros_as_mle_does(options, tmp_path):
    model = foretype.train([["a", "b"]], 2, **options)
    assert model.evaluate([["b", "a"]]).perplexity == math.inf
    assert {each.text for each in model.generate(count=9, smoothed=True, seed=1)} == {"a b"}
    with pytest.raises(foretype.OptionError, match="zeros"):
        model.export(tmp_path / "m.arpa")


def test_mle_suggests_from_the_longest_context_seen():
    model = foretype.train([["a", "b", "c"], ["x", "b", "d"], ["x", "b", "d"]], 3, "mle")
    assert model.prob("d", ["c", "b"]) == 0
    assert [(s.text, s.order) for s in model.suggest("c b ")] == [("d", 2), ("c", 2)]


def test_a_run_of_start_markers_is_one():
    model = foretype.train(corpus(8), 4)
    assert model.prob("w1", ["<s>", "<s>", "w0"]) == model.prob("w1", ["<s>", "w0"])
    assert model.prob("<s>", ["w0"]) == 0


def test_tuning_picks_a_parameter_that_beats_the_default():
    train, dev = corpus(9, 200, 40), corpus(10, 50, 40)
    plain = foretype.train(train, 3, "lidstone", parameter=1).evaluate(dev)
    tuned = foretype.train(train, 3, "lidstone", tune=dev).evaluate(dev)
    assert tuned.perplexity_known < plain.perplexity_known


@pytest.mark.parametrize("prune", [0, 1])
@pytest.mark.parametrize("method", ["kneser-ney", "katz"])
def test_ngrams_too_wide_for_one_number(method, prune):
    sentences = corpus(11, 300, 20) + [[f"rare{number}"] for number in range(600)]
    model = foretype.train(sentences, 8, method, prune=prune)
    check(model, Oracle(sentences, 8, method, prune=prune), probes(11, sentences))
