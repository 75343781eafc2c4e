"""Applies a smoothing method to counts."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from foretype.arrays import Flags, Floats, Ints, blocks, group, in_parallel, narrowest, run_heads
from foretype.counting import Counts, all_suffix_entries
from foretype.level import Level
from foretype.smoothing import Method
from foretype.table import Table

_BLOCK = 1 << 18
_ROUNDING = 1e-12
_LEAST_SPARE = 1e-4


def estimate(counts: Sequence[Counts], method: Method, size: int, prune: int = 0) -> list[Level]:
    """The levels of an n-gram model over `size` predictable tokens.

    `prune` drops the longer n-grams seen that often or less; their share is passed down.
    """
    levels = []
    live_contexts = None
    for order, level in enumerate(counts, 1):
        survives = level.occurrences > prune if prune and order > 1 else None
        contexts = len(counts[order - 2].table) if order > 1 else 1
        weighed = weigh(level, contexts, method, size, order == len(counts), survives)
        if survives is not None:
            weighed, live_contexts = _pruned(weighed, survives, live_contexts)
        levels.append(weighed)
    return _backed_off(levels, size) if method.backs_off else levels


def from_probabilities(tables: Sequence[Table], probs: Sequence[Floats]) -> list[Level]:
    """Back-off levels for probabilities listed by slot, with weights that make them sum to 1."""
    levels = []
    for order, (table, listed) in enumerate(zip(tables, probs, strict=True)):
        contexts = len(tables[order - 1]) if order else 1
        totals = np.bincount(table.contexts(), listed.take(table.slots()), contexts + 1)
        # Rounded probabilities can add up to 1 or more.
        denominators = (
            np.maximum(totals / (1 - _LEAST_SPARE), 1)
            if order
            else np.append(totals[0] / (1 - _LEAST_SPARE), 1)
        )
        levels.append(
            Level(
                table,
                None,
                None,
                listed,
                np.arange(contexts + 1),
                denominators,
                1 - totals / denominators,
            )
        )
    return _backed_off(levels, tables[0].width - 1)


def weigh(
    counts: Counts,
    contexts: int,
    method: Method,
    size: int,
    longest: bool,
    survives: Flags | None = None,
) -> Level:
    """One level, whose table follows `contexts` different contexts."""
    table = counts.table
    used = counts.continuations if method.counts_contexts and not longest else counts.occurrences
    used = used.astype(np.int64)
    count_of_counts = sum(
        in_parallel(
            lambda block: np.bincount(used.clip(0, 8).take(table.slots(block)), minlength=9),
            blocks(len(table)),
        ),
        np.zeros(9, np.int64),
    )
    kept = method.kept(used, count_of_counts.tolist())
    if survives is not None:
        kept = kept * survives
    profiles: Ints = np.zeros(contexts + 1, np.uint32)

    def weigh_block(block: slice) -> tuple[Ints, Ints, Floats]:
        owners, slots = table.contexts(block), table.slots(block)
        starts = np.flatnonzero(run_heads(owners))
        totals = np.add.reduceat(used.take(slots), starts).astype(float)
        types = np.add.reduceat(used.take(slots) > 0, starts, dtype=np.int64)
        denominators = method.denominators(totals, types, size)
        spare = denominators - np.add.reduceat(kept.take(slots), starts)
        if method.recurses:
            # A context that keeps every count, as Katz's can, would leave nothing for new words.
            stingy = spare < _ROUNDING * denominators
            denominators, spare = denominators + stingy, np.where(stingy, 1.0, spare)
        return owners.take(starts), *_share_rows(np.stack([denominators, spare / denominators]))

    rows = [np.array([[1.0], [method.unseen_context_passes]])]
    taken = 1
    for owners, member, block_rows in in_parallel(weigh_block, _whole_contexts(table)):
        profiles[owners] = member + taken
        taken += block_rows.shape[1]
        rows.append(block_rows)
    member, (denominators, passed) = _share_rows(np.hstack(rows))
    profiles = narrowest(member).take(profiles)
    return Level(
        table, counts.occurrences, counts.continuations, kept, profiles, denominators, passed
    )


def _whole_contexts(table: Table) -> list[slice]:
    """Blocks of entries that cut no context in two."""
    firsts = table.contexts(np.arange(0, len(table), _BLOCK))
    edges = sorted({*table.bounds(firsts)[0].tolist(), len(table)})
    return [slice(start, end) for start, end in itertools.pairwise(edges)]


def _share_rows(columns: Floats) -> tuple[Ints, Floats]:
    """Numbers the distinct columns of a two-row array."""
    bits = columns.view(np.uint64)
    mixed = (bits[0] ^ bits[0] >> 31) * np.uint64(0x9E3779B97F4A7C15) + bits[1]
    mixed = (mixed ^ mixed >> 29) * np.uint64(0xFF51AFD7ED558CCD)
    examples, member = group((mixed >> 1).view(np.int64))
    return member, np.ascontiguousarray(columns[:, examples])


def _pruned(level: Level, survives: Flags, live_contexts: Flags | None) -> tuple[Level, Flags]:
    """The level without its dropped entries, and which of them remain."""
    table = level.table
    live = survives.take(table.slots())
    keys, profiles = table.keys[live], level.profiles
    if live_contexts is not None:
        dropped_before = (~live_contexts).cumsum()
        keys -= dropped_before[table.contexts()[live]] * (table.width << table.shift)
        profiles = profiles[np.append(live_contexts, True)]
    level = replace(level, table=replace(table, keys=keys), profiles=profiles)
    if not table.shift:
        by_entry = {
            name: getattr(level, name)[live] for name in ("occurrences", "continuations", "kept")
        }
        level = replace(level, **by_entry)
    return level, live


def _backed_off(levels: list[Level], size: int) -> list[Level]:
    """Scales what each context passes, since only the words that it has not seen receive it."""
    suffixes = all_suffix_entries([level.table for level in levels])
    below: Floats = np.zeros(0)
    for order, level in enumerate(levels, 1):
        table = level.table
        lower = below.take(next(suffixes)) if order > 1 else np.full(len(table), 1 / size)
        contexts, kept = table.contexts(), level.kept.take(table.slots())
        starts = run_heads(contexts).nonzero()[0]
        owners = contexts.take(starts)
        unseen = 1 - np.add.reduceat(lower * (kept > 0), starts)
        own = level.profiles.take(owners)
        denominators, passed = level.denominators.take(own), level.passed.take(own)
        # With every word seen there is no one to pass to, so the seen words share it all.
        full = unseen < _ROUNDING
        denominators = np.where(full, denominators * (1 - passed), denominators)
        passed = np.where(full, 0.0, passed / np.maximum(unseen, _ROUNDING))
        member, rows = _share_rows(np.stack([np.append(denominators, 1.0), np.append(passed, 1.0)]))
        profiles = np.full(len(level.profiles), member[-1], narrowest(member).dtype)
        profiles[owners] = member[:-1]
        level = replace(level, profiles=profiles, denominators=rows[0], passed=rows[1])
        levels[order - 1] = level
        if order < len(levels):
            below = level.terms(contexts, table.words(), lower, backs_off=True, ascending=True).prob
    return levels
