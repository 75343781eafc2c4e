"""The smoothing methods. Each says only how to discount a count, and what to divide it by.

`kinds` has the formula that they share.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from foretype.errors import require

if TYPE_CHECKING:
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


_GAMMAS = (1e-5, 1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 0.3, 1)


class MLE(Additive):
    """Maximum likelihood: c / total. After an unseen context there is no distribution."""

    name = "mle"
    formula = "C(h w) / C(h)"
    unseen_backoff_weight = 0.0


class FallbackMLE(Interpolated):
    """Maximum likelihood after the longest context that was seen."""

    name = MLE.name
    formula = "C(h w) / C(h), or P(w | h′) if h was never seen"


class Lidstone(Additive):
    """(c + γ) / (total + γV), which is c / (total + γV) with the rest spread evenly."""

    name = "lidstone"
    formula = "(C(h w) + γ) / (C(h) + γ × V)"
    default: ClassVar[Parameter | None] = 0.1
    candidates: ClassVar[tuple[float, ...]] = _GAMMAS

    def denominators(self, totals: Floats, types: Ints, size: int) -> Floats:
        return totals + self.value * size

    def written(self, of: Operands) -> str:
        total = max(round(of.denominator - self.value * of.size), 0)
        added = f"{self.value:g} × " * (self.parameter is not None) + f"{of.size:,}"
        return f"({of.occurrences:,} + {self.value:g}) / ({total:,} + {added})"


class Laplace(Lidstone):
    name = "laplace"
    formula = "(C(h w) + 1) / (C(h) + V)"
    default = None
    candidates = ()
    value = 1.0


class JelinekMercer(Interpolated):
    """Linear interpolation: each order keeps the part λ of its relative frequencies."""

    name = "jelinek-mercer"
    formula = "λ × C(h w) / C(h) + (1 − λ) × P(w | h′)"
    default = (0.8, 0.6, 0.2, 0.1)
    ceiling = 0.999999  # at 1, nothing would be left for a word that was not seen

    def discounted(self, counts: Ints, count_of_counts: list[int]) -> Floats:
        return counts * self.value

    def written(self, of: Operands) -> str:
        if not of.denominator:
            return of.passed_down
        return f"{self.value:g} × {of.occurrences:,} / {of.denominator:,.0f} + {of.passed_down}"


class WittenBell(Interpolated):
    """Each new word after a context counts as one more sighting of "something new"."""

    name = "witten-bell"
    formula = "(C(h w) + T × P(w | h′)) / (C(h) + T), where T different words followed h"

    def denominators(self, totals: Floats, types: Ints, size: int) -> Floats:
        return totals + types

    def written(self, of: Operands) -> str:
        if not of.denominator:
            return of.passed_down
        types = round(of.weight * of.denominator)
        total = round(of.denominator) - types
        return f"({of.occurrences:,} + {types:,} × {of.lower:.4g}) / ({total:,} + {types:,})"


class Absolute(Interpolated):
    name = "absolute"
    formula = (
        "(C(h w) − d) / C(h) + λ(h) × P(w | h′), where λ(h) is all that d took after h, over C(h)"
    )
    default = 0.75
    candidates = (0.3, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 1)
    ceiling = 1.0

    def discounted(self, counts: Ints, count_of_counts: list[int]) -> Floats:
        return (counts - self.value).clip(0)


class KneserNey(Interpolated):
    """Chen and Goodman's discounts: Dc = c − (c + 1) Y n(c+1) / n(c), Y = n1 / (n1 + 2 n2)."""

    name = "kneser-ney"
    formula = (
        f"{Absolute.formula}. Below the highest order, C is the continuation count: "
        "the number of different words seen before"
    )
    counts_contexts = True

    def discounted(self, counts: Ints, count_of_counts: list[int]) -> Floats:
        n = count_of_counts
        discounts = [0.5, 1.0, 1.5]  # KenLM's fallback, for a corpus too small for the formula
        if all(n[1:4]):
            y = n[1] / (n[1] + 2 * n[2])
            estimated = [c - (c + 1) * y * n[c + 1] / n[c] for c in (1, 2, 3)]
            if all(0 < discount <= c for c, discount in enumerate(estimated, 1)):
                discounts = estimated
        discounted: Floats = counts - counts.clip(0, 3).choose([0.0, *discounts])
        return discounted


class Katz(BackOff):
    """Good-Turing discounts for counts up to k, scaled so that larger counts stay whole."""

    name = "katz"
    formula = "c* / C(h) if h w was seen, where c* is its discounted count; else α(h) × P(w | h′)"

    def written(self, of: Operands) -> str:
        if not of.occurrences:
            return of.passed_down
        return f"{round(of.occurrences - of.discount, 4):,.10g} / {of.denominator:,.10g}"

    def discounted(self, counts: Ints, count_of_counts: list[int]) -> Floats:
        n = count_of_counts
        # With few n-grams the formula can fail; a smaller k may still work.
        for k in range(5, 1, -1):
            if all(n[1 : k + 2]) and (cut := (k + 1) * n[k + 1] / n[1]) < 1:
                ratios = [
                    ((c + 1) * n[c + 1] / (c * n[c]) - cut) / (1 - cut) for c in range(1, k + 1)
                ]
                if all(0 < ratio < 1 for ratio in ratios):
                    discounted: Floats = counts * counts.clip(0, k + 1).choose([0.0, *ratios, 1.0])
                    return discounted
        return (counts - 0.5).clip(0)


class ArpaBackoff(BackOff):
    """The weights of an ARPA file, which come without counts."""

    name = "arpa"
    formula = "the stored value if h w is listed; else the back-off weight of h × P(w | h′)"


METHODS: dict[str, type[Smoothing]] = {
    kind.name: kind
    for kind in (MLE, Laplace, Lidstone, JelinekMercer, WittenBell, Absolute, Katz, KneserNey)
}
WITH_PARAMETER = ", ".join(name for name, kind in METHODS.items() if kind.default)
MAX_ORDER = 8


def smoothing_named(name: str, parameter: Parameter | None = None) -> Smoothing:
    require(name in METHODS, f"Unknown smoothing {name!r}. Choose from {', '.join(METHODS)}.")
    kind = METHODS[name]
    if parameter is None:
        return kind(kind.default)
    require(kind.default, f"{name} has no parameter; {WITH_PARAMETER} have one.")
    # A model file gives a list.
    values = tuple(parameter) if isinstance(parameter, tuple | list) else (parameter,)
    require(
        len(values) == 1 or (values and isinstance(kind.default, tuple)),
        f"{name} takes one number as its parameter, not {len(values)}.",
    )
    for value in values:
        require(
            isinstance(value, int | float) and 0 < value <= kind.ceiling,
            f"The parameter of {name} must be above 0 and at most {kind.ceiling:g}, not {value}.",
        )
    return kind(tuple(map(float, values)) if len(values) > 1 else float(values[0]))


def check_order(order: int) -> None:
    require(
        isinstance(order, int) and 1 <= order <= MAX_ORDER,
        f"The order must be a whole number from 1 to {MAX_ORDER}, not {order!r}.",
    )
