"""Applies a smoothing method to counts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import Any

import numpy as np

from foretype.ngram.counting import OrderCounts, all_suffix_entries
from foretype.ngram.level import Level, NGramTable, count_of_counts
from foretype.ngram.smoothing import ROUNDING, BackOff, Smoothing
from foretype.support.arrays import (
    Flags,
    Floats,
    Ints,
    fill,
    group,
    in_parallel,
    narrowest,
    run_heads,
)

# Given a block of entries, where each context starts in it, and those contexts: their
# denominators and their back-off weights.
Weigh = Callable[[slice, Ints, Ints], tuple[Floats, Floats]]

_BLOCK = 1 << 16
_LEAST_SPARE = 1e-4


def estimate(
    counts: Sequence[OrderCounts], smoothing: Smoothing, size: int, prune: Sequence[int] = ()
) -> list[Level]:
    """The levels of an n-gram model over `size` predictable tokens.

    `prune` has a count for each order. The n-grams seen that often or less are dropped, and their
    share is passed down.
    """
    levels = []
    live_contexts = None
    for order, counted in enumerate(counts, 1):
        threshold = prune[order - 1] if prune else 0
        survives = counted.occurrences > threshold if threshold else None
        contexts = len(counts[order - 2].table) if order > 1 else 1
        method = smoothing.at_order(order)
        level = weigh(counted, contexts, method, size, order == len(counts), survives)
        if survives is not None:
            live = survives.take(level.table.count_rows())
            level = replace(level, before_pruning=level.count_of_counts)
            level, live_contexts = level.subset(live, live_contexts), live
        levels.append(level)
    return _backed_off(levels) if isinstance(smoothing, BackOff) else levels


def cut_short(levels: Sequence[Level], smoothing: Smoothing) -> list[Level]:
    """The levels that training would give, from the first few of a model with the same method.

    Unlike `estimate`, it needs none of the counts that pruning dropped.
    """
    *shorter, top = levels
    if not smoothing.counts_contexts:
        return list(levels)
    # The highest order alone counts occurrences. Their totals stand one order down.
    assert top.occurrences is not None
    discounted = smoothing.at_order(len(levels)).discounted(
        top.occurrences.astype(np.int64), top.count_of_counts["occurrences"]
    )

    def weigh_block(block: slice, starts: Ints, contexts: Ints) -> tuple[Floats, Floats]:
        totals = shorter[-1].times_followed(contexts).astype(float)
        kept = np.add.reduceat(discounted.take(top.table.count_rows(block)), starts)
        return totals, 1 - kept / totals

    weights = _weigh_contexts(top.table, len(shorter[-1].table), weigh_block)
    return [*shorter, replace(top, discounted=discounted, **weights)]


def whole_orders(levels: Sequence[Level]) -> int:
    """How many of the first levels hold every n-gram, going by the counts of their contexts."""
    for order, (shorter, level) in enumerate(pairwise(levels), 1):
        assert level.occurrences is not None
        listed = level.occurrences.take(level.table.count_rows()).sum()
        if listed < shorter.times_followed(np.arange(len(shorter.table))).sum():
            return order
    return len(levels)


def weigh(
    counts: OrderCounts,
    contexts: int,
    smoothing: Smoothing,
    size: int,
    longest: bool,
    survives: Flags | None = None,
) -> Level:
    """One level, whose table follows `contexts` different contexts."""
    table = counts.table
    used = counts.continuations if smoothing.counts_contexts and not longest else counts.occurrences
    used = used.astype(np.int64)
    discounted = smoothing.discounted(used, count_of_counts(table, used))
    if survives is not None:
        discounted = np.where(survives, discounted, 0.0)

    def weigh_block(block: slice, starts: Ints, _: Ints) -> tuple[Floats, Floats]:
        count_rows = table.count_rows(block)
        own = used.take(count_rows)
        totals = np.add.reduceat(own, starts).astype(float)
        types = np.add.reduceat(own > 0, starts, dtype=np.int64)
        denominators = smoothing.denominators(totals, types, size)
        spare = denominators - np.add.reduceat(discounted.take(count_rows), starts)
        denominators, spare = smoothing.reserve(denominators, spare)
        return denominators, spare / denominators

    weights = _weigh_contexts(table, contexts, weigh_block, smoothing.unseen_backoff_weight)
    return Level(table, counts.occurrences, counts.continuations, discounted, **weights)


def from_probabilities(tables: Sequence[NGramTable], probs: Sequence[Floats]) -> list[Level]:
    """Back-off levels for probabilities listed by count row, with weights that sum to 1."""

    def level(table: NGramTable, listed: Floats, contexts: int) -> Level:
        def weigh_block(block: slice, starts: Ints, _: Ints) -> tuple[Floats, Floats]:
            totals = np.add.reduceat(listed.take(table.count_rows(block)), starts, dtype=float)
            # The unigrams share all but the least. Rounded longer ones can add up to 1 or more.
            denominators = np.maximum(totals / (1 - _LEAST_SPARE), 0 if table is tables[0] else 1)
            return denominators, 1 - totals / denominators

        return Level(table, None, None, listed, **_weigh_contexts(table, contexts, weigh_block))

    return _backed_off([*map(level, tables, probs, [1, *map(len, tables)])])


def _weigh_contexts(
    table: NGramTable, contexts: int, weigh_block: Weigh, unseen_weight: float = 1.0
) -> dict[str, Any]:
    """A `Level`'s fields for its contexts. Those that nothing follows have the `unseen_weight`."""

    def rows_of(block: slice) -> tuple[Ints, Ints, Floats]:
        owners = table.contexts(block)
        starts = np.flatnonzero(run_heads(owners))
        owners = owners.take(starts)
        return owners, *_share_rows(np.stack(weigh_block(block, starts, owners)))

    # No block may cut a context in two.
    firsts = table.contexts(slice(None, None, _BLOCK)) * (table.vocab_size << table.shift)
    edges = sorted({*table.keys.searchsorted(firsts).tolist(), len(table)})
    context_rows = np.zeros(contexts + 1, np.uint32)
    rows, taken = [np.array([[1.0], [unseen_weight]])], 1
    for owners, member, block_rows in in_parallel(rows_of, map(slice, edges, edges[1:])):
        context_rows[owners] = member + taken
        taken += block_rows.shape[1]
        rows.append(block_rows)
    member, (denominators, backoff_weight) = _share_rows(np.hstack(rows))
    return {
        "context_rows": narrowest(member)[context_rows],
        "denominators": denominators,
        "backoff_weight": backoff_weight,
    }


def _share_rows(columns: Floats) -> tuple[Ints, Floats]:
    """Numbers the distinct columns of a two-row array, and returns each of them once.

    A column is one context's denominator and back-off weight, and most contexts agree: under
    Kneser-Ney, all that were seen once have (1, D1). So [[1, 3, 1], [0.7, 0.4, 0.7]] becomes the
    numbers [0, 1, 0] and the rows [[1, 3], [0.7, 0.4]], and a context costs two bytes, not 16.
    Columns are compared by a hash of their bits, as that can be sorted as one integer.
    """
    bits = columns.view(np.uint64)
    mixed = (bits[0] ^ bits[0] >> 31) * np.uint64(0x9E3779B97F4A7C15) + bits[1]
    mixed = (mixed ^ mixed >> 29) * np.uint64(0xFF51AFD7ED558CCD)
    examples, member = group((mixed >> 1).view(np.int64))
    return member, np.ascontiguousarray(columns[:, examples])


def _backed_off(levels: list[Level]) -> list[Level]:
    """The levels with Katz's α in place of the share that each context leaves over."""
    below = np.array([1 / (levels[0].table.vocab_size - 1)])
    for order, suffixes in enumerate(suffixes_by_order(levels)):
        levels[order] = _with_alphas(levels[order], below, suffixes)
        if order + 1 < len(levels):
            below = listed_probs(levels[order], BackOff(), below, suffixes)
    return levels


def _with_alphas(level: Level, below: Floats, suffixes: Ints) -> Level:
    """α(h) = what h leaves over / (1 − Σ P(w | shorter h) over the words seen after h)."""

    def weigh_block(block: slice, starts: Ints, contexts: Ints) -> tuple[Floats, Floats]:
        seen = level.discounted.take(level.table.count_rows(block)) > 0
        unseen = 1 - np.add.reduceat(np.where(seen, below.take(suffixes[block]), 0), starts)
        rows = level.context_rows.take(contexts)
        denominators, weights = level.denominators.take(rows), level.backoff_weight.take(rows)
        # With every word seen there is no one to pass to, so the seen words share it all.
        full = unseen < ROUNDING
        return (
            np.where(full, denominators * (1 - weights), denominators),
            np.where(full, 0.0, weights / np.maximum(unseen, ROUNDING)),
        )

    return replace(level, **_weigh_contexts(level.table, len(level.context_rows) - 1, weigh_block))


def suffixes_by_order(levels: Sequence[Level]) -> Iterator[Ints]:
    """`all_suffix_entries` from the unigrams up, which all end in the one empty n-gram."""
    tables = [level.table for level in levels]
    return chain([np.zeros(len(tables[0]), np.int32)], all_suffix_entries(tables))


def listed_probs(level: Level, smoothing: Smoothing, below: Floats, suffixes: Ints) -> Floats:
    """The probability of each entry, given those one order down and each entry's suffix there."""
    table = level.table

    def compute(block: slice) -> Floats:
        rows = level.context_rows.take(table.contexts(block))
        share = level.discounted.take(table.count_rows(block)) / level.denominators.take(rows)
        weight = smoothing.applied_weight(share, level.backoff_weight.take(rows))
        lower = smoothing.lower(below.take(suffixes[block]), 1 / (table.vocab_size - 1))
        probs: Floats = share + weight * lower
        return probs

    return fill(np.empty(len(table)), compute, _BLOCK)
