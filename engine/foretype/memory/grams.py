"""Counts of words, pairs and triples on their way to the memory."""

from collections.abc import Container, Iterable
from typing import NamedTuple

import numpy as np

from foretype.support.arrays import Flags, Ints
from foretype.text.tokenizers.base import END, START

# The tokens that every `Grams` begins with. The first fills the place of a missing one.
FIXED = ["", START, END]
_START = FIXED.index(START)


def summed(columns: list[Ints], weights: Ints) -> Ints:
    """The different rows in ascending order, each followed by the sum of its weights."""
    keys = np.zeros(len(weights), np.int64)
    for column in columns:
        width = int(column.max(initial=0)) + 1
        if int(keys.max(initial=0)) * width > 2**62:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * width + column
    order = keys.argsort()
    heads = np.flatnonzero(np.diff(keys[order], prepend=-1))
    sums = np.add.reduceat(weights[order], heads)
    return np.column_stack([*(column[order[heads]] for column in columns), sums])


class Grams(NamedTuple):
    """A row is three places in `tokens` and a count. A pair has one 0 first, and a word two."""

    tokens: list[str]
    rows: Ints

    @classmethod
    def of(cls, tokens: list[str], stream: Ints) -> "Grams":
        """`stream` has places in `tokens`, with both markers around each sentence."""
        ends = np.flatnonzero(stream != _START)
        word, second, none = stream[ends], stream[ends - 1], np.zeros_like(ends)
        inner = second != _START
        firsts = np.concatenate([none, none, stream[ends[inner] - 2]])
        seconds = np.concatenate([none, second, second[inner]])
        words = np.concatenate([word, word, word[inner]])
        return cls(tokens, summed([firsts, seconds, words], np.ones_like(words)))

    def words(self) -> dict[str, int]:
        single = self.rows[self.rows[:, 1] == 0]
        rows = summed([single[:, 2]], single[:, 3]).tolist()
        return {self.tokens[word]: count for word, count in rows}

    def runs(self) -> Iterable[list[str]]:
        """The tokens of each row."""
        return ([self.tokens[each] for each in row if each] for row in self.rows[:, :3].tolist())

    def holding(self, tokens: Container[str]) -> Flags:
        """Which rows have one of these."""
        first, second, word = np.array([each in tokens for each in self.tokens])[self.rows.T[:3]]
        found: Flags = first | second | word
        return found

    def where(self, wanted: Flags) -> "Grams":
        return Grams(self.tokens, self.rows[wanted])

    def plus(self, other: "Grams") -> "Grams":
        """This one's tokens keep their places, and those that `other` uses are added."""
        if not len(other.rows):
            return self
        places = {token: place for place, token in enumerate(self.tokens)}
        used, moved = np.unique(other.rows[:, :3]), np.zeros(len(other.tokens), np.intp)
        moved[used] = [places.setdefault(other.tokens[each], len(places)) for each in used.tolist()]
        rows = np.column_stack([moved[other.rows[:, :3]], other.rows[:, 3]])
        return Grams(list(places), np.concatenate([self.rows, rows]))


NO_GRAMS = Grams(FIXED, np.zeros((0, 4), np.intp))
