"""Exceptions by context. Each table holds only what the shorter contexts before it get wrong."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from foretype.support.arrays import Floats, Ints, group, run_heads


class Exceptions:
    """A value for each of some contexts, which are known by ascending 63-bit hashes."""

    def __init__(self, keys: Ints, values: Ints) -> None:
        self.keys, self.values = keys, values

    @classmethod
    def of(cls, keys: Ints, values: Ints) -> "Exceptions":
        """Where a key is repeated, its first value holds."""
        keys, places = np.unique(keys, return_index=True)
        return cls(keys, values[places].astype(np.int32))

    def get(self, key: int) -> int | None:
        place = bisect_left(self._listed, key)
        found = place < len(self._listed) and self._listed[place] == key
        return int(self.values[place]) if found else None

    @cached_property
    def _listed(self) -> Sequence[int]:
        return self.keys.astype(np.int64).data

    def correct(self, keys: Ints, values: Ints) -> None:
        """Overwrites the values of those keys that have an exception."""
        if len(self.keys):
            likely = _probably_among(keys, self.keys)
            places = self.keys.searchsorted(keys[likely])
            found = self.keys.take(places, mode="clip") == keys[likely]
            values[likely[found]] = self.values[places[found]]


def outvoted(keys: Ints, actual: Ints, expected: Ints, votes: Floats, least: int = 1) -> Ints:
    """A position for each context in which another value gets more votes than the expected one.

    That value needs `least` votes, and it is the `actual` one at the position.
    """
    disputed = _probably_among(keys, keys[actual != expected])
    contexts = group(keys[disputed])[1]
    wrong = actual[disputed] != expected[disputed]
    for_expected = np.bincount(contexts, votes[disputed] * ~wrong)
    places, contexts = disputed[wrong], contexts[wrong]
    rivals, member = group(contexts << 31 | actual[places])
    for_rival = np.bincount(member, votes[places])
    ranked = np.lexsort((-for_rival, contexts[rivals]))
    leading = ranked[run_heads(contexts[rivals[ranked]])]
    wins = (for_rival[leading] > for_expected[contexts[rivals[leading]]]) & (
        for_rival[leading] >= least
    )
    winners: Ints = places[rivals[leading[wins]]]
    return winners


def _probably_among(keys: Ints, wanted: Ints) -> Ints:
    """The places of the wanted keys and of a few others: a bit table spares most searches."""
    mask = (16 << len(wanted).bit_length()) - 1
    present = np.zeros(mask + 1, bool)
    present[wanted & mask] = True
    return present.take(keys & mask).nonzero()[0]
