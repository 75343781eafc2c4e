"""Counts the n-grams of a stream of ids.

The window that starts at each place becomes one number, so that a sort brings equal ones together:

    code = (head × V + word₁) × V + word₂ …

With V = 10, the ids 5 3 4 5 3 have the codes 534 345 453, and dividing those by V gives the
bigrams, also in order. At first a head is a word. When another word would not fit in 63 bits, a new
stage begins, whose heads are the entries of the longest n-grams counted so far. That takes a search
at every place, and a trigram seldom needs it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from foretype.ngram.level import NGramTable
from foretype.support.arrays import (
    Ints,
    blocks,
    count_ids,
    distinct,
    fill,
    in_parallel,
    narrowest,
    return_freed_memory,
    runs,
    sort,
)
from foretype.text.vocabulary import START_ID

_KEY_BITS = 63
_BLOCK = 1 << 16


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

        def pairs(block: slice) -> Ints:
            return occurrences[block].astype(np.int64) * radix + continuations[block]

        found = in_parallel(lambda block: distinct(pairs(block)), blocks(len(keys), _BLOCK))
        count_pairs = distinct(np.concatenate([*found, [0]]))
        shift = len(count_pairs).bit_length()
        # Room must remain for the key of a missing context, which is only searched for.
        if not len(keys) or (int(keys[-1]) + vocab_size) << shift >= 1 << _KEY_BITS - 2:
            return cls(
                NGramTable(keys, vocab_size), narrowest(occurrences), narrowest(continuations)
            )
        fill(keys, lambda at: keys[at] << shift | count_pairs.searchsorted(pairs(at)), _BLOCK)
        return cls(NGramTable(keys, vocab_size, shift), count_pairs // radix, count_pairs % radix)


def count_ngrams(ids: Ints, vocab_size: int, order: int) -> list[OrderCounts]:
    """Counts for orders 1 to `order`. `ids` are whole sentences, and all are below `vocab_size`."""
    tables, occurrences = _occurrences(ids, vocab_size, order)
    counted: list[OrderCounts] = []
    suffixes = None
    for table, longer in pairwise(tables):
        if counted:
            suffixes = _suffix_entries(table, counted[-1].table, suffixes)
        return_freed_memory()
        counts = occurrences.pop(0)
        continuations = _continuations(table, longer, suffixes, counts)
        counted.append(OrderCounts.pack(table.keys, vocab_size, counts, continuations))
    return [*counted, OrderCounts.pack(tables[-1].keys, vocab_size, occurrences[0], occurrences[0])]


def _occurrences(ids: Ints, vocab_size: int, order: int) -> tuple[list[NGramTable], list[Ints]]:
    """For each order, its n-grams and how often each occurs."""
    tables = [NGramTable(np.arange(vocab_size), vocab_size)]
    occurrences = [count_ids(ids, vocab_size)]
    occurrences[0][START_ID] = 0
    while (known := len(tables)) < order:
        words = order - known
        while (len(tables[-1]) + 1) * vocab_size**words >= 1 << _KEY_BITS:
            words -= 1
        return_freed_memory()
        codes = sort(_window_codes(ids, tables, words))
        for unused in reversed(range(words)):
            table, counts = _next_order(codes, vocab_size**unused, tables[known - 1 :])
            tables.append(table)
            occurrences.append(counts)
    return tables, occurrences


def _window_codes(ids: Ints, tables: Sequence[NGramTable], words: int) -> Ints:
    """For each place, the entry of the last table that starts there, and some more words."""
    length = len(tables) + words

    def compute(block: slice) -> Ints:
        # Like any window that runs into the next sentence, one that runs off the end meets <s>.
        text = np.pad(ids[block.start : block.stop + length], (0, length), constant_values=START_ID)
        first, *columns = (text[place:][: block.stop - block.start] for place in range(length))
        codes: Ints = first.astype(np.int64)
        for table in tables[1:]:
            codes = table.find(codes, columns.pop(0))
        for column in columns:
            codes *= tables[0].vocab_size
            codes += column
        return codes

    return fill(np.empty(len(ids), np.int64), compute, _block_size(tables[-1]))


def _next_order(codes: Ints, unit: int, stage: Sequence[NGramTable]) -> tuple[NGramTable, Ints]:
    """A stage's next table, and its counts, from the ascending n-grams `codes // unit`.

    The stage's first table is the one whose entries are the heads.
    """
    vocab_size = stage[0].vocab_size

    def read(block: slice) -> tuple[Ints, Ints]:
        ngrams, counts = runs(codes[block] // unit)
        shorter, words = _digits(ngrams, vocab_size, 2)
        shorter, followers = runs(shorter)
        contexts, *columns = _digits(shorter, vocab_size, len(stage))
        for table, column in zip(stage[1:], columns, strict=True):
            contexts = table.find(contexts, column, ascending=True)
        contexts = contexts.repeat(followers)
        in_sentence = (contexts < len(stage[-1])) & (words != START_ID)
        return (contexts * vocab_size + words)[in_sentence], counts[in_sentence]

    # No block may cut an n-gram's run in two.
    edges = sorted({*codes.searchsorted(codes[::_BLOCK] // unit * unit).tolist(), len(codes)})
    # There is room for every n-gram to be new, but what stays untouched takes no memory. A stage's
    # last table is written over the codes, which are read faster than it grows.
    keys = codes if unit == 1 else np.empty_like(codes)
    counts, size = np.empty(len(codes), np.int32), 0
    for new_keys, new_counts in in_parallel(read, map(slice, edges, edges[1:])):
        place = slice(size, size := size + len(new_keys))
        keys[place], counts[place] = new_keys, new_counts
    keys.resize(size, refcheck=False)
    return NGramTable(keys, vocab_size), narrowest(counts[:size])


def _continuations(
    table: NGramTable, longer: NGramTable, suffixes: Ints | None, occurrences: Ints
) -> Ints:
    """For each entry, how many `longer` ones end in it. Sorting those is quicker than searching."""

    def without_first(block: slice) -> Ints:
        contexts = 0 if suffixes is None else suffixes.take(longer.contexts(block))
        return contexts * np.int64(table.vocab_size) + longer.words(block)

    def count(block: slice) -> Ints:
        starts = keys.searchsorted(table.keys[block.start : block.stop + 1])
        counts = np.diff(starts, append=len(keys))[: block.stop - block.start]
        # Only an n-gram that begins with <s> has nothing before it.
        return np.where(counts, counts, occurrences[block])

    keys = sort(fill(np.empty(len(longer), np.int64), without_first, _BLOCK))
    return fill(np.empty_like(occurrences), count, _BLOCK)


def _digits(codes: Ints, base: int, length: int) -> list[Ints]:
    """The last `length` − 1 digits of each code, after all that stands before them."""
    columns = [codes]
    for _ in range(length - 1):
        heads = columns[0] // base
        columns[:1] = heads, columns[0] - heads * base
    return columns


def _block_size(searched: NGramTable) -> int:
    # Sorted searches are fast while they land close together, so blocks grow with the table.
    return max(_BLOCK, len(searched) // 32)


def all_suffix_entries(tables: Sequence[NGramTable]) -> Iterator[Ints]:
    """For orders 2 and up, the entry one order down of each n-gram without its first token."""
    suffixes = None
    for shorter, table in pairwise(tables):
        yield (suffixes := _suffix_entries(table, shorter, suffixes))


def _suffix_entries(table: NGramTable, shorter: NGramTable, shorter_suffixes: Ints | None) -> Ints:
    def compute(block: slice) -> Ints:
        if shorter_suffixes is None:
            return table.words(block)
        return shorter.find(shorter_suffixes[table.contexts(block)], table.words(block))

    return fill(np.empty(len(table), np.int32), compute, _block_size(shorter))


def spell(tables: Sequence[NGramTable], entries: Ints) -> Ints:
    """The ids of entries of the last table, one n-gram a row."""
    columns = []
    for table in reversed(tables):
        columns.append(table.words(entries))
        entries = table.contexts(entries)
    return np.column_stack(columns[::-1])
