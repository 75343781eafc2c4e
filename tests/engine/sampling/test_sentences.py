"""Sampled sentences as a reader meets them: whole, new, different and in the corpus's form."""

import random
import re
import textwrap
from itertools import pairwise
from pathlib import Path

import pytest

import foretype
from engine.oracle import SAM, corpus, normalised
from engine.sampling.test_sampling import assert_drawn_from
from foretype.ngram import fingerprint
from foretype_corpora import starter_texts

FORMAT_1 = Path(__file__).parents[2] / "fixtures/format-1"
VERSE = """\
The moon is on the hill,
The wind is in the corn.
The mill is dark and still,
The lamb is newly born.

The rain is on the sea;
The night is in the wood.
The owl is in the tree
Where once the tower stood.
"""


def texts(model, *arguments, **options):
    return [each.text for each in model.generate(*arguments, seed=1, **options)]


def spaced(text):
    return " " + " ".join(re.findall(r"\w+|\S", text.lower())) + " "


@pytest.mark.parametrize("count", [50, 2000])
def test_a_greatest_length_keeps_the_odds_among_sentences_that_end_by_themselves(count):
    """Cutting `a b c d` at the limit would give `a b` far too often."""
    model = foretype.train([["a", "b"], ["x"], ["x"], *[["a", "b", "c", "d"]] * 9])
    made = [
        each.text
        for seed in range(2000 // count)
        for each in model.generate("", count, seed, max_length=2, distinct=False)
    ]
    assert_drawn_from(made, normalised({"a b": 1, "x": 2}))


def test_a_least_length_does_not_run_sentences_together():
    model = foretype.train(["Yes."] * 20 + ["We all went home early."])
    assert set(texts(model, count=5, min_length=4)) == {"We all went home early."}


def test_a_short_sentence_through_a_word_has_its_beginning():
    model = foretype.train(["Far away there lived a king."] * 5 + ["Ask a king."], 4)
    assert set(texts(model, count=3, include=["king"], max_length=4)) == {"Ask a king."}


def test_a_corpus_of_full_stops_gives_no_scraps():
    model = foretype.train([f"I have been to room {n}." for n in range(30)] + ["I have been"] * 3)
    assert all(text.endswith(".") for text in texts(model, count=20, max_length=8))
    assert "I have been" in texts(model, count=200)


@pytest.mark.parametrize("options", [{"temperature": 0.3}, {"top_k": 2}, {"top_p": 0.5}], ids=str)
@pytest.mark.parametrize("order", [2, 3, 4])
def test_favouring_likely_words_makes_no_loops(order, options):
    lines = ["And on and on and on and on and on and on and on."] * 3
    model = foretype.train([*lines, "And on we went.", "And on and off it goes."], order)
    for text in texts(model, count=3, distinct=False, **options):
        words = spaced(text).split()
        triples = list(zip(words, words[1:], words[2:], strict=False))
        assert len(triples) == len(set(triples)), text


def test_what_the_corpus_always_says_twice_is_no_loop():
    line = "Go on now, go on now, go."
    assert texts(foretype.train([line], 8), temperature=0.5) == [line]


@pytest.mark.parametrize("budget", [500_000, 1000], ids=["small text", "large text"])
@pytest.mark.parametrize("order", [2, 3, 5])
def test_an_original_sentence_is_no_piece_of_the_corpus(order, budget, monkeypatch):
    monkeypatch.setattr(fingerprint, "_WINDOW_BUDGET", budget)
    sentences = corpus(4, 1500, 12)
    whole = spaced(" ".join(map(" ".join, sentences)))
    model = foretype.train(sentences, order)
    pieces = [each for each in model.generate(count=500, seed=1) if spaced(each.text) in whole]
    assert pieces
    assert all(each.recited for each in pieces)
    assert not [text for text in texts(model, count=300, original=True) if spaced(text) in whole]


def test_a_piece_with_a_stop_added_is_not_original():
    lines = ["We know that it rains in Spain all day.", "They say that it rains.", "It snows."]
    made = texts(foretype.train(lines, 2), count=3, original=True)
    assert not [text for text in made if text.lower().rstrip(".") in " ".join(lines).lower()]


def test_a_format_1_model_gives_only_what_it_can_show_to_be_new():
    model = foretype.load(FORMAT_1 / "plain.foretype")
    whole = spaced("".join(path.read_text() for path in FORMAT_1.glob("*.txt")))
    assert not [text for text in texts(model, count=30, original=True) if spaced(text) in whole]
    assert texts(model, original=True, smoothed=True, max_length=5)


def test_at_order_8_sentences_stand_in_the_source(story_text):
    source = " ".join(story_text.split())
    made = texts(foretype.train([story_text], 8), count=200)
    assert sum(text in source for text in made) >= 190


@pytest.mark.parametrize("text", [VERSE, re.sub("[,;.]", "", VERSE)], ids=["pointed", "bare"])
@pytest.mark.parametrize("arpa", [False, True])
def test_verse_comes_in_lines(text, arpa, tmp_path):
    model = foretype.train([text], 2)
    if arpa:
        model.export(tmp_path / "verse.arpa")
        model = foretype.load(tmp_path / "verse.arpa")
    assert [len(poem.splitlines()) for poem in texts(model, count=20, sentences=4)] == [4] * 20


@pytest.mark.parametrize("form", [str, str.lower, lambda text: text.replace("\n", " \r\n")])
def test_stanzas_come_in_lines_though_every_line_has_a_stop(form, tmp_path):
    stopped = re.sub(r"(?<=\w)[,;.]?\n", ".\n", VERSE)
    (tmp_path / "verse.txt").write_bytes(form(stopped).encode())
    foretype.train(tmp_path / "verse.txt", 2).save(tmp_path / "verse.foretype")
    model = foretype.load(tmp_path / "verse.foretype")
    assert [len(poem.splitlines()) for poem in texts(model, count=20, sentences=4)] == [4] * 20


def test_narrow_prose_is_not_taken_for_stanzas():
    paragraph = textwrap.fill(re.sub(r"[,;.]?\s*\n\s*", ". ", VERSE.lower()), 40)
    assert not foretype.train([f"{paragraph}\n\n{paragraph}"]).lm.vocabulary.verse


def test_a_rare_short_sentence_comes_before_a_duplicate():
    long = [["a", f"b{n}", f"c{n}", "d"] for n in range(1200)] * 30
    model = foretype.train([*long, *[["x"]] * 9000, ["y"]])
    assert sorted(texts(model, count=2, max_length=2)) == ["x", "y"]


def test_prose_comes_in_paragraphs(story):
    assert not any("\n" in text for text in texts(story, count=10, sentences=4))


@pytest.mark.parametrize("count", [5, 64])
@pytest.mark.parametrize(("prompt", "sentences"), [("", 1), ("The old", 1), ("The", 3)])
def test_max_characters_counts_the_whole_text(story, prompt, sentences, count):
    limit = 50 * sentences
    assert max(map(len, texts(story, prompt, 50, sentences=sentences))) > limit
    for text in texts(story, prompt, count, sentences=sentences, max_characters=limit):
        assert len(text) <= limit
        assert text.rstrip('")')[-1] in ".!?"


def test_a_sentence_may_take_all_of_max_characters_and_no_more():
    model = foretype.train(["One two three."])
    assert texts(model, max_characters=14) == ["One two three."]
    for prompt, limit in (("", 13), ("One two", 3), ("", 0)):
        with pytest.raises(foretype.Error, match="max-characters"):
            model.generate(prompt, max_characters=limit)


@pytest.mark.parametrize("options", [{"distinct": True}, {"temperature": 0.2}, {"max_length": 9}])
def test_even_a_rare_sentence_comes_before_a_duplicate(options):
    model = foretype.train([["common"]] * 20_000 + [["rare"], ["rare", "too"]])
    every = {"common", "rare", "rare too"}
    assert set(texts(model, count=3, **options)) == every
    assert set(texts(model, count=100, **options)) == every


def test_distinct_sentences_are_drawn_without_replacement():
    model = foretype.train([["a"]] * 200 + [["b", "c"]] * 3 + [["b", "d"], ["e"]])
    batches = [model.generate("", 2, seed, distinct=True) for seed in range(150)]
    seconds = [second.text for first, second in batches if first.text == "a"]
    assert_drawn_from(seconds, normalised({"b c": 3, "b d": 1, "e": 1}))


def test_paragraphs_of_a_tiny_corpus_differ():
    made = texts(foretype.train(SAM, 8), count=8, sentences=2)
    assert len(set(made)) == 8


@pytest.mark.parametrize("mark", "\"'")
def test_no_quotation_opens_with_what_follows_a_closing_mark(mark):
    choose = random.Random(1).choice
    lines = [
        f'"{choose(["Go", "Stay", "Sit"])} {n}," said she, "and {choose(["rest", "eat"])}."'
        for n in range(20)
    ]
    # A speech that runs over two sentences leaves each of them with half a pair.
    lines += ['"Look. It rains," said she.'] * 10
    model = foretype.train([line.replace('"', mark) for line in lines])
    wrong = re.compile(f" {mark} ")
    assert any(map(wrong.search, texts(model, count=2000)))
    assert not any(map(wrong.search, texts(model, count=50, distinct=True)))


def test_the_default_model_draws_from_its_starter_text_where_that_knows_the_prompt(everyday):
    starter = spaced(" ".join(starter_texts("en")).replace("’", "'"))

    def share_from_it(*arguments, **options):
        made = [spaced(text).split() for text in texts(everyday, *arguments, count=20, **options)]
        pairs = [f" {a} {b} " for words in made for a, b in pairwise(words)]
        return sum(pair in starter for pair in pairs) / len(pairs)

    assert share_from_it() > 0.97
    assert share_from_it("Thank you for") > 0.97
    assert share_from_it("My favorite anime") < 0.8
    assert share_from_it(include=["haha"]) < 0.8
    [sentence] = everyday.generate("Thank you for", seed=1)
    assert sentence.score.logprob == pytest.approx(everyday.score(sentence.text).logprob)
