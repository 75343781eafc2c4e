"""Blends whole models, each with a vocabulary of its own, under constant weights."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import cast

import numpy as np

from foretype.errors import require
from foretype.lm.base import (
    Breakdown,
    Component,
    History,
    LanguageModel,
    State,
    TokenProbs,
    TrainingCounts,
)
from foretype.lm.distribution import Distribution, Sparse, TermSum
from foretype.lm.proposals import REFUSED, Proposal
from foretype.mixture.gate import Gate
from foretype.mixture.model import Mixture
from foretype.results import Parameter
from foretype.support.arrays import BLOCK, Flags, Floats, Ints, blocks
from foretype.text.vocabulary import END_ID, START_ID, UNKNOWN_ID, Vocabulary

_MOST_ROUNDS = 1000
_CLOSE_ENOUGH = 1e-5  # the fraction by which the perplexity may still be above its lowest
_LEAST_WEIGHT = 1e-6  # a part that the held-out text has no use for still keeps its words


@dataclass(eq=False)
class VocabularyAdapter(Component):
    """A model, seen through a larger vocabulary. The words that it lacks get no probability."""

    model: LanguageModel
    places: Ints  # where each of its ids stands in the larger vocabulary
    size: int

    @classmethod
    def to(cls, vocabulary: Vocabulary, model: LanguageModel) -> "VocabularyAdapter":
        places = vocabulary.find_all(model.vocabulary.tokens).astype(np.intp)
        return cls(model, places, vocabulary.size)

    def __post_init__(self) -> None:
        self.name = self.model.name

    @property
    def context_length(self) -> int:
        return self.model.context_length

    @property
    def text_gap(self) -> int:
        return self.model.text_gap

    @cached_property
    def _own_ids(self) -> Ints:
        own = np.full(self.size + 1, UNKNOWN_ID, np.int32)
        own[self.places] = np.arange(len(self.places))
        return own

    @cached_property
    def _ascending(self) -> bool:
        """Not so if the two fold letters differently, as a file of format 1 may."""
        return bool((np.diff(self.places) > 0).all())

    def narrow(self, ids: History) -> Ints:
        """Ids of the larger vocabulary, as the model's own."""
        return self._own_ids.take(np.asarray(ids, np.intp), mode="clip")

    def token_probs(self, ids: Ints) -> TokenProbs:
        own = self.narrow(ids)
        probs, orders, *_ = self.model.with_fallback.token_probs(own)
        probs[(own == UNKNOWN_ID) & (ids != UNKNOWN_ID)] = 0
        return TokenProbs(probs, orders, [])

    def next_distribution(self, history: History) -> Distribution:
        own = self.narrow(history[-self.context_length - 1 :])
        return _Adapted(
            self.places, self._ascending, self.model.with_fallback.next_distribution(own)
        )

    def propose(self, histories: Ints) -> Proposal | None:
        if (own := self.model.with_fallback.propose(self.narrow(histories))) is None:
            return None
        places = np.append(self.places, REFUSED)  # so that REFUSED, as an index, gives itself
        return Proposal(own.mass, lambda rows, random: places.take(own.draw(rows, random)))

    def breakdown(self, ids: Ints) -> Breakdown:
        own = self.narrow(ids)
        if own[-1] == UNKNOWN_ID != ids[-1]:
            return Breakdown()
        return self.model.with_fallback.breakdown(own)

    def state(self) -> State:
        return {"kind": "widened", "model": self.model.state(), "places": self.places}


@dataclass(eq=False, repr=False)
class _Adapted(Distribution):
    places: Ints
    ascending: bool
    inner: Distribution

    def add_to(self, terms: TermSum, weight: float) -> None:
        low, high = 0, len(self.places)
        if self.ascending:
            low, high = self.places.searchsorted((terms.words.start, terms.words.stop)).tolist()
        own, places = self.inner.terms(range(low, high)), self.places[low:high]
        Sparse(places, own.probs(), 1).add_to(terms, weight)
        orders = own.orders()
        for order in range(2, int(orders.max(initial=1)) + 1):
            found = places[orders == order]
            Sparse(found, np.zeros(len(found)), order).add_to(terms, weight)


class Blend(Mixture):
    """It has no main model: all its parts are sampled from, and all change method together."""

    method = "blend"

    @cached_property
    def adapters(self) -> list[VocabularyAdapter]:
        return cast(list[VocabularyAdapter], list(self.parts.values()))

    @property
    def order(self) -> int:
        return max(each.model.order for each in self.adapters)

    @property
    def weights(self) -> list[float]:
        weights = np.exp(self.gate.bias)
        return list((weights / weights.sum()).tolist())

    @cached_property
    def counts(self) -> TrainingCounts:
        return BlendedCounts(self.adapters, np.array(self.weights))

    @property
    def plain(self) -> LanguageModel:
        return self

    def reestimate(
        self,
        order: int | None = None,
        smoothing: str | None = None,
        parameter: Parameter | None = None,
    ) -> LanguageModel:
        if (order, smoothing, parameter) == (None, None, None):
            return self
        models = [each.model.reestimate(order, smoothing, parameter) for each in self.adapters]
        return blend(zip(models, self.weights, strict=True))

    def fitted(self, held_out: Ints) -> "Blend":
        """The same models, with the weights that best predict a stream."""
        probs = np.empty((len(self.adapters), len(held_out)))
        for row, each in zip(probs, self.adapters, strict=True):
            for block in blocks(len(held_out), each.model.block_size(BLOCK)):
                row[block] = each.token_probs_from(held_out[: block.stop], block.start).prob
        weights = _fit_weights(probs[:, (held_out != START_ID) & probs.any(axis=0)])
        return _weighted(self.vocabulary, self.adapters, weights)


def _fit_weights(probs: Floats) -> list[float]:
    """Expectation-maximisation, given a row of each model's probabilities for the tokens.

    A model's next weight is its mean share of the tokens: λ(m) × mean(P(m, t) / P(blend, t)).
    The log-likelihood is concave, so the largest of those means bounds what is left to gain.
    """
    weights = np.full(len(probs), 1 / len(probs))
    for _ in range(_MOST_ROUNDS):
        gains = probs @ (1 / (weights @ probs)) / probs.shape[1]
        weights *= gains
        if gains.max() < 1 + _CLOSE_ENOUGH:
            break
    return list(weights.clip(_LEAST_WEIGHT).tolist())


def blend(weighted: Iterable[tuple[LanguageModel, float]]) -> Blend:
    """A mixture over the union of their vocabularies. The weights are scaled to sum to 1."""
    pairs = list(weighted)
    require(pairs, "Give at least one model to blend.")
    models, weights = zip(*pairs, strict=True)
    for model, weight in pairs:
        require(
            0 < weight < math.inf, f"The weight of {model.name} must be above 0, not {weight:g}."
        )
    tokenizers = sorted({model.vocabulary.tokenizer.name for model in models})
    require(
        len(tokenizers) == 1,
        f"Models with different tokenizers ({', '.join(tokenizers)}) can't be blended. "
        "Give them the same --tokenizer.",
    )
    vocabulary = Vocabulary.union([model.vocabulary for model in models])
    adapters = [VocabularyAdapter.to(vocabulary, model) for model in models]
    return _weighted(vocabulary, adapters, weights)


def _weighted(
    vocabulary: Vocabulary, adapters: Sequence[VocabularyAdapter], weights: Sequence[float]
) -> Blend:
    shares = [weight / sum(weights) for weight in weights]
    name = " + ".join(
        f"{each.name}:{share:.2g}" for each, share in zip(adapters, shares, strict=True)
    )
    parts = {str(number): each for number, each in enumerate(adapters)}
    return Blend(name, vocabulary, parts, Gate.fixed(dict(zip(parts, shares, strict=True))))


class BlendedCounts(TrainingCounts):
    def __init__(self, adapters: Sequence[VocabularyAdapter], weights: Floats) -> None:
        self._parts = [(each, each.model.counts) for each in adapters]
        self._weights = weights
        self.tokens = sum(counts.tokens for _, counts in self._parts)
        columns = zip_longest(*(counts.sizes for _, counts in self._parts), fillvalue=0)
        self.sizes = [sum(column) for column in columns]
        self.saw_unknown = any(counts.saw_unknown for _, counts in self._parts)

    def after(self, history: Sequence[int]) -> None:
        """Counts from texts of different sizes and weights would mean nothing when added up."""

    def recognise(self, ids: Ints, partly: bool) -> Flags | None:
        verdicts = [counts.recognise(each.narrow(ids), partly) for each, counts in self._parts]
        given = [verdict for verdict in verdicts if verdict is not None]
        return np.logical_or.reduce(given) if given else None

    def may_contain(self, ids: Ints) -> Flags:
        verdicts = [counts.may_contain(each.narrow(ids)) for each, counts in self._parts]
        marks: Flags = np.logical_or.reduce(verdicts)
        return marks

    def neighbours(
        self, ids: Sequence[int], backward: bool = False
    ) -> Iterator[tuple[Ints, Floats]]:
        """Summing the parts' shares is the same as drawing a part by its weight first."""
        streams: list[Iterable[tuple[Ints, Floats]]] = []
        for adapter, counts in self._parts:
            own = adapter.narrow(ids).tolist()
            lost = backward and own[0] == UNKNOWN_ID  # it has no way back from a word it lacks
            streams.append([] if lost else counts.neighbours(own, backward))
        for row in zip_longest(*streams):
            merged = np.zeros(self._parts[0][0].size)
            for (adapter, _), weight, found in zip(self._parts, self._weights, row, strict=True):
                if found is not None:
                    merged[adapter.places.take(found[0])] += weight * found[1] / found[1].sum()
            words = np.flatnonzero(merged > 0)
            yield words, merged[words]

    def draw_many(self, windows: Ints, rolls: Floats, states: Ints) -> Ints:
        # A roll first picks a model; what is left of it picks the token.
        edges = np.append(0, self._weights.cumsum() / self._weights.sum())
        chosen = edges[1:-1].searchsorted(rolls, "right")
        rolls = ((rolls - edges[chosen]) / np.diff(edges)[chosen]).clip(0, 1 - 1e-12)
        drawn = np.full(len(rolls), END_ID)
        for number, (adapter, counts) in enumerate(self._parts):
            rows = np.flatnonzero(chosen == number)
            own = adapter.narrow(windows[rows])
            words = counts.draw_many(own, rolls[rows], np.full(len(rows), -1))
            drawn[rows] = adapter.places.take(words)
        return drawn
