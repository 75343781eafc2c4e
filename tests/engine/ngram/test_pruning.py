from pathlib import Path

import pytest

import foretype
from engine.ngram.test_estimators import check, probes
from engine.oracle import RECURSIVE, Oracle, corpus, histories, total
from foretype.formats import native

SENTENCES = corpus(3, 100, 20)


def saved(model, folder):
    model.save(folder / "m.foretype")
    return foretype.load(folder / "m.foretype")


@pytest.mark.parametrize(
    ("order", "prune"), [(2, 1), (4, 2), (8, 1), (3, 1000), (4, (0, 0, 1)), (4, [0, 1, 2, 4])]
)
@pytest.mark.parametrize("method", RECURSIVE)
def test_the_dropped_share_is_passed_down(method, order, prune, tmp_path):
    model = saved(foretype.train(SENTENCES, order, method, prune=prune), tmp_path)
    check(model, Oracle(SENTENCES, order, method, prune=prune), probes(3, SENTENCES))
    assert sum(model.sizes) < sum(foretype.train(SENTENCES, order).sizes)
    assert len(model.generate(count=70, seed=1)) == 70


@pytest.mark.parametrize("prune", [1, (0, 0, 2, 3)])
@pytest.mark.parametrize("method", RECURSIVE)
def test_a_lower_order_is_the_model_that_training_would_give(method, prune, tmp_path):
    model = foretype.train(SENTENCES, 4, method, prune=prune)
    for order in (3, 2, 1):  # each is cut from the last
        model = saved(model, tmp_path).reestimate(order)
        check(model, Oracle(SENTENCES, order, method, prune=prune), probes(3, SENTENCES))
        assert total(model, ["w0", "w1"]) == pytest.approx(1)


@pytest.mark.parametrize("change", [{"smoothing": "katz"}, {"parameter": 0.5}])
def test_another_method_is_refused_unless_its_orders_are_whole(change):
    model = foretype.train(SENTENCES, 4, prune=(0, 0, 1))
    with pytest.raises(foretype.OptionError, match="pruned"):
        model.reestimate(3, **change)
    bigram, wanted = model.reestimate(2, **change), foretype.train(SENTENCES, 2, **change)
    for context, token in histories(SENTENCES[:3]):
        assert bigram.prob(token, context) == wanted.prob(token, context)


def test_a_file_that_does_not_say_it_was_pruned_is_found_out():
    state = foretype.train(SENTENCES, 4, prune=1).lm.state()
    for level in state["levels"]:
        del level["before_pruning"]  # as in the files of earlier releases
    with pytest.raises(foretype.OptionError, match="pruned"):
        native.restore(state).reestimate(3)


@pytest.mark.parametrize(
    ("prune", "message"),
    [
        ((1, 1), "min-count"),
        ((0, 2, 1), "can't fall"),
        ((0, 0, 0, 1), "order is 3"),
        ((), "whole number"),
        ("1", "whole number"),
        ((0, 0.5), "whole number"),
    ],
)
def test_bad_thresholds_are_refused(prune, message):
    with pytest.raises(foretype.OptionError, match=message):
        foretype.train(SENTENCES, 3, prune=prune)


def test_penn_treebank_cut_to_a_trigram(shared_data):
    train, test = (Path(shared_data, "ptb", name) for name in ("train.txt", "test.txt"))
    model = foretype.train(train, 4, tokenizer="whitespace", prune=1).reestimate(3)
    assert round(model.evaluate(test).perplexity, 2) == 164.79
