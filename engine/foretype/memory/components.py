"""The memory as parts of a mixture: its words, pairs and triples, and its new words."""

from dataclasses import dataclass

import numpy as np

from foretype.lm.base import Component, History, LanguageModel, TokenProbs
from foretype.lm.distribution import Distribution, Sparse
from foretype.memory.counts import NO_FOLLOWERS, UserCounts
from foretype.mixture.languages import FADING, fading_sums, word_list_share
from foretype.support.arrays import Floats, Ints
from foretype.text.vocabulary import START_ID, UNKNOWN_ID

_PRIOR = 0.1  # words; where a text begins, the whole memory says what its language may be


@dataclass(eq=False)
class RememberedWords(Component):
    counts: UserCounts

    name = "your words"
    feature_names = ("total",)
    can_be_inactive = open_vocabulary = True

    @property
    def context_length(self) -> int:
        return 0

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

    @property
    def context_length(self) -> int:
        return len(FADING)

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
