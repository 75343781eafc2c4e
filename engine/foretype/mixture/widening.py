"""Lets a model with a vocabulary of its own be a part of a mixture."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from foretype.arrays import Floats, Ints
from foretype.component import Chances, Component, History
from foretype.forecast import Distribution, Spread
from foretype.lexicon import UNKNOWN_ID, Lexicon
from foretype.model import Model

if TYPE_CHECKING:
    from foretype.findings import Part, Step


@dataclass(eq=False)
class Widened(Component):
    """A model, seen through a larger vocabulary. The words that it lacks get no probability."""

    model: Model
    places: Ints  # where each of its ids stands in the larger vocabulary; ascending
    size: int

    @classmethod
    def to(cls, lexicon: Lexicon, model: Model) -> Widened:
        return cls(model, lexicon.find_all(model.lexicon.tokens).astype(np.intp), lexicon.size)

    def __post_init__(self) -> None:
        self.name = self.model.name

    @property
    def reach(self) -> int:
        return self.model.reach

    @cached_property
    def _own_ids(self) -> Ints:
        own = np.full(self.size + 1, UNKNOWN_ID, np.int32)
        own[self.places] = np.arange(len(self.places))
        return own

    def narrow(self, ids: History) -> Ints:
        return self._own_ids.take(np.asarray(ids, np.intp), mode="clip")

    def chances(self, ids: Ints) -> Chances:
        own = self.narrow(ids)
        probs, orders, evidence, _ = self.model.with_fallback.chances(own)
        probs[(own == UNKNOWN_ID) & (ids != UNKNOWN_ID)] = 0
        return Chances(probs, orders, evidence)

    def forecast(self, history: History) -> Distribution:
        return _WidenedDistribution(
            self, self.model.with_fallback.forecast(self.narrow(history[-self.reach - 1 :]))
        )

    def options(self, ids: Sequence[int], backward: bool) -> Iterator[tuple[Ints, Floats]]:
        own = self.narrow(ids).tolist()
        if not (backward and own[0] == UNKNOWN_ID):  # it has no way back from a word it lacks
            for words, weights in self.model.options(own, backward):
                yield self.places.take(words), weights

    def breakdown(self, ids: Ints) -> tuple[list[Step], list[Part]]:
        own = self.narrow(ids)
        lacking = own[-1] == UNKNOWN_ID != ids[-1]
        return ([], []) if lacking else self.model.with_fallback.breakdown(own)

    def state(self) -> dict[str, Any]:
        return {"kind": "widened", "model": self.model.state(), "places": self.places}


@dataclass
class _WidenedDistribution(Distribution):
    part: Widened
    inner: Distribution

    def __post_init__(self) -> None:
        self.evidence = self.inner.evidence

    def add_to(self, spread: Spread, weight: float) -> None:
        words = spread.words
        low, high = self.part.places.searchsorted((words.start, words.stop)).tolist()
        own = self.inner.spread(range(low, high))
        places = self.part.places[low:high] - words.start
        spread.add_at(places, own.probs() * weight, 1)
        orders = own.orders()
        for order in range(2, int(orders.max(initial=1)) + 1):
            found = places[orders == order]
            spread.add_at(found, np.zeros(len(found)), order)
