from collections import Counter

import pytest

import foretype
from engine.oracle import METHODS, corpus

SENTENCES = corpus(1, 200, 25)


def windows(n, padded):
    rows = [["<s>"] * (n - 1) + each + ["</s>"] if padded else each for each in SENTENCES]
    return [tuple(row[at : at + n]) for row in rows for at in range(len(row) - n + 1)]


@pytest.mark.parametrize("padded", [False, True])
@pytest.mark.parametrize("n", range(1, 9))
def test_ngrams_are_the_sliding_window(n, padded):
    wanted = windows(n, padded)
    counts = Counter(wanted)
    listing = foretype.ngrams(SENTENCES, n, padded=padded)
    assert [(row.tokens, row.count) for row in listing.ngrams] == counts.most_common()
    assert (listing.total, listing.seen) == (len(wanted), len(counts))
    assert (listing.tokens, listing.types) == (len(windows(1, False)), len(set(windows(1, False))))
    assert listing.possible > listing.types**n if padded else listing.possible == listing.types**n
    in_order = foretype.ngrams(SENTENCES, n, padded=padded, in_order=True, limit=50).ngrams
    assert [(row.tokens, row.count) for row in in_order] == [(g, counts[g]) for g in wanted[:50]]


@pytest.mark.parametrize("context", ["w1", "w0 w1", "<s> w0", "<s> <s>", "new"])
def test_one_context(context):
    head = tuple(context.split())
    wanted = Counter(gram for gram in windows(3, True) if gram[: len(head)] == head)
    found = foretype.ngrams(SENTENCES, 3, padded=True, context=context).ngrams
    assert {row.tokens: row.count for row in found} == wanted


def test_a_text_shorter_than_the_window():
    assert foretype.ngrams(["two words"], 5).ngrams == []


def test_splits():
    assert foretype.split(SENTENCES) == (SENTENCES[:160], SENTENCES[160:180], SENTENCES[180:])
    numbered = [[str(number)] for number in range(100)]
    parts = foretype.split(numbered, (3, 1), striped=True)
    assert [len(part) for part in parts] == [75, 25]
    assert sorted(parts[0] + parts[1]) == sorted(numbered)
    assert int(parts[1][0][0]) < 10


@pytest.mark.parametrize("striped", [False, True])
def test_each_row_is_what_training_on_the_split_gives(striped):
    train, dev, test = foretype.split(SENTENCES, striped=striped)
    found = foretype.compare(SENTENCES, orders=(1, 2, 3), striped=striped)
    assert len(found.rows) == 3 * len(METHODS)
    for row in found.rows:
        model = foretype.train(train, row.order, row.smoothing, parameter=row.parameter)
        assert row.train_perplexity == pytest.approx(model.evaluate(train).perplexity_known)
        assert row.dev_perplexity == pytest.approx(model.evaluate(dev).perplexity_known)
    assert found.best.dev_perplexity == min(row.dev_perplexity for row in found.rows)
    assert found.test == found.model(found.best).evaluate(test)


def test_the_test_part_has_no_say_in_the_choice():
    changed = SENTENCES[:180] + [["w3", "new", "w3"]] * 20
    first, second = (
        foretype.compare(each, orders=(2, 3), methods=("lidstone", "mixture"))
        for each in (SENTENCES, changed)
    )
    assert first.rows == second.rows
    assert first.test != second.test


def test_rows_with_a_small_vocabulary_agree_with_evaluate():
    dev = foretype.split(SENTENCES)[1]
    found = foretype.compare(SENTENCES, orders=(2,), methods=("kneser-ney",), vocab_size=8)
    assert found.best.dev_perplexity == pytest.approx(
        found.model(found.best).evaluate(dev).perplexity_known
    )


@pytest.mark.parametrize(
    ("source", "options"),
    [(SENTENCES[:2], {}), (SENTENCES, {"ratio": (1, 0, 1)}), (SENTENCES, {"orders": ()})],
    ids=["two sentences", "no dev", "no orders"],
)
def test_a_comparison_that_cannot_be_made(source, options):
    with pytest.raises(foretype.Error):
        foretype.compare(source, **options)
