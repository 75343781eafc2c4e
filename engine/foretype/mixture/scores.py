"""Asks every part of a mixture about a stream."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from foretype.lm.base import Component
from foretype.mixture.caches import EMPTY
from foretype.support.arrays import Flags, Floats, Ints
from foretype.text.vocabulary import known


@dataclass(frozen=True)
class ComponentScores:
    """What each part says about each position of a stream: a row a part, a column a position."""

    probs: Floats
    orders: Ints
    features: Floats
    inactive: Flags
    unknown_prob: Floats

    @classmethod
    def of(
        cls, parts: Collection[Component], ids: Ints, size: int, start: int = 0
    ) -> ComponentScores:
        """From position `start` on, over a vocabulary of `size`."""
        skipped = max(start - max(part.context_length for part in parts), 0)
        ids, start = ids[skipped:], start - skipped
        narrow = known(ids, size)
        new = ids[start:] >= size
        shape = len(parts), len(new)
        probs, unknown_prob, inactive = np.empty(shape), np.zeros(shape), np.zeros(shape, bool)
        orders, features = np.empty(shape, np.uint8), []
        for row, part in enumerate(parts):
            scored = part.token_probs_from(ids if part.open_vocabulary else narrow, start)
            probs[row], orders[row] = scored.prob, scored.order
            unknown_prob[row] = scored.unknown_prob
            features += scored.features
            if part.can_be_inactive:
                inactive[row] = scored.features[0] < EMPTY
            if not part.open_vocabulary:
                unknown_prob[row, new], probs[row, new], orders[row, new] = probs[row, new], 0, 1
        stacked = np.array(features).reshape(len(features), len(new))
        return cls(probs, orders, stacked, inactive, unknown_prob)

    def at(self, positions: Flags) -> ComponentScores:
        return ComponentScores(*(rows[:, positions] for rows in vars(self).values()))

    @classmethod
    def joined(cls, streams: Collection[ComponentScores]) -> ComponentScores:
        return cls(*map(np.hstack, zip(*(vars(each).values() for each in streams), strict=True)))
