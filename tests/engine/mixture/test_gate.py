"""A gate's weights belong to the names of parts and features, not to their places."""

from dataclasses import replace

import numpy as np
import pytest

import foretype
from foretype.mixture.caches import Cache, word_caches
from foretype.mixture.gate import FLOOR, Gate
from foretype.mixture.model import by_name

TEXT = "I would like to see the old ship. Would you like to see the old ship?"


def backwards(parts):
    return dict(reversed(parts.items()))


def answers(model):
    predictor = foretype.Predictor(model)  # it adapts, so the caches count too
    return model.score(TEXT), model.suggest(TEXT[:-5]), predictor.score(TEXT)


def test_weights_by_hand():
    gate = Gate(["a", "b", "c"], ["b: total"], np.log([2, 1, 5]), np.array([[0.0], [1], [0]]))
    weights = gate.weights(np.array([[6 - FLOOR]]), inactive=np.array([[False], [False], [True]]))
    assert weights[:, 0] == pytest.approx([2 / 8, 6 / 8, 0])


def test_the_order_of_everydays_parts_changes_nothing(everyday, tmp_path):
    lm = everyday.lm
    swapped = foretype.Model(replace(lm, parts=backwards(lm.parts), caches=backwards(lm.caches)))
    assert answers(swapped) == answers(everyday)
    swapped.save(tmp_path / "swapped.foretype")
    saved = foretype.Predictor(foretype.load(tmp_path / "swapped.foretype")).score(TEXT)
    assert saved.logprob == pytest.approx(answers(everyday)[-1].logprob, rel=1e-12)


@pytest.mark.parametrize("group", ["parts", "caches"])
def test_a_part_added_or_removed_is_named(everyday, group):
    parts = dict(getattr(everyday.lm, group))
    with pytest.raises(foretype.OptionError, match="differ in 'extra'"):
        replace(everyday.lm, **{group: parts | {"extra": Cache("extra", 10)}})
    removed, _ = parts.popitem()
    with pytest.raises(foretype.OptionError, match=f"differ in '{removed}'"):
        replace(everyday.lm, **{group: parts})


def test_a_feature_that_its_part_has_lost_is_named(everyday):
    main = everyday.lm.gate.parts[0]  # a model read from a file has keys of its own
    parts = {**everyday.lm.parts, main: everyday.lm.plain.reestimate(order=2)}
    with pytest.raises(foretype.OptionError, match=f"'{main}: total 2'"):
        replace(everyday.lm, parts=parts)


def test_two_parts_cannot_share_a_name():
    with pytest.raises(foretype.OptionError, match="Two parts are named 'recent words'"):
        by_name([*word_caches(), Cache("recent words", 10)])


def test_the_weights_at_one_position_are_those_of_a_stream():
    random = np.random.default_rng(0)
    gate = Gate("abc", "wxyz", random.normal(size=3), random.normal(size=(3, 4)) * 50)
    features = random.exponential(100, 4)
    expected = gate.weights(features[:, None], np.array([[False], [True], [False]]))[:, 0]
    assert gate.weights_at(features.tolist(), [1]) == pytest.approx(expected)
