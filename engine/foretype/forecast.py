"""The distribution of the next token, kept as a sum of terms until a range of it is needed."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from foretype.arrays import Floats, Ints

if TYPE_CHECKING:
    from foretype.level import Level


class Spread:
    """Collects the terms of a distribution over a range of ids. Places count from its start."""

    def __init__(self, words: range) -> None:
        self.words = words
        self._vectors: dict[int, tuple[Floats, float]] = {}
        self._listed: list[tuple[int, Ints, Floats]] = []

    def add_everywhere(self, vector: Floats, weight: float) -> None:
        """A term for each id from 0. Parts that share a vector share one pass over it."""
        _, so_far = self._vectors.get(id(vector), (vector, 0.0))
        self._vectors[id(vector)] = vector, so_far + weight

    def add_at(self, places: Ints, probs: Floats, order: int) -> None:
        """Terms for a few places, which an n-gram of this order led to."""
        if len(places):
            self._listed.append((order, places, probs))

    def probs(self) -> Floats:
        size, probs = len(self.words), None
        for vector, weight in self._vectors.values():
            part = vector[self.words.start : self.words.stop] * weight
            if probs is None:
                probs = (
                    part
                    if len(part) == size
                    else np.concatenate([part, np.zeros(size - len(part))])
                )
            else:
                probs[: len(part)] += part
        if probs is None:
            probs = np.zeros(size)
        for _, places, terms in self._listed:
            np.add.at(probs, places, terms)
        return probs

    def orders(self) -> Ints:
        """The length of the longest n-gram found for each place."""
        orders = np.ones(len(self.words), np.uint8)
        for order, places, _ in sorted(self._listed, key=lambda listed: listed[0]):
            if order > 1:
                orders[places] = order
        return orders


class Distribution(ABC):
    evidence: Sequence[float]  # how well the context was known, as in `Chances`

    @abstractmethod
    def add_to(self, spread: Spread, weight: float) -> None: ...

    def spread(self, words: range) -> Spread:
        self.add_to(spread := Spread(words), 1.0)
        return spread

    def over(self, words: range) -> Floats:
        return self.spread(words).probs()


class Layer(NamedTuple):
    """The words seen after one context, each with probability `kept` × `scale`."""

    level: Level
    context: int
    scale: float
    order: int


@dataclass
class Forecast(Distribution):
    """A share of a probability for every word, and layers for the words seen in this context."""

    base: Floats
    base_weight: float
    layers: Sequence[Layer]  # shortest context first; a scale of 0 only reports its order
    evidence: Sequence[float]
    backs_off: bool = False  # a layer replaces what is below it, instead of adding to it

    def add_to(self, spread: Spread, weight: float) -> None:
        words = spread.words
        spread.add_everywhere(self.base, self.base_weight * weight)
        below: list[tuple[Ints, Floats]] = []
        for level, context, scale, order in self.layers:
            places, kept = level.following(context, words)
            if not len(places):
                continue
            terms = kept * (scale * weight)
            if self.backs_off:
                terms -= self.base[words.start :].take(places) * (self.base_weight * weight)
                for lower_places, lower_terms in below:
                    at = lower_places.searchsorted(places)
                    same = lower_places.take(at, mode="clip") == places
                    terms -= lower_terms.take(at, mode="clip") * same
                below.append((places, terms))
            spread.add_at(places, terms, order)


@dataclass
class Sparse(Distribution):
    """Probability for a few words, which may be listed more than once."""

    words: Ints
    probs: Floats
    order: int
    evidence: Sequence[float]

    def add_to(self, spread: Spread, weight: float) -> None:
        words, probs, wanted = self.words, self.probs, spread.words
        if len(words) and (wanted.start or words.max() >= wanted.stop):
            inside = (words >= wanted.start) & (words < wanted.stop)
            words, probs = words[inside] - wanted.start, probs[inside]
        spread.add_at(words, probs * weight, self.order)


@dataclass
class Weighted(Distribution):
    parts: Sequence[tuple[float, Distribution]]
    evidence: Sequence[float]

    def add_to(self, spread: Spread, weight: float) -> None:
        for share, part in self.parts:
            part.add_to(spread, share * weight)
