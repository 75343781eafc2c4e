import math
from collections import defaultdict

import numpy as np
import pytest

import foretype
from foretype.neural.fetching import load_network
from foretype.neural.part import NEURAL, with_neural
from foretype.query import scoring
from foretype.query.context import Context
from foretype.text.vocabulary import FIRST_WORD


@pytest.mark.parametrize("smoothing", ["kneser-ney", "mle"])
@pytest.mark.parametrize("context", ["<s>", "<s> the old", '<s> " i', "<s> zebra , </s> <s> a"])
def test_it_is_one_distribution(tiny, story_text, smoothing, context):
    predictor = foretype.Predictor(foretype.train([story_text], smoothing=smoothing), neural=tiny)
    predictor.learn("A zebra saw a zebra.")
    reading = predictor.scoring_context()
    history = reading.stream("", reading.context_ids(context.split()))
    probs = reading.model.next_distribution(history).over(range(reading.size))
    assert probs.sum() == pytest.approx(1, abs=1e-5)
    assert probs.min() >= 0


def test_a_word_gets_its_share_of_its_first_piece(tiny, story):
    network, vocabulary = load_network(tiny), story.lm.vocabulary
    history = story.context().context_ids(["<s>", "the", "old"])
    counted = story.lm.next_distribution(history).over(range(vocabulary.size))
    [piece_probs] = network.along(pieces := network.pieces.encode("The old"), [len(pieces)])
    words = [word for word, token in enumerate(vocabulary.tokens) if token[0].isalnum()]
    classes = defaultdict(list)
    for word in range(FIRST_WORD, vocabulary.size):
        usual, token = vocabulary.form(word), vocabulary.token(word)
        for spelling in (token, token.capitalize()):
            weight = counted[word] * (1 if spelling.islower() == usual.islower() else 0.1)
            classes[network.pieces.encode(f" {spelling}")[0]].append((word, weight))
    expected = np.zeros(vocabulary.size)
    for piece, members in classes.items():
        for word, weight in members:
            expected[word] += piece_probs[piece] * weight / sum(each for _, each in members)
    expected[np.setdiff1d(range(vocabulary.size), words)] = 0
    usual = story.lm.next_distribution([]).over(range(vocabulary.size))
    expected = expected**0.9 * (counted + 1e-7) ** 0.26 / (usual + 1e-7) ** 0.15
    expected *= counted[words].sum() / expected.sum()

    part = with_neural(story.lm, network).parts[NEURAL]
    found = part.next_distribution(history).over(range(vocabulary.size))
    assert found[words] == pytest.approx(expected[words], rel=1e-3)
    assert np.delete(found, words) == pytest.approx(np.delete(counted, words))


def test_scoring_a_long_stream_agrees_with_predicting(tiny, story, story_text):
    mixture = with_neural(story.lm, load_network(tiny))
    sentences = [[each.text for each in tokens] for tokens in story.tokenizer.sentences(story_text)]
    ids = [story.lm.vocabulary.id_of(t) for each in sentences * 7 for t in ["<s>", *each, "</s>"]]
    probs = mixture.token_probs(np.array(ids)).prob
    for place in [place for place in range(1, len(ids), 61) if ids[place] != 1]:
        predicted = mixture.next_distribution(ids[:place]).over(range(story.lm.vocabulary.size))
        assert probs[place] == pytest.approx(predicted[ids[place]], rel=0.1)


def test_explain_shows_the_neural_share_beside_the_counts(tiny, story):
    predictor, text = foretype.Predictor(story, neural=tiny), "The old sailor saw the whale"
    explanation = predictor.explain(text)
    shares = {part.name: part.share for part in explanation.parts}
    assert 0 < shares["neural"] < sum(shares.values()) == pytest.approx(1)
    assert math.log2(explanation.prob) == pytest.approx(predictor.score(text).tokens[-2].logprob)


def test_a_model_of_characters_is_refused(tiny, story_text):
    with pytest.raises(foretype.OptionError, match="predicts words"):
        foretype.Predictor(foretype.train([story_text], tokenizer="characters"), neural=tiny)


def test_evaluating_includes_the_part(tiny, story, story_text):
    lines = story_text.splitlines()[:2]
    found = story.evaluate(lines, neural=tiny, accuracy=True)
    scored = scoring.score(Context(with_neural(story.lm, load_network(tiny))), " ".join(lines))
    assert found.perplexity == pytest.approx(scored.perplexity, rel=0.01)
    assert found.perplexity > 2 * story.evaluate(lines).perplexity  # random weights only do harm
