import math
import re
from collections import Counter

import pytest

import foretype
from engine.oracle import SAM, Oracle, corpus, normalised

SENTENCES = corpus(1, 60, 6, longest=3)
OTHERS = [[word.replace("w2", "v2") for word in sentence] for sentence in corpus(2, 40, 4, 3)]
MODEL, ORACLE = foretype.train(SENTENCES), Oracle(SENTENCES, 3, "kneser-ney")


def assert_drawn_from(drawn, wanted):
    counts = Counter(drawn)
    assert counts.keys() <= wanted.keys()
    for token, prob in wanted.items():
        spread = math.sqrt(len(drawn) * prob * (1 - prob + 1e-12))
        assert abs(counts[token] - len(drawn) * prob) <= 4 * spread + 1, token


def next_tokens(model, prompt, count, batch, **options):
    made = [
        sentence
        for seed in range(count // batch)
        for sentence in model.generate(prompt, batch, seed, distinct=False, **options)
    ]
    return [[*sentence.text[len(prompt) :].split(), "</s>"][0] for sentence in made]


def shaped(probs, temperature=1, top_k=None, top_p=None):
    ranked = sorted(probs, key=probs.get, reverse=True)[:top_k]
    probs = normalised({word: probs[word] ** (1 / temperature) for word in ranked})
    kept = {}
    for word in ranked:
        if top_p is None or sum(kept.values()) < top_p:
            kept[word] = probs[word]
    return normalised(kept)


@pytest.mark.parametrize("batch", [50, 1500])
@pytest.mark.parametrize("prompt", ["w0", "w1 w0", "new w1", "new"])
def test_default_draws_follow_the_counts(prompt, batch):
    wanted = ORACLE.counted(["<s>", *prompt.split()])
    assert_drawn_from(next_tokens(MODEL, prompt, 1500, batch), wanted)


@pytest.mark.parametrize("smoothed", [False, True])
@pytest.mark.parametrize(
    "options",
    [{}, {"temperature": 0.5}, {"temperature": 2}, {"top_k": 2}, {"top_p": 0.5}],
    ids=str,
)
def test_options_give_the_distributions_they_claim(options, smoothed):
    probs = (ORACLE.distribution if smoothed else ORACLE.counted)(["<s>", "w0"])
    wanted = shaped({word: p for word, p in probs.items() if word != "<unk>"}, **options)
    shown = MODEL.walk("w0", smoothed=smoothed, **options).choices(99)
    assert {each.token: each.prob for each in shown} == pytest.approx(wanted)
    assert_drawn_from(next_tokens(MODEL, "w0", 600, 600, smoothed=smoothed, **options), wanted)


def test_whole_sentences_of_a_batch_follow_the_chain_rule():
    wanted = normalised(Counter(map(" ".join, SENTENCES)))
    drawn = foretype.train(SENTENCES, 5).generate(count=5000, seed=1)
    assert_drawn_from([sentence.text for sentence in drawn], wanted)


@pytest.mark.parametrize("batch", [50, 1500])
def test_a_blend_draws_a_part_by_its_weight(batch):
    blend = foretype.blend([(MODEL, 3), (foretype.train(OTHERS, 2), 1)])
    wanted = Counter()
    for oracle, weight in ((ORACLE, 0.75), (Oracle(OTHERS, 2, "mle"), 0.25)):
        wanted.update({w: weight * p for w, p in oracle.counted(["<s>", "w0"]).items()})
    assert_drawn_from(next_tokens(blend, "w0", 1500, batch), wanted)


def test_a_walk_draws_what_it_shows_and_backs_up():
    walk, drawn = MODEL.walk("w0", seed=1), []
    wanted = ORACLE.counted(["<s>", "w0"])
    for _ in range(1000):
        drawn.append(draw := walk.step())
        assert draw.prob == pytest.approx(wanted[draw.token])
        walk.back()
    assert_drawn_from([draw.token for draw in drawn], wanted)
    walk.step("w1")
    walk.step("</s>")
    assert (walk.done, walk.text) == (True, "w0 w1")
    assert walk.sentence().score == MODEL.score("w0 w1")


@pytest.mark.parametrize("count", [20, 200])
def test_a_seed_repeats_a_run(story, count):
    first = story.generate(count=count)
    assert story.generate(count=count, seed=first[0].seed) == first
    assert len({sentence.text for sentence in story.generate(count=count, seed=1)}) > 5


def test_reported_scores_are_the_models_own(story):
    for sentence in story.generate("The", 30, 1, temperature=2):
        assert sentence.score.logprob == pytest.approx(story.score(sentence.text).logprob)


@pytest.mark.parametrize("order", [1, 2, 3, 8])
@pytest.mark.parametrize("smoothing", ["mle", "katz", "laplace", "kneser-ney"])
def test_three_sentences_are_enough(smoothing, order):
    model = foretype.train(SAM, order, smoothing)
    for options in ({}, {"smoothed": True}, {"greedy": True}, {"include": ["eggs"]}):
        assert all(s.text for s in model.generate(count=5, seed=1, **options)), options


@pytest.mark.parametrize(
    "prompt", ["The zyzzyva", "He saw (", "A [ b", "[/] [bold]", "Yes. ", "  "]
)
def test_any_prompt_is_continued(story, prompt):
    made = story.generate(prompt, 10, 1)
    assert all(sentence.text.startswith(prompt) for sentence in made)
    assert any(sentence.text[len(prompt) :].strip() for sentence in made)


@pytest.mark.parametrize("count", [60, 300])
def test_output_is_balanced_and_written_as_a_person_would(story_text, count):
    for sentence in foretype.train([story_text], 2).generate(count=count, seed=2):
        text = sentence.text
        assert text.count("(") == text.count(")")
        assert text.count('"') % 2 == 0
        assert not re.search(r" [,.)]|\( |\bi\b|london|^[a-z]|  ", text), text


@pytest.mark.parametrize("prompt", ["", "The cook"])
@pytest.mark.parametrize("options", [{}, {"greedy": True}, {"smoothed": True}, {"sentences": 3}])
def test_included_words_always_appear(story, prompt, options):
    for sentence in story.generate(prompt, 8, 1, include=["narwhal", "warm soup"], **options):
        assert "narwhal" in sentence.text.lower()
        assert "warm soup" in sentence.text.lower()


def test_avoided_words_never_appear(story):
    for options in ({}, {"smoothed": True}, {"include": ["ship"]}):
        for sentence in story.generate(count=70, seed=1, avoid=["Captain", "the old"], **options):
            assert not re.search("captain|the old", sentence.text.lower())


@pytest.mark.parametrize("prompt", ["", "The old"])
@pytest.mark.parametrize("include", [[], ["ship"]])
@pytest.mark.parametrize(("least", "most"), [(14, None), (None, 8), (9, 10)])
def test_lengths(story, least, most, include, prompt):
    for made in story.generate(prompt, 20, 1, min_length=least, max_length=most, include=include):
        assert (least or 1) <= len(made.score.tokens) - 1 <= (most or math.inf), made.text


def test_recited_sentences_are_marked_and_can_be_turned_down(story, story_text):
    verbatim = {" ".join(t.text for t in s) for s in story.tokenizer.sentences(story_text)}
    for sentence in story.generate(count=100, seed=1):
        if " ".join(token.token for token in sentence.score.tokens[:-1]) in verbatim:
            assert sentence.recited
    for sentence in story.generate(count=30, seed=1, original=True):
        assert sentence.recited is False
        assert " ".join(token.token for token in sentence.score.tokens[:-1]) not in verbatim


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"include": ["zyzzyva"]}, "zyzzyva.* unknown"),
        ({"include": ["two"], "avoid": ["two"]}, "both"),
        ({"include": ["one two"], "max_length": 1}, "greatest length"),
        ({"max_length": 2}, "greatest length"),
        ({"min_length": 5, "max_length": 4}, "least length"),
        ({"original": True}, "recites"),
        ({"avoid": ["one", "two", "three"]}, "avoid"),
        ({"temperature": -1}, "temperature"),
        ({"temperature": math.nan}, "temperature"),
        ({"top_k": 0}, "top-k"),
        ({"top_k": 2.5}, "top-k"),
        ({"top_p": 1.5}, "top-p"),
        ({"count": 0}, "count"),
        ({"seed": -1}, "seed"),
        ({"include": [""]}, "no word"),
    ],
    ids=str,
)
def test_an_impossible_request_says_why(options, cause):
    with pytest.raises(foretype.Error, match=cause):
        foretype.train(["one two three"]).generate(**options)


@pytest.mark.parametrize("temperature", [1e-9, 1e9])
def test_extreme_temperatures_still_end(story, temperature):
    made = story.generate(count=5, seed=1, temperature=temperature)
    assert all(len(sentence.score.tokens) < 200 for sentence in made)


def test_half_a_pair_of_brackets_cannot_be_included(story):
    with pytest.raises(foretype.GenerationError, match="pairs"):
        story.generate(include=[")"])


def test_tokens_that_hold_white_space_are_scored_as_drawn():
    model = foretype.train([["light rain", "sun"], [" ", "x"], ["a\nb"]], 2, "mle")
    for sentence in model.generate(count=12, seed=1):
        assert 2**sentence.score.logprob == pytest.approx(1 / 3)
