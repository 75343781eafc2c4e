"""Lets a model with a vocabulary of its own be a part of a blend."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foretype.lm.base import (
    Breakdown,
    Candidates,
    Component,
    History,
    LanguageModel,
    State,
    TokenProbs,
)
from foretype.lm.distribution import Distribution, Sparse, TermSum
from foretype.support.arrays import Floats, Ints
from foretype.text.vocabulary import UNKNOWN_ID, Vocabulary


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

    def likely_words(self, ids: Ints, positions: Ints, floors: Floats) -> Candidates | None:
        found = self.model.with_fallback.likely_words(self.narrow(ids), positions, floors)
        return found and Candidates(found.rows, self.places.take(found.words))

    def breakdown(self, ids: Ints) -> Breakdown:
        own = self.narrow(ids)
        if own[-1] == UNKNOWN_ID != ids[-1]:
            return Breakdown()
        return self.model.with_fallback.breakdown(own)

    def state(self) -> State:
        return {"kind": "widened", "model": self.model.state(), "places": self.places}


@dataclass
class _Adapted(Distribution):
    places: Ints
    ascending: bool
    inner: Distribution

    def add_to(self, terms: TermSum, weight: float) -> None:
        if not self.ascending:
            own = self.inner.terms(range(len(self.places)))
            probs, orders = own.probs(), own.orders()
            for order in np.unique(orders).tolist():
                found = orders == order
                Sparse(self.places[found], probs[found], order).add_to(terms, weight)
            return
        low, high = self.places.searchsorted((terms.words.start, terms.words.stop)).tolist()
        own = self.inner.terms(range(low, high))
        places = self.places[low:high] - terms.words.start
        terms.add_at(places, own.probs() * weight, 1)
        orders = own.orders()
        for order in range(2, int(orders.max(initial=1)) + 1):
            found = places[orders == order]
            terms.add_at(found, np.zeros(len(found)), order)
