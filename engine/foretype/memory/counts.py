"""Reads the memory's words, pairs and triples as arrays, and keeps what it has read."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np

from foretype.errors import MemoryBusyError, PersonalMemoryError
from foretype.lm.distribution import Sparse
from foretype.memory.memory import Memory
from foretype.memory.vocabulary import OpenVocabulary
from foretype.memory.written import FULL_VOTE
from foretype.support.arrays import Floats, Ints

_CONTEXTS_KEPT = 20_000
NO_FOLLOWERS = np.zeros(0, np.intp), np.zeros(0), 0.0


class UserCounts:
    """Reads counts from one or more memories, in the predictor's ids."""

    def __init__(self, words: OpenVocabulary) -> None:
        self._words = words
        self._ids: dict[Memory, Ints] = {}  # the predictor's id for each of a memory's
        self._after: dict[tuple[int, ...], tuple[Ints, Floats, float]] = {}
        self.counts: Floats = np.zeros(0)
        self.total = 0.0
        self._listed: Sparse | None = None
        self.failure: PersonalMemoryError | None = None
        self._spelling = lru_cache(maxsize=_CONTEXTS_KEPT)(self._read_spelling)
        self._apostrophe = lru_cache(maxsize=1)(self._read_apostrophe)

    def open(self, memory: Memory) -> None:
        self._ids[memory] = np.zeros(1, np.intp)
        self.count(*self._register(memory, 0))
        self._after.clear()

    def recount(self) -> None:
        """Reads all the words again, after another program has learned or erased some."""
        found = [self._register(memory, 0) for memory in self._ids]
        self.counts, self.total = np.zeros(0), 0.0
        for ids, counts in found:
            self.count(ids, counts)
        self.drop(None)

    def catch_up(self, memory: Memory) -> None:
        """Numbers the words that a memory has gained. Reading counts never does."""
        if memory in self._ids:
            self._register(memory, len(self._ids[memory]) - 1)

    def _register(self, memory: Memory, last_id: int) -> tuple[Ints, Floats]:
        """The predictor's ids and the counts of the words that follow one of the memory's ids."""
        table = self._ids[memory]
        listed, counted, tokens = memory.words_after(last_id)
        if not listed:
            return NO_FOLLOWERS[:2]
        numbers, ids = (
            np.fromstring(listed, np.intp, sep=","),
            self._words.ids_for(tokens.split("\n")),
        )
        self._ids[memory] = np.pad(table, (0, max(numbers.max() + 1 - len(table), 0)))
        self._ids[memory][numbers] = ids
        return ids, np.fromstring(counted, sep=",")

    def has(self, word: int) -> bool:
        return word < len(self.counts) and self.counts.item(word) > 0

    def form(self, token: str) -> str | None:
        for memory in reversed(self._ids):
            with suppress(PersonalMemoryError):  # reading the counts will meet it, and report it
                if form := memory.form(token):
                    return form
        return None

    def form_after(self, previous: int, word: int) -> str | None:
        """How the user most often writes a word after another."""
        if self.has(word) and self.has(previous):
            return self._spelling(previous, word)
        return None

    def _read_spelling(self, previous: int, word: int) -> str | None:
        if word not in self.after((previous,))[0]:
            return None
        pair = self._words.token(previous), self._words.token(word)
        return self._elected(lambda memory: memory.spellings(*pair), FULL_VOTE)

    def apostrophe(self) -> str | None:
        return self._apostrophe()

    def _read_apostrophe(self) -> str | None:
        return self._elected(Memory.apostrophes, 1)

    def _elected(self, votes_in: Callable[[Memory], dict[str, int]], least: int) -> str | None:
        votes: Counter[str] = Counter()
        for memory in self._ids:
            with suppress(PersonalMemoryError):  # reading the counts will meet it, and report it
                votes.update(votes_in(memory))
        form = max(votes, key=lambda each: (votes[each], each), default="")
        return form if votes[form] >= least else None

    def count(self, ids: Ints, counts: Floats) -> None:
        if len(self.counts) < self._words.size:
            self.counts = np.pad(self.counts, (0, self._words.size + 256 - len(self.counts)))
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
        self.changed(())

    def changed(self, contexts: Iterable[Sequence[str]]) -> None:
        self._spelling.cache_clear()
        self._apostrophe.cache_clear()
        for context in contexts:
            self._after.pop(tuple(map(self._words.id_of, context)), None)

    def after(self, context: tuple[int, ...]) -> tuple[Ints, Floats, float]:
        """The words seen after a context, the share of each, and how often the context was seen."""
        if max(context) >= self._words.size:  # a word that only the text being read has
            return NO_FOLLOWERS
        # A triple is stored only with the pair that ends it.
        if len(context) == 2 and not len(self.after(context[1:])[0]):
            return NO_FOLLOWERS
        if context not in self._after:
            if len(self._after) > _CONTEXTS_KEPT:
                self._after.clear()
            self._after[context] = self._read([self._words.token(word) for word in context])
        return self._after[context]

    def times(self, before: Sequence[int], word: int) -> float:
        """How often a word was written after one or two others."""
        words, shares, total = self.after(tuple(before))
        return total * float(shares @ (words == word))

    def _read(self, context: list[str]) -> tuple[Ints, Floats, float]:
        words, counts = [], []
        for memory in list(self._ids):
            try:
                listed, counted = memory.following(context)
                if listed:
                    numbers = np.fromstring(listed, np.intp, sep=",")
                    # Another program may have added words since `catch_up`.
                    known = numbers < len(self._ids[memory])
                    words.append(self._ids[memory].take(numbers[known], mode="clip"))
                    counts.append(np.fromstring(counted, sep=",")[known])
            except MemoryBusyError:
                continue  # this once, the suggestions do without it
            except PersonalMemoryError as error:
                self.failure = error  # damage can lie in a page that opening did not read
                del self._ids[memory]
        if not sum(map(len, words)):
            return NO_FOLLOWERS
        amounts = np.concatenate(counts)
        return np.concatenate(words), amounts / amounts.sum(), float(amounts.sum())
