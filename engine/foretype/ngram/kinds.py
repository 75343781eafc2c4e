"""The three ways in which an n-gram's probability draws on the shorter contexts.

    P(w | h) = share(h w) + backoff_weight(h) × lower(w)
    share(h w) = discounted count of h w / denominator(h)

The back-off weight is what the shares leave over, so every method sums to 1 by construction.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, NamedTuple

if TYPE_CHECKING:  # the commands list the methods without paying for NumPy's import
    from foretype.results import Parameter
    from foretype.support.arrays import Flags, Floats, Ints

ROUNDING = 1e-12


class Operands(NamedTuple):
    """The numbers that go into one order's probability."""

    occurrences: int
    discount: float
    denominator: float  # 0 after a context that was never seen
    weight: float
    lower: float
    size: int  # V: the tokens that can be predicted, which leaves out <s>

    @property
    def passed_down(self) -> str:
        return f"{self.weight:.4g} × {self.lower:.4g}"


@dataclass(frozen=True)
class Smoothing:
    """A method subclasses one of the kinds below, and overrides `discounted` or `denominators`."""

    parameter: Parameter | None = None

    name: ClassVar[str]
    # As a textbook writes it, for the word w after the context h. h′ is h less its first word.
    formula: ClassVar[str] = (
        "(C(h w) − d) / D(h) + what h passes down to w, for the discount d and the denominator D(h)"
    )
    default: ClassVar[Parameter | None] = None
    candidates: ClassVar[tuple[float, ...]] = ()  # the parameters that tuning tries
    ceiling: ClassVar[float] = 1e6  # the largest parameter that is accepted
    counts_contexts: ClassVar[bool] = False  # lower orders use continuation counts
    unseen_backoff_weight: ClassVar[float] = 1.0  # of a context that training never saw

    def at_order(self, order: int) -> Smoothing:
        """The method with one order's own parameter. The last serves for all higher orders."""
        if isinstance(self.parameter, tuple):
            return type(self)(self.parameter[:order][-1])
        return self

    @property
    def value(self) -> float:
        """The parameter of a method that has one, as `at_order` gives it."""
        assert isinstance(self.parameter, float)
        return self.parameter

    def written(self, of: Operands) -> str:
        """`formula`, with the numbers filled in."""
        if not of.denominator:
            return of.passed_down if of.weight else "no distribution"
        count = f"{of.occurrences:,}"
        numerator = f"({count} − {of.discount:.4g})" if of.discount else count
        return f"{numerator} / {of.denominator:,.10g}" + f" + {of.passed_down}" * bool(of.weight)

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
