"""One order's n-grams, as a single sorted array."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from foretype.arrays import Ints, look_up


@dataclass(frozen=True)
class Table:
    """Each entry is `(context × width + word) << shift | slot`.

    A context is an entry's number in the table one order down, so a key's size does not grow
    with the order. The slot picks a row of the small arrays that hold counts and weights, which
    most n-grams share. With a `shift` of 0, every entry has its own row.
    """

    keys: Ints
    width: int
    shift: int = 0

    def __len__(self) -> int:
        return len(self.keys)

    def find(self, contexts: Ints, words: Ints, ascending: bool = False) -> Ints:
        """The number of each entry; `len(self)` stands for none. Say if the pairs are in order."""
        wanted = np.multiply(contexts, self.width, dtype=np.int64) + words
        return self._search(wanted) if ascending else look_up(self._search, wanted)

    def _search(self, wanted: Ints) -> Ints:
        places = self.keys.searchsorted(wanted << self.shift)
        if len(self):
            places[self.keys.take(places, mode="clip") >> self.shift != wanted] = len(self)
        return places

    def find_one(self, context: int, word: int) -> int:
        entries = self.after(context, range(word, word + 1))
        return int(entries.start) if entries.start < entries.stop else len(self)

    def bounds(self, contexts: Any) -> tuple[Any, Any]:
        """Where the entries after each context start and end."""
        step = self.width << self.shift
        return self.keys.searchsorted(contexts * step), self.keys.searchsorted(
            (contexts + 1) * step
        )

    def after(self, context: int, words: range) -> slice:
        """The entries that follow one context with a word in a range."""
        first = context * self.width
        edges = (first + words.start) << self.shift, (first + words.stop) << self.shift
        return slice(*self.keys.searchsorted(edges).tolist())

    def contexts(self, entries: Ints | slice = slice(None)) -> Ints:
        return self.keys[entries] // (self.width << self.shift)

    def words(self, entries: Ints | slice = slice(None)) -> Ints:
        keys = self.keys[entries] >> self.shift
        keys -= keys // self.width * self.width  # NumPy vectorises `//` by a constant, but not `%`
        return keys

    def slots(self, entries: Ints | slice = slice(None)) -> Ints:
        if self.shift:
            return self.keys[entries] & ((1 << self.shift) - 1)
        return np.arange(*entries.indices(len(self))) if isinstance(entries, slice) else entries
