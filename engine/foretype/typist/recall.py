"""The personal memory as parts of a mixture: its words, its pairs and its triples."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from foretype.arrays import Floats, Ints
from foretype.component import Chances, Component, History
from foretype.errors import MemoryBusyError, PersonalMemoryError
from foretype.forecast import Distribution, Sparse
from foretype.lexicon import START_ID, UNKNOWN_ID
from foretype.typist.memory import Memory
from foretype.typist.words import OpenVocabulary

_CONTEXTS_KEPT = 20_000
_NOTHING = np.zeros(0, np.intp), np.zeros(0), 0.0


class Recall:
    """Reads counts from one or more memories, in the typist's ids."""

    def __init__(self, words: OpenVocabulary) -> None:
        self._words = words
        self._ids: dict[Memory, Ints] = {}  # the typist's id for each of a memory's
        self._after: dict[tuple[int, ...], tuple[Ints, Floats, float]] = {}
        self.counts: Floats = np.zeros(0)
        self.total = 0.0
        self._listed: Sparse | None = None
        self.failure: PersonalMemoryError | None = None

    def open(self, memory: Memory) -> None:
        self._ids[memory] = np.zeros(1, np.intp)
        self.count(*self._register(memory))
        self._after.clear()

    def _register(self, memory: Memory) -> tuple[Ints, Floats]:
        """The ids and counts of the memory's words that are new since the last call."""
        table = self._ids[memory]
        listed, counted, tokens = memory.words_after(len(table) - 1)
        if not listed:
            return _NOTHING[:2]
        numbers, ids = (
            np.fromstring(listed, np.intp, sep=","),
            self._words.ids_for(tokens.split("\n")),
        )
        self._ids[memory] = np.pad(table, (0, numbers.max() + 1 - len(table)))
        self._ids[memory][numbers] = ids
        return ids, np.fromstring(counted, sep=",")

    def form(self, token: str) -> str | None:
        for memory in reversed(self._ids):
            with suppress(PersonalMemoryError):  # reading the counts will meet it, and report it
                if form := memory.form(token):
                    return form
        return None

    def count(self, ids: Ints, counts: Floats) -> None:
        if len(self.counts) < len(self._words):
            self.counts = np.pad(self.counts, (0, len(self._words) + 256 - len(self.counts)))
        np.add.at(self.counts, ids, counts)
        self.total += float(counts.sum())
        self._listed = None

    def words(self) -> Sparse:
        if self._listed is None:
            words = (self.counts > 0).nonzero()[0]
            self._listed = Sparse(words, self.counts[words] / (self.total or 1), 1, [self.total])
        return self._listed

    def drop(self, word: int | None) -> None:
        """Lets go of a forgotten word, and of everything that was read before a change."""
        if word is not None and word < len(self.counts):
            self.total -= float(self.counts[word])
            self.counts[word], self._listed = 0, None
        self._after.clear()

    def changed(self, contexts: Iterable[Sequence[str]]) -> None:
        for context in contexts:
            self._after.pop(tuple(map(self._words.id_of, context)), None)

    def after(self, context: tuple[int, ...]) -> tuple[Ints, Floats, float]:
        """The words seen after a context, the share of each, and how often the context was seen."""
        # A triple is stored only with the pair that ends it.
        if len(context) == 2 and not len(self.after(context[1:])[0]):
            return _NOTHING
        if context not in self._after:
            if len(self._after) > _CONTEXTS_KEPT:
                self._after.clear()
            self._after[context] = self._read([self._words.token(word) for word in context])
        return self._after[context]

    def _read(self, context: list[str]) -> tuple[Ints, Floats, float]:
        words, counts = [], []
        for memory in list(self._ids):
            try:
                listed, counted = memory.following(context)
                if listed:
                    numbers = np.fromstring(listed, np.intp, sep=",")
                    if numbers.max() >= len(self._ids[memory]):
                        self._register(memory)
                    words.append(self._ids[memory].take(numbers, mode="clip"))
                    counts.append(np.fromstring(counted, sep=","))
            except MemoryBusyError:
                continue  # this once, the suggestions do without it
            except PersonalMemoryError as error:
                self.failure = error  # damage can lie in a page that opening did not read
                del self._ids[memory]
        if not words:
            return _NOTHING
        amounts = np.concatenate(counts)
        return np.concatenate(words), amounts / amounts.sum(), float(amounts.sum())


@dataclass(eq=False)
class RememberedWords(Component):
    recall: Recall

    name = "your words"
    can_be_silent = takes_new_words = True

    @property
    def reach(self) -> int:
        return 0

    def chances(self, ids: Ints) -> Chances:
        counts, total = self.recall.counts, self.recall.total
        probs = np.zeros(len(ids))
        inside = ids < len(counts)
        probs[inside] = counts[ids[inside]] / (total or 1)
        return Chances(probs, np.ones(len(ids), np.uint8), [np.full(len(ids), total)])

    def forecast(self, history: History) -> Distribution:
        return self.recall.words()


@dataclass(eq=False)
class RememberedAfter(Component):
    name: str
    recall: Recall
    context: int

    can_be_silent = takes_new_words = True

    @property
    def reach(self) -> int:
        return self.context

    def _after(self, history: list[int]) -> tuple[Ints, Floats, float]:
        context = tuple(history[-self.context :])
        usable = len(context) == self.context and START_ID not in context[1:]
        return self.recall.after(context) if usable and UNKNOWN_ID not in context else _NOTHING

    def chances(self, ids: Ints) -> Chances:
        tokens = ids.tolist()
        probs, totals, types = np.zeros((3, len(ids)))
        for place, token in enumerate(tokens if self.recall.total else ()):
            words, shares, totals[place] = self._after(tokens[max(place - self.context, 0) : place])
            if len(words):
                probs[place], types[place] = shares @ (words == token), len(words)
        orders = np.where(probs > 0, self.context + 1, 1).astype(np.uint8)
        return Chances(probs, orders, [totals, types])

    def forecast(self, history: History) -> Distribution:
        words, shares, total = self._after([int(word) for word in history[-self.context :]])
        return Sparse(words, shares, self.context + 1, [total, len(words)])


def remembered(recall: Recall) -> list[Component]:
    return [
        RememberedWords(recall),
        RememberedAfter("your pairs", recall, 1),
        RememberedAfter("your triples", recall, 2),
    ]
