"""Finds the words that a prefix would match, but for one slip of the finger."""

from collections.abc import Iterable
from functools import lru_cache
from string import ascii_lowercase

import numpy as np

from foretype.lexicon import Lexicon, fold

_LONGEST = 20  # bytes of a prefix


def meant_by(typed: str) -> set[str]:
    """A letter swapped with its neighbour, or added, dropped or mistaken after the first."""
    if len(typed.encode()) >= _LONGEST:
        return set()
    letters = {*ascii_lowercase, *typed}
    meant = {typed[1::-1] + typed[2:]}
    for place in range(1, len(typed)):
        head, tail, rest = typed[:place], typed[place:], typed[place + 1 :]
        meant.update([head + rest, head + rest[:1] + tail[0] + rest[1:]])
        meant.update([head + letter + ending for letter in letters for ending in (tail, rest)])
    return meant - {typed, typed[:-1]}


class Spellings:
    """`Lexicon.span` for hundreds of prefixes at once."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._with_initial = lru_cache(maxsize=256)(self._index)

    def _index(self, initial: str) -> tuple[int, np.ndarray]:
        span = self._lexicon.span(initial)
        tokens = self._lexicon.tokens[span.start : span.stop]
        folded = [fold(token).encode(errors="replace") for token in tokens]
        return span.start, np.array(folded, f"S{_LONGEST + 8}")

    def spans(self, prefixes: Iterable[str]) -> list[range]:
        """The ranges of ids that are not empty."""
        by_initial: dict[str, list[bytes]] = {}
        for prefix in sorted(prefixes):
            by_initial.setdefault(prefix[0], []).append(prefix.encode())
        found = []
        for initial, encoded in by_initial.items():
            first, spellings = self._with_initial(initial)
            starts = np.array(encoded, spellings.dtype)
            lows = spellings.searchsorted(starts)
            highs = spellings.searchsorted(np.strings.add(starts, b"\xff").astype(starts.dtype))
            for low, high in zip(
                lows[lows < highs].tolist(), highs[lows < highs].tolist(), strict=True
            ):
                found.append(range(first + low, first + high))
        return found
