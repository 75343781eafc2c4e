"""The default way to sample: in proportion to the counts after the longest matching context."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from foretype.arrays import Flags, Floats, Ints
from foretype.counting import all_suffix_entries
from foretype.level import Level
from foretype.lexicon import END_ID, START_ID

if TYPE_CHECKING:
    from foretype.ngram import NGramModel


def _weights(level: Level, entries: Ints | slice) -> Floats:
    """Counts, or an ARPA model's listed probabilities."""
    values = level.kept if level.occurrences is None else level.occurrences
    return values.take(level.table.slots(entries)).astype(float)


class Counted:
    """Neither `<unk>` nor `<s>` is ever drawn going forward: they are the ids below `</s>`."""

    def __init__(self, model: NGramModel) -> None:
        self._model = model
        self._levels = model.levels
        self._drawable = range(END_ID, model.lexicon.size)
        self._wheels: dict[int, _Wheel] = {}

    def after(self, history: Sequence[int]) -> Iterator[tuple[Ints, Floats]]:
        for _, level, context in [*self._model.contexts(history)[::-1], (1, self._levels[0], 0)]:
            entries = level.table.after(context, self._drawable)
            if entries.start < entries.stop:
                yield level.table.words(entries), _weights(level, entries)

    def before(self, tail: Sequence[int]) -> Iterator[tuple[Ints, Floats]]:
        """The tokens seen just before the start of `tail`; `<s>` ends a walk backward."""
        found = []
        if len(self._levels) > 1:
            entries: Ints = np.flatnonzero(self._bigram_words == tail[0])
            words = self._levels[1].table.contexts(entries)
            entries, words = entries[words >= START_ID], words[words >= START_ID]
            found.append((words, _weights(self._levels[1], entries)))
            for level, word in zip(self._levels[2:], tail[1:], strict=False):
                entries = level.table.find(entries, np.array(word))
                seen = entries < len(level.table)
                entries, words = entries[seen], words[seen]
                found.append((words, _weights(level, entries)))
        yield from (option for option in reversed(found) if len(option[0]))
        words, weights = next(self.after([]))
        yield np.where(words == END_ID, START_ID, words), weights

    @cached_property
    def _bigram_words(self) -> Ints:
        return self._levels[1].table.words().astype(np.int32)

    def draw_many(self, windows: Ints, rolls: Floats, states: Ints) -> Ints:
        """One token for each row of n−1 ids. A row may begin with a run of `<s>`.

        `states` remember each row's context at the highest order, to spare searching for it.
        """
        top = len(self._levels)
        drawn = np.zeros(len(rolls), np.int64)
        lost = (states < 0).nonzero()[0]
        if len(lost):
            states[lost] = self._contexts(windows[lost], top)
        waiting, contexts = np.arange(len(rolls)), states.copy()
        for order in range(top, 0, -1):
            seen, entries = self._wheel(order).spin(contexts, rolls.take(waiting))
            drawn[waiting[seen]] = self._levels[order - 1].table.words(entries)
            states[waiting[seen]] = self._next_contexts.take(entries) if order == top else -1
            if not len(waiting := waiting[~seen]):
                break
            contexts = self._contexts(windows[waiting], order - 1)
        return drawn

    def _contexts(self, windows: Ints, order: int) -> Ints:
        contexts = windows[:, 1 - order] if order > 1 else np.zeros(len(windows), np.int64)
        for length in range(2, order):
            contexts = self._levels[length - 1].table.find(contexts, windows[:, length - order])
        return contexts

    @cached_property
    def _next_contexts(self) -> Ints:
        """For each n-gram of the highest order, the context that it leaves."""
        tables = [level.table for level in self._levels]
        return [np.zeros(len(tables[0]), np.int32), *all_suffix_entries(tables)][-1]

    def _wheel(self, order: int) -> _Wheel:
        if order not in self._wheels:
            self._wheels[order] = _Wheel(self._levels[order - 1])
        return self._wheels[order]


class _Wheel:
    """A level's weights laid end to end, so that a random number points at an entry."""

    def __init__(self, level: Level) -> None:
        weights = _weights(level, slice(None)) * (level.table.words() >= END_ID)
        self._running = weights.cumsum()
        sizes = np.bincount(level.table.contexts(), minlength=len(level.profiles))
        self._edges = np.append(0.0, self._running).take(np.append(0, sizes.cumsum()))
        # Counts are whole numbers, so each occurrence can have a cell that names its entry.
        counted = level.occurrences is not None
        self._cells = (
            np.arange(len(weights), dtype=np.int32).repeat(weights.astype(int)) if counted else None
        )

    def spin(self, contexts: Ints, rolls: Floats) -> tuple[Flags, Ints]:
        """Which contexts have anything to draw, and the entry drawn for each of those."""
        low, high = self._edges.take(contexts), self._edges.take(contexts + 1)
        seen = high > low
        marks = (low + rolls * (high - low))[seen]
        if self._cells is None:
            return seen, self._running.searchsorted(marks, "right")
        return seen, self._cells.take(marks.astype(np.intp))
