"""The smoothing methods. Each says only how to discount a count, and what to divide it by.

They share one formula, for the word w after the context h:

    P(w | h) = discounted(C(h w)) / denominator(h) + backoff_weight(h) × lower(w)
    backoff_weight(h) = 1 − Σ discounted / denominator(h)

NumPy is not imported here, so that `--help` can list the methods without it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from foretype.errors import require

if TYPE_CHECKING:
    from foretype.results import Parameter
    from foretype.support.arrays import Flags, Floats, Ints


ROUNDING = 1e-12
MAX_ORDER = 8


class Operands(NamedTuple):
    """The numbers that go into one order's probability."""

    ngram_count: int
    discount: float
    denominator: float  # 0 after a context that was never seen
    weight: float
    lower: float
    size: int  # V: the tokens that can be predicted, which leaves out <s>
    context_count: int  # how often a token followed the context
    kept: float  # the sum of the discounted counts after the context
    followers: dict[int, int]  # for each count, how many words have it after the context
    count_of_counts: Sequence[int]  # the same for all the n-grams of this order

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
    by_order: ClassVar[bool] = False  # it takes a parameter for each order, or one for all
    candidates: ClassVar[tuple[float, ...]] = ()  # the parameters that tuning tries
    ceiling: ClassVar[float] = 1e6  # the largest parameter that is accepted
    unsmoothed_at: ClassVar[float | None] = None  # the parameter that leaves nothing to pass down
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

    @property
    def gives_zeros(self) -> bool:
        """Whether a word can be impossible."""
        values = self.parameter if isinstance(self.parameter, tuple) else (self.parameter,)
        return self.parameter is not None and self.unsmoothed_at in values

    def written(self, of: Operands) -> str:
        """`formula`, with the numbers filled in."""
        if not of.denominator:
            return of.passed_down if of.weight else "no distribution"
        count = f"{of.ngram_count:,}"
        numerator = f"({count} − {of.discount:.4g})" if of.discount else count
        share = f"{numerator} / {of.denominator:,.10g}"
        return f"{share} + {of.passed_down}" if of.weight else share

    def derivation(self, of: Operands) -> Iterator[str]:
        """How the discount and the weight in `written` follow from counts, a line for each."""
        yield from ()

    def discounted(self, counts: Ints, count_of_counts: Sequence[int]) -> Floats:
        """`count_of_counts[c]` is the number of n-grams of this order with count c."""
        return counts * 1.0

    def denominators(self, totals: Floats, types: Ints, size: int) -> Floats:
        """For contexts seen `totals` times before `types` different words, out of `size`."""
        return totals

    def reserve(self, denominators: Floats, spare: Floats) -> tuple[Floats, Floats]:
        """The denominators, and the counts that they leave over, as they are to be used."""
        return denominators, spare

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
    gives_zeros = True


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
        added = f"{of.size:,}" if self.parameter is None else f"{self.value:g} × {of.size:,}"
        return f"({of.ngram_count:,} + {self.value:g}) / ({of.context_count:,} + {added})"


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
    by_order = True
    ceiling = unsmoothed_at = 1.0

    def discounted(self, counts: Ints, count_of_counts: Sequence[int]) -> Floats:
        return counts * self.value

    def written(self, of: Operands) -> str:
        if not of.denominator:
            return of.passed_down
        return f"{self.value:g} × {of.ngram_count:,} / {of.denominator:,.0f} + {of.passed_down}"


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
        return f"({of.ngram_count:,} + {types:,} × {of.lower:.4g}) / ({total:,} + {types:,})"


class Absolute(Interpolated):
    name = "absolute"
    formula = (
        "(C(h w) − d) / C(h) + λ(h) × P(w | h′), "
        "where λ(h) = (d × the number of different words after h) / C(h)"
    )
    default: ClassVar[Parameter | None] = 0.75
    candidates: ClassVar[tuple[float, ...]] = (0.3, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 1)
    ceiling = 1.0

    def discounts(self, count_of_counts: Sequence[int]) -> list[float]:
        """For the counts from 1 up. The last serves for all higher counts."""
        return [self.value]

    def discounted(self, counts: Ints, count_of_counts: Sequence[int]) -> Floats:
        discounts = self.discounts(count_of_counts)
        discounted: Floats = counts - counts.clip(0, len(discounts)).choose([0.0, *discounts])
        return discounted

    def derivation(self, of: Operands) -> Iterator[str]:
        discounts = self.discounts(of.count_of_counts)
        words = [0] * len(discounts)
        for count, followers in of.followers.items():
            words[min(count, len(discounts)) - 1] += followers
        taken = [f"{d:.4g} × {n:,}" for d, n in zip(discounts, words, strict=True) if n]
        if pruned := round(of.denominator) - sum(c * n for c, n in of.followers.items()):
            taken.append(f"{pruned:,} pruned")
        yield f"λ = ({' + '.join(taken)}) / {of.denominator:,.0f} = {of.weight:.4g}"


class KneserNey(Absolute):
    """Absolute discounting of continuation counts. Without a parameter, it is "modified"."""

    name = "kneser-ney"
    formula = (
        f"{Absolute.formula}. Below the highest order, C is the continuation count: the number of "
        "different words seen before. Unless it is fixed, d for the count c is "
        "c − (c + 1) × Y × N(c+1) / Nc, where Nc n-grams have that count, "
        "and Y = N1 / (N1 + 2 × N2)"
    )
    default = None
    by_order = True
    candidates = ()
    unsmoothed_at = 0.0
    counts_contexts = True

    def discounts(self, count_of_counts: Sequence[int]) -> list[float]:
        if self.parameter is not None:
            return [self.value]
        # KenLM has the same fallback, for a text that is too small for the formula.
        return _chen_goodman_discounts(count_of_counts) or [0.5, 1.0, 1.5]

    def derivation(self, of: Operands) -> Iterator[str]:
        if self.parameter is None:
            n = of.count_of_counts
            discounts = ", ".join(f"{discount:.4g}" for discount in self.discounts(n))
            reason = "from" if _chen_goodman_discounts(n) else "by default, as none fit"
            yield f"d = {discounts} for counts of 1, 2 and more, {reason} {_first_counts(n)}"
        yield from super().derivation(of)


def _chen_goodman_discounts(n: Sequence[int]) -> list[float]:
    """For counts of 1, 2 and more, from the count of counts. Empty if they are not all valid."""
    if not all(n[1:4]):
        return []
    y = n[1] / (n[1] + 2 * n[2])
    discounts = [c - (c + 1) * y * n[c + 1] / n[c] for c in (1, 2, 3)]
    return discounts if min(discounts) > 0 else []


def _first_counts(n: Sequence[int]) -> str:
    return "N1…N4 = " + "; ".join(f"{ngrams:,}" for ngrams in n[1:5])


class Katz(BackOff):
    """Good-Turing discounts for counts up to k, scaled so that larger counts stay whole."""

    name = "katz"
    formula = (
        "c* / C(h) if h w was seen, where c* is its discounted count; else α(h) × P(w | h′). "
        "Nc n-grams were seen c times, as in `ngrams --good-turing --padded`, "
        "but without any that begin with two <s>"
    )

    def written(self, of: Operands) -> str:
        if not of.ngram_count:
            return of.passed_down
        return f"{round(of.ngram_count - of.discount, 4):,.10g} / {of.denominator:,.10g}"

    def discounted(self, counts: Ints, count_of_counts: Sequence[int]) -> Floats:
        if not (small := _katz_counts(count_of_counts)):
            return (counts - 0.5).clip(0)
        discounts = [0.0, *(c - starred for c, starred in enumerate(small, 1)), 0.0]
        discounted: Floats = counts - counts.clip(0, len(small) + 1).choose(discounts)
        return discounted

    def reserve(self, denominators: Floats, spare: Floats) -> tuple[Floats, Floats]:
        """A context that would keep every count gets one more, so that no word is impossible."""
        none_left = spare < ROUNDING * denominators
        return denominators + none_left, spare * ~none_left + none_left

    def derivation(self, of: Operands) -> Iterator[str]:
        n, c = of.count_of_counts, of.ngram_count
        small = _katz_counts(n)
        if of.denominator > of.context_count:
            yield f"C(h) = {of.context_count:,} + 1, as no discount leaves a share for other words"
        elif of.denominator < of.context_count:
            yield "Every word was seen after h, so C(h) is the sum of their c*"
        if not c:
            yield self._derived_alpha(of) if of.weight else "α = 0"
        elif not small:
            yield f"c* = {c:,} − 0.5, as Good-Turing gives no discounts for {_first_counts(n)}"
        elif c > (k := len(small)):
            yield f"c* = {c:,}, as a count above {k} stays whole"
        else:
            turing, a = (c + 1) * n[c + 1] / n[c], (k + 1) * n[k + 1] / n[1]
            filled_in = f"{c + 1} × {n[c + 1]:,} / {n[c]:,}"
            yield f"Good-Turing: {c + 1} × N{c + 1} / N{c} = {filled_in} = {turing:.4g}"
            yield f"A = {k + 1} × N{k + 1} / N1 = {k + 1} × {n[k + 1]:,} / {n[1]:,} = {a:.4g}"
            yield (
                f"c* = ({turing:.4g} − {c} × A) / (1 − A) = {small[c - 1]:.4g}, "
                f"rescaled because counts above {k} stay whole"
            )

    def _derived_alpha(self, of: Operands) -> str:
        below = max(1 - (1 - of.kept / of.denominator) / of.weight, 0)
        return (
            f"α = (1 − Σ c* / C(h)) / (1 − Σ P(w | h′)) over the words seen after h = "
            f"(1 − {round(of.kept, 4):,.10g} / {of.denominator:,.10g}) "
            f"/ (1 − {round(below, 8):.8g}) = {of.weight:.4g}"
        )


def _katz_counts(n: Sequence[int]) -> list[float]:
    """c* for the counts from 1 to k, from the count of counts. Empty if no k gives valid ones."""
    # With few n-grams the formula can fail; a smaller k may still work.
    for k in range(5, 1, -1):
        if all(n[1 : k + 2]) and (a := (k + 1) * n[k + 1] / n[1]) < 1:
            small = [((c + 1) * n[c + 1] / n[c] - c * a) / (1 - a) for c in range(1, k + 1)]
            if all(0 < starred < c for c, starred in enumerate(small, 1)):
                return small
    return []


class ArpaBackoff(BackOff):
    """The weights of an ARPA file, which come without counts."""

    name = "arpa"
    formula = "the stored value if h w is listed; else the back-off weight of h × P(w | h′)"


METHODS: dict[str, type[Smoothing]] = {
    kind.name: kind
    for kind in (MLE, Laplace, Lidstone, JelinekMercer, WittenBell, Absolute, Katz, KneserNey)
}
TUNABLE = ", ".join(name for name, kind in METHODS.items() if kind.default)
ALIASES = {"add-one": Laplace.name, "add-k": Lidstone.name}


def smoothing_named(name: str, parameter: Parameter | None = None) -> Smoothing:
    name = ALIASES.get(name, name)
    require(name in METHODS, f"Unknown smoothing {name!r}. Choose from {', '.join(METHODS)}.")
    kind = METHODS[name]
    if parameter is None:
        return kind(kind.default)
    require(
        kind.default or kind.by_order,
        f"{name} has no parameter; {TUNABLE} and {KneserNey.name} have one.",
    )
    # A model file gives a list.
    values = tuple(parameter) if isinstance(parameter, tuple | list) else (parameter,)
    require(
        len(values) == 1 or (values and kind.by_order),
        f"{name} takes one number as its parameter, not {len(values)}.",
    )
    least = "0 or more" if kind.unsmoothed_at == 0 else "above 0"
    for value in values:
        require(
            isinstance(value, int | float)
            and (0 < value <= kind.ceiling or value == kind.unsmoothed_at),
            f"The parameter of {name} must be {least} and at most {kind.ceiling:g}, not {value}.",
        )
    return kind(tuple(map(float, values)) if len(values) > 1 else float(values[0]))


def check_order(order: int) -> None:
    require(
        isinstance(order, int) and 1 <= order <= MAX_ORDER,
        f"The order must be a whole number from 1 to {MAX_ORDER}, not {order!r}.",
    )
