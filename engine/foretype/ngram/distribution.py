"""`Level.terms` for every next word at once."""

from collections.abc import Sequence
from functools import partial

from foretype.lm.distribution import Distribution, TermSum
from foretype.ngram.level import Match
from foretype.ngram.smoothing import Smoothing
from foretype.support.arrays import Floats, Ints


def feature_names(contexts: int) -> list[str]:
    """For contexts of 1 token and up: how often each was seen, and its back-off weight."""
    return [f"{name} {n}" for n in range(1, contexts + 1) for name in ("total", "back-off")]


class NGramDistribution(Distribution):
    """A scaled copy of `base`, plus a few more terms for the words seen after each context.

    `matches` come shortest first. The first `unused` of them only report which n-grams exist.
    """

    def __init__(
        self, matches: Sequence[Match], base: Floats, smoothing: Smoothing, unused: int = 0
    ) -> None:
        self._matches, self._base, self._smoothing = matches, base, smoothing
        self._scales = [0.0] * len(matches)
        self._base_weight = 1.0
        features: list[float] = []
        for place in reversed(range(unused, len(matches))):
            _, level, context = matches[place]
            row = level.context_rows.item(context)
            denominator, weight = level.denominators.item(row), level.backoff_weight.item(row)
            self._scales[place] = self._base_weight / denominator
            self._base_weight *= weight
            features[:0] = denominator, weight
        self.features = features

    def add_to(self, terms: TermSum, weight: float) -> None:
        base_weight = self._base_weight * weight
        terms.add_everywhere(self._base, base_weight)
        below: list[tuple[Ints, Floats]] = []

        def backed_off(places: Ints) -> Floats:
            probs = self._base[terms.words.start :].take(places) * base_weight
            for lower_places, lower_probs in below:
                at = lower_places.searchsorted(places)
                same = lower_places.take(at, mode="clip") == places
                probs += lower_probs.take(at, mode="clip") * same
            return probs

        for (order, level, context), scale in zip(self._matches, self._scales, strict=True):
            places, counts = level.following(context, terms.words)
            if len(places):
                shares = counts * (scale * weight)
                below.append((places, self._smoothing.surplus(shares, partial(backed_off, places))))
                terms.add_at(*below[-1], order)
