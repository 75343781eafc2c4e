import numpy as np
import pytest

from foretype.lm.distribution import Dense, Sparse, Weighted

# The short vector ends before ids 3 and 4, as a model's does before a text's new words.
SHORT, LONG = np.array([0.5, 0.25, 0.25]), np.full(5, 0.2)
PARTS = [
    (0.2, Dense(SHORT)),
    (0.1, Dense(LONG)),
    (0.2, Dense(SHORT)),
    (0.4, Sparse(np.array([4, 1, 4]), np.array([0.25, 0.5, 0.25]), order=3)),
    (0.1, Sparse(np.array([1, 2]), np.array([0.5, 0.5]), order=2)),
]
PROBS, ORDERS = [0.22, 0.37, 0.17, 0.02, 0.22], [1, 3, 2, 1, 3]


@pytest.mark.parametrize("parts", [PARTS, PARTS[1:] + PARTS[:1], PARTS[::-1]])
def test_every_range_of_a_weighted_sum_matches_hand_arithmetic(parts):
    for stop in range(6):
        for start in range(stop + 1):
            terms = Weighted(parts).terms(range(start, stop))
            assert terms.probs().tolist() == pytest.approx(PROBS[start:stop])
            assert terms.orders().tolist() == ORDERS[start:stop]
