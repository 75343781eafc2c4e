"""Kneser-Ney over any view of the context: words or their classes, next to each other or not."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from foretype.arrays import Floats, Ints, best, distinct, tally
from foretype.component import Chances, Component, History
from foretype.forecast import Distribution, Forecast
from foretype.level import Level, forecast_after
from foretype.lexicon import START_ID, UNKNOWN_ID, depths_in_sentence
from foretype.smoothing import KneserNey
from foretype.table import Table


class Slot(NamedTuple):
    """The token `distance` places back or, given `classes`, its class."""

    distance: int
    classes: Ints | None = None


def _columns(ids: Ints, slots: Sequence[Slot]) -> list[Ints]:
    """What stands in each slot at each position. Before a sentence's start there is only `<s>`."""
    places, depths = np.arange(len(ids)), depths_in_sentence(ids)
    columns = []
    for distance, classes in slots:
        words = ids.take(places - np.minimum(depths, distance))
        columns.append(words if classes is None else classes.take(words))
    return columns


@dataclass(eq=False)
class Factored(Component):
    """Backs off by dropping the last slot, and in the end to `base`.

    Given `classes`, it predicts the next word's class, and then the word by its `emission`.
    """

    name: str
    slots: list[Slot]
    contexts: list[Table]  # for each slot: (context of the slots before, this slot's value)
    levels: list[Level]
    base: Floats
    classes: Ints | None = None
    emission: Floats | None = None

    @classmethod
    def train(
        cls, name: str, ids: Ints, slots: Sequence[Slot], base: Floats, classes: Ints | None = None
    ) -> "Factored":
        """`base` is a probability for each word."""
        from foretype.counting import Counts
        from foretype.estimation import weigh

        predicted = ids != START_ID
        targets, emission, width = ids[predicted], None, len(base)
        if classes is not None:
            # The small constant gives a share to words that the text lacks, such as <unk>.
            counts = (np.bincount(targets, minlength=width) + 1e-3) * (base > 0)
            totals = np.bincount(classes, counts)
            emission = counts / np.maximum(totals, 1e-9).take(classes)
            targets, base = classes.take(targets), np.bincount(classes, base).astype(float)
        nodes: Ints = np.zeros(len(targets), np.int64)
        contexts, tallies = [], []
        for column in _columns(ids, slots):
            contexts.append(Table(distinct(nodes * width + column[predicted]), width))
            nodes = contexts[-1].find(nodes, column[predicted])
            tallies.append(tally(nodes * len(base) + targets))
        levels: list[Level] = []
        continuations = tallies[-1][1]
        for depth in reversed(range(len(slots))):
            keys, occurrences = tallies[depth]
            counted = Counts.pack(keys, len(base), occurrences, continuations)
            levels.insert(
                0, weigh(counted, len(contexts[depth]), KneserNey(), len(base), not levels)
            )
            if depth:
                shorter = contexts[depth].contexts(counted.table.contexts())
                continuations = tally(shorter * len(base) + counted.table.words())[1]
        return cls(name, list(slots), contexts, levels, base, classes, emission)

    @property
    def reach(self) -> int:
        return max(slot.distance for slot in self.slots)

    def target_chances(self, ids: Ints) -> Chances:
        """Of each token's class or, without classes, of the token."""
        targets = ids if self.classes is None else self.classes.take(ids)
        probs = self.base.take(targets)
        nodes: Ints = np.zeros(len(ids), np.int64)
        evidence = []
        for column, contexts, level in zip(
            _columns(ids, self.slots), self.contexts, self.levels, strict=True
        ):
            nodes = contexts.find(nodes, column)
            terms = level.terms(nodes, targets, probs)
            probs = terms.prob
            evidence += [terms.denominators, terms.passed]
        return Chances(probs, np.ones(len(ids), np.uint8), evidence)

    def chances(self, ids: Ints) -> Chances:
        chances = self.target_chances(ids)
        if self.emission is None:
            return chances
        return chances._replace(prob=chances.prob * self.emission.take(ids))

    def target_forecast(self, history: History) -> Forecast:
        recent = [START_ID, *map(int, history[-self.reach :])]
        depth = recent[::-1].index(START_ID) + 1
        node, found = 0, []
        for (distance, classes), contexts, level in zip(
            self.slots, self.contexts, self.levels, strict=True
        ):
            word = recent[-min(distance, depth)]
            value = word if classes is None else classes.item(word)
            node = contexts.find_one(node, value)
            found.append((1, level, node))
        return forecast_after(found, self.base)

    def forecast(self, history: History) -> Distribution:
        forecast = self.target_forecast(history)
        if self.classes is None:
            return forecast
        return self.by_class(forecast.over(range(len(self.base))), forecast.evidence)

    def by_class(self, class_probs: Floats, evidence: Sequence[float]) -> Distribution:
        assert self.classes is not None
        assert self.emission is not None
        return Forecast(class_probs.take(self.classes) * self.emission, 1.0, [], evidence)

    def classmates(self, word: int, count: int) -> list[int]:
        """The commonest other words of a word's class, if this part predicts classes."""
        if self.classes is None or self.emission is None:
            return []
        mates = self.emission * (self.classes == self.classes[word])
        mates[[word, UNKNOWN_ID]] = 0
        return best(mates, count)

    def state(self) -> dict[str, Any]:
        return {
            **vars(self),
            "kind": "factored",
            "contexts": [vars(table) for table in self.contexts],
            "levels": [level.state() for level in self.levels],
        }

    @classmethod
    def restore(cls, state: dict[str, Any]) -> "Factored":
        return cls(
            state["name"],
            [Slot(*slot) for slot in state["slots"]],
            [Table(**table) for table in state["contexts"]],
            [Level.restore(level) for level in state["levels"]],
            state["base"],
            state["classes"],
            state["emission"],
        )
