"""Applies a smoothing method to counts."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from foretype.ngram.counting import OrderCounts, all_suffix_entries
from foretype.ngram.level import Level, NGramTable
from foretype.ngram.smoothing import ROUNDING, BackOff, Smoothing
from foretype.support.arrays import (
    Flags,
    Floats,
    Ints,
    blocks,
    fill,
    group,
    in_parallel,
    narrowest,
    run_heads,
)

_BLOCK = 1 << 18
_LEAST_SPARE = 1e-4


def estimate(
    counts: Sequence[OrderCounts], smoothing: Smoothing, size: int, prune: int = 0
) -> list[Level]:
    """The levels of an n-gram model over `size` predictable tokens.

    `prune` drops the longer n-grams seen that often or less; their share is passed down.
    """
    levels = []
    live_contexts = None
    for order, level in enumerate(counts, 1):
        survives = level.occurrences > prune if prune and order > 1 else None
        contexts = len(counts[order - 2].table) if order > 1 else 1
        method = smoothing.at_order(order)
        weighed = weigh(level, contexts, method, size, order == len(counts), survives)
        if survives is not None:
            weighed, live_contexts = _pruned(weighed, survives, live_contexts)
        levels.append(weighed)
    return _backed_off(levels, size) if isinstance(smoothing, BackOff) else levels


def from_probabilities(tables: Sequence[NGramTable], probs: Sequence[Floats]) -> list[Level]:
    """Back-off levels for probabilities listed by count row, with weights that sum to 1."""
    levels = []
    for order, (table, listed) in enumerate(zip(tables, probs, strict=True)):
        contexts = len(tables[order - 1]) if order else 1
        totals = np.bincount(table.contexts(), listed.take(table.count_rows()), contexts + 1)
        # The contexts that nothing follows, which are most of them, share row 0.
        followed = totals > 0
        context_rows = followed.cumsum(dtype=np.int32) * followed
        totals = np.append(0.0, totals[followed])
        # Rounded probabilities can add up to 1 or more.
        denominators = np.maximum(totals / (1 - _LEAST_SPARE), 1)
        if not order:  # the words that are listed share all but the least
            denominators[1:] = totals[1:] / (1 - _LEAST_SPARE)
        weights = 1 - totals / denominators
        levels.append(Level(table, None, None, listed, context_rows, denominators, weights))
    return _backed_off(levels, tables[0].vocab_size - 1)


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
    count_of_counts = sum(
        in_parallel(
            lambda block: np.bincount(used.clip(0, 8).take(table.count_rows(block)), minlength=9),
            blocks(len(table)),
        ),
        np.zeros(9, np.int64),
    )
    discounted = smoothing.discounted(used, count_of_counts.tolist())
    if survives is not None:
        discounted = discounted * survives
    context_rows: Ints = np.zeros(contexts + 1, np.uint32)

    def weigh_block(block: slice) -> tuple[Ints, Ints, Floats]:
        owners, count_rows = table.contexts(block), table.count_rows(block)
        starts = np.flatnonzero(run_heads(owners))
        totals = np.add.reduceat(used.take(count_rows), starts).astype(float)
        types = np.add.reduceat(used.take(count_rows) > 0, starts, dtype=np.int64)
        denominators = smoothing.denominators(totals, types, size)
        spare = denominators - np.add.reduceat(discounted.take(count_rows), starts)
        denominators, spare = smoothing.reserve(denominators, spare)
        return owners.take(starts), *_share_rows(np.stack([denominators, spare / denominators]))

    rows = [np.array([[1.0], [smoothing.unseen_backoff_weight]])]
    taken = 1
    for owners, member, block_rows in in_parallel(weigh_block, _whole_contexts(table)):
        context_rows[owners] = member + taken
        taken += block_rows.shape[1]
        rows.append(block_rows)
    member, (denominators, backoff_weight) = _share_rows(np.hstack(rows))
    context_rows = narrowest(member).take(context_rows)
    return Level(
        table,
        counts.occurrences,
        counts.continuations,
        discounted,
        context_rows,
        denominators,
        backoff_weight,
    )


def _whole_contexts(table: NGramTable) -> list[slice]:
    """Blocks of entries that cut no context in two."""
    firsts = table.contexts(np.arange(0, len(table), _BLOCK))
    edges = sorted({*table.bounds(firsts)[0].tolist(), len(table)})
    return [slice(start, end) for start, end in itertools.pairwise(edges)]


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


def _pruned(level: Level, survives: Flags, live_contexts: Flags | None) -> tuple[Level, Flags]:
    """The level without its dropped entries, and which of them remain."""
    live = survives.take(level.table.count_rows())
    return level.subset(live, live_contexts), live


def _backed_off(levels: list[Level], size: int) -> list[Level]:
    """Katz's α(h) = what h leaves over / (1 − Σ P(w | shorter h) over the words seen after h)."""
    suffixes = all_suffix_entries([level.table for level in levels])
    below: Floats = np.zeros(0)
    for order, level in enumerate(levels, 1):
        table = level.table
        lower = below.take(next(suffixes)) if order > 1 else np.full(len(table), 1 / size)
        contexts, discounted = table.contexts(), level.discounted.take(table.count_rows())
        starts = run_heads(contexts).nonzero()[0]
        owners = contexts.take(starts)
        unseen = 1 - np.add.reduceat(lower * (discounted > 0), starts)
        own = level.context_rows.take(owners)
        denominators, weights = level.denominators.take(own), level.backoff_weight.take(own)
        # With every word seen there is no one to pass to, so the seen words share it all.
        full = unseen < ROUNDING
        denominators = np.where(full, denominators * (1 - weights), denominators)
        weights = np.where(full, 0.0, weights / np.maximum(unseen, ROUNDING))
        member, rows = _share_rows(
            np.stack([np.append(denominators, 1.0), np.append(weights, 1.0)])
        )
        context_rows = np.full(len(level.context_rows), member[-1], narrowest(member).dtype)
        context_rows[owners] = member[:-1]
        level = replace(
            level, context_rows=context_rows, denominators=rows[0], backoff_weight=rows[1]
        )
        levels[order - 1] = level
        if order < len(levels):
            below = _listed_probs(level, lower)
    return levels


def _listed_probs(level: Level, lower: Floats) -> Floats:
    """The probability of each entry, given that of the same word after the shorter context."""

    def compute(block: slice) -> Floats:
        contexts, words = level.table.contexts(block), level.table.words(block)
        return level.terms(contexts, words, lower[block], BackOff(), ascending=True).prob

    return fill(np.empty(len(lower)), compute, _BLOCK // 4)
