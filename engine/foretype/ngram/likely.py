"""Finds the likely words after many contexts at once, without a distribution for each."""

from collections.abc import Iterable

import numpy as np

from foretype.lm.base import Candidates
from foretype.ngram.kinds import Smoothing
from foretype.ngram.level import Level
from foretype.support.arrays import Floats, Ints, group, ranges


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
