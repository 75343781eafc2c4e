import random
import textwrap
from unittest.mock import Mock

import pytest

import foretype
from app.playing import until
from foretype.document.running_score import RunningScore
from foretype.query import scoring

WORDS = [
    "I",
    "would",
    "like",
    "to",
    "thank",
    "you",
    "the",
    "cat",
    "zorp",
    "Mr.",
    "London",
    ",",
    ".",
    ".",
    "!",
    "\n\n",
]


def prose(rng, words):
    return " ".join(rng.choices(WORDS, k=words)).replace(" .", ".")


def finish(scores):
    while scores.advance() is not None:
        pass


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("adapts", [False, True])
def test_edits_give_the_score_of_the_whole_text(tiny_model, seed, adapts):
    rng = random.Random(seed)
    scorer = foretype.Predictor(tiny_model) if adapts else tiny_model
    scores, text = RunningScore(scorer.context()), prose(rng, 600)
    for _ in range(25):
        start = rng.randrange(len(text) + 1)
        end = start + rng.choice([0, 0, 1, 3, 300])
        text = text[:start] + prose(rng, rng.choice([0, 1, 1, 60])) + text[end:]
        scores.update(text)
        finish(scores)
        whole = scorer.score(text, finished=False)
        assert scores.perplexity == pytest.approx(whole.perplexity)
        found = scores.before(len(text), len(text))
        assert [each.token for each in found] == [each.token for each in whole.tokens]


def test_a_hard_wrapped_paragraph_scores_as_a_whole(tiny_model):
    words = prose(random.Random(0), 1500).split()
    text = textwrap.fill(" ".join(words), 70) + "\n\n" + "the cat\nI would like to thank you\n" * 50
    scores = RunningScore(tiny_model.context())
    scores.update(text)
    finish(scores)
    assert scores.perplexity == pytest.approx(tiny_model.score(text, finished=False).perplexity)


@pytest.mark.parametrize("sentence", ["I would like tea.\n\n", "I would like tea. ", "on and "])
def test_a_key_rescores_only_a_little_of_a_long_text(tiny_model, sentence, monkeypatch):
    monkeypatch.setattr(scoring, "score", score := Mock(wraps=scoring.score))
    scores, text = RunningScore(tiny_model.context()), sentence * 25_000
    scores.update(text)
    scores.cover(90_000, 90_001)
    scores.update(text[:90_000] + "x" + text[90_000:])
    scores.cover(90_000, 90_001)
    assert 0 < sum(len(call.args[1]) for call in score.call_args_list) < 8_000


async def test_the_perplexity_comes_to_cover_a_long_file(writing, tmp_path, tiny_model):
    text = prose(random.Random(0), 5_000)
    (path := tmp_path / "long.txt").write_text(text)
    async with writing(path, plain=True) as user:
        whole = tiny_model.score(text, finished=False)
        await until(lambda: user.write.figures.meter.perplexity == pytest.approx(whole.perplexity))
        assert user.write.figures.meter.fraction_scored == 1
