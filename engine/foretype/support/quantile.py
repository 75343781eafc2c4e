"""Finds the k-th smallest of more numbers than memory holds."""

from collections.abc import Callable, Iterable

import numpy as np

from foretype.support.arrays import Floats

_DIGIT_BITS = 16


def kth_smallest(blocks: Callable[[], Iterable[Floats]], k: int) -> tuple[float, int]:
    """The k-th smallest number, counting from 1, and how many of the k smallest equal it.

    No number may be negative or NaN. Such floats sort as their bits do, so each of four passes over
    the `blocks` settles the next 16 bits (radix selection).
    """
    prefix = 0
    for shift in reversed(range(0, 64, _DIGIT_BITS)):
        counts = np.zeros(1 << _DIGIT_BITS, np.int64)
        for block in blocks():
            digits = (block.view(np.int64) >> shift) - (prefix << _DIGIT_BITS)
            np.add.at(counts, digits[(digits >= 0) & (digits < len(counts))], 1)
        digit = int(counts.cumsum().searchsorted(k))
        k -= int(counts[:digit].sum())
        prefix = prefix << _DIGIT_BITS | digit
    return float(np.int64(prefix).view(np.float64)), k
