"""The distribution of the next token, kept as a sum of terms until a range of it is needed."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foretype.support.arrays import Floats, Ints


class TermSum:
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
        probs, filled = np.empty(len(self.words)), 0
        for vector, weight in self._vectors.values():
            part = vector[self.words.start : self.words.stop]
            if filled:
                probs[: len(part)] += part * weight
            else:  # written in place, which spares two passes over the vocabulary
                np.multiply(part, weight, out=probs[: (filled := len(part))])
                probs[filled:] = 0
        if not filled:
            probs[:] = 0
        for _, places, listed in self._listed:
            np.add.at(probs, places, listed)
        return probs

    def orders(self) -> Ints:
        """The length of the longest n-gram found for each place."""
        orders = np.ones(len(self.words), np.uint8)
        for order, places, _ in sorted(self._listed, key=lambda listed: listed[0]):
            if order > 1:
                orders[places] = order
        return orders


class Distribution(ABC):
    features: Sequence[float] = ()  # as in `TokenProbs`

    @abstractmethod
    def add_to(self, terms: TermSum, weight: float) -> None: ...

    def terms(self, words: range) -> TermSum:
        self.add_to(terms := TermSum(words), 1.0)
        return terms

    def over(self, words: range) -> Floats:
        return self.terms(words).probs()


@dataclass(eq=False, repr=False)
class Dense(Distribution):
    """A probability for every word."""

    probs: Floats
    features: Sequence[float] = ()

    def add_to(self, terms: TermSum, weight: float) -> None:
        terms.add_everywhere(self.probs, weight)


@dataclass(eq=False, repr=False)
class Sparse(Distribution):
    """Probability for a few words, which may be listed more than once."""

    words: Ints
    probs: Floats
    order: int
    features: Sequence[float] = ()

    def add_to(self, terms: TermSum, weight: float) -> None:
        words, probs, wanted = self.words, self.probs, terms.words
        if len(words) and (wanted.start or np.maximum.reduce(words) >= wanted.stop):
            inside = (words >= wanted.start) & (words < wanted.stop)
            words, probs = words[inside] - wanted.start, probs[inside]
        terms.add_at(words, probs * weight, self.order)


@dataclass(eq=False, repr=False)
class Weighted(Distribution):
    parts: Sequence[tuple[float, Distribution]]

    def add_to(self, terms: TermSum, weight: float) -> None:
        for share, part in self.parts:
            part.add_to(terms, share * weight)
