"""Enough of the training text to recognise it in a test set or in a sampled sentence."""

from dataclasses import dataclass

import numpy as np

from foretype.support.arrays import Flags, Ints, distinct, in_parallel, look_up
from foretype.text.vocabulary import END_ID, START_ID, sentence_blocks

_WINDOW_BUDGET = 500_000
_SPARSEST = 16  # in a large text, one window in this many is kept


@dataclass(frozen=True)
class Fingerprint:
    """Sorted 32-bit hashes of every sentence, and of the 8-token windows up to `ceiling`."""

    sentences: Ints
    windows: Ints
    ceiling: int

    @classmethod
    def of(cls, ids: Ints) -> "Fingerprint":
        ceiling = 0xFFFFFFFF // min(len(ids) // _WINDOW_BUDGET + 1, _SPARSEST)

        def hash_block(block: slice) -> tuple[Ints, Ints]:
            sentences, windows, whole, _ = _hashes(ids[block])
            return sentences, windows.compress(whole & (windows <= ceiling))

        blocks = sentence_blocks(ids, 1 << 17)
        sentences, windows = zip(*in_parallel(hash_block, blocks), strict=True)
        return cls(distinct(np.concatenate(sentences)), distinct(np.concatenate(windows)), ceiling)

    def seen(self, ids: Ints) -> Flags:
        """Marks the sentences that were in the training text."""
        return _among(_sentence_hashes(ids)[0], self.sentences)

    def recited(self, ids: Ints) -> Flags:
        """Marks the sentences that were in the training text, or most of whose windows were."""
        sentences, windows, whole, starts = _hashes(ids)
        sampled = np.flatnonzero(whole & (windows <= self.ceiling))
        owners = starts.searchsorted(sampled, "right") - 1
        votes = 2 * _among(windows[sampled], self.windows) - 1
        return _among(sentences, self.sentences) | (np.bincount(owners, votes, len(starts)) > 0)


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
    """Hashes of the sentences and of the window at each place; whole windows; sentence starts."""
    sentences, windows, starts = _sentence_hashes(ids)
    whole = ids != END_ID
    whole[-1] = False
    for length in (2, 4):
        windows = _double(windows, length)
    for length in (1, 2, 3):  # none of a window's first seven tokens may be </s>
        whole[:-length] &= whole[length:].copy()
    return sentences, windows, whole, starts
