"""`Level.terms` for every next word at once."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from foretype.lm.base import Candidates
from foretype.lm.distribution import Distribution, TermSum
from foretype.ngram.level import Level, Match
from foretype.ngram.smoothing import Smoothing
from foretype.support.arrays import Floats, Ints, group, ranges


def feature_names(contexts: int) -> list[str]:
    """For contexts of 1 token and up: how often each was seen, and its back-off weight."""
    return [f"{name} {n}" for n in range(1, contexts + 1) for name in ("total", "back-off")]


class NGramDistribution(Distribution):
    """A scaled copy of `base`, plus a few more terms for the words seen after each context.

    `matches` come shortest first. The first `unused` of them only report which n-grams exist.
    """

    def __init__(
        self, matches: Sequence[Match], base: Floats, smoothing: Smoothing, unused: int = 0
    ) -> None:
        self._matches, self._base, self._smoothing = matches, base, smoothing
        self._scales = [0.0] * len(matches)
        self._base_weight = 1.0
        features: list[float] = []
        for place in reversed(range(unused, len(matches))):
            _, level, context = matches[place]
            row = level.context_rows.item(context)
            denominator, weight = level.denominators.item(row), level.backoff_weight.item(row)
            self._scales[place] = self._base_weight / denominator
            self._base_weight *= weight
            features[:0] = denominator, weight
        self.features = features

    def add_to(self, terms: TermSum, weight: float) -> None:
        base_weight = self._base_weight * weight
        terms.add_everywhere(self._base, base_weight)
        below: list[tuple[Ints, Floats]] = []

        def backed_off(places: Ints) -> Floats:
            probs = self._base[terms.words.start :].take(places) * base_weight
            for lower_places, lower_probs in below:
                at = lower_places.searchsorted(places)
                same = lower_places.take(at, mode="clip") == places
                probs += lower_probs.take(at, mode="clip") * same
            return probs

        for (order, level, context), scale in zip(self._matches, self._scales, strict=True):
            places, counts = level.following(context, terms.words)
            if len(places):
                shares = counts * (scale * weight)
                below.append((places, self._smoothing.surplus(shares, partial(backed_off, places))))
                terms.add_at(*below[-1], order)


def likely_words(
    levels: Iterable[tuple[Level, Ints]], unigrams: Floats, smoothing: Smoothing, floors: Floats
) -> Candidates:
    """`levels` come longest first, each with its context for every row, down to the bigrams.

    A row's candidates include every word whose probability reaches the row's floor.
    P(w | h) = share + weight × lower does so only if the share is large enough by itself, or if
    `lower` reaches the floor too. So each order lists its large shares, and asks the next lower.
    """
    found = []
    for level, contexts in levels:
        weights = level.backoff_weight.take(level.context_rows.take(contexts))
        lower = floors / np.maximum(weights, 1)
        least = floors - smoothing.applied_weight(np.ones(len(floors)), weights) * lower
        found.append(_large_shares(level, contexts, least))
        floors = lower
    words = np.flatnonzero(unigrams >= floors.min())
    words = words[np.argsort(-unigrams[words])]
    counts = (-unigrams[words]).searchsorted(-floors, "right")
    rows = np.arange(len(floors)).repeat(counts)
    return Candidates.joined([*found, Candidates(rows, words.take(ranges(counts * 0, counts)))])


def _large_shares(level: Level, contexts: Ints, least: Floats) -> Candidates:
    """The words seen after each row's context whose share is at least the row's `least`."""
    table = level.table
    examples, member = group(contexts.astype(np.int64))
    different = contexts.take(examples).astype(np.int64)
    least = least * level.denominators.take(level.context_rows.take(contexts))  # as a count
    lowest = np.full(len(different), np.inf)
    np.minimum.at(lowest, member, least)
    # Each context's list is first cut down to what any of its rows could want.
    starts, ends = table.bounds(different)
    entries = ranges(starts, ends - starts)
    counts = level.discounted.take(table.count_rows(entries))
    large = np.flatnonzero(counts >= lowest.repeat(ends - starts))
    edges = large.searchsorted(np.append(0, (ends - starts).cumsum()))
    lengths = np.diff(edges).take(member)
    rows = np.arange(len(contexts)).repeat(lengths)
    listed = large.take(ranges(edges.take(member), lengths))
    wanted = counts.take(listed) >= least.take(rows)
    return Candidates(rows[wanted], table.words(entries.take(listed[wanted])))
