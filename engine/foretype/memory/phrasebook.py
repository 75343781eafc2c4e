"""Offers the user's stock phrases whole, once the text has begun one."""

import heapq
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from foretype.memory.memory import Memory
from foretype.memory.phrases import MOST_WORDS
from foretype.text.cursor import Cursor

_CONSIDERED = 8  # of the phrases that begin alike, the commonest
_FIRST_WORDS = re.compile(rf"(?:\s*\S+){{1,{MOST_WORDS}}}")


def _key(text: str) -> str:
    """Of the same length, so that a place in one is a place in the other."""
    lowered = text.lower().replace("’", "'")
    return lowered if len(lowered) == len(text) else text


class PhraseBook:
    """Holds the phrases of one or more memories in RAM, so that no key waits for the disk."""

    def __init__(self) -> None:
        self._read: dict[Memory, dict[str, int]] = {}
        self._uses: Counter[str] = Counter()
        self._sorted: list[tuple[str, str, int]] = []
        self._beginning = lru_cache(maxsize=256)(self._find)

    def read(self, memory: Memory) -> None:
        if (phrases := memory.phrases.all()) != self._read.get(memory):
            self._read[memory] = phrases
            self._uses = sum(map(Counter, self._read.values()), Counter[str]())
            self._sorted = sorted((_key(text), text, count) for text, count in self._uses.items())
            self._beginning.cache_clear()

    def uses(self, phrase: str) -> int:
        return self._uses[phrase]

    def _find(self, typed: str) -> list[tuple[str, int]]:
        """A phrase gives way to a longer one that it begins in more than half of its uses."""
        low = bisect_left(self._sorted, (typed,))
        high = bisect_left(self._sorted, (typed + "\U0010ffff",), low)
        found = heapq.nlargest(
            _CONSIDERED, self._sorted[low:high], key=lambda row: (row[2], len(row[1]))
        )
        return [
            (text, count)
            for _, text, count in found
            if len(text) > len(typed)
            and not any(other.startswith(text + "\n") and 2 * n > count for _, other, n in found)
        ]

    def endings(self, text: str, cursor: Cursor) -> Iterator[tuple[str, int, int]]:
        """For each phrase that the text may have begun: its rest, its uses, and where it began."""
        if not self._sorted or not cursor.whole:
            return
        start = cursor.tokens[0].start if cursor.tokens else cursor.start
        starts = [start]
        if text.endswith("\n", 0, start):  # the line above may have begun it
            starts.insert(0, text.rfind("\n", 0, max(start - 2, 0)) + 1)
        for begun in starts:
            typed = text[begun:].replace(" \n", "\n")
            done = len(typed) - len(cursor.prefix)
            for phrase, count in self._beginning(_key(typed)):
                if rest := _FIRST_WORDS.match(phrase, done):
                    yield rest[0], count, begun
