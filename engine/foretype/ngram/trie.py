"""One level of the trie: the n-grams of one order, as a single sorted array."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foretype.support.arrays import Flags, Ints, look_up


@dataclass(frozen=True)
class NGramTable:
    """Each entry is `(context × vocab_size + word) << shift | count_row`.

    A context is an entry's number in the table one order down, so a key's size does not grow
    with the order. The count row points into the small arrays of counts, in which all n-grams
    with equal counts share a row. With a `shift` of 0, every entry has a row of its own.
    docs/architecture.md follows one trigram through these arrays.
    """

    keys: Ints
    vocab_size: int
    shift: int = 0

    def __len__(self) -> int:
        return len(self.keys)

    def find(self, contexts: Ints, words: Ints, ascending: bool = False) -> Ints:
        """The number of each entry; `len(self)` stands for none. Say if the pairs are in order."""
        wanted = np.multiply(contexts, self.vocab_size, dtype=np.int64) + words
        return self._search(wanted) if ascending else look_up(self._search, wanted)

    def _search(self, wanted: Ints) -> Ints:
        places = self.keys.searchsorted(wanted << self.shift)
        if len(self):
            places[self.keys.take(places, mode="clip") >> self.shift != wanted] = len(self)
        return places

    def find_one(self, context: int, word: int) -> int:
        wanted, none = context * self.vocab_size + word, len(self)
        place = int(self.keys.searchsorted(wanted << self.shift))
        return place if place < none and self.keys.item(place) >> self.shift == wanted else none

    def bounds(self, contexts: Any) -> tuple[Any, Any]:
        """Where the entries after each context start and end."""
        step, search = self.vocab_size << self.shift, self.keys.searchsorted
        return search(contexts * step), search((contexts + 1) * step)

    def after(self, context: int, words: range) -> slice:
        """The entries that follow one context with a word in a range."""
        first = context * self.vocab_size
        edges = (first + words.start) << self.shift, (first + words.stop) << self.shift
        return slice(*self.keys.searchsorted(edges).tolist())

    def contexts(self, entries: Ints | slice = slice(None)) -> Ints:
        return self.keys[entries] // (self.vocab_size << self.shift)

    def words(self, entries: Ints | slice = slice(None)) -> Ints:
        keys = self.keys[entries] >> self.shift
        # NumPy vectorises `//` by a constant, but not `%`.
        keys -= keys // self.vocab_size * self.vocab_size
        return keys

    def count_rows(self, entries: Ints | slice = slice(None)) -> Ints:
        if self.shift:
            return self.keys[entries] & ((1 << self.shift) - 1)
        return np.arange(*entries.indices(len(self))) if isinstance(entries, slice) else entries

    def subset(self, live: Flags, numbers: Ints | None) -> "NGramTable":
        """Only the `live` entries. `numbers` has each context's new place, if any were dropped."""
        keys = self.keys[live]
        if numbers is not None:
            contexts = self.contexts()[live]
            keys -= (contexts - numbers[contexts]) * (self.vocab_size << self.shift)
        return replace(self, keys=keys)

    def state(self) -> dict[str, Any]:
        return {"keys": self.keys, "width": self.vocab_size, "shift": self.shift}

    @classmethod
    def restore(cls, state: dict[str, Any]) -> "NGramTable":
        return cls(state["keys"], state["width"], state["shift"])
