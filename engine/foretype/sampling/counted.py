"""The default way to sample: in proportion to the counts after the longest matching context."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from foretype.arrays import Floats, Ints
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
        self._running: dict[int, tuple[Floats, Floats]] = {}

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

    def draw_many(self, windows: Ints, rolls: Floats) -> Ints:
        """One token for each row of n−1 ids. A row may begin with a run of `<s>`."""
        drawn = np.zeros(len(rolls), np.int64)
        waiting = np.arange(len(rolls))
        for order in range(len(self._levels), 0, -1):
            contexts: Ints = windows[waiting, 1 - order] if order > 1 else np.zeros_like(waiting)
            for length in range(2, order):
                table = self._levels[length - 1].table
                contexts = table.find(contexts, windows[waiting, length - order])
            running, edges = self._running_totals(order)
            low, high = edges.take(contexts), edges.take(contexts + 1)
            seen = high > low
            marks = (low + rolls.take(waiting) * (high - low))[seen]
            ascending = marks.argsort()  # keeps the search in the cache
            entries = np.empty_like(ascending)
            entries[ascending] = running.searchsorted(marks.take(ascending), "right")
            drawn[waiting[seen]] = self._levels[order - 1].table.words(entries)
            if not len(waiting := waiting[~seen]):
                break
        return drawn

    def _running_totals(self, order: int) -> tuple[Floats, Floats]:
        """The running total of a level's weights, and its value where each context begins."""
        if order not in self._running:
            level = self._levels[order - 1]
            weights = _weights(level, slice(None)) * (level.table.words() >= END_ID)
            running = np.append(0.0, weights.cumsum())
            sizes = np.bincount(level.table.contexts(), minlength=len(level.profiles))
            self._running[order] = running[1:], running.take(np.append(0, sizes.cumsum()))
        return self._running[order]
