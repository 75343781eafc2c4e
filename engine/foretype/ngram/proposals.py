"""Draws from smoothed distributions, for many histories at once: first an order, then a word.

It samples by rejection. Each order proposes its words in proportion to their shares, times the
back-off weights above it. That is the interpolated distribution. Under back-off a lower order must
not give a word that a higher one lists, so such a proposal is refused and the whole draw repeated.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from foretype.ngram.level import Level
from foretype.ngram.model import NGramModel
from foretype.ngram.sampler import contexts_of
from foretype.ngram.smoothing import BackOff
from foretype.support.arrays import Floats, Ints

REFUSED = -1


class Proposal(NamedTuple):
    """In each row, P(word) = `mass` × the chance that `draw` gives that word."""

    mass: Floats
    draw: Callable[[Ints, Generator], Ints]  # a word or REFUSED, for each of some rows
    features: Sequence[Floats] = ()  # as in `TokenProbs`


Proposer = Callable[[Ints], Proposal]  # takes a row of ids for each history


def choose(running: Floats, random: Generator) -> Ints:
    """A row for each column of running sums, in proportion to what it adds."""
    rows: Ints = (running[:-1] <= random.random(running.shape[1]) * running[-1]).sum(axis=0)
    return rows


class RunningSum:
    """Weights laid end to end, of which any stretch can be drawn from."""

    def __init__(self, weights: Floats) -> None:
        self.edges = np.zeros(len(weights) + 1)
        weights.cumsum(dtype=float, out=self.edges[1:])

    def draw(self, starts: Ints, ends: Ints, random: Generator) -> Ints:
        low, high = self.edges.take(starts), self.edges.take(ends)
        marks = low + random.random(len(starts)) * (high - low)
        return np.minimum(self.edges.searchsorted(marks, "right"), ends) - 1


class Orders:
    """Levels, shortest context first, that back off in the end to `base`."""

    def __init__(self, levels: Sequence[Level], base: Floats, backs_off: bool = False) -> None:
        self._levels, self._base, self._backs_off = levels, RunningSum(base), backs_off

    @cached_property
    def _sums(self) -> list[RunningSum]:
        return [RunningSum(each.discounted.take(each.table.count_rows())) for each in self._levels]

    def propose(self, contexts: Sequence[Ints], count: int) -> Proposal:
        """`contexts` has `count` contexts for each of the first few levels."""
        masses, weight_left = np.empty((len(contexts) + 1, count)), np.ones(count)
        features: list[Floats] = []
        for place in reversed(range(len(contexts))):
            level = self._levels[place]
            rows = level.context_rows.take(contexts[place])
            denominators, weight = level.denominators.take(rows), level.backoff_weight.take(rows)
            if self._backs_off:
                starts, ends = map(
                    self._sums[place].edges.take, level.table.bounds(contexts[place])
                )
                masses[place + 1] = weight_left * (ends - starts) / denominators
            else:
                masses[place + 1] = weight_left * (1 - weight)
            weight_left *= weight
            features[:0] = denominators, weight
        masses[0] = weight_left * self._base.edges[-1]
        running = masses.cumsum(axis=0)
        return Proposal(
            running[-1], lambda rows, random: self._draw(contexts, running, rows, random), features
        )

    def _draw(
        self, contexts: Sequence[Ints], running: Floats, rows: Ints, random: Generator
    ) -> Ints:
        chosen, edges = choose(running.take(rows, axis=1), random), self._base.edges
        words: Ints = edges.searchsorted(random.random(len(rows)) * edges[-1], "right") - 1
        for place, every_context in enumerate(contexts):
            level, own = self._levels[place], every_context.take(rows)
            if self._backs_off and len(level.table):
                below = ((chosen <= place) & (words != REFUSED)).nonzero()[0]
                entries = level.table.find(own.take(below), words.take(below))
                listed = entries < len(level.table)
                shares = level.discounted.take(level.table.count_rows(entries[listed]))
                words[below[listed][shares > 0]] = REFUSED
            if len(here := (chosen == place + 1).nonzero()[0]):
                starts, ends = level.table.bounds(own.take(here))
                words[here] = level.table.words(self._sums[place].draw(starts, ends, random))
        return words


def ngram_proposer(model: NGramModel) -> Proposer:
    """`NGramModel.next_distribution`, as proposals."""
    made: dict[int, Orders] = {}

    def propose(histories: Ints) -> Proposal:
        used = model.smoothing.orders(min(model.order, histories.shape[1] + 1))
        first = max(used.start, 2)
        if used.start not in made:
            base = model.unigrams if used.start == 1 else model.uniform_probs
            backs_off = isinstance(model.smoothing, BackOff)
            made[used.start] = Orders(model.levels[first - 1 :], base, backs_off)
        contexts = [contexts_of(model.levels, histories, n) for n in range(first, used.stop)]
        found = made[used.start].propose(contexts, len(histories))
        unseen = [np.ones(len(histories))] * (len(model.feature_names) - len(found.features))
        return found._replace(features=[*found.features, *unseen])

    return propose
