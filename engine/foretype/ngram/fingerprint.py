"""Enough of the training text to recognise it in a test set or in a sampled sentence."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from foretype.support.arrays import Flags, Ints, distinct, in_parallel, look_up
from foretype.text.vocabulary import END_ID, START_ID, sentence_blocks

_ODD = np.uint64(0x9E3779B97F4A7C15)
_WINDOW_BUDGET = 500_000
_SPARSEST = 16  # in a large text, one window in this many is kept
# The lengths of the runs of tokens in the bit table, and its bits for each token of the text.
_RUNS_OF_SMALL_TEXT, _RUNS_OF_LARGE_TEXT = (np.arange(2, 9), 32), (np.array([4, 8]), 8)
_FEWEST_BITS = 1 << 14
_MOST_TOKENS_FOR_RUNS = 5_000_000  # beyond this, the table would add a fifth to the training time


@dataclass(frozen=True, eq=False, repr=False)
class Fingerprint:
    """Sorted 32-bit hashes of every sentence, and of the 8-token windows up to `ceiling`.

    A million sentences give one false match in 4,000.

    `runs` has a bit set for every run of tokens of the `lengths`, so a clear bit proves a run new.
    A model of format 1 lacks it, and so does one of a very large text.
    """

    sentences: Ints
    windows: Ints
    ceiling: int
    runs: Ints | None = None
    lengths: Ints | None = None

    @classmethod
    def of(cls, ids: Ints) -> "Fingerprint":
        ceiling = 0xFFFFFFFF // min(len(ids) // _WINDOW_BUDGET + 1, _SPARSEST)
        lengths, bits = _RUNS_OF_SMALL_TEXT if len(ids) < _WINDOW_BUDGET else _RUNS_OF_LARGE_TEXT
        with_runs = len(ids) <= _MOST_TOKENS_FOR_RUNS
        runs = np.zeros(max(bits * len(ids), _FEWEST_BITS) if with_runs else 0, bool)

        def hash_block(block: slice) -> tuple[Ints, Ints]:
            if with_runs:
                text = ids[block.start : block.stop + 24]  # a run may cross the end of a sentence
                for _, places in _run_places(text[_is_text(text)], lengths, len(runs)):
                    runs[places] = True
            sentences, windows, whole, _ = _hashes(ids[block])
            return sentences, windows.compress(whole & (windows <= ceiling))

        blocks = sentence_blocks(ids, 1 << 17)
        sentences, windows = (
            distinct(np.concatenate(each))
            for each in zip(*in_parallel(hash_block, blocks), strict=True)
        )
        if not with_runs:
            return cls(sentences, windows, ceiling)
        return cls(sentences, windows, ceiling, np.packbits(runs, bitorder="little"), lengths)

    def seen(self, ids: Ints) -> Flags:
        """Marks the sentences that were in the training text."""
        return _among(_sentence_hashes(ids)[0], self.sentences)

    def recited(self, ids: Ints) -> Flags:
        """Marks the sentences that stand in the training text, or most of whose windows do."""
        recited = self.seen(ids)
        if not recited.all():
            others = ids[
                (~recited).repeat(np.diff(np.flatnonzero(ids == START_ID), append=len(ids)))
            ]
            known, new = self._count_windows(others)
            recited[~recited] = (known > new) | (self.runs is not None and self.may_contain(others))
        return recited

    def may_contain(self, ids: Ints) -> Flags:
        """Marks the sentences that hold no run of tokens that is known to be new."""
        if self.runs is None or self.lengths is None:
            unproven: Flags = self._count_windows(ids)[1] == 0
            return unproven
        numbers, inside = (ids == START_ID).cumsum() - 1, _is_text(ids)
        owners, possible = numbers[inside], np.ones(numbers[-1] + 1, bool)
        for length, places in _run_places(ids[inside], self.lengths, 8 * len(self.runs)):
            new = self.runs.take(places >> 3) >> (places & 7) & 1 == 0
            first, last = owners[: len(places)], owners[length - 1 :]
            possible[first[new & (first == last)]] = False
        return possible

    def _count_windows(self, ids: Ints) -> tuple[Ints, Ints]:
        """How many of each sentence's sampled windows are known, and how many are new."""
        _, windows, whole, starts = _hashes(ids)
        sampled = np.flatnonzero(whole & (windows <= self.ceiling))
        owners = starts.searchsorted(sampled, "right") - 1
        found = _among(windows[sampled], self.windows)
        known, new = (np.bincount(owners[each], minlength=len(starts)) for each in (found, ~found))
        return known, new


def _is_text(ids: Ints) -> Flags:
    inside: Flags = (ids != START_ID) & (ids != END_ID)
    return inside


def _run_places(tokens: Ints, lengths: Ints, size: int) -> Iterator[tuple[int, Ints]]:
    """For each length, where in a table of this size the run that starts at each token falls."""
    hashes = tokens = tokens.astype(np.uint64) + np.uint64(1)
    for length in range(2, int(lengths[-1]) + 1):
        hashes = hashes[:-1] * _ODD
        hashes += tokens[length - 1 :]
        if length in lengths:
            places = hashes * _ODD >> np.uint64(32)
            places *= np.uint64(size)
            places >>= np.uint64(32)
            yield length, places.view(np.int64)


def _among(hashes: Ints, known: Ints) -> Flags:
    if not len(known):
        return np.zeros(len(hashes), bool)

    def search(wanted: Ints) -> Ints:
        return known.searchsorted(wanted.astype(known.dtype))

    found: Flags = known.take(look_up(search, hashes.astype(np.int64)), mode="clip") == hashes
    return found


def _double(hashes: Ints, length: int) -> Ints:
    """From the hashes of windows of one length, those of windows twice as long."""
    doubled = hashes * np.uint32(0x9E3779B1)
    doubled ^= doubled >> 15
    doubled[:-length] += hashes[length:]
    doubled *= np.uint32(0x85EBCA6B)
    doubled ^= doubled >> 13
    return doubled


def _sentence_hashes(ids: Ints) -> tuple[Ints, Ints, Ints]:
    starts = np.flatnonzero(ids == START_ID)
    pairs = _double(ids.astype(np.uint32), 1)
    places = np.arange(len(ids), dtype=np.uint32) - starts.astype(np.uint32).repeat(
        np.diff(starts, append=len(ids))
    )
    terms = pairs * (2 * places + 1) * (ids != END_ID)
    return np.add.reduceat(terms, starts, dtype=np.uint32), pairs, starts


def _hashes(ids: Ints) -> tuple[Ints, Ints, Flags, Ints]:
    """Each sentence's hash, the hash of the window at each place, the places whose window lies
    inside one sentence, and where the sentences start.
    """
    sentences, windows, starts = _sentence_hashes(ids)
    whole = ids != END_ID
    whole[-1] = False
    for length in (2, 4):
        windows = _double(windows, length)
    for length in (1, 2, 3):  # none of a window's first seven tokens may be </s>
        whole[:-length] &= whole[length:].copy()
    return sentences, windows, whole, starts
