"""The distribution of the next token, kept as a sum until a range of it is needed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from foretype.arrays import Floats

if TYPE_CHECKING:
    from foretype.level import Level


class Distribution(Protocol):
    @property
    def evidence(self) -> Sequence[float]:
        """How well the context was known, as in `Chances`."""

    def over(self, words: range) -> Floats:
        """The probabilities of a range of ids, in an array that the caller may change."""

    def orders(self, words: Sequence[int]) -> list[int]:
        """The length of the longest n-gram found for each of a few ids."""


class Layer(NamedTuple):
    """The words seen after one context, each with probability `kept` × `scale`."""

    level: Level
    context: int
    scale: float
    order: int


@dataclass
class Forecast:
    vectors: list[tuple[float, Floats]]  # a weight for a probability of every word
    layers: Sequence[Layer]  # shortest context first
    backs_off: bool = False  # a layer replaces what is below it, instead of adding to it
    silent: Sequence[tuple[int, Level, int]] = ()  # contexts that add nothing, but were found
    evidence: Sequence[float] = ()

    def over(self, words: range) -> Floats:
        (weight, vector), *others = self.vectors
        probs = vector[words.start : words.stop] * weight
        for weight, vector in others:
            probs += vector[words.start : words.stop] * weight
        for level, context, scale, _ in self.layers:
            table = level.table
            entries = table.after(context, words)
            if entries.start < entries.stop:
                places = (table.keys[entries] >> table.shift) - (
                    context * table.width + words.start
                )
                shares = level.kept.take(table.slots(entries)) * scale
                probs[places] = shares if self.backs_off else shares + probs.take(places)
        return probs

    def orders(self, words: Sequence[int]) -> list[int]:
        contexts = [*self.silent, *((order, level, at) for level, at, _, order in self.layers)]
        orders = [1] * len(words)
        for order, level, context in contexts:
            if order > 1:
                entries = level.table.find(np.array(context), np.array(words, np.int64)).tolist()
                size = len(level.table)
                orders = [
                    max(order, o) if e < size else o for o, e in zip(orders, entries, strict=True)
                ]
        return orders
