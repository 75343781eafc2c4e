"""Kneser-Ney over any view of the context: words or their classes, next to each other or not."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from foretype.lm.base import Breakdown, Component, History, State, TokenProbs
from foretype.lm.distribution import Dense, Distribution
from foretype.lm.proposals import CumulativeTable, Proposal
from foretype.ngram.level import Level, Match, NGramDistribution, NGramTable, feature_names
from foretype.ngram.proposals import Orders
from foretype.ngram.smoothing import KneserNey
from foretype.support.arrays import Floats, Ints, best, distinct, tally
from foretype.text.vocabulary import START_ID, UNKNOWN_ID, depths_in_sentence

_SMOOTHING = KneserNey()
_CLASSMATES = 12
_LARGE_TEXT = 2_000_000  # tokens
_RARE = 3  # in a large text, a context seen no more often than this is dropped


class Factor(NamedTuple):
    """The token `distance` places back or, given `classes`, its class."""

    distance: int
    classes: Ints | None = None


def _columns(ids: Ints, factors: Sequence[Factor]) -> list[Ints]:
    """Each factor's value at each position. Before a sentence's start there is only `<s>`."""
    places, depths = np.arange(len(ids)), depths_in_sentence(ids)
    columns = []
    for distance, classes in factors:
        words = np.where(depths < distance, START_ID, ids.take(places - distance, mode="clip"))
        columns.append(words if classes is None else classes.take(words))
    return columns


def _without_rare_contexts(
    contexts: list[NGramTable], levels: list[Level]
) -> tuple[list[NGramTable], list[Level]]:
    """Rare contexts are most of a part's size, and add little to what shorter ones say."""
    tables, pruned = [], []
    numbers = np.zeros(1, np.int64)  # the new place of each context one level up
    for table, level in zip(contexts, levels, strict=True):
        assert level.occurrences is not None
        owners = level.table.contexts()
        live = np.bincount(owners, level.occurrences.take(level.table.count_rows())) > _RARE
        tables.append(table.subset(live, numbers))
        numbers = live.cumsum() - 1
        pruned.append(level.subset(live[owners], live))
    return tables, pruned


@dataclass(eq=False)
class Factored(Component):
    """Backs off by dropping the last factor, and in the end to `base`.

    Given `classes`, it predicts the next word's class, and then the word by its `emission`.
    """

    name: str
    factors: list[Factor]
    contexts: list[NGramTable]  # for each factor: (context of the factors before, this one's value)
    levels: list[Level]
    base: Floats
    classes: Ints | None = None
    emission: Floats | None = None

    def __post_init__(self) -> None:
        self.feature_names = feature_names(len(self.factors))

    @classmethod
    def train(
        cls,
        name: str,
        ids: Ints,
        factors: Sequence[Factor],
        base: Floats,
        classes: Ints | None = None,
    ) -> "Factored":
        """`base` is a probability for each word."""
        from foretype.ngram.counting import OrderCounts
        from foretype.ngram.estimation import weigh

        predicted = ids != START_ID
        targets, emission, vocab_size = ids[predicted], None, len(base)
        if classes is not None:
            # The small constant gives a share to words that the text lacks, such as <unk>.
            counts = (np.bincount(targets, minlength=vocab_size) + 1e-3) * (base > 0)
            totals = np.bincount(classes, counts)
            emission = counts / np.maximum(totals, 1e-9).take(classes)
            targets, base = classes.take(targets), np.bincount(classes, base).astype(float)
        nodes: Ints = np.zeros(len(targets), np.int64)
        contexts, tallies = [], []
        for column in _columns(ids, factors):
            contexts.append(
                NGramTable(distinct(nodes * vocab_size + column[predicted]), vocab_size)
            )
            nodes = contexts[-1].find(nodes, column[predicted])
            tallies.append(tally(nodes * len(base) + targets))
        levels: list[Level] = []
        continuations = tallies[-1][1]
        for depth in reversed(range(len(factors))):
            keys, occurrences = tallies[depth]
            counted = OrderCounts.pack(keys, len(base), occurrences, continuations)
            levels.insert(
                0, weigh(counted, len(contexts[depth]), _SMOOTHING, len(base), not levels)
            )
            if depth:
                shorter = contexts[depth].contexts(counted.table.contexts())
                continuations = tally(shorter * len(base) + counted.table.words())[1]
        if len(ids) >= _LARGE_TEXT:
            contexts, levels = _without_rare_contexts(contexts, levels)
        return cls(name, list(factors), contexts, levels, base, classes, emission)

    def emitting(self, unigrams: Floats) -> "Factored":
        """The same part, with each word as likely within its class as these unigrams make it."""
        assert self.classes is not None
        totals = np.maximum(np.bincount(self.classes, unigrams), 1e-12)
        return replace(self, emission=unigrams / totals.take(self.classes))

    @property
    def context_length(self) -> int:
        return max(factor.distance for factor in self.factors)

    def target_probs(self, ids: Ints) -> TokenProbs:
        """Of each token's class or, without classes, of the token."""
        targets = ids if self.classes is None else self.classes.take(ids)
        probs = self.base.take(targets)
        nodes: Ints = np.zeros(len(ids), np.int64)
        features = []
        for column, contexts, level in zip(
            _columns(ids, self.factors), self.contexts, self.levels, strict=True
        ):
            nodes = contexts.find(nodes, column)
            terms = level.terms(nodes, targets, probs, _SMOOTHING)
            probs = terms.prob
            features += [terms.denominators, terms.backoff_weight]
        return TokenProbs(probs, np.ones(len(ids), np.uint8), features)

    def token_probs(self, ids: Ints) -> TokenProbs:
        scored = self.target_probs(ids)
        if self.emission is None:
            return scored
        return scored._replace(prob=scored.prob * self.emission.take(ids))

    def target_distribution(self, history: History) -> Distribution:
        recent = [START_ID, *map(int, history[-self.context_length :])]
        depth = recent[::-1].index(START_ID) + 1
        node, found = 0, []
        for (distance, classes), contexts, level in zip(
            self.factors, self.contexts, self.levels, strict=True
        ):
            word = recent[-min(distance, depth)]
            value = word if classes is None else classes.item(word)
            node = contexts.find_one(node, value)
            found.append(Match(1, level, node))
        return NGramDistribution(found, self.base, _SMOOTHING)

    def next_distribution(self, history: History) -> Distribution:
        distribution = self.target_distribution(history)
        if self.classes is None:
            return distribution
        return self.by_class(distribution.over(range(len(self.base))), distribution.features)

    def by_class(self, class_probs: Floats, features: Sequence[float] = ()) -> Distribution:
        assert self.classes is not None
        assert self.emission is not None
        return Dense(class_probs.take(self.classes) * self.emission, features)

    def propose_targets(self, histories: Ints) -> Proposal:
        """A proposal of classes or, without classes, of words."""
        nodes: Ints = np.zeros(len(histories), np.int64)
        contexts = []
        for (distance, classes), table in zip(self.factors, self.contexts, strict=True):
            words = histories[:, -min(distance, histories.shape[1])]
            nodes = table.find(nodes, words if classes is None else classes.take(words))
            contexts.append(nodes)
        return self._orders.propose(contexts, len(histories))

    def propose(self, histories: Ints) -> Proposal:
        found = self.propose_targets(histories)
        if self.classes is None:
            return found
        return found._replace(draw=lambda rows, random: self.emit(found.draw(rows, random), random))

    def emit(self, classes: Ints, random: "np.random.Generator") -> Ints:
        """A word drawn from each of some classes."""
        members, table = self._by_class
        return members.take(table.draw(classes, random.random(len(classes))))

    @cached_property
    def _orders(self) -> Orders:
        return Orders(self.levels, self.base)

    @cached_property
    def _by_class(self) -> tuple[Ints, CumulativeTable]:
        assert self.classes is not None
        assert self.emission is not None
        members = self.classes.argsort(kind="stable")
        weights, classes = self.emission.take(members), self.classes.take(members)
        return members, CumulativeTable(weights, classes, len(self.base))

    def breakdown(self, ids: Ints) -> Breakdown:
        """The commonest other words of the token's class, if this part predicts classes."""
        if self.classes is None or self.emission is None:
            return Breakdown()
        mates = self.emission * (self.classes == self.classes[ids[-1]])
        mates[[ids[-1], UNKNOWN_ID]] = 0
        return Breakdown(classmates=best(mates, _CLASSMATES))

    def state(self) -> State:
        return {
            "kind": "factored",
            "slots": self.factors,
            "contexts": [table.state() for table in self.contexts],
            "levels": [level.state() for level in self.levels],
            **{name: getattr(self, name) for name in ("name", "base", "classes", "emission")},
        }

    @classmethod
    def restore(cls, state: State) -> "Factored":
        return cls(
            state["name"],
            [Factor(*factor) for factor in state["slots"]],
            [NGramTable.restore(table) for table in state["contexts"]],
            [Level.restore(level) for level in state["levels"]],
            state["base"],
            state["classes"],
            state["emission"],
        )
