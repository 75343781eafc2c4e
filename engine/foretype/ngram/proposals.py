"""Draws from smoothed n-grams, for many histories at once: first an order, then a word.

It samples by rejection. Each order proposes its words in proportion to their shares, times the
back-off weights above it. That is the interpolated distribution. Under back-off a lower order must
not give a word that a higher one lists, so such a proposal is refused and the whole draw repeated.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from foretype.lm.proposals import REFUSED, CumulativeTable, Proposal, choose
from foretype.ngram.level import Level
from foretype.support.arrays import Floats, Ints


def contexts_of(levels: Sequence[Level], windows: Ints, order: int) -> Ints:
    """The context that each row's last ids make at one order."""
    contexts: Ints = np.zeros(len(windows), np.int64)
    if order > 1:
        contexts += windows[:, 1 - order]
    for length in range(2, order):
        contexts = levels[length - 1].table.find(contexts, windows[:, length - order])
    return contexts


def by_context(level: Level, weights: Floats | Ints) -> CumulativeTable:
    """A table of a weight for each of a level's n-grams, with a group for each context."""
    return CumulativeTable(weights, level.table.contexts(), len(level.context_rows))


class Orders:
    """Levels, shortest context first, that back off in the end to `base`."""

    def __init__(self, levels: Sequence[Level], base: Floats, backs_off: bool = False) -> None:
        self._levels, self._backs_off = levels, backs_off
        self._base = CumulativeTable(base, np.zeros(len(base), np.intp), 1)
        self._shares = [
            by_context(level, level.discounted.take(level.table.count_rows()).astype(float))
            for level in levels
        ]

    def propose(self, contexts: Sequence[Ints], count: int) -> Proposal:
        """`contexts` has `count` contexts for each of the first few levels."""
        masses, weight_left = np.empty((len(contexts) + 1, count)), np.ones(count)
        features: list[Floats] = []
        for place in reversed(range(len(contexts))):
            level = self._levels[place]
            rows = level.context_rows.take(contexts[place])
            denominators, weight = level.denominators.take(rows), level.backoff_weight.take(rows)
            shares = self._shares[place].totals.take(contexts[place])
            listed = shares / denominators if self._backs_off else 1 - weight
            masses[place + 1] = weight_left * listed
            weight_left *= weight
            features[:0] = denominators, weight
        masses[0] = weight_left * self._base.totals[0]
        running = masses.cumsum(axis=0)
        return Proposal(running[-1], partial(self._draw, contexts, running), features)

    def _draw(
        self, contexts: Sequence[Ints], running: Floats, rows: Ints, random: np.random.Generator
    ) -> Ints:
        chosen = choose(running.take(rows, axis=1), random)
        words = self._base.draw(np.zeros_like(rows), random.random(len(rows)))
        for place, every_context in enumerate(contexts):
            level, own = self._levels[place], every_context.take(rows)
            if self._backs_off and len(level.table):
                below = ((chosen <= place) & (words != REFUSED)).nonzero()[0]
                entries = level.table.find(own.take(below), words.take(below))
                listed = entries < len(level.table)
                shares = level.discounted.take(level.table.count_rows(entries[listed]))
                words[below[listed][shares > 0]] = REFUSED
            if len(here := (chosen == place + 1).nonzero()[0]):
                entries = self._shares[place].draw(own.take(here), random.random(len(here)))
                words[here] = level.table.words(entries)
        return words
