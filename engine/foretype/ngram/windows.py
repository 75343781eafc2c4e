"""The distinct n-grams of a text to be scored, in the order in which the trie holds them.

Where an n-gram fits in one number, a single sort both finds the repeats and orders the searches.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from foretype.support.arrays import BLOCK, Flags, Floats, Ints, blocks, fill, tally
from foretype.text.vocabulary import START_ID, sentence_blocks

_AT_ONCE = 1 << 25  # tokens


class Windows(NamedTuple):
    codes: Ints  # the n-gram's ids as digits to base `vocab_size`, then one bit for its mark
    counts: Ints
    order: int
    vocab_size: int
    done: float  # the fraction of the text up to here

    def unpack(self) -> tuple[list[Ints], Flags, Floats]:
        """A column of ids for each place, the marks, and how often each n-gram is predicted."""
        columns: list[Ints] = [self.codes >> 1]
        for _ in range(self.order - 1):
            heads = columns[0] // self.vocab_size
            columns[:1] = heads, columns[0] - heads * self.vocab_size
        return columns, (self.codes & 1).astype(bool), self.counts * (columns[-1] != START_ID) * 1.0


def distinct_windows(
    ids: Ints, marks: Flags, order: int, vocab_size: int
) -> Iterator[Windows] | None:
    """None if an n-gram is too wide for 63 bits."""

    def find() -> Iterator[Windows]:
        for part in sentence_blocks(ids, _AT_ONCE):
            codes, counts = tally(_codes(ids[part], marks[part], order, vocab_size))
            for block in blocks(len(codes), min(BLOCK // 2, len(codes) // 2 + 4096)):
                done = part.start + (part.stop - part.start) * block.stop / len(codes)
                yield Windows(codes[block], counts[block], order, vocab_size, done / len(ids))

    return find() if 2 * vocab_size**order < 2**63 else None


def _codes(ids: Ints, marks: Flags, order: int, vocab_size: int) -> Ints:
    """Of the n-gram that ends at each position, padded with `<s>`."""
    padded = np.concatenate([np.full(order - 1, START_ID, ids.dtype), ids])

    def compute(block: slice) -> Ints:
        columns = [ids[block]]
        for back in range(1, order):
            columns.append(padded[order - 1 - back :][block].copy())
            columns[-1][columns[-2] == START_ID] = START_ID
        codes = columns.pop().astype(np.int64)
        while columns:
            codes *= vocab_size
            codes += columns.pop()
        codes <<= 1
        codes |= marks[block]
        return codes

    return fill(np.empty(len(ids), np.int64), compute, BLOCK // 16)
