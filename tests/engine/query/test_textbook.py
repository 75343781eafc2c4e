"""The tables and the working of the textbook's chapter."""

import itertools
import re
from collections import Counter
from dataclasses import asdict

import pytest

import foretype
from engine.oracle import METHODS, SAM, Oracle, corpus, histories, lines


@pytest.mark.parametrize("method", METHODS)
def test_a_longer_models_table_is_the_oracles_bigram(method):
    sentences = corpus(1)
    model, oracle = foretype.train(sentences, 4, method), Oracle(sentences, 2, method)
    words = ["<s>", "w0", "w1", "w5", "new", "</s>"]
    counts, probs, reconstituted = (
        model.table(words, show).values for show in ("counts", "probabilities", "reconstituted")
    )
    for row, first in enumerate(words):
        wanted = [0, *(oracle.prob(second, [first]) for second in words[1:])]
        total = sum(oracle.after[(first,)].values())
        assert counts[row] == [oracle.counts[first, second] for second in words]
        assert probs[row] == pytest.approx(wanted)
        assert reconstituted[row] == pytest.approx([prob * total for prob in wanted])


def test_a_text_is_tokenised_and_each_word_stands_once():
    table = foretype.train(SAM).table("<s> I am, i AM zebra</s>")
    assert table.words == ["<s>", "I", "am", ",", "zebra", "</s>"]
    assert (table.unknown, table.totals) == ([",", "zebra"], [3, 3, 2, 0, 0, 0])


def test_models_without_counts_give_only_probabilities(tmp_path):
    model = foretype.train(SAM, 2)
    model.export(tmp_path / "sam.arpa")
    for other in (foretype.load(tmp_path / "sam.arpa"), foretype.blend([(model, 1), (model, 2)])):
        assert other.table("i am", "probabilities").values[0][1] == pytest.approx(
            model.prob("am", ["i"]), rel=1e-3
        )
        with pytest.raises(foretype.OptionError, match="no counts"):
            other.table("i am")


@pytest.mark.parametrize(
    ("order", "words", "show", "message"),
    [
        (1, "I am", "counts", "no bigrams"),
        (2, " ", "counts", "some words"),
        (2, range(201), "counts", "up to 200"),
        (2, "I am", "odds", "Choose from"),
    ],
)
def test_a_table_that_cannot_be_made_says_why(order, words, show, message):
    with pytest.raises(foretype.OptionError, match=message):
        foretype.train(SAM, order).table(words, show)


def test_add_one_is_written_as_in_the_textbook():
    [step] = foretype.train(SAM, 2, "laplace").explain("I am Sam").steps
    assert step.arithmetic == "(1 + 1) / (2 + 12) = 0.1429"
    assert "V = 12" in step.formula


@pytest.mark.parametrize("method", METHODS[1:])
@pytest.mark.parametrize("prune", [0, 1])
def test_the_written_arithmetic_comes_to_the_probability(method, prune):
    prune *= method not in ("laplace", "lidstone")
    model, text = foretype.train(corpus(2, 300), 3, method, prune=prune), corpus(3, 5, 14)
    for index, _ in enumerate(histories(text)):
        for step in model.explain(lines(text), index).steps:
            written = step.arithmetic.removeprefix("context not seen: ").partition(" = ")[0]
            assert worked_out(written) == pytest.approx(step.prob, rel=5e-3)


def worked_out(arithmetic):
    return eval(arithmetic.replace("×", "*").replace("−", "-").replace(",", ""))


@pytest.mark.parametrize("prune", [0, 1])
@pytest.mark.parametrize("method", ["absolute", "kneser-ney", "katz"])
def test_each_weight_is_derived_from_the_counts_after_its_context(method, prune):
    sentences, text = corpus(2, 300, 60), corpus(3, 6, 70)
    model = foretype.train(sentences, 3, method, prune=prune)
    oracle, derived = Oracle(sentences, 3, method, prune=prune), 0
    for index, _ in enumerate(histories(text)):
        for step in model.explain(lines(text), index).steps:
            for line in (line for line in step.derivation if line[0] in "αλ"):
                arithmetic = line.split(" = ")[-2].replace(" pruned", "")
                # <unk> was never seen, so all that it has was passed down.
                lower = oracle.prob("<unk>", step.context[1:]) if step.context else step.lower
                weight = oracle.prob("<unk>", step.context) / lower
                assert worked_out(arithmetic) == pytest.approx(weight, rel=2e-3)
                derived += 1
    assert derived > 10


def test_katz_starts_from_the_good_turing_counts_that_ngrams_lists():
    sentences = corpus(2, 600, 300)
    listed = foretype.ngrams(sentences, 2, padded=True, limit=0).count_of_counts
    model, counts = foretype.train(sentences, 2, "katz"), set()
    for index, _ in enumerate(histories(sentences[:12])):
        step = model.explain(lines(sentences[:12]), index).steps[-1]
        if step.derivation[0].startswith("Good-Turing"):
            turing, a, starred = (line.split(" = ")[-2] for line in step.derivation)
            assert worked_out(turing) == pytest.approx(listed[step.count].good_turing)
            starred = worked_out(starred.replace("A", f"({a})"))
            assert starred == pytest.approx(step.count - step.discount, rel=2e-3)
            counts.add(step.count)
    assert counts >= {1, 2}


def test_katz_says_why_a_small_text_has_no_good_turing_discount():
    step = foretype.train(SAM, 2, "katz").explain("I am").steps[-1]
    assert step.derivation == (
        "c* = 2 − 0.5, as Good-Turing gives no discounts for N1…N4 = 13; 2; 0; 0",
    )


def test_counts_of_counts_and_good_turing():
    sentences = corpus(4, 60)
    bigrams = Counter(pair for words in sentences for pair in itertools.pairwise(words))
    n = Counter(bigrams.values())
    n[0] = len({word for words in sentences for word in words}) ** 2 - len(bigrams)
    wanted = [(c, n[c], (c + 1) * n[c + 1] / n[c] or None) for c in sorted(n)]
    found = foretype.ngrams(sentences, 2, limit=1).count_of_counts
    assert [(each.count, each.ngrams, each.good_turing) for each in found] == wanted


def test_compare_takes_texts_for_dev_and_test():
    train, dev, test = corpus(5, 90), corpus(6, 20), corpus(7, 30)
    found = foretype.compare(train, dev=dev, test=test, orders=[2], methods=["jelinek-mercer"])
    model = foretype.train(train, 2, "jelinek-mercer", tune=dev)
    assert found.sentences == (90, 20, 30)
    assert found.best.dev_perplexity == model.evaluate(dev).perplexity_known
    assert found.test == model.evaluate(test)
    assert foretype.compare(train, dev=dev, orders=[1]).sentences == (80, 20, 10)
    assert foretype.compare(train, test=test, orders=[1]).sentences == (80, 10, 30)


def test_a_notebook_shows_tables_in_which_text_stays_text():
    word = "<b>&x"
    text = [["a", word, "c"]] * 20
    model = foretype.train(text, 2)
    for result in (
        model.suggest("a "),
        model.followers(["a"]),
        model.generate(seed=1),
        model.score(f"a {word}"),
        model.explain(f"a {word}"),
        model.table(["a", word]),
        foretype.ngrams(text),
    ):
        html = result._repr_html_()
        assert "&lt;b&gt;&amp;x" in html
        tags = set(re.findall(r"</?(\w+)", html))
        assert tags == {"table", "caption", "thead", "tbody", "tr", "th", "td"}
    assert "<td>kneser-ney</td>" in foretype.compare(text, orders=[2])._repr_html_()
    assert model.score("a " * 5000)._repr_html_().count("<tr>") < 120


def test_a_sentence_as_a_row_holds_only_plain_values():
    """pandas makes a row of a dataclass with `asdict`."""
    [sentence] = foretype.train([["a", "b"]]).generate(seed=1)
    assert asdict(sentence) == {"text": "a b", "recited": sentence.recited, "seed": 1}
