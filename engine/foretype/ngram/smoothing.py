"""The smoothing methods. Each says only how to discount a count, and what to divide it by.

`kinds` has the formula that they share.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from foretype.errors import require
from foretype.ngram.kinds import Additive, BackOff, Interpolated, Smoothing

if TYPE_CHECKING:
    from foretype.support.arrays import Floats, Ints

_GAMMAS = (1e-5, 1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 0.3, 1)


class MLE(Additive):
    """Maximum likelihood: c / total. After an unseen context there is no distribution."""

    name = "mle"
    unseen_backoff_weight = 0.0


class FallbackMLE(Interpolated):
    """Maximum likelihood after the longest context that was seen."""

    name = MLE.name


class Lidstone(Additive):
    """(c + γ) / (total + γV), which is c / (total + γV) with the rest spread evenly."""

    name = "lidstone"
    default: ClassVar[float | None] = 0.1
    candidates: ClassVar[tuple[float, ...]] = _GAMMAS
    ceiling = 1e6

    def denominators(self, totals: Floats, types: Ints, size: int) -> Floats:
        return totals + (self.parameter or 1) * size


class Laplace(Lidstone):
    name = "laplace"
    default = None
    candidates = ()


class WittenBell(Interpolated):
    """Each new word after a context counts as one more sighting of "something new"."""

    name = "witten-bell"

    def denominators(self, totals: Floats, types: Ints, size: int) -> Floats:
        return totals + types


class Absolute(Interpolated):
    name = "absolute"
    default = 0.75
    candidates = (0.3, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 1)
    ceiling = 1.0

    def discounted(self, counts: Ints, count_of_counts: list[int]) -> Floats:
        return (counts - (self.parameter or 0.0)).clip(0)


class KneserNey(Interpolated):
    """Chen and Goodman's discounts: Dc = c − (c + 1) Y n(c+1) / n(c), Y = n1 / (n1 + 2 n2)."""

    name = "kneser-ney"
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


METHODS: dict[str, type[Smoothing]] = {
    kind.name: kind for kind in (MLE, Laplace, Lidstone, WittenBell, Absolute, Katz, KneserNey)
}
MAX_ORDER = 8


def smoothing_named(name: str, parameter: float | None = None) -> Smoothing:
    require(name in METHODS, f"Unknown smoothing {name!r}. Choose from {', '.join(METHODS)}.")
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
