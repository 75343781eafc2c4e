"""Counts the n-grams of a stream of ids."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from foretype.arrays import BLOCK, Ints, blocks, distinct, fill, in_parallel, narrowest, tally
from foretype.lexicon import START_ID
from foretype.table import Table

_NO_KEY = np.iinfo(np.int64).max
_SMALL = 256  # pairs of counts below this, nearly all, find their slot by direct indexing


@dataclass(frozen=True)
class Counts:
    """The n-grams of one order, with two counts for each slot of the table."""

    table: Table
    occurrences: Ints
    continuations: Ints  # different tokens seen before it; for `<s> …`, the occurrences

    @classmethod
    def pack(cls, keys: Ints, width: int, occurrences: Ints, continuations: Ints) -> "Counts":
        """Takes counts per key, and lets keys with equal counts share a slot. Reuses `keys`."""
        radix = int(continuations.max(initial=0)) + 1

        def pairs(which: Ints | slice) -> Ints:
            return occurrences[which].astype(np.int64) * radix + continuations[which]

        found = in_parallel(lambda block: distinct(pairs(block)), blocks(len(keys)))
        kinds = distinct(np.concatenate([*found, [0]]))
        shift = len(kinds).bit_length()
        # Room must remain for the key of a missing context, which is only searched for.
        if not len(keys) or (int(keys[-1]) + width) << shift >= _NO_KEY >> 2:
            return cls(Table(keys, width), narrowest(occurrences), narrowest(continuations))
        small = kinds.searchsorted(np.add.outer(np.arange(_SMALL) * radix, np.arange(_SMALL)))

        def with_slots(block: slice) -> Ints:
            slots = small.take(occurrences[block] * _SMALL + continuations[block], mode="clip")
            # No n-gram has more continuations than occurrences.
            large = np.flatnonzero(occurrences[block] >= _SMALL)
            slots[large] = kinds.searchsorted(pairs(large + block.start))
            return keys[block] << shift | slots

        return cls(Table(fill(keys, with_slots), width, shift), kinds // radix, kinds % radix)


def count_ngrams(ids: Ints, width: int, order: int) -> list[Counts]:
    """Counts for orders 1 to `order`. `ids` are whole sentences, and all are below `width`."""
    occurrences = sum(
        in_parallel(lambda block: np.bincount(ids[block], minlength=width), blocks(len(ids)))
    )
    assert isinstance(occurrences, np.ndarray)
    occurrences[START_ID] = 0
    table = Table(np.arange(width), width)
    ending_here = ids  # the entry of the n-gram that ends at each position
    suffixes = None  # each entry without its first token, as an entry one order down
    levels = []
    for length in range(2, order + 1):
        longer_keys, longer_occurrences = tally(_keys(ending_here, ids, table))
        present = int(longer_keys.searchsorted(_NO_KEY))
        longer = Table(longer_keys[:present], width)
        longer_suffixes = suffix_entries(longer, table, suffixes)
        if length < order:
            ending_here = _advance(ending_here, ids, longer)
        continuations = _continuations(longer_suffixes, occurrences)
        levels.append(Counts.pack(table.keys, width, occurrences, continuations))
        table, occurrences, suffixes = longer, longer_occurrences[:present], longer_suffixes
    return [*levels, Counts.pack(table.keys, width, occurrences, occurrences)]


def _block_size(table: Table) -> int:
    # Sorted searches are fast while they land close together, so blocks grow with the table.
    return max(BLOCK, len(table) // 8)


def _keys(ending_here: Ints, ids: Ints, table: Table) -> Ints:
    def compute(block: slice) -> Ints:
        contexts, words = ending_here[block], ids[1:][block]
        keys = np.multiply(contexts, table.width, dtype=np.int64)
        keys += words
        keys[(words == START_ID) | (contexts == len(table))] = _NO_KEY
        return keys

    return fill(np.empty(len(ids) - 1, np.int64), compute, BLOCK // 8)


def _advance(ending_here: Ints, ids: Ints, longer: Table) -> Ints:
    entries = np.full(len(ids), len(longer), np.int32)
    size = _block_size(longer)
    fill(entries[1:], lambda block: longer.find(ending_here[block], ids[1:][block]), size)
    return entries


def _continuations(longer_suffixes: Ints, occurrences: Ints) -> Ints:
    counts = np.bincount(longer_suffixes, minlength=len(occurrences)).astype(np.int32)
    # Only an n-gram that begins with <s> has nothing before it.
    return np.where(counts, counts, occurrences)


def suffix_entries(table: Table, shorter: Table, shorter_suffixes: Ints | None) -> Ints:
    """For each entry, the entry in `shorter` of the same n-gram without its first token."""

    def compute(block: slice) -> Ints:
        if shorter_suffixes is None:
            return table.words(block)
        return shorter.find(shorter_suffixes[table.contexts(block)], table.words(block))

    return fill(np.empty(len(table), np.int32), compute, _block_size(shorter))


def all_suffix_entries(tables: Sequence[Table]) -> Iterator[Ints]:
    """`suffix_entries` for orders 2 and up."""
    suffixes = None
    for shorter, table in zip(tables, tables[1:], strict=False):
        yield (suffixes := suffix_entries(table, shorter, suffixes))


def spell(tables: Sequence[Table], entries: Ints) -> Ints:
    """The ids of entries of the last table, one n-gram a row."""
    columns = []
    for table in reversed(tables):
        columns.append(table.words(entries))
        entries = table.contexts(entries)
    return np.column_stack(columns[::-1])
