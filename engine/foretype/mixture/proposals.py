"""Draws from a mixture for many histories at once: first a part, then a word from that part."""

from functools import singledispatch

import numpy as np
from numpy.random import Generator

from foretype.lm.base import Component
from foretype.mixture.blending import VocabularyAdapter
from foretype.mixture.caches import ClassCache
from foretype.mixture.factored import Factored
from foretype.mixture.gate import softmax
from foretype.mixture.languages import FADING, LanguagePart
from foretype.mixture.model import Mixture
from foretype.ngram.model import NGramModel
from foretype.ngram.proposals import (
    REFUSED,
    Orders,
    Proposal,
    Proposer,
    RunningSum,
    choose,
    ngram_proposer,
)
from foretype.support.arrays import Floats, Ints
from foretype.text.vocabulary import START_ID


@singledispatch
def proposer_for(part: Component) -> Proposer | None:
    """None if there is no quicker way than `next_distribution`. A history is of one sentence."""
    return None


proposer_for.register(NGramModel, ngram_proposer)


@proposer_for.register
def _of_mixture(mixture: Mixture) -> Proposer | None:
    proposers = [each for each in map(proposer_for, mixture.parts.values()) if each]

    def propose(histories: Ints) -> Proposal:
        parts = [each(histories) for each in proposers]
        masses = np.array([part.mass for part in parts])
        features = np.array([row for part in parts for row in part.features])
        weights = mixture.weights_for(
            features.reshape(-1, len(histories)), np.zeros(masses.shape, bool)
        )
        running = (weights * masses).cumsum(axis=0)

        def draw(rows: Ints, random: Generator) -> Ints:
            chosen, words = choose(running.take(rows, axis=1), random), np.empty_like(rows)
            for number in set(chosen.tolist()):
                words[chosen == number] = parts[number].draw(rows[chosen == number], random)
            return words

        return Proposal(running[-1], draw)

    return propose if len(proposers) == len(mixture.parts) else None


@proposer_for.register
def _of_adapter(adapter: VocabularyAdapter) -> Proposer | None:
    if (inner := proposer_for(adapter.model.with_fallback)) is None:
        return None
    places = np.append(adapter.places, REFUSED)  # so that REFUSED, as an index, gives itself

    def propose(histories: Ints) -> Proposal:
        own = inner(adapter.narrow(histories))
        features = (
            [_language_share(adapter, histories)] if isinstance(adapter, LanguagePart) else []
        )
        return Proposal(
            own.mass, lambda rows, random: places.take(own.draw(rows, random)), features
        )

    return propose


def _language_share(part: LanguagePart, histories: Ints) -> Floats:
    recent = histories[:, ::-1][:, : len(FADING)]
    logits = part.evidence.take(recent, axis=1) @ FADING[: recent.shape[1]]
    shares: Floats = softmax(logits, np.zeros(logits.shape, bool))[part.row]
    return shares


class _Factored:
    def __init__(self, part: Factored) -> None:
        self._part, self._orders = part, Orders(part.levels, part.base)
        if part.classes is not None and part.emission is not None:
            self._members = part.classes.argsort(kind="stable")
            self._emission = RunningSum(part.emission.take(self._members))
            self._edges = np.append(0, np.bincount(part.classes).cumsum())

    def targets(self, histories: Ints) -> Proposal:
        """Of classes or, without classes, of words."""
        nodes: Ints = np.zeros(len(histories), np.int64)
        contexts = []
        for (distance, classes), table in zip(self._part.factors, self._part.contexts, strict=True):
            words = histories[:, -min(distance, histories.shape[1])]
            nodes = table.find(nodes, words if classes is None else classes.take(words))
            contexts.append(nodes)
        return self._orders.propose(contexts, len(histories))

    def emit(self, classes: Ints, random: Generator) -> Ints:
        starts, ends = self._edges.take(classes), self._edges.take(classes + 1)
        return self._members.take(self._emission.draw(starts, ends, random))

    def __call__(self, histories: Ints) -> Proposal:
        found = self.targets(histories)
        if self._part.classes is None:
            return found
        return found._replace(draw=lambda rows, random: self.emit(found.draw(rows, random), random))


proposer_for.register(Factored, _Factored)


@proposer_for.register
def _of_class_cache(part: ClassCache) -> Proposer | None:
    model = _Factored(part.model)

    def propose(histories: Ints) -> Proposal:
        found = model.targets(histories)

        def draw(rows: Ints, random: Generator) -> Ints:
            """A class, and then one of its earlier uses or, by the prior, any of its words."""
            classes, earlier = found.draw(rows, random), histories.take(rows, axis=0).T
            fading = np.exp(np.arange(-len(earlier), 0) / part.cache.decay_length)[:, None]
            uses = fading * ((part.classes.take(earlier) == classes) & (earlier != START_ID))
            weights = np.vstack([uses, np.full(len(rows), part.prior)])
            words = np.vstack([earlier, model.emit(classes, random)])
            drawn: Ints = words[choose(weights.cumsum(axis=0), random), np.arange(len(rows))]
            return drawn

        return Proposal(found.mass, draw)

    return None if part.cache.context else propose
