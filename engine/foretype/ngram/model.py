"""The n-gram model: one level for each order, each backing off to the one below.

Imports inside methods keep a start from loading what only training and sampling need.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from foretype.errors import require
from foretype.lm.base import (
    Breakdown,
    History,
    LanguageModel,
    State,
    TokenProbs,
    TrainingCounts,
)
from foretype.lm.proposals import Proposal
from foretype.ngram.fingerprint import Fingerprint
from foretype.ngram.level import Level, NGramDistribution, Terms, feature_names, matches
from foretype.ngram.proposals import Orders, contexts_of
from foretype.ngram.smoothing import (
    ALIASES,
    ArpaBackoff,
    BackOff,
    FallbackMLE,
    Smoothing,
    check_order,
    smoothing_named,
)
from foretype.results import Parameter
from foretype.support.arrays import BLOCK, Flags, Floats, Ints
from foretype.text.vocabulary import (
    START_ID,
    Vocabulary,
    depths_in_sentence,
    last_sentence,
)


@dataclass(eq=False, repr=False)
class NGramModel(LanguageModel):
    name: str
    vocabulary: Vocabulary
    levels: list[Level]
    smoothing: Smoothing
    tokens: int = 0
    fingerprint: Fingerprint | None = None

    def __post_init__(self) -> None:
        self.method = self.smoothing.name
        self.feature_names = feature_names(self.order - 1)
        self.uniform = 1 / (self.vocabulary.size - 1)  # <s> is never predicted
        self._orders: dict[int, Orders] = {}  # for proposals, by the lowest order that takes part

    @property
    def order(self) -> int:
        return len(self.levels)

    @property
    def context_length(self) -> int:
        return self.order - 1

    @cached_property
    def unigrams(self) -> Floats:
        """The probability of each word at the lowest order."""
        return self._unigram_terms(np.arange(self.vocabulary.size)).prob

    @cached_property
    def uniform_probs(self) -> Floats:
        return np.where(np.arange(self.vocabulary.size) == START_ID, 0.0, self.uniform)

    def _unigram_terms(self, ids: Ints) -> Terms:
        lower = self.uniform_probs.take(ids)
        return self.levels[0].terms(ids * 0, ids, lower, self.smoothing)

    def _stream_terms(self, ids: Ints) -> Iterator[Terms]:
        """The calculation at orders 2 and up."""
        entries, probs, smoothing = ids, self.unigrams.take(ids), self.smoothing
        for order, level in enumerate(self.levels[1:], 2):
            # A token's context is the n-gram that ends just before it.
            contexts = np.empty_like(entries)
            contexts[:1], contexts[1:] = len(self.levels[order - 2].table), entries[:-1]
            lower = smoothing.lower(probs, self.uniform)
            terms = level.terms(contexts, ids, lower, smoothing)
            fits = partial(_has_context, ids, order - 1)
            entries, probs = terms.entries, smoothing.near_start(terms.prob, probs, fits)
            yield terms if probs is terms.prob else terms._replace(prob=probs)

    def terms_by_order(self, ids: Ints) -> list[Terms]:
        """The calculation for each token of a stream, from the unigram up."""
        return [self._unigram_terms(ids), *self._stream_terms(ids)]

    def token_probs(self, ids: Ints) -> TokenProbs:
        order, features, probs = np.ones(len(ids), np.uint8), [], None
        for length, terms in enumerate(self._stream_terms(ids), 2):
            np.maximum(order, ~terms.missing * np.uint8(length), out=order)
            features += [terms.denominators, terms.backoff_weight]
            probs = terms.prob
        return TokenProbs(self.unigrams.take(ids) if probs is None else probs, order, features)

    def probs(self, ids: Ints) -> Floats:
        terms = list(self._stream_terms(ids))
        return terms[-1].prob if terms else self.unigrams.take(ids)

    def block_size(self, tokens: int) -> int:
        return min(BLOCK // 2, tokens // 2 + 4096)

    def next_distribution(self, history: History) -> NGramDistribution:
        found = matches(self.levels, history)
        lowest = self.smoothing.orders(len(found)).start
        base = self.unigrams if lowest == 1 else self.uniform_probs
        distribution = NGramDistribution(found[1:], base, self.smoothing, max(lowest - 2, 0))
        unseen = [1.0] * (len(self.feature_names) - len(distribution.features))
        distribution.features = [*distribution.features, *unseen]
        return distribution

    def propose(self, histories: Ints) -> Proposal:
        used = self.smoothing.orders(min(self.order, histories.shape[1] + 1))
        first = max(used.start, 2)
        if used.start not in self._orders:
            base = self.unigrams if used.start == 1 else self.uniform_probs
            backs_off = isinstance(self.smoothing, BackOff)
            self._orders[used.start] = Orders(self.levels[first - 1 :], base, backs_off)
        contexts = [contexts_of(self.levels, histories, n) for n in range(first, used.stop)]
        found = self._orders[used.start].propose(contexts, len(histories))
        unseen = [np.ones(len(histories))] * (len(self.feature_names) - len(found.features))
        return found._replace(features=[*found.features, *unseen])

    def breakdown(self, ids: Ints) -> Breakdown:
        from foretype.ngram.steps import step  # only explaining pays for it

        window = np.array(last_sentence(ids[-self.order :].tolist()))
        words = tuple(map(self.vocabulary.form, window.tolist()))
        terms = self.terms_by_order(window)
        return Breakdown(
            [
                step(self.levels, terms[n - 1], words[-n:-1], self.smoothing)
                for n in self.smoothing.orders(len(window))
            ]
        )

    @cached_property
    def counts(self) -> TrainingCounts:
        from foretype.ngram.counts import NGramCounts

        return NGramCounts(self.levels, self.tokens, self.fingerprint)

    @cached_property
    def with_fallback(self) -> "NGramModel":
        if self.smoothing.unseen_backoff_weight:
            return self
        levels = [self.levels[0], *(level.passing_unseen() for level in self.levels[1:])]
        return replace(self, levels=levels, smoothing=FallbackMLE())

    def reestimate(
        self,
        order: int | None = None,
        smoothing: str | None = None,
        parameter: Parameter | None = None,
    ) -> "NGramModel":
        from foretype.ngram.counting import OrderCounts
        from foretype.ngram.estimation import cut_short, estimate

        order = self.order if order is None else order
        check_order(order)
        require(
            order <= self.order,
            f"The model holds counts up to order {self.order}. Train again for order {order}.",
        )
        name = ALIASES.get(smoothing or "", smoothing or self.method)
        same = name == self.method and parameter is None
        chosen = self.smoothing if same else smoothing_named(name, parameter)
        if (chosen, order) == (self.smoothing, self.order):
            return self
        levels = self.levels[:order]
        counts = [
            OrderCounts(level.table, level.occurrences, level.continuations)
            for level in levels
            if level.occurrences is not None and level.continuations is not None
        ]
        require(
            len(counts) == order,
            f"{self.name} came from an ARPA file, so it has no counts to reuse.",
        )
        if order <= self._whole_orders:
            levels = estimate(counts, chosen, self.vocabulary.size - 1)
        else:
            require(
                chosen == self.smoothing and levels[-1].before_pruning,
                f"{self.name} is pruned, so it lacks the counts for {chosen.name} at order "
                f"{order}. Train it again that way.",
            )
            levels = cut_short(levels, chosen)
        return replace(self, levels=levels, smoothing=chosen)

    @cached_property
    def _whole_orders(self) -> int:
        from foretype.ngram.estimation import whole_orders

        return whole_orders(self.levels)

    def state(self) -> State:
        return {
            "kind": "ngram",
            "name": self.name,
            "lexicon": self.vocabulary.state(),
            "levels": [level.state() for level in self.levels],
            "smoothing": self.method,
            "parameter": self.smoothing.parameter,
            "tokens": self.tokens,
            "fingerprint": self.fingerprint and vars(self.fingerprint),
        }

    @classmethod
    def restore(cls, state: State, vocabulary: Vocabulary) -> "NGramModel":
        method, parameter = state["smoothing"], state["parameter"]
        model = cls(
            state["name"],
            vocabulary,
            [Level.restore(level) for level in state["levels"]],
            ArpaBackoff() if method == ArpaBackoff.name else smoothing_named(method, parameter),
            state["tokens"],
            state["fingerprint"] and Fingerprint(**state["fingerprint"]),
        )
        if "unigrams" in state:
            model.unigrams = state["unigrams"]
        return model


def _has_context(ids: Ints, length: int) -> Flags:
    """Marks the tokens that have so many before them in their sentence."""
    return depths_in_sentence(ids) >= length
