"""Draws a token for each of many sentences at once, in proportion to the counts."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from foretype.ngram.counting import all_suffix_entries
from foretype.ngram.level import Level
from foretype.support.arrays import Flags, Floats, Ints
from foretype.text.vocabulary import END_ID


def weights_of(level: Level, entries: Ints | slice) -> Floats:
    """Counts, or an ARPA model's listed probabilities."""
    values = level.discounted if level.occurrences is None else level.occurrences
    return values.take(level.table.count_rows(entries)).astype(float)


def contexts_of(levels: Sequence[Level], windows: Ints, order: int) -> Ints:
    """The context that each row's last ids make at one order."""
    contexts: Ints = np.zeros(len(windows), np.int64)
    if order > 1:
        contexts += windows[:, 1 - order]
    for length in range(2, order):
        contexts = levels[length - 1].table.find(contexts, windows[:, length - order])
    return contexts


class BatchSampler:
    def __init__(self, levels: Sequence[Level]) -> None:
        self._levels = levels
        self._tables: dict[int, CumulativeTable] = {}

    def draw_many(self, windows: Ints, rolls: Floats, states: Ints) -> Ints:
        """One token for each row of n−1 ids. A row may begin with a run of `<s>`.

        `states` remember each row's context at the highest order, to spare searching for it.
        """
        top = len(self._levels)
        lost = (states < 0).nonzero()[0]
        if len(lost):
            states[lost] = contexts_of(self._levels, windows[lost], top)
        seen, entries = self._cumulative(top).draw(states, rolls)
        words, following = self._outcomes.take(entries, axis=0).T
        if len(entries) == len(rolls):  # as is usual: the corpus has every one of the contexts
            states[:] = following
            return np.asarray(words)
        drawn = np.zeros(len(rolls), np.int64)
        drawn[seen], states[seen], states[~seen] = words, following, -1
        waiting = (~seen).nonzero()[0]
        for order in range(top - 1, 0, -1):
            contexts = contexts_of(self._levels, windows[waiting], order)
            seen, entries = self._cumulative(order).draw(contexts, rolls.take(waiting))
            drawn[waiting[seen]] = self._levels[order - 1].table.words(entries)
            if not len(waiting := waiting[~seen]):
                break
        return drawn

    @cached_property
    def _outcomes(self) -> Ints:
        """For each n-gram of the highest order, its word and the context that it leaves."""
        tables = [level.table for level in self._levels]
        contexts = [np.zeros(len(tables[0]), np.int32), *all_suffix_entries(tables)][-1]
        return np.stack([tables[-1].words(), contexts], axis=1, dtype=np.int32)

    def _cumulative(self, order: int) -> "CumulativeTable":
        if order not in self._tables:
            self._tables[order] = CumulativeTable(self._levels[order - 1])
        return self._tables[order]


class CumulativeTable:
    """A level's weights laid end to end, so that a random number points at an entry."""

    def __init__(self, level: Level) -> None:
        weights = weights_of(level, slice(None)) * (level.table.words() >= END_ID)
        self._running = weights.cumsum()
        sizes = np.bincount(level.table.contexts(), minlength=len(level.context_rows))
        self._edges = np.append(0.0, self._running).take(np.append(0, sizes.cumsum()))
        # Counts are whole numbers, so each occurrence can have a cell that names its entry.
        counted = level.occurrences is not None
        self._cells = (
            np.arange(len(weights), dtype=np.int32).repeat(weights.astype(int)) if counted else None
        )

    def draw(self, contexts: Ints, rolls: Floats) -> tuple[Flags, Ints]:
        """Which contexts have anything to draw, and the entry drawn for each of those."""
        low, high = self._edges.take(contexts), self._edges.take(contexts + 1)
        seen = high > low
        marks = (low + rolls * (high - low)).compress(seen)
        if self._cells is None:
            return seen, self._running.searchsorted(marks, "right")
        return seen, self._cells.take(marks.astype(np.intp))
