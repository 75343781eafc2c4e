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
from functools import reduce
from itertools import count, islice, pairwise

import numpy as np

from foretype.ngram.level import NGramTable
from foretype.ngram.smoothing import MAX_ORDER
from foretype.support.arrays import (
    Ints,
    blocks,
    count_ids,
    distinct,
    fill,
    in_parallel,
    narrowest,
    return_freed_memory,
    run_heads,
    sort,
)
from foretype.text.vocabulary import START_ID

# The tables that one sort has given, after the table whose entries were its heads.
Stage = list[NGramTable]

_KEY_BITS = 63
_BLOCK = 1 << 16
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

        found = in_parallel(lambda block: distinct(pairs(block)), blocks(len(keys), _BLOCK))
        count_pairs = distinct(np.concatenate([*found, [0]]))
        shift = len(count_pairs).bit_length()
        # Room must remain for the key of a missing context, which is only searched for.
        if not len(keys) or (int(keys[-1]) + vocab_size) << shift >= 1 << _KEY_BITS - 2:
            return cls(
                NGramTable(keys, vocab_size), narrowest(occurrences), narrowest(continuations)
            )
        small = count_pairs.searchsorted(np.add.outer(np.arange(_SMALL) * radix, np.arange(_SMALL)))

        def with_rows(block: slice) -> Ints:
            places = occurrences[block].astype(np.intp) * _SMALL + continuations[block]
            count_rows = small.take(places, mode="clip")
            # No n-gram has more continuations than occurrences.
            large = np.flatnonzero(occurrences[block] >= _SMALL)
            count_rows[large] = count_pairs.searchsorted(pairs(large + block.start))
            return keys[block] << shift | count_rows

        return cls(
            NGramTable(fill(keys, with_rows, _BLOCK), vocab_size, shift),
            count_pairs // radix,
            count_pairs % radix,
        )


def count_ngrams(ids: Ints, vocab_size: int, order: int) -> list[OrderCounts]:
    """Counts for orders 1 to `order`. `ids` are whole sentences, and all are below `vocab_size`."""
    tables, occurrences = _occurrences(ids, vocab_size, order)
    counted: list[OrderCounts] = []
    suffixes = None
    for table, longer in pairwise(tables):
        if counted:
            suffixes = suffix_entries(table, counted[-1].table, suffixes)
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
    stages: list[Stage] = []
    while len(tables) < order:
        words = order - len(tables)
        while (len(tables[-1]) + 1) * vocab_size**words >= 1 << _KEY_BITS:
            words -= 1
        return_freed_memory()
        codes = sort(_window_codes(ids, vocab_size, stages, words))
        stages.append(stage := [tables[-1]])
        for unused in reversed(range(words)):
            table, counts = _next_order(codes, vocab_size**unused, stage)
            stage.append(table)
            occurrences.append(counts)
        tables += stage[1:]
    return tables, occurrences


def _window_codes(ids: Ints, vocab_size: int, stages: Sequence[Stage], words: int) -> Ints:
    """For each place, the head that the earlier stages give it, and some more words."""

    def compute(block: slice) -> Ints:
        # Like any window that runs into the next sentence, one that runs off the end meets <s>.
        text = np.pad(
            ids[block.start : block.stop + MAX_ORDER], (0, MAX_ORDER), constant_values=START_ID
        )
        columns = (text[place:][: block.stop - block.start] for place in count())

        def extended(codes: Ints, words: int) -> Ints:
            for column in islice(columns, words):
                codes *= vocab_size
                codes += column
            return codes

        heads: Ints = next(columns).astype(np.int64)
        for stage, table in zip(stages, by_code, strict=True):
            heads = table.find(extended(heads, len(stage) - 2), next(columns))
        return extended(heads, words)

    by_code = [reduce(_keyed_by_code, stage[1:]) for stage in stages]
    size = _block_size(stages[-1][-1]) if stages else _BLOCK
    return fill(np.empty(len(ids), np.int64), compute, size)


def _keyed_by_code(shorter: NGramTable, table: NGramTable) -> NGramTable:
    """The table with each context's own key in place of its number, so one search finds a code."""

    def compute(block: slice) -> Ints:
        return shorter.keys.take(table.contexts(block)) * table.vocab_size + table.words(block)

    return NGramTable(fill(np.empty(len(table), np.int64), compute, _BLOCK), table.vocab_size)


def _next_order(codes: Ints, unit: int, stage: Stage) -> tuple[NGramTable, Ints]:
    """A stage's next table, and its counts, from the ascending n-grams `codes // unit`."""
    vocab_size = stage[0].vocab_size

    def read(block: slice) -> tuple[Ints, Ints]:
        ngrams, counts = _runs(codes[block] // unit)
        shorter, words = digits(ngrams, vocab_size, 2)
        shorter, followers = _runs(shorter)
        contexts, *columns = digits(shorter, vocab_size, len(stage))
        for table, column in zip(stage[1:], columns, strict=True):
            contexts = table.find(contexts, column, ascending=True)
        contexts = contexts.repeat(followers)
        in_sentence = (contexts < len(stage[-1])) & (words != START_ID)
        return (contexts * vocab_size + words)[in_sentence], counts[in_sentence]

    # There is room for every n-gram to be new, but what stays untouched takes no memory. A stage's
    # last table is written over the codes, which are read faster than it grows.
    keys = codes if unit == 1 else np.empty_like(codes)
    counts, size = np.empty(len(codes), np.int32), 0
    for new_keys, new_counts in in_parallel(read, _whole_runs(codes, unit)):
        place = slice(size, size := size + len(new_keys))
        keys[place], counts[place] = new_keys, new_counts
    keys.resize(size, refcheck=False)
    return NGramTable(keys, vocab_size), narrowest(counts[:size])


def _continuations(
    table: NGramTable, longer: NGramTable, suffixes: Ints | None, occurrences: Ints
) -> Ints:
    """For each entry of `table`, how many entries of `longer` end in it."""

    def without_first(block: slice) -> Ints:
        if suffixes is None:
            return longer.words(block)
        contexts = suffixes.take(longer.contexts(block)).astype(np.int64)
        return contexts * table.vocab_size + longer.words(block)

    def store(block: slice) -> None:
        found, counts = _runs(keys[block])
        low, high = table.keys.searchsorted(found[[0, -1]])
        continuations[low:][table.keys[low:high].searchsorted(found)] = counts

    keys = sort(fill(np.empty(len(longer), np.int64), without_first, _BLOCK))
    continuations = occurrences.copy()  # for an n-gram that begins with <s>, which ends none
    list(in_parallel(store, _whole_runs(keys, 1)))
    return continuations


def _whole_runs(ascending: Ints, unit: int) -> list[slice]:
    """Blocks that cut no run of equal values of `ascending // unit`."""
    edges = {*ascending.searchsorted(ascending[::_BLOCK] // unit * unit).tolist(), len(ascending)}
    return [slice(start, stop) for start, stop in pairwise(sorted(edges))]


def _runs(ascending: Ints) -> tuple[Ints, Ints]:
    starts = np.flatnonzero(run_heads(ascending))
    return ascending.take(starts), np.diff(starts, append=len(ascending))


def digits(codes: Ints, base: int, length: int) -> list[Ints]:
    """The last `length` − 1 digits of each code, after all that stands before them."""
    columns = [codes]
    for _ in range(length - 1):
        heads = columns[0] // base
        columns[:1] = heads, columns[0] - heads * base
    return columns


def _block_size(searched: NGramTable) -> int:
    # Sorted searches are fast while they land close together, so blocks grow with the table.
    return max(_BLOCK, len(searched) // 32)


def suffix_entries(table: NGramTable, shorter: NGramTable, shorter_suffixes: Ints | None) -> Ints:
    """For each entry, the entry in `shorter` of the same n-gram without its first token."""

    def compute(block: slice) -> Ints:
        if shorter_suffixes is None:
            return table.words(block)
        return shorter.find(shorter_suffixes[table.contexts(block)], table.words(block))

    return fill(np.empty(len(table), np.int32), compute, _block_size(shorter))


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
