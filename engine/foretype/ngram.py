"""The n-gram model: one level for each order, each passing its spare probability to the next."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from foretype.arrays import Flags, Floats, Ints
from foretype.component import Chances, History
from foretype.errors import OptionError, require
from foretype.fingerprint import Fingerprint
from foretype.forecast import Forecast, Layer
from foretype.level import Level, Terms, forecast_after
from foretype.lexicon import START_ID, UNKNOWN_ID, Lexicon, depths_in_sentence, last_sentence
from foretype.model import Model
from foretype.smoothing import MIXTURE, Fallback, Method, Stored, check_order, method_named

if TYPE_CHECKING:
    from foretype.findings import Part, Step
    from foretype.sampling.counted import Counted


@dataclass(eq=False, repr=False)
class NGramModel(Model):
    name: str
    lexicon: Lexicon
    levels: list[Level]
    method: Method
    tokens: int = 0
    fingerprint: Fingerprint | None = None

    def __post_init__(self) -> None:
        self.order = len(self.levels)
        self.smoothing = self.method.name
        self.uniform = 1 / (self.lexicon.size - 1)  # <s> is never predicted

    def terms(self, ids: Ints) -> Iterator[Terms]:
        """The calculation at orders 2 and up, for each position of a stream."""

        def contexts(order: int, entries: Ints) -> Ints:
            return _shifted(entries, len(self.levels[order - 2].table))

        return self._climb(ids, contexts, None if self.method.recurses else depths_in_sentence(ids))

    def window_chances(self, columns: Sequence[Ints]) -> Chances:
        """`chances` for the last token of n-grams in ascending order, given a column a place."""

        def contexts(order: int, _: Ints) -> Ints:
            entries = columns[-order]
            for level, words in zip(self.levels[1:], columns[1 - order : -1], strict=False):
                entries = level.table.find(entries, words, ascending=order == self.order)
            return entries

        padding = sum(column == START_ID for column in columns)
        depths = None if self.method.recurses else self.order - np.maximum(padding, 1)
        return self._collect(columns[-1], self._climb(columns[-1], contexts, depths, True))

    def _climb(
        self,
        words: Ints,
        contexts: Callable[[int, Ints], Ints],
        depths: Ints | None,
        ascending: bool = False,
    ) -> Iterator[Terms]:
        """`depths` count the tokens before each word, for a method that uses one order only."""
        entries, probs = words, self.unigrams.take(words)
        for order, level in enumerate(self.levels[1:], 2):
            lower = probs if depths is None else np.full(len(words), self.uniform)
            in_order = ascending and order == self.order
            terms = level.terms(
                contexts(order, entries), words, lower, self.method.backs_off, in_order
            )
            if depths is not None:
                terms = terms._replace(prob=np.where(depths >= order - 1, terms.prob, probs))
            yield terms
            entries, probs = terms.entries, terms.prob

    def unigram_terms(self, ids: Ints) -> Terms:
        lower = self._even.take(ids)
        return self.levels[0].terms(ids * 0, ids, lower, self.method.backs_off, ascending=True)

    @cached_property
    def _even(self) -> Floats:
        even = np.full(self.lexicon.size, self.uniform)
        even[START_ID] = 0
        return even

    @cached_property
    def unigrams(self) -> Floats:
        """The probability of each word at the lowest order."""
        return self.unigram_terms(np.arange(self.lexicon.size)).prob

    def chances(self, ids: Ints) -> Chances:
        return self._collect(ids, self.terms(ids))

    def _collect(self, ids: Ints, calculation: Iterator[Terms]) -> Chances:
        order, evidence, probs = np.ones(len(ids), np.uint8), [], None
        for length, terms in enumerate(calculation, 2):
            np.maximum(order, terms.found * np.uint8(length), out=order)
            evidence += [terms.denominators, terms.passed]
            probs = terms.prob
        return Chances(self.unigrams.take(ids) if probs is None else probs, order, evidence)

    def contexts(self, ids: History) -> list[tuple[int, Level, int]]:
        """(order, level, context) for orders 2 and up, as far as the history reaches."""
        found = []
        history = last_sentence([int(word) for word in ids[-self.order :]])
        for order in range(2, min(self.order, len(history) + 1) + 1):
            entry, *rest = history[1 - order :]
            for level, word in zip(self.levels[1:], rest, strict=False):
                entry = level.table.find_one(entry, word)
            found.append((order, self.levels[order - 1], entry))
        return found

    def forecast(self, history: History) -> Forecast:
        contexts = self.contexts(history)
        if self.method.recurses or not contexts:
            forecast = forecast_after(contexts, self.unigrams, self.method.backs_off)
        else:
            forecast = forecast_after(contexts[-1:], self._even)
            unused = [Layer(level, context, 0.0, order) for order, level, context in contexts[:-1]]
            forecast.layers = [*unused, *forecast.layers]
        unseen = [1.0] * (2 * (self.order - 1) - len(forecast.evidence))
        forecast.evidence = [*forecast.evidence, *unseen]
        return forecast

    def usable(self, history: Sequence[int]) -> Sequence[int]:
        if self.method.unseen_context_passes:
            return history
        contexts = self.contexts(history)
        longest = max(
            (order for order, level, context in contexts if level.has(context)), default=1
        )
        return history if longest == len(contexts) + 1 else history[len(history) + 1 - longest :]

    @cached_property
    def with_fallback(self) -> NGramModel:
        if self.method.unseen_context_passes:
            return self
        levels = [self.levels[0], *(level.passing_unseen() for level in self.levels[1:])]
        return replace(self, levels=levels, method=Fallback())

    @cached_property
    def _counted(self) -> Counted:
        from foretype.sampling.counted import Counted

        return Counted(self)

    def options(self, ids: Sequence[int], backward: bool = False) -> Iterator[tuple[Ints, Floats]]:
        return self._counted.before(ids) if backward else self._counted.after(ids)

    def counts_after(self, history: Sequence[int]) -> dict[int, int] | None:
        if self.levels[0].occurrences is None:
            return None
        _, level, context = [(1, self.levels[0], 0), *self.contexts(history)][-1]
        assert level.occurrences is not None
        entries = level.table.after(context, range(self.lexicon.size))
        counts = level.occurrences.take(level.table.slots(entries))
        return dict(zip(level.table.words(entries).tolist(), counts.tolist(), strict=True))

    def recognise(self, ids: Ints, partly: bool) -> Flags | None:
        if self.fingerprint is None:
            return None
        return self.fingerprint.recited(ids) if partly else self.fingerprint.seen(ids)

    def draw_many(self, windows: Ints, rolls: Floats, states: Ints) -> Ints:
        return self._counted.draw_many(windows, rolls, states)

    def breakdown(self, ids: Ints) -> tuple[list[Step], list[Part]]:
        from foretype.explaining import ngram_steps

        return ngram_steps(self, ids), []

    @property
    def plain(self) -> NGramModel:
        return self

    @property
    def sizes(self) -> list[int]:
        return [len(level.table) for level in self.levels]

    @property
    def knows_unknown(self) -> bool:
        unigrams = self.levels[0]
        if unigrams.occurrences is None:
            return any(level.has(UNKNOWN_ID) for level in self.levels[1:2])
        return bool(unigrams.occurrences[unigrams.table.slots(np.array([UNKNOWN_ID]))][0])

    def reestimate(
        self, order: int | None = None, smoothing: str | None = None, parameter: float | None = None
    ) -> NGramModel:
        from foretype.counting import Counts
        from foretype.estimation import estimate

        order = self.order if order is None else order
        check_order(order)
        require(
            order <= self.order,
            f"The model holds counts up to order {self.order}. Train again for order {order}.",
        )
        require(
            smoothing != MIXTURE,
            f"A mixture is learned from text, and {self.name} holds only counts. Train it again.",
        )
        same_method = smoothing in (None, self.smoothing) and parameter is None
        if same_method and order == self.order:
            return self
        method = (
            self.method if same_method else method_named(smoothing or self.smoothing, parameter)
        )
        counts = []
        for level in self.levels[:order]:
            if level.occurrences is None or level.continuations is None:
                raise OptionError(
                    f"{self.name} came from an ARPA file, so it has no counts to reuse."
                )
            counts.append(Counts(level.table, level.occurrences, level.continuations))
        levels = estimate(counts, method, self.lexicon.size - 1)
        return NGramModel(self.name, self.lexicon, levels, method, self.tokens, self.fingerprint)

    def state(self) -> dict[str, Any]:
        return {
            "kind": "ngram",
            "name": self.name,
            "lexicon": self.lexicon.state(),
            "levels": [level.state() for level in self.levels],
            "smoothing": self.smoothing,
            "parameter": self.method.parameter,
            "tokens": self.tokens,
            "fingerprint": self.fingerprint and vars(self.fingerprint),
        }

    @classmethod
    def restore(cls, state: dict[str, Any], lexicon: Lexicon) -> NGramModel:
        stored = state["smoothing"] == Stored.name
        return cls(
            state["name"],
            lexicon,
            [Level.restore(level) for level in state["levels"]],
            Stored() if stored else method_named(state["smoothing"], state["parameter"]),
            state["tokens"],
            state["fingerprint"] and Fingerprint(**state["fingerprint"]),
        )


def _shifted(values: NDArray[Any], first: int) -> NDArray[Any]:
    """Each position gets the value of the one before it."""
    shifted = np.empty_like(values)
    shifted[:1], shifted[1:] = first, values[:-1]
    return shifted
