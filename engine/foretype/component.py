"""The one idea: a distribution over the next token, given the tokens before it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from foretype.arrays import Floats, Ints
from foretype.forecast import Distribution

if TYPE_CHECKING:
    from foretype.findings import Part, Step

History = Sequence[int] | Ints


class Chances(NamedTuple):
    """For each position of a stream: what was made of the token there."""

    prob: Floats
    order: Ints
    evidence: list[Floats]  # how well each context was known, for a mixture's weights
    novel: Floats | float = 0.0  # P(<unk>), where the token lies beyond the vocabulary


class Component(ABC):
    """A model, or a part that only a mixture can use."""

    name: str
    can_be_silent = False  # its first evidence is its weight; with none it has no distribution
    takes_new_words = False  # ids beyond the vocabulary mean something to it

    @property
    @abstractmethod
    def reach(self) -> int:
        """How many earlier tokens can matter."""

    @abstractmethod
    def chances(self, ids: Ints) -> Chances:
        """Looks along a stream: each token, given those before it."""

    @abstractmethod
    def forecast(self, history: History) -> Distribution:
        """Looks across the vocabulary: every token, after one history."""

    def chances_from(self, ids: Ints, start: int) -> Chances:
        """`chances` from a position on, reading no further back than is needed."""
        first = max(start - self.reach, 0)
        probs, orders, evidence, _ = self.chances(ids[first:])
        own = slice(start - first, None)
        return Chances(probs[own], orders[own], [row[own] for row in evidence])

    def breakdown(self, ids: Ints) -> tuple[list[Step], list[Part]]:
        """How the last token's probability comes about: by order, or by part."""
        return [], []

    def state(self) -> dict[str, Any]:
        """Plain values and arrays, for the model file."""
        raise TypeError(f"{self.name} is not part of a model file")
