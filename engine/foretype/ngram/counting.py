"""Counts the n-grams of a stream of ids."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from foretype.ngram.level import NGramTable
from foretype.support.arrays import (
    BLOCK,
    Ints,
    blocks,
    count_ids,
    distinct,
    fill,
    in_parallel,
    look_up,
    narrowest,
    tally,
)
from foretype.text.vocabulary import START_ID

_NO_KEY = np.iinfo(np.int64).max
_SMALL = 256  # pairs of counts below this, nearly all, find their row by direct indexing


@dataclass(frozen=True)
class OrderCounts:
    """The n-grams of one order, with two counts for each count row of the table."""

    table: NGramTable
    occurrences: Ints
    continuations: Ints  # different tokens seen before it; for `<s> …`, the occurrences

    @classmethod
    def pack(
        cls, keys: Ints, vocab_size: int, occurrences: Ints, continuations: Ints
    ) -> "OrderCounts":
        """Takes counts per key, and lets keys with equal counts share a row. Reuses `keys`."""
        radix = int(continuations.max(initial=0)) + 1

        def pairs(which: Ints | slice) -> Ints:
            return occurrences[which].astype(np.int64) * radix + continuations[which]

        found = in_parallel(lambda block: distinct(pairs(block)), blocks(len(keys)))
        count_pairs = distinct(np.concatenate([*found, [0]]))
        shift = len(count_pairs).bit_length()
        # Room must remain for the key of a missing context, which is only searched for.
        if not len(keys) or (int(keys[-1]) + vocab_size) << shift >= _NO_KEY >> 2:
            return cls(
                NGramTable(keys, vocab_size), narrowest(occurrences), narrowest(continuations)
            )
        small = count_pairs.searchsorted(np.add.outer(np.arange(_SMALL) * radix, np.arange(_SMALL)))

        def with_rows(block: slice) -> Ints:
            count_rows = small.take(occurrences[block] * _SMALL + continuations[block], mode="clip")
            # No n-gram has more continuations than occurrences.
            large = np.flatnonzero(occurrences[block] >= _SMALL)
            count_rows[large] = count_pairs.searchsorted(pairs(large + block.start))
            return keys[block] << shift | count_rows

        return cls(
            NGramTable(fill(keys, with_rows), vocab_size, shift),
            count_pairs // radix,
            count_pairs % radix,
        )


def count_ngrams(ids: Ints, vocab_size: int, order: int) -> list[OrderCounts]:
    """Counts for orders 1 to `order`. `ids` are whole sentences, and all are below `vocab_size`."""
    occurrences = count_ids(ids, vocab_size)
    occurrences[START_ID] = 0
    table = NGramTable(np.arange(vocab_size), vocab_size)
    windows = _Windows(ids, vocab_size, ids, vocab_size)
    shorter_codes = None
    suffixes = None  # each entry without its first token, as an entry one order down
    levels = []
    for length in range(2, order + 1):
        windows = replace(windows, words=windows.words + 1)
        codes, longer_occurrences = windows.tally()
        keys = codes.copy() if length < order else codes
        if shorter_codes is not None:
            _number_contexts(keys, shorter_codes, vocab_size)
        shorter_codes = codes
        if length < order and windows.are_full:
            windows, shorter_codes = windows.numbered(codes), None
        longer = NGramTable(keys, vocab_size)
        suffixes = suffix_entries(longer, table, suffixes)
        continuations = _continuations(suffixes, occurrences)
        levels.append(OrderCounts.pack(table.keys, vocab_size, occurrences, continuations))
        table, occurrences = longer, longer_occurrences
    return [*levels, OrderCounts.pack(table.keys, vocab_size, occurrences, occurrences)]


@dataclass(frozen=True)
class _Windows:
    """The n-gram that ends at each position, as one number: a shorter n-gram's, then some words.

        code = (head × V + word₁) × V + word₂ …

    Equal n-grams get equal codes, so sorting the codes counts them. With V = 10, the ids
    5 3 4 5 3 have the bigram codes 53 34 45 53 and the trigram codes 534 345 453.

    When one more word would not fit in 63 bits, each n-gram is replaced by its rank among the
    distinct codes (534 becomes 2), and that rank is the next head. This search at every position
    is the costly step, and a trigram seldom needs it.
    """

    ids: Ints
    vocab_size: int
    heads: Ints  # the number of the shorter n-gram that ends at each position
    missing: int  # the head where there is none
    words: int = 0

    @property
    def are_full(self) -> bool:
        return bool(self.missing * self.vocab_size ** (self.words + 1) >= _NO_KEY)

    def _codes(self, block: slice) -> Ints:
        """For the positions that lie `words` after those of the block."""
        codes = self.heads[block].astype(np.int64)
        broken = codes == self.missing
        for step in range(1, self.words + 1):
            words = self.ids[step:][block]
            codes *= self.vocab_size
            codes += words
            broken |= words == START_ID
        codes[broken] = _NO_KEY
        return codes

    def tally(self) -> tuple[Ints, Ints]:
        length = max(len(self.ids) - self.words, 0)
        codes, counts = tally(fill(np.empty(length, np.int64), self._codes, BLOCK // 16))
        present = int(codes.searchsorted(_NO_KEY))
        return codes[:present], counts[:present]

    def numbered(self, codes: Ints) -> "_Windows":
        heads = np.full(len(self.ids), len(codes), np.int32)
        size = _block_size(len(codes))
        fill(heads[self.words :], lambda at: look_up(codes.searchsorted, self._codes(at)), size)
        return _Windows(self.ids, self.vocab_size, heads, len(codes))


def _number_contexts(codes: Ints, shorter_codes: Ints, vocab_size: int) -> None:
    """Replaces the context within each code by its place in `shorter_codes`."""

    def compute(block: slice) -> Ints:
        contexts = codes[block] // vocab_size
        low, high = shorter_codes.searchsorted(contexts[[0, -1]])
        places: Ints = shorter_codes[low:high].searchsorted(contexts) + low
        keys: Ints = codes[block] + (places - contexts) * vocab_size
        return keys

    fill(codes, compute, BLOCK // 32)


def _block_size(entries: int) -> int:
    # Sorted searches are fast while they land close together, so blocks grow with the table.
    return max(BLOCK, entries // 8)


def _continuations(longer_suffixes: Ints, occurrences: Ints) -> Ints:
    counts = np.bincount(longer_suffixes, minlength=len(occurrences)).astype(np.int32)
    # Only an n-gram that begins with <s> has nothing before it.
    return np.where(counts, counts, occurrences)


def suffix_entries(table: NGramTable, shorter: NGramTable, shorter_suffixes: Ints | None) -> Ints:
    """For each entry, the entry in `shorter` of the same n-gram without its first token."""

    def compute(block: slice) -> Ints:
        if shorter_suffixes is None:
            return table.words(block)
        return shorter.find(shorter_suffixes[table.contexts(block)], table.words(block))

    return fill(np.empty(len(table), np.int32), compute, _block_size(len(shorter)))


def all_suffix_entries(tables: Sequence[NGramTable]) -> Iterator[Ints]:
    """`suffix_entries` for orders 2 and up."""
    suffixes = None
    for shorter, table in pairwise(tables):
        yield (suffixes := suffix_entries(table, shorter, suffixes))


def spell(tables: Sequence[NGramTable], entries: Ints) -> Ints:
    """The ids of entries of the last table, one n-gram a row."""
    columns = []
    for table in reversed(tables):
        columns.append(table.words(entries))
        entries = table.contexts(entries)
    return np.column_stack(columns[::-1])
