"""The memory's words, pairs and triples as arrays in the predictor's ids, read when needed."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Protocol, TypeVar

import numpy as np

from foretype.lm.distribution import Sparse
from foretype.memory.database import Memory
from foretype.memory.learning import FULL_VOTE
from foretype.memory.vocabulary import OpenVocabulary
from foretype.support.arrays import Floats, Ints

_CONTEXTS_KEPT = 20_000
NO_FOLLOWERS = np.zeros(0, np.intp), np.zeros(0), 0.0

Answer = TypeVar("Answer")


class Reader(Protocol):
    def __call__(self, query: Callable[[Memory], Answer]) -> Answer | None:
        """The memory's answer, or None if it can't be read just now."""


class UserCounts:
    """It keeps what it has read until `load` or `add` is called."""

    def __init__(self, words: OpenVocabulary, read: Reader) -> None:
        self._words, self._read = words, read
        self._ids: Ints = np.zeros(1, np.intp)  # the predictor's id for each of the memory's
        self.counts: Floats = np.zeros(0)
        self.total = 0.0
        self.waiting_forms: dict[str, str] = {}  # of the words that are not stored yet
        self._listed: Sparse | None = None
        self._form = lru_cache(maxsize=_CONTEXTS_KEPT)(self._read_form)
        self._after = lru_cache(maxsize=_CONTEXTS_KEPT)(self._read_after)
        self._spelling = lru_cache(maxsize=_CONTEXTS_KEPT)(self._read_spelling)
        self._apostrophe = lru_cache(maxsize=1)(self._read_apostrophe)

    def load(self, memory: Memory) -> None:
        """Reads all the words afresh."""
        numbers, counts, tokens = memory.words_after(0)
        self._ids, self.counts, self.total = np.zeros(1, np.intp), np.zeros(0), 0.0
        self._count(self._number(numbers, tokens), counts)

    def number_new_words(self, memory: Memory) -> None:
        """Gives ids to the words that the memory has gained. Reading counts never does."""
        numbers, _, tokens = memory.words_after(len(self._ids) - 1)
        self._number(numbers, tokens)

    def _number(self, numbers: Ints, tokens: list[str]) -> Ints:
        ids = self._words.ids_for(tokens)
        self._ids = np.pad(self._ids, (0, max(numbers.max(initial=0) + 1 - len(self._ids), 0)))
        self._ids[numbers] = ids
        return ids

    def add(self, words: Mapping[str, int]) -> None:
        """Counts words that were learned, and lets go of what was read before."""
        self._count(self._words.ids_for(list(words)), np.array(list(words.values()), float))

    def _count(self, ids: Ints, counts: Floats) -> None:
        if len(self.counts) < self._words.size:
            self.counts = np.pad(self.counts, (0, self._words.size + 256 - len(self.counts)))
        np.add.at(self.counts, ids, counts)
        self.total += float(counts.sum())
        self._listed = None
        for cached in (self._after, self._form, self._spelling, self._apostrophe):
            cached.cache_clear()

    def has(self, word: int) -> bool:
        return 0 <= word < len(self.counts) and self.counts.item(word) > 0

    def words(self) -> Sparse:
        if self._listed is None:
            words = (self.counts > 0).nonzero()[0]
            self._listed = Sparse(words, self.counts[words] / (self.total or 1), 1, [self.total])
        return self._listed

    def after(self, context: tuple[int, ...]) -> tuple[Ints, Floats, float]:
        """The words seen after a context, the share of each, and how often the context was seen."""
        if not self.total or max(context) >= self._words.size:  # only the text being read has it
            return NO_FOLLOWERS
        return self._after(context)

    def _read_after(self, context: tuple[int, ...]) -> tuple[Ints, Floats, float]:
        # A triple is stored only with the pair that ends it.
        if len(context) == 2 and not self._after(context[1:])[2]:
            return NO_FOLLOWERS
        tokens = [self._words.token(word) for word in context]
        numbers, counts = self._read(lambda memory: memory.following(tokens)) or NO_FOLLOWERS[:2]
        known = numbers < len(self._ids)  # another program may have added words just now
        total = float(counts[known].sum())
        return self._ids[numbers[known]], counts[known] / (total or 1), total

    def times(self, before: Sequence[int], word: int) -> float:
        """How often a word was written after one or two others."""
        words, shares, total = self.after(tuple(before))
        return total * float(shares @ (words == word))

    def form(self, word: int) -> str | None:
        """How the user writes a word inside a sentence."""
        return self._form(word) if self.has(word) else None

    def _read_form(self, word: int) -> str | None:
        token = self._words.token(word)
        return self._read(lambda memory: memory.form(token)) or self.waiting_forms.get(token)

    def forms_after(self, previous: int) -> Mapping[str, str]:
        """How the user most often writes the tokens that have had a capital after a word."""
        return self._spelling(previous) if self.has(previous) else {}

    def _read_spelling(self, previous: int) -> dict[str, str]:
        token = self._words.token(previous)
        votes = self._read(lambda memory: memory.spellings(token)) or {}
        return {each: form for each in votes if (form := _elected(votes[each], FULL_VOTE))}

    def apostrophe(self) -> str | None:
        """The shape that the user writes most."""
        return self._apostrophe()

    def _read_apostrophe(self) -> str | None:
        return _elected(self._read(Memory.apostrophes), 1)


def _elected(votes: Mapping[str, int] | None, least: int) -> str | None:
    most, form = max(((count, form) for form, count in (votes or {}).items()), default=(0, None))
    return form if most >= least else None
