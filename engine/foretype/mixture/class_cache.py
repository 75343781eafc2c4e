"""A cache that only chooses among the words of one class."""

from dataclasses import dataclass

import numpy as np

from foretype.lm.base import Component, History, State, TokenProbs
from foretype.lm.distribution import Distribution, Sparse, Weighted
from foretype.mixture.caches import Cache
from foretype.mixture.factored import Factored
from foretype.support.arrays import Ints
from foretype.text.vocabulary import known


@dataclass(eq=False)
class ClassCache(Component):
    """A class model says what kind of word comes next, and the cache says which of that kind.

    P(w | class) = (weight of w + `prior` × emission) / (weight of its class + `prior`)
    """

    cache: Cache
    model: Factored
    prior: float

    open_vocabulary = True

    def __post_init__(self) -> None:
        assert self.model.classes is not None
        assert self.model.emission is not None
        self.classes, self._emission = self.model.classes, self.model.emission
        self.name = self.cache.name

    @property
    def context_length(self) -> int:
        return self.cache.context_length

    def token_probs(self, ids: Ints) -> TokenProbs:
        narrow = known(ids, len(self.classes))
        own, total = self.cache.weights(ids, self.classes.take(narrow))
        own += self.prior * self._emission.take(narrow) * (narrow == ids)
        probs, orders, *_ = self.model.target_probs(narrow)
        return TokenProbs(probs * own / (total + self.prior), orders, [])

    def next_distribution(self, history: History) -> Distribution:
        words, weights = self.cache.uses(history)
        classes = self.classes.take(known(words, len(self.classes)))
        recent = known(
            np.asarray(history[-self.model.context_length :], np.intp), len(self.classes)
        )
        probs = self.model.target_distribution(recent).over(range(len(self.model.base)))
        probs /= np.bincount(classes, weights, len(probs)) + self.prior
        cached = Sparse(words, weights * probs.take(classes), 1)
        return Weighted([(1.0, cached), (self.prior, self.model.by_class(probs))])

    def state(self) -> State:
        return {
            "kind": "class cache",
            "cache": self.cache.state(),
            "model": self.model.state(),
            "prior": self.prior,
        }

    @classmethod
    def restore(cls, state: State) -> "ClassCache":
        return cls(Cache.restore(state["cache"]), Factored.restore(state["model"]), state["prior"])
