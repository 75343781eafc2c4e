import pytest

import foretype
from engine.oracle import SAM, corpus, histories, lines, total

TRAIN, TEST = corpus(1, 300, 25), corpus(2, 4, 25)


@pytest.fixture(scope="module")
def mixture():
    return foretype.train(TRAIN, 3, "mixture")


@pytest.fixture(scope="module")
def blend():
    other = foretype.train([[*sentence, "extra"] for sentence in corpus(3, 30, 5)], 2, "katz")
    return foretype.blend([(foretype.train(TRAIN), 3), (other, 1)])


@pytest.mark.parametrize("name", ["mixture", "blend"])
def test_one_distribution_however_it_is_asked_for(name, request):
    model = request.getfixturevalue(name)
    sentences = [*TEST, ["w0", "extra", "new", "w0", "w1"]]
    text = lines(sentences)
    scored = model.score(text).tokens
    assert model.evaluate(sentences).perplexity == pytest.approx(model.score(text).perplexity)
    for index, (context, token) in enumerate(histories(sentences)):
        wanted = pytest.approx(2 ** scored[index].logprob)
        assert model.prob(token, context) == wanted
        explained = model.explain(text, index)
        assert sum(part.weight * part.prob for part in explained.parts) == wanted
        assert sum(part.weight for part in explained.parts) == pytest.approx(1)
        assert sum(part.share for part in explained.parts) == pytest.approx(1)
        outlook = model.outlook(" ".join([*context[1:], ""]), 99)
        offered = {s.text: s.prob for s in outlook.suggestions}
        offered |= {"</s>": outlook.end_prob, "<unk>": model.prob("<unk>", context)}
        assert sum(offered.values()) == pytest.approx(1)
        assert offered.get(token, offered["<unk>"]) == wanted
        if index % 10 == 0:
            assert total(model, context) == pytest.approx(1)


def test_a_blend_is_the_weighted_sum(story):
    sam = foretype.train(SAM, 2)
    blend = foretype.blend([(story, 3), (sam, 2)])
    assert blend.prob("like", ["I"]) == pytest.approx(
        0.6 * story.prob("like", ["I"]) + 0.4 * sam.prob("like", ["I"])
    )
    assert blend.prob("eggs", ["green"]) == pytest.approx(0.4 * sam.prob("eggs", ["green"]))
    for word in ("eggs", "whale"):
        assert word in blend.generate(seed=1, include=[word])[0].text


def test_a_blend_of_mle_models_suggests_after_an_unseen_context(story):
    blend = foretype.blend([(story.reestimate(2, "mle"), 1), (foretype.train(SAM, 2, "mle"), 1)])
    assert blend.suggest("the zyzzyva ")
    assert blend.generate("the zyzzyva", seed=1, smoothed=True)


@pytest.mark.parametrize("weight", [0, -1, float("nan"), float("inf")])
def test_bad_weights(story, weight):
    with pytest.raises(foretype.OptionError, match="weight"):
        foretype.blend([(story, 1), (story, weight)])


def test_an_adapting_mixture_sums_to_one(mixture):
    predictor = foretype.Predictor(mixture)
    before = lines(TEST)
    words = [word for word in mixture.vocabulary if word != "</s>"]
    for context, _ in list(histories(TEST[:1]))[1:]:
        head = " ".join(context[1:])
        scores = [predictor.score(f"{before}\n\n{head} {word}").tokens[-2] for word in words]
        scores.append(predictor.score(f"{before}\n\n{head}").tokens[-1])
        assert sum(2**token.logprob for token in scores) == pytest.approx(1)


def test_only_earlier_tokens_count(mixture):
    head = lines(TEST) + "w0 w1 w2"
    length = len(mixture.score(head).tokens) - 1
    for model in (mixture, foretype.Predictor(mixture)):
        first, second = (
            [token.logprob for token in model.score(head + tail).tokens[:length]]
            for tail in (" w2 w2 w2\nw2 w1", " w9 new\n" + head)
        )
        assert first == pytest.approx(second, rel=1e-12)


def test_adapting_evaluation_sees_only_earlier_sentences(mixture):
    """If each ending's share is its true probability, the endings can't add up to more than 1."""

    def logprob(sentences):
        found = mixture.evaluate(sentences, adapt=True)
        return -found.entropy * found.tokens

    shares = [2 ** (logprob([*TEST, [word]]) - logprob(TEST)) for word in mixture.vocabulary[2:]]
    assert 0 < sum(shares) < 1
    repeated = [["w20", "w21", "w22"]] * 30
    assert mixture.evaluate(repeated, adapt=True).perplexity < mixture.evaluate(repeated).perplexity


def test_evaluating_leaves_no_trace_and_training_is_repeatable(mixture):
    mixture.evaluate(TEST, adapt=True)
    assert mixture.score(lines(TEST)) == foretype.train(TRAIN, 3, "mixture").score(lines(TEST))


def test_tuning_text_is_not_counted():
    model = foretype.train(TRAIN, 3, "mixture", tune=[["held", "out"], *TEST])
    assert "held" not in model.vocabulary
    assert model.plain.score(lines(TEST)) == foretype.train(TRAIN).score(lines(TEST))


@pytest.mark.parametrize("order", [1, 3, 8])
@pytest.mark.parametrize(
    "source", [["a"], ["a b c"], ["a b c\n" * 500], SAM], ids=["1", "3", "500", "Sam"]
)
def test_tiny_corpora(source, order):
    model = foretype.train(source, order, "mixture")
    assert total(model, ["<s>", "a"]) == pytest.approx(1)
    assert model.suggest("")
    assert model.generate(seed=1, smoothed=True)[0].text
    assert model.evaluate(["a new b"], adapt=True, accuracy=True).perplexity < float("inf")


@pytest.mark.parametrize("size", [5, 20, 100, 500])
def test_never_worse_than_kneser_ney_on_a_small_corpus(brown, size):
    train, test = brown[0][:size], brown[0][size : size + 300]
    mixed, plain = (
        foretype.train(train, 3, name).evaluate(test) for name in ("mixture", "kneser-ney")
    )
    assert mixed.perplexity_known <= plain.perplexity_known


def test_penn_treebank_targets(shared_data):
    train, valid, test = (
        shared_data / "ptb" / f"{name}.txt" for name in ("train", "valid", "test")
    )
    model = foretype.train(train, smoothing="mixture", tokenizer="whitespace", tune=valid)
    assert model.evaluate(test).perplexity <= 118
    assert model.evaluate(test, adapt=True).perplexity < 100
