"""What drawing for many sentences at once is made of: a table to draw from, and a proposal."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from foretype.support.arrays import Flags, Floats, Ints

REFUSED = -1


class Proposal(NamedTuple):
    """A row for each history. In each, P(word) = `mass` × the chance that `draw` gives the word."""

    mass: Floats
    draw: "Callable[[Ints, np.random.Generator], Ints]"  # a word or REFUSED, for each of some rows
    features: Sequence[Floats] = ()  # as in `TokenProbs`


class CumulativeTable:
    """Weights laid end to end in groups, so that a random number points at an entry of a group.

    `groups` has each entry's group, in ascending order and below `size`.
    """

    def __init__(self, weights: Floats | Ints, groups: Ints, size: int) -> None:
        self._running = weights.cumsum(dtype=float)
        ends = np.append(0, np.bincount(groups, minlength=size).cumsum())
        edges = np.append(0.0, self._running).take(ends)
        self._starts, self._last = edges[:-1], ends[1:] - 1
        self.totals: Floats = np.diff(edges)
        self.filled: Flags = self.totals > 0
        # Where the weights are counts, each occurrence has a cell that names its entry.
        self._cells: Ints | None = None
        if weights.dtype.kind == "i":
            self._cells = np.arange(len(weights), dtype=np.int32).repeat(np.asarray(weights, int))

    def draw(self, groups: Ints, rolls: Floats) -> Ints:
        """An entry of each of some groups that are `filled`, given a number in [0, 1) for each."""
        marks = self._starts.take(groups) + rolls * self.totals.take(groups)
        if self._cells is not None:
            return np.asarray(self._cells.take(marks.astype(np.intp)))
        # Rounding may carry a mark past its group's end.
        found: Ints = self._running.searchsorted(marks, "right").clip(max=self._last.take(groups))
        return found


def choose(running: Floats, random: "np.random.Generator") -> Ints:
    """A row for each column of running sums, in proportion to what it adds."""
    rows: Ints = (running[:-1] <= random.random(running.shape[1]) * running[-1]).sum(axis=0)
    return rows
