"""One order of a smoothed model: its n-grams, and the weights that turn them into probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from foretype.arrays import Flags, Floats, Ints
from foretype.forecast import Forecast, Layer
from foretype.table import Table

_LONG, _MOST_LONG_LISTS = 1000, 300
_NOTHING = np.zeros(0, np.intp), np.zeros(0)


class Terms(NamedTuple):
    """P = `share` + `passed` × `lower`, for each position of a stream.

    A method that backs off leaves out the second term where the first is not 0.
    """

    contexts: Ints
    entries: Ints
    found: Flags
    denominators: Floats
    share: Floats
    passed: Floats
    lower: Floats
    prob: Floats


@dataclass(frozen=True)
class Level:
    table: Table
    # By slot. An ARPA model has no counts, and keeps its probabilities in `kept`.
    occurrences: Ints | None
    continuations: Ints | None
    kept: Floats
    # By profile, which contexts with equal weights share. The last context stands for unseen ones.
    profiles: Ints
    denominators: Floats
    passed: Floats

    def terms(
        self,
        contexts: Ints,
        words: Ints,
        lower: Floats,
        backs_off: bool = False,
        ascending: bool = False,
    ) -> Terms:
        entries = self.table.find(contexts, words, ascending)
        found = entries < len(self.table)
        profiles = self.profiles.take(contexts)
        denominators, passed = self.denominators.take(profiles), self.passed.take(profiles)
        if len(self.table):
            share = self.kept.take(self.table.slots(np.minimum(entries, len(self.table) - 1)))
            share *= found
            share /= denominators
        else:
            share = np.zeros(len(entries))
        prob = passed * (lower * (share == 0) if backs_off else lower)
        prob += share
        return Terms(contexts, entries, found, denominators, share, passed, lower, prob)

    def following(self, context: int, words: range) -> tuple[Ints, Floats]:
        """The words seen after a context, as places in a range of ids, and what each keeps."""
        table = self.table
        if context == len(self.profiles) - 1:
            return _NOTHING
        words = range(words.start, min(words.stop, table.width))
        if found := self._long_lists.get((context, words)):
            return found
        entries = table.after(context, words)
        places = table.keys[entries] >> table.shift
        places -= context * table.width + words.start
        found = places, self.kept.take(table.slots(entries))
        # The few contexts with long lists are also the ones that come up again and again.
        if len(places) > _LONG and len(self._long_lists) < _MOST_LONG_LISTS:
            self._long_lists[context, words] = found
        return found

    @cached_property
    def _long_lists(self) -> dict[tuple[int, range], tuple[Ints, Floats]]:
        return {}

    def has(self, context: int) -> bool:
        """Whether any word was seen after a context."""
        start, end = self.table.bounds(context)
        return bool(start < end)

    def passing_unseen(self) -> "Level":
        """The same level, but a context that was never seen passes all its probability down."""
        seen = np.bincount(self.table.contexts(), minlength=len(self.profiles)) > 0
        return replace(
            self,
            profiles=np.where(seen, self.profiles, np.int64(len(self.passed))),
            denominators=np.append(self.denominators, 1.0),
            passed=np.append(self.passed, 1.0),
        )

    def state(self) -> dict[str, Any]:
        plain = {field.name: getattr(self, field.name) for field in fields(self)}
        return {**plain, "table": vars(self.table)}

    @classmethod
    def restore(cls, state: dict[str, Any]) -> "Level":
        return cls(**{**state, "table": Table(**state["table"])})


def forecast_after(
    levels: Sequence[tuple[int, Level, int]], base: Floats, backs_off: bool = False
) -> Forecast:
    """`terms` for every next word at once, given (order, level, context), shortest first."""
    layers: list[Layer] = []
    evidence: list[float] = []
    weight = 1.0
    for order, level, context in reversed(levels):
        profile = level.profiles.item(context)
        denominator, passed = level.denominators.item(profile), level.passed.item(profile)
        layers.insert(0, Layer(level, context, weight / denominator, order))
        evidence[:0] = denominator, passed
        weight *= passed
    return Forecast(base, weight, layers, evidence, backs_off)
