"""The memory's words that the model lacks, which take over when the text is in their language."""

from dataclasses import dataclass

import numpy as np

from foretype.lm.base import Component, History, LanguageModel, TokenProbs
from foretype.lm.distribution import Distribution, Sparse
from foretype.mixture.languages import FADING, fading_sums, word_list_share
from foretype.personal.counts import UserCounts
from foretype.support.arrays import Floats, Ints

_PRIOR = 0.1  # words; where a text begins, the whole memory says what its language may be


@dataclass(eq=False)
class RememberedNewWords(Component):
    """Its features tell the gate how much the model can know about this text.

    They are the shares of the last few words that are `unknown` and `known` to the model, and the
    share of the model that is a `word list`, which leaves all phrases to the memory.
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
