"""Caches: what was just written is likely to be written again, the more so the more recently."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foretype.lm.base import Component, History, State, TokenProbs
from foretype.lm.distribution import Distribution, Sparse, Weighted
from foretype.lm.proposals import Proposal, choose
from foretype.mixture.factored import Factored
from foretype.support.arrays import Floats, Ints, run_heads
from foretype.text.vocabulary import START_ID, known, last_sentence

HISTORY = 4000  # tokens that a cache is sure to be given
_LONGEST_SENTENCE = 200
EMPTY = 1e-12  # a cache with less weight than this has nothing to say


def _earlier_weight(keys: Ints, live: Floats, decay_length: float) -> Floats:
    """At each position, Σ e^(−distance / decay_length) over the live, earlier uses of its key.

    Among the uses of one key, S(i) = fade(i) × (S(i−1) + live(i−1)), where fade(i) is the decay
    since the use before. For `a b a a` and a decay of ½ a token, the three a's get 0, ¼ and
    ½ × (¼ + 1). A loop would take a step for each use. Instead, each round below doubles the
    number of earlier uses that every sum covers (a parallel prefix scan).
    """
    order = keys.argsort(kind="stable")
    fade = np.exp(np.diff(order, prepend=0).clip(0) / -decay_length) * ~run_heads(keys[order])
    sums = fade * np.roll(live[order], 1)
    step = 1
    while fade.any():
        sums[step:] += fade[step:] * sums[:-step]
        fade[step:] *= fade[:-step].copy()
        fade[fade < 1e-30] = 0
        step *= 2
    weights = np.empty(len(keys))
    weights[order] = sums
    return weights


def _combined(keys: Ints, values: Ints) -> Ints:
    """One key for each pair. Products that wrap around still differ, in all likelihood."""
    return keys * 0x3C6EF372FE94F82B + values


@dataclass(eq=False)
class Cache(Component):
    """The words that followed the last `context` tokens (or their `classes`) earlier on."""

    name: str
    decay_length: float  # in tokens: the distance at which a use counts for 1 / e
    context: int = 0
    classes: Ints | None = None
    in_sentence: bool = False

    feature_names = ("total",)
    can_be_inactive = open_vocabulary = True

    @property
    def context_length(self) -> int:
        return _LONGEST_SENTENCE if self.in_sentence else HISTORY

    def _seen_as(self, ids: Ints) -> Ints:
        return ids if self.classes is None else self.classes.take(known(ids, len(self.classes)))

    def weights(self, ids: Ints, groups: Ints | None = None) -> tuple[Floats, Floats]:
        """The weight of each token's earlier uses, and of all uses in its context and group."""
        keys: Ints = (
            (ids == START_ID).cumsum() if self.in_sentence else np.zeros(len(ids), np.int64)
        )
        seen = self._seen_as(ids)
        for distance in range(1, self.context + 1):
            keys = _combined(keys, np.concatenate([np.full(distance, -1), seen])[: len(ids)])
        if groups is not None:
            keys = _combined(keys, groups)
        live = (ids != START_ID).astype(float)
        own = _earlier_weight(_combined(keys, ids), live, self.decay_length)
        return own, _earlier_weight(keys, live, self.decay_length)

    def token_probs(self, ids: Ints) -> TokenProbs:
        own, total = self.weights(ids)
        orders = (
            np.where(own > EMPTY, self.context + 1, 1)
            if self.classes is None
            else np.ones(len(ids))
        )
        return TokenProbs(own / np.maximum(total, EMPTY), orders.astype(np.uint8), [total])

    @cached_property
    def _fading(self) -> Floats:
        return np.exp(np.arange(-2 * HISTORY, 0) / self.decay_length)

    def uses(self, ids: History) -> tuple[Ints, Floats]:
        """The earlier tokens that count for the next one, and the weight of each."""
        history = np.asarray(
            ids[-(self.context_length if self.in_sentence else 2 * HISTORY) :], np.intp
        )
        if self.in_sentence:
            history = np.array(last_sentence(history.tolist()), np.intp)
        seen = self._seen_as(history)
        fading = self._fading[2 * HISTORY - len(history) :]
        if not self.context:
            # What lies this far back has less than a millionth of a millionth of the weight.
            near = slice(-int(28 * self.decay_length), None)
            return history[near], np.where(history[near] == START_ID, 0.0, fading[near])
        if len(history) <= self.context:
            places = history[:0]
        else:
            places = (seen[self.context - 1 : -1] == seen.item(-1)).nonzero()[0] + self.context
            for distance in range(2, self.context + 1):
                places = places[seen.take(places - distance) == seen.item(-distance)]
        return history.take(places), fading.take(places)

    def next_distribution(self, history: History) -> Distribution:
        words, weights = self.uses(history)
        total = float(np.add.reduce(weights))
        order = self.context + 1 if self.classes is None else 1
        return Sparse(words, weights / max(total, EMPTY), order, [total])

    def state(self) -> State:
        settings = {name: getattr(self, name) for name in ("context", "classes", "in_sentence")}
        return {"kind": "cache", "name": self.name, "memory": self.decay_length, **settings}

    @classmethod
    def restore(cls, state: State) -> "Cache":
        return cls(*(state[key] for key in ("name", "memory", "context", "classes", "in_sentence")))


def word_caches() -> list[Component]:
    """The caches that suit any model."""
    return [
        Cache("latest words", 40),
        Cache("recent words", 500),
        Cache("recent pairs", 600, context=1),
        Cache("recent triples", 1000, context=2),
    ]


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

    def propose(self, histories: Ints) -> Proposal | None:
        """A class, and then one of its earlier uses or, by the prior, any of its words."""
        if self.cache.context:
            return None
        found = self.model.propose_targets(histories)

        def draw(rows: Ints, random: "np.random.Generator") -> Ints:
            classes, earlier = found.draw(rows, random), histories.take(rows, axis=0).T
            fading = np.exp(np.arange(-len(earlier), 0) / self.cache.decay_length)[:, None]
            uses = fading * ((self.classes.take(earlier) == classes) & (earlier != START_ID))
            weights = np.vstack([uses, np.full(len(rows), self.prior)])
            words = np.vstack([earlier, self.model.emit(classes, random)])
            drawn: Ints = words[choose(weights.cumsum(axis=0), random), np.arange(len(rows))]
            return drawn

        return Proposal(found.mass, draw)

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
