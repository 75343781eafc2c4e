"""The memory's words, pairs and triples in the predictor's ids, and as parts of a mixture."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol, TypeVar

import numpy as np

from foretype.lm.base import Component, History, LanguageModel, TokenProbs
from foretype.lm.distribution import Distribution, Sparse
from foretype.memory.database import Memory
from foretype.memory.learning import FULL_VOTE
from foretype.memory.vocabulary import OpenVocabulary
from foretype.mixture.languages import FADING, fading_sums, word_list_share
from foretype.support.arrays import Floats, Ints
from foretype.text.vocabulary import START_ID, UNKNOWN_ID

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
        self.apostrophe = lru_cache(maxsize=1)(self._read_apostrophe)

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
        for cached in (self._after, self._form, self._spelling, self.apostrophe):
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

    def _read_apostrophe(self) -> str | None:
        """The shape that the user writes most."""
        return _elected(self._read(Memory.apostrophes), 1)


def _elected(votes: Mapping[str, int] | None, least: int) -> str | None:
    most, form = max(((count, form) for form, count in (votes or {}).items()), default=(0, None))
    return form if most >= least else None


_PRIOR = 0.1  # words; where a text begins, the whole memory says what its language may be


@dataclass(eq=False)
class RememberedWords(Component):
    counts: UserCounts

    name = "your words"
    feature_names = ("total",)
    can_be_inactive = open_vocabulary = True
    context_length = 0

    def token_probs(self, ids: Ints) -> TokenProbs:
        counts, total = self.counts.counts, self.counts.total
        probs = np.zeros(len(ids))
        inside = ids < len(counts)
        probs[inside] = counts[ids[inside]] / (total or 1)
        return TokenProbs(probs, np.ones(len(ids), np.uint8), [np.full(len(ids), total)])

    def next_distribution(self, history: History) -> Distribution:
        return self.counts.words()


@dataclass(eq=False)
class RememberedAfter(Component):
    name: str
    counts: UserCounts
    context: int

    feature_names = ("total", "types")
    can_be_inactive = open_vocabulary = True

    @property
    def context_length(self) -> int:
        return self.context

    def _after(self, history: list[int]) -> tuple[Ints, Floats, float]:
        context = tuple(history[-self.context :])
        usable = len(context) == self.context and START_ID not in context[1:]
        return self.counts.after(context) if usable and UNKNOWN_ID not in context else NO_FOLLOWERS

    def token_probs(self, ids: Ints) -> TokenProbs:
        tokens = ids.tolist()
        probs, totals, types = np.zeros((3, len(ids)))
        for place, token in enumerate(tokens if self.counts.total else ()):
            words, shares, totals[place] = self._after(tokens[max(place - self.context, 0) : place])
            if len(words):
                probs[place], types[place] = shares @ (words == token), len(words)
        orders = np.where(probs > 0, self.context + 1, 1).astype(np.uint8)
        return TokenProbs(probs, orders, [totals, types])

    def next_distribution(self, history: History) -> Distribution:
        words, shares, total = self._after([int(word) for word in history[-self.context :]])
        return Sparse(words, shares, self.context + 1, [total, len(words)])


@dataclass(eq=False)
class RememberedNewWords(Component):
    """The words that the model lacks, which take over when the text is in their language.

    Its features tell the gate how much the model can know about this text. They are the shares of
    the last few words that are `unknown` and `known` to the model, and the share of the model that
    is a `word list`, which leaves all phrases to the memory.
    """

    counts: UserCounts
    base: LanguageModel

    name = "your new words"
    feature_names = ("total", "unknown", "known", "word list")
    can_be_inactive = open_vocabulary = True
    context_length = len(FADING)

    def _features(self, ids: Ints) -> list[Floats]:
        """Before each token, and after the last."""
        vocabulary = self.base.vocabulary
        total = self.counts.counts[vocabulary.size :].sum()
        new = ids >= vocabulary.size
        is_word = new.copy()
        is_word[~new] = [vocabulary.token(word)[0].isalpha() for word in ids[~new].tolist()]
        prior = total / (self.counts.total or 1)
        unknown = (fading_sums(new) + _PRIOR * prior) / (fading_sums(is_word) + _PRIOR)
        return [np.full(len(unknown), total), unknown, 1 - unknown, word_list_share(self.base, ids)]

    def token_probs(self, ids: Ints) -> TokenProbs:
        features, counts = [row[:-1] for row in self._features(ids)], self.counts.counts
        held = (ids >= self.base.vocabulary.size) & (ids < len(counts))
        probs = np.zeros(len(ids))
        probs[held] = counts[ids[held]] / np.maximum(features[0][held], 1)
        return TokenProbs(probs, np.ones(len(ids), np.uint8), features)

    def next_distribution(self, history: History) -> Distribution:
        features = [row.item(-1) for row in self._features(np.asarray(history[-len(FADING) :]))]
        first = self.base.vocabulary.size
        counts = self.counts.counts[first:]
        return Sparse(np.arange(len(counts)) + first, counts / max(features[0], 1), 1, features)


def remembered(counts: UserCounts, base: LanguageModel) -> list[Component]:
    return [
        RememberedWords(counts),
        RememberedAfter("your pairs", counts, 1),
        RememberedAfter("your triples", counts, 2),
        RememberedNewWords(counts, base),
    ]
