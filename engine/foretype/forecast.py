"""The distribution of the next token, kept as a sum until a range of it is needed."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from foretype.arrays import Floats, Ints

if TYPE_CHECKING:
    from foretype.level import Level


class Distribution(ABC):
    evidence: Sequence[float]  # how well the context was known, as in `Chances`

    @abstractmethod
    def add_to(self, probs: Floats, words: range, weight: float) -> None:
        """Adds `weight` × the probabilities of a range of ids."""

    def over(self, words: range) -> Floats:
        """The probabilities of a range of ids, in an array that the caller may change."""
        probs = np.zeros(len(words))
        self.add_to(probs, words, 1.0)
        return probs

    def orders(self, words: Sequence[int]) -> list[int]:
        """The length of the longest n-gram found for each of a few ids."""
        return [1] * len(words)


class Layer(NamedTuple):
    """The words seen after one context, each with probability `kept` × `scale`."""

    level: Level
    context: int
    scale: float
    order: int

    def shares(self, words: range, weight: float) -> tuple[Ints, Floats]:
        """Their places in a range of ids, and `weight` × their probabilities."""
        table = self.level.table
        entries = table.after(self.context, words)
        places = table.keys[entries] >> table.shift
        places -= self.context * table.width + words.start
        return places, self.level.kept.take(table.slots(entries)) * (self.scale * weight)


@dataclass
class Forecast(Distribution):
    """A share of a probability for every word, and layers for the words seen in this context."""

    base: Floats
    base_weight: float
    layers: Sequence[Layer]  # shortest context first; a scale of 0 only reports its order
    evidence: Sequence[float]
    backs_off: bool = False  # a layer replaces what is below it, instead of adding to it

    def over(self, words: range) -> Floats:
        probs = self.base[words.start : words.stop] * self.base_weight
        for layer in self.layers:
            places, shares = layer.shares(words, 1.0)
            probs[places] = shares if self.backs_off else shares + probs.take(places)
        return probs

    def add_to(self, probs: Floats, words: range, weight: float) -> None:
        own = self.over(range(words.start, min(words.stop, len(self.base))))
        own *= weight
        probs[: len(own)] += own

    def orders(self, words: Sequence[int]) -> list[int]:
        orders = [1] * len(words)
        for level, context, _, order in self.layers:
            if order > 1:
                found = level.table.find(np.array(context), np.array(words, np.int64)).tolist()
                missing = len(level.table)
                orders = [
                    order if at < missing else old for old, at in zip(orders, found, strict=True)
                ]
        return orders


@dataclass
class Sparse(Distribution):
    """Probability for a few words, which may be listed more than once."""

    words: Ints
    probs: Floats
    order: int
    evidence: Sequence[float]

    def add_to(self, probs: Floats, words: range, weight: float) -> None:
        inside = (self.words >= words.start) & (self.words < words.stop)
        np.add.at(probs, self.words[inside] - words.start, self.probs[inside] * weight)

    def orders(self, words: Sequence[int]) -> list[int]:
        listed = set(self.words.tolist()) if self.order > 1 else ()
        return [self.order if word in listed else 1 for word in words]
