import math
import random

import numpy as np
import pytest

import foretype
from engine.oracle import METHODS, SAM, Oracle, corpus, histories, lines
from foretype.text.tokenizers import TOKENIZERS


def test_an_unknown_word_is_finite_and_marked(story):
    tokens = story.score("The zyzzyva smiled.").tokens
    assert [token.unknown for token in tokens] == [False, True, False, False, False]
    assert 2 ** tokens[1].logprob == pytest.approx(story.prob("<unk>", ["<s>", "the"]))
    assert math.isfinite(tokens[1].logprob)


@pytest.mark.parametrize("text", ["", " \n\n"])
@pytest.mark.parametrize("finished", [True, False])
def test_empty_text(story, text, finished):
    for model in (story, foretype.Predictor(story), foretype.blend([(story, 1), (story, 1)])):
        score = model.score(text, finished=finished)
        assert (score.tokens, score.perplexity) == ([], None)
        with pytest.raises(foretype.Error):
            model.explain(text)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("I like the s", "I like the"),
        ("I like the ", "I like the"),
        ("I like it. The ", "I like it . </s> The"),
        ("I don'", "I"),
    ],
)
def test_unfinished_text_covers_its_finished_tokens(story, text, wanted):
    assert [token.token for token in story.score(text, finished=False).tokens] == wanted.split()


def test_a_zero_shows_as_a_zero_and_is_named():
    model = foretype.train(SAM, 2, "mle", "whitespace")
    for result in (model.score("I am ham"), model.evaluate(["I am Sam", "I am ham"])):
        assert (result.perplexity, result.zero) == (math.inf, ("am", "ham"))


@pytest.mark.parametrize("method", METHODS[1:])
def test_evaluation_against_the_oracle(method):
    train, test = corpus(1, 80, 15), corpus(2, 30, 20)
    oracle = Oracle(train, 3, method)
    cases = list(histories(test))
    logs = [math.log2(oracle.prob(token, context)) for context, token in cases]
    known = [log for log, case in zip(logs, cases, strict=True) if case[1] in oracle.vocabulary]
    found = foretype.train(train, 3, method).evaluate(test)
    assert (found.tokens, found.unknown, found.sentences) == (len(logs), len(logs) - len(known), 30)
    assert found.entropy == pytest.approx(-np.mean(logs))
    assert found.perplexity_known == pytest.approx(2 ** -np.mean(known))
    matches = [oracle.longest_match(token, context) for context, token in cases]
    assert found.matched == {order: matches.count(order) for order in (1, 2, 3)}
    assert found.seen_sentences == sum(sentence in train for sentence in test)


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
def test_evaluate_is_the_sum_of_score(story_text, tokenizer):
    model = foretype.train([story_text[:200]], tokenizer=tokenizer)
    score, found = model.score(story_text), model.evaluate([story_text])
    assert (found.tokens, found.unknown) == (
        len(score.tokens),
        sum(t.unknown for t in score.tokens),
    )
    assert found.perplexity == pytest.approx(score.perplexity)


def test_accuracy_is_that_of_the_suggestions():
    model, test = foretype.train(corpus(1, 80, 15)), corpus(2, 30, 20)
    places = [
        [*(s.text for s in model.suggest(" ".join([*context[1:], ""]))), token].index(token)
        for context, token in histories(test)
        if token != "</s>"
    ]
    found = model.evaluate(test, accuracy=True)
    assert (found.top1, found.top5) == pytest.approx(
        [np.mean(np.array(places) < k) for k in (1, 5)]
    )


@pytest.mark.parametrize("method", ["kneser-ney", "katz", "laplace"])
def test_the_bulk_paths_score_like_the_small_ones(method):
    model = foretype.train(corpus(1, 3000, 900), 4, method)
    text, repeats = lines(corpus(2, 1500, 1000)), 120
    score, found = model.score(text), model.evaluate([text * repeats])
    assert found.tokens == len(score.tokens) * repeats > 1_100_000
    assert found.unknown == sum(token.unknown for token in score.tokens) * repeats
    assert found.perplexity == pytest.approx(score.perplexity, rel=1e-6)
    assert found.matched[4] == sum(token.order == 4 for token in score.tokens) * repeats


def test_the_bulk_paths_count_like_the_small_ones():
    sentences, repeats = corpus(3, 1500, 1000), 120
    model = foretype.train([lines(sentences) * repeats], 5, "mle", "whitespace")
    oracle = Oracle(sentences, 5, "mle")
    assert model.tokens > 1_100_000
    for context, token in histories(sentences[::50]):
        assert model.prob(token, context) == pytest.approx(oracle.prob(token, context))
    assert model.evaluate(sentences).seen_sentences == 1500


def test_a_large_model_with_few_repeats_has_the_right_counts():
    rows = (np.random.default_rng(1).zipf(1.2, (60_000, 19)) % 20_000).astype(np.int64)
    model = foretype.train(
        [lines(list(map(str, row)) for row in rows.tolist())], 3, "witten-bell", "whitespace"
    )
    for first, second, third in rows[::6000, 4:7].tolist():
        after = rows[:, 2:][(rows[:, :-2] == first) & (rows[:, 1:-1] == second)]
        ends = int(((rows[:, -2] == first) & (rows[:, -1] == second)).sum())
        step = model.explain(f"{first} {second} {third}").steps[-1]
        assert step.count == (after == third).sum()
        assert step.denominator == len(after) + ends + len(set(after.tolist())) + (ends > 0)


def test_a_table_that_is_searched_often_gives_the_same_scores():
    rng = random.Random(1)
    texts = [[rng.randrange(120) for _ in range(20)] for _ in range(400)]
    model = foretype.train(texts[:301], 3)
    assert min(model.sizes[1:]) > 4000  # so that short searches go through runs of keys
    texts += [[0, 0, 0], [99, 99, 99, 500]]
    assert list(map(model.logprob, texts)) == pytest.approx(model.score_many(texts).logprob)
