"""The three ways in which an n-gram's probability draws on the shorter contexts.

    P(w | h) = share(h w) + backoff_weight(h) × lower(w)
    share(h w) = discounted count of h w / denominator(h)

The back-off weight is what the shares leave over, so every method sums to 1 by construction.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:  # the commands list the methods without paying for NumPy's import
    from foretype.support.arrays import Flags, Floats, Ints

ROUNDING = 1e-12


@dataclass(frozen=True)
class Smoothing:
    """A method subclasses one of the kinds below, and overrides `discounted` or `denominators`."""

    parameter: float | None = None

    name: ClassVar[str]
    default: ClassVar[float | None] = None
    candidates: ClassVar[tuple[float, ...]] = ()  # the parameters that tuning tries
    ceiling: ClassVar[float] = 0.0
    counts_contexts: ClassVar[bool] = False  # lower orders use continuation counts
    unseen_backoff_weight: ClassVar[float] = 1.0  # of a context that training never saw

    def discounted(self, counts: Ints, count_of_counts: list[int]) -> Floats:
        """`count_of_counts[c]` is the number of n-grams of this order with count c."""
        return counts * 1.0

    def denominators(self, totals: Floats, types: Ints, size: int) -> Floats:
        """For contexts seen `totals` times before `types` different words, out of `size`."""
        return totals

    def reserve(self, denominators: Floats, spare: Floats) -> tuple[Floats, Floats]:
        """A context that would keep every count gets one more, so that no word is impossible."""
        none_left = spare < ROUNDING * denominators
        return denominators + none_left, spare * ~none_left + none_left

    def orders(self, longest: int) -> range:
        """The orders that take part, where the history allows n-grams up to `longest`."""
        return range(1, longest + 1)

    def lower(self, shorter: Floats, uniform: float) -> Floats:
        """What the back-off weight multiplies, given the probabilities one order down."""
        return shorter

    def applied_weight(self, share: Floats, backoff_weight: Floats) -> Floats:
        """The back-off weight, as it applies to a word with this share."""
        return backoff_weight

    def surplus(self, share: Floats, backed_off: Callable[[], Floats]) -> Floats:
        """What a seen word gets beyond what it would have got from the shorter contexts."""
        return share

    def near_start(self, probs: Floats, shorter: Floats, fits: Callable[[], Flags]) -> Floats:
        """This order's `probs` where its context `fits` in the sentence, and else `shorter`.

        A context that does not fit is unseen, so with recursion the two are equal already.
        """
        return probs


class Interpolated(Smoothing):
    """Every word gets a part of the shorter context's probability."""


class BackOff(Smoothing):
    """Only the words not seen after a context get a part of the shorter context's probability."""

    def applied_weight(self, share: Floats, backoff_weight: Floats) -> Floats:
        weight: Floats = backoff_weight * (share == 0)
        return weight

    def surplus(self, share: Floats, backed_off: Callable[[], Floats]) -> Floats:
        return share - backed_off()


class Additive(Smoothing):
    """One order only. What is left over is spread evenly over the vocabulary."""

    def reserve(self, denominators: Floats, spare: Floats) -> tuple[Floats, Floats]:
        return denominators, spare

    def orders(self, longest: int) -> range:
        return range(longest, longest + 1)

    def lower(self, shorter: Floats, uniform: float) -> Floats:
        return shorter * 0 + uniform

    def near_start(self, probs: Floats, shorter: Floats, fits: Callable[[], Flags]) -> Floats:
        fitting = fits()
        return probs * fitting + shorter * ~fitting
