"""The estimators. Each says only how much of a count to keep, and what to divide it by.

    P(w | h) = kept(h w) / denominator(h)  +  passed(h) × P(w | shorter h)

Whatever a context does not keep is passed on, so every method sums to 1 by construction.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from foretype.errors import require

if TYPE_CHECKING:
    from foretype.arrays import Floats, Ints


@dataclass(frozen=True)
class Method:
    """Maximum likelihood: keep every count. The other methods override what they change."""

    parameter: float | None = None

    name: ClassVar[str] = "mle"
    default: ClassVar[float | None] = None
    candidates: ClassVar[tuple[float, ...]] = ()  # the parameters that `compare` tries
    ceiling: ClassVar[float] = 0.0
    recurses: ClassVar[bool] = False  # passes to the shorter context, not to 1 / V
    backs_off: ClassVar[bool] = False  # passes only to the words not seen after the context
    counts_contexts: ClassVar[bool] = False  # lower orders use continuation counts
    unseen_context_passes: ClassVar[float] = 0.0

    def kept(self, counts: Ints, count_of_counts: list[int]) -> Floats:
        """`count_of_counts[c]` is the number of n-grams of this order with count c."""
        return counts * 1.0

    def denominators(self, totals: Floats, types: Ints, size: int) -> Floats:
        """For contexts seen `totals` times before `types` different words, out of `size`."""
        return totals


class Lidstone(Method):
    """(c + γ) / (total + γV), which is c / (total + γV) with the rest spread evenly."""

    name = "lidstone"
    default: ClassVar[float | None] = 0.1
    candidates: ClassVar[tuple[float, ...]] = (
        1e-5,
        1e-4,
        3e-4,
        1e-3,
        3e-3,
        0.01,
        0.03,
        0.1,
        0.3,
        1,
    )
    ceiling = 1e6
    unseen_context_passes = 1.0

    def denominators(self, totals: Floats, types: Ints, size: int) -> Floats:
        return totals + (self.parameter or 1) * size


class Laplace(Lidstone):
    name = "laplace"
    default = None
    candidates = ()


class Recursive(Method):
    recurses = True
    unseen_context_passes = 1.0


class Fallback(Recursive):
    """Maximum likelihood after the longest context that was seen."""


class WittenBell(Recursive):
    """Each new word after a context counts as one more sighting of "something new"."""

    name = "witten-bell"

    def denominators(self, totals: Floats, types: Ints, size: int) -> Floats:
        return totals + types


class Absolute(Recursive):
    name = "absolute"
    default = 0.75
    candidates = (0.3, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 1)
    ceiling = 1.0

    def kept(self, counts: Ints, count_of_counts: list[int]) -> Floats:
        return (counts - (self.parameter or 0.0)).clip(0)


class KneserNey(Recursive):
    """Chen and Goodman's discounts: Dc = c − (c + 1) Y n(c+1) / n(c), Y = n1 / (n1 + 2 n2)."""

    name = "kneser-ney"
    counts_contexts = True

    def kept(self, counts: Ints, count_of_counts: list[int]) -> Floats:
        n = count_of_counts
        discounts = [0.5, 1.0, 1.5]  # KenLM's fallback, for a corpus too small for the formula
        if all(n[1:4]):
            y = n[1] / (n[1] + 2 * n[2])
            estimated = [c - (c + 1) * y * n[c + 1] / n[c] for c in (1, 2, 3)]
            if all(0 < discount <= c for c, discount in enumerate(estimated, 1)):
                discounts = estimated
        kept: Floats = counts - counts.clip(0, 3).choose([0.0, *discounts])
        return kept


class Katz(Recursive):
    """Good-Turing discounts for counts up to k, scaled so that larger counts stay whole."""

    name = "katz"
    backs_off = True

    def kept(self, counts: Ints, count_of_counts: list[int]) -> Floats:
        n = count_of_counts
        # With few n-grams the formula can fail; a smaller k may still work.
        for k in range(5, 1, -1):
            if all(n[1 : k + 2]) and (cut := (k + 1) * n[k + 1] / n[1]) < 1:
                ratios = [
                    ((c + 1) * n[c + 1] / (c * n[c]) - cut) / (1 - cut) for c in range(1, k + 1)
                ]
                if all(0 < ratio < 1 for ratio in ratios):
                    kept: Floats = counts * counts.clip(0, k + 1).choose([0.0, *ratios, 1.0])
                    return kept
        return (counts - 0.5).clip(0)


class Stored(Recursive):
    """The weights of an ARPA file, which come without counts."""

    name = "arpa"
    backs_off = True


METHODS = {
    kind.name: kind for kind in (Method, Laplace, Lidstone, WittenBell, Absolute, Katz, KneserNey)
}
MIXTURE = "mixture"
SMOOTHING = (*METHODS, MIXTURE)
MAX_ORDER = 8


def method_named(name: str, parameter: float | None = None) -> Method:
    require(name in METHODS, f"Unknown smoothing {name!r}. Choose from {', '.join(SMOOTHING)}.")
    kind = METHODS[name]
    if parameter is None:
        return kind(kind.default)
    require(kind.candidates, f"{name} has no parameter; lidstone and absolute have one.")
    require(
        isinstance(parameter, int | float) and 0 < parameter <= kind.ceiling,
        f"The parameter of {name} must be above 0 and at most {kind.ceiling:g}, not {parameter}.",
    )
    return kind(float(parameter))


def check_order(order: int) -> None:
    require(
        isinstance(order, int) and 1 <= order <= MAX_ORDER,
        f"The order must be a whole number from 1 to {MAX_ORDER}, not {order!r}.",
    )
