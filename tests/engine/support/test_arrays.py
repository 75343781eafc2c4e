"""The sorting and searching helpers give what plain NumPy gives."""

import numpy as np
import pytest

from foretype.support import arrays


@pytest.fixture(params=[(0, 9), (1, 9), (5000, 9), (5000, 2**62)], ids=str)
def keys(request):
    """With repeats and near misses. The widest leave no room for a position in the low bits."""
    count, limit = request.param
    rng = np.random.default_rng(count)
    return rng.choice(rng.integers(limit, size=50), count) + rng.integers(3, size=count)


def test_tally(keys):
    np.testing.assert_equal(arrays.tally(keys.copy()), np.unique(keys, return_counts=True))


def test_argsort_is_stable(keys):
    np.testing.assert_equal(arrays.argsort(keys), keys.argsort(kind="stable"))


def test_look_up(keys):
    search = np.unique(keys[::7]).searchsorted
    np.testing.assert_equal(arrays.look_up(search, keys), search(keys))


@pytest.mark.parametrize("size", [0, 3, 100, 20_000])
@pytest.mark.parametrize("count", [1, 5, 300])
def test_best_leaves_out_zeros_and_puts_the_earlier_of_equals_first(size, count):
    rng = np.random.default_rng(size)
    scores = rng.integers(size // 4 + 1, size=size) * (rng.random(size) < 0.5) * 1.0
    ranked = sorted(np.flatnonzero(scores).tolist(), key=lambda place: -scores[place])
    assert arrays.best(scores, count) == ranked[:count]
