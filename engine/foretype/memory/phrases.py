"""Stock phrases: finding a sentence or a sign-off that may become one, and offering it whole."""

import heapq
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from foretype.text.cursor import Cursor
from foretype.text.language import straight

STOCK_USES = 3  # that a phrase needs before its text is stored
_MOST_WORDS = 12  # of one suggestion; a longer sentence is offered in parts
_LONGEST = 300  # characters
_LONGEST_FORMULA = 5  # sentences; a longer stretch of known ones is text that was learned before
_CONSIDERED = 8  # of the phrases that begin alike, the commonest
_UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029]")
_FIRST_WORDS = re.compile(rf"(?:\s*\S+){{1,{_MOST_WORDS}}}")


class WrittenSentence(NamedTuple):
    tokens: tuple[str, ...]  # as written, with a placeholder for each secret
    text: str  # as written; empty if it holds a secret
    line_ends: int  # between the sentence before and this one


def phrases_in(sentences: Iterable[WrittenSentence]) -> Iterator[str]:
    """What may become a phrase: `Thanks,⏎Ann Lee` gives itself and `Ann Lee`, but no lone word."""
    runs: list[str] = []  # those that end with the latest sentence
    for _, text, line_ends in sentences:
        if not text or len(text) > _LONGEST or _UNPRINTABLE.search(text):
            runs = []
            continue
        # A blank line ends a phrase, unless a comma leads over it.
        joins = runs and (line_ends == 1 or (line_ends == 2 and runs[0].endswith(",")))
        longer = [run + "\n" * line_ends + text for run in runs] if joins else []
        runs = [run for run in longer if len(run.split()) <= _MOST_WORDS]
        yield from runs
        runs.append(text)
        if " " in text:
            yield text


def written_anew(known: Sequence[bool]) -> list[bool]:
    """Which sentences of a text are a new use, given which of them were learned before.

    A few known sentences beside a new one are the greeting or the sign-off of a new mail.
    """
    anew: list[bool] = []
    for is_known, run in groupby(known):
        length = len(list(run))
        anew += [not is_known or length <= min(_LONGEST_FORMULA, len(known) - 1)] * length
    return anew


class PhraseBook:
    """Holds the stock phrases in RAM, so that no key waits for the disk."""

    def __init__(self, uses: Mapping[str, int]) -> None:
        self._uses = uses
        self._sorted = sorted((_key(text), text, count) for text, count in uses.items())
        self._beginning = lru_cache(maxsize=256)(self._find)

    def uses(self, phrase: str) -> int:
        return self._uses.get(phrase, 0)

    def _find(self, typed: str) -> list[tuple[str, int]]:
        """The commonest phrases that begin so, less those that a longer one mostly continues."""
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
        start = cursor.opening
        starts = [start]
        if text.endswith("\n", 0, start):  # the line above may have begun it
            starts.insert(0, text.rfind("\n", 0, max(start - 2, 0)) + 1)
        for begun in starts:
            typed = text[begun:].replace(" \n", "\n")
            done = len(typed) - len(cursor.prefix)
            for phrase, count in self._beginning(_key(typed)):
                if rest := _FIRST_WORDS.match(phrase, done):
                    yield rest[0], count, begun


def _key(text: str) -> str:
    """The text in lower case and of the same length, so that places in the two agree."""
    lowered = straight(text.lower())
    return lowered if len(lowered) == len(text) else text
