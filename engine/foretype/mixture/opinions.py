"""Asks every part of a mixture about a stream."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foretype.arrays import Flags, Floats, Ints
from foretype.component import Component
from foretype.lexicon import known
from foretype.mixture.caches import EMPTY


@dataclass(frozen=True)
class Opinions:
    """What each part says about each position of a stream: a row a part, a column a position."""

    probs: Floats
    orders: Ints
    evidence: Floats
    silent: Flags
    novel: Floats

    @classmethod
    def of(cls, parts: Sequence[Component], ids: Ints, size: int, start: int = 0) -> Opinions:
        """From position `start` on, over a vocabulary of `size`."""
        skipped = max(start - max(part.reach for part in parts), 0)
        ids, start = ids[skipped:], start - skipped
        narrow = known(ids, size)
        new = ids[start:] >= size
        shape = len(parts), len(new)
        probs, novel, silent = np.empty(shape), np.zeros(shape), np.zeros(shape, bool)
        orders, evidence = np.empty(shape, np.uint8), []
        for row, part in enumerate(parts):
            chances = part.chances_from(ids if part.takes_new_words else narrow, start)
            probs[row], orders[row], novel[row] = chances.prob, chances.order, chances.novel
            evidence += chances.evidence
            if part.can_be_silent:
                silent[row] = chances.evidence[0] < EMPTY
            if not part.takes_new_words:
                novel[row, new], probs[row, new], orders[row, new] = probs[row, new], 0, 1
        return cls(
            probs, orders, np.array(evidence).reshape(len(evidence), len(new)), silent, novel
        )
