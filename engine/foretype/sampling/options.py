"""What a caller asks of sampling: the shape of each draw, and what the results must be."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from foretype.errors import require
from foretype.support.arrays import Floats, Ints, best

LONGEST = 1000  # tokens; a text without sentence ends would never stop
MOST_SENTENCES = 1_000_000
_RANGES = {
    "count": (1, MOST_SENTENCES),
    "sentences": (1, 1000),
    "min_length": (0, LONGEST),
    "max_length": (1, MOST_SENTENCES),
    "max_characters": (1, MOST_SENTENCES),
}
_LIMITS = ("min_length", "max_length", "max_characters")
_TRIES = 12  # at drawing inside top-p by rejection; then the tokens are sorted
_BLOCK = 512


@dataclass(frozen=True)
class Request:
    count: int
    sentences: int
    min_length: int | None
    max_length: int | None
    max_characters: int | None
    include: Iterable[str]
    original: bool
    distinct: bool | None

    def __post_init__(self) -> None:
        for name, (least, most) in _RANGES.items():
            value = getattr(self, name)
            require(
                (value is None and name in _LIMITS)
                or (isinstance(value, int) and least <= value <= most),
                f"{name.replace('_', '-')} must be from {least} to {most:,}, not {value!r}.",
            )
        require(
            self.count * self.sentences <= MOST_SENTENCES,
            f"One call makes at most {MOST_SENTENCES:,} sentences. Ask for fewer.",
        )
        require(
            (self.min_length or 0) <= (self.max_length or LONGEST),
            f"The least length, {self.min_length}, is above the greatest, {self.max_length}.",
        )

    @property
    def plain(self) -> bool:
        """Whether it takes any sentence that the model gives."""
        limited = any(getattr(self, name) for name in _LIMITS)
        return not (limited or self.include or self.original or self.sentences > 1)


@dataclass(frozen=True)
class SamplingOptions:
    temperature: float = 1.0
    top_k: int | None = None
    top_p: float | None = None
    greedy: bool = False
    smoothed: bool = False

    def __post_init__(self) -> None:
        require(
            isinstance(self.temperature, int | float) and 0 <= self.temperature < math.inf,
            f"The temperature must be 0 or more, not {self.temperature}.",
        )
        require(
            self.top_k is None or (isinstance(self.top_k, int) and self.top_k >= 1),
            f"top-k must be a whole number, 1 or more, not {self.top_k}.",
        )
        require(
            self.top_p is None or (isinstance(self.top_p, int | float) and 0 < self.top_p <= 1),
            f"top-p must be above 0 and at most 1, not {self.top_p}.",
        )

    @property
    def certain(self) -> bool:
        return self.greedy or self.temperature == 0 or self.top_k == 1

    @property
    def sharpened(self) -> bool:
        """Whether likely tokens are favoured, which leads a model round in loops."""
        return self.certain or self.temperature < 1 or bool(self.top_k) or (self.top_p or 1) < 1

    def shape(self, words: Ints, weights: Floats) -> tuple[Ints, Floats]:
        """Temperature first, then top-k, then top-p of what is left."""
        return self._nucleus(*self._tempered(words, weights))

    def draw(self, words: Ints, weights: Floats, random: np.random.Generator) -> int:
        """A draw from `shape`. Turning down a token outside top-p spares sorting a vocabulary."""
        words, weights = self._tempered(words, weights)
        if self.top_p is not None and len(words) > _BLOCK:
            wanted = self.top_p * weights.sum() * (1 - 1e-12)
            for _ in range(_TRIES):
                place = pick(weights, random.random())
                before, after, own = weights[:place], weights[place:], weights[place]
                if before @ (before >= own) + after @ (after > own) < wanted:
                    return int(words[place])
        words, weights = self._nucleus(words, weights)
        return int(words[pick(weights, random.random())])

    def _tempered(self, words: Ints, weights: Floats) -> tuple[Ints, Floats]:
        if self.certain:
            return words[[weights.argmax()]], np.ones(1)
        if self.top_k is not None:
            kept = best(weights, self.top_k)
            words, weights = words[kept], weights[kept]
        if self.temperature != 1:
            weights = weights * (1 / weights.max())
            weights **= 1 / self.temperature
        return words, weights

    def _nucleus(self, words: Ints, weights: Floats) -> tuple[Ints, Floats]:
        if self.top_p is not None:
            wanted = self.top_p * weights.sum() * (1 - 1e-12)
            # Words so light that all of them together fit in what is cut need not be sorted.
            heavy = (weights >= (weights.sum() - wanted) / len(weights)).nonzero()[0]
            heavy = heavy[np.argsort(-weights[heavy], kind="stable")]
            heavy = heavy[: weights[heavy].cumsum().searchsorted(wanted) + 1]
            words, weights = words[heavy], weights[heavy]
        return words, weights


def pick(weights: Floats, roll: float) -> int:
    """Lays the weights end to end, and finds the one at a fraction `roll` of the way along."""
    if len(weights) > 8 * _BLOCK:  # sums of blocks are far quicker than a running sum
        sums = np.add.reduceat(weights, np.arange(0, len(weights), _BLOCK))
        block = pick(sums, roll)
        within = (roll * sums.sum() - sums[:block].sum()) / sums[block]
        start = block * _BLOCK
        return start + pick(weights[start : start + _BLOCK], min(max(within, 0), 1 - 1e-12))
    running = weights.cumsum()
    return int(running.searchsorted(roll * running[-1], "right"))
