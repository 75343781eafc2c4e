"""What a model expects after one history. Each key of a word reuses it."""

from copy import copy
from functools import cached_property

import numpy as np

from foretype.lm.distribution import TermSum
from foretype.query.context import Context
from foretype.support.arrays import Floats, Ints
from foretype.text.vocabulary import END_ID, UNKNOWN_ID


class Prediction:
    """P(next word | one history), summed only over the ids that are asked for.

    Of each pair of `twins`, the second gets the larger probability.
    """

    def __init__(self, context: Context, history: Ints, twins: Ints | None = None) -> None:
        self.context, self.history, self.size = context, history, context.size
        self.twins = twins
        self._distribution = context.model.with_fallback.next_distribution(history)
        self._sum = _Sum(TermSum(range(0)))
        self.further: dict[int, Prediction] = {}  # by the next word, which may well be typed

    def is_at(self, history: Ints, twins: Ints | None) -> bool:
        return (self.twins is None) == (twins is None) and np.array_equal(self.history, history)

    def _covering(self, words: range) -> "_Sum":
        kept = self._sum
        if kept.start <= words.start and words.stop <= kept.stop:
            return kept
        whole = self.context.personal or self.twins is not None
        found = _Sum(self._distribution.terms(range(self.size) if whole else words))
        if self.twins is not None:
            found.probs[self.twins] = np.sort(found.probs[self.twins], axis=0)
        if len(found.probs) > len(kept.probs):
            self._sum = found
        return found

    def over(self, words: range) -> Floats:
        found = self._covering(words)
        return found.probs[words.start - found.start : words.stop - found.start]

    def prob(self, word: int) -> float:
        """A word's probability, or 0 for an id that the distribution lacks, such as −1."""
        found = self._sum
        if not found.start <= word < found.stop:
            if not 0 <= word < self.size:
                return 0.0
            found = self._covering(range(word, word + 1))
        return found.probs.item(word - found.start)

    def order(self, word: int) -> int:
        """The length of the longest n-gram that led to a word."""
        found = self._covering(range(word, word + 1))
        return found.orders.item(word - found.start)

    def after(self, word: int) -> "Prediction":
        if word not in self.further:
            self.further[word] = Prediction(self.context, np.append(self.history, word), self.twins)
        return self.further[word]

    def with_probs(self, probs: Floats) -> "Prediction":
        """The same place under other probabilities, one for each id."""
        changed = copy(self)
        changed._sum = copy(self._covering(range(self.size)))
        changed._sum.probs = probs
        return changed

    @property
    def likeliest(self) -> int:
        return END_ID + int(self.over(range(END_ID, self.size)).argmax())

    @cached_property
    def end(self) -> float:
        """P(`</s>`)."""
        return self.prob(END_ID)

    @cached_property
    def unknown(self) -> float:
        """P(a word that the model lacks)."""
        return self.prob(UNKNOWN_ID)


class _Sum:
    def __init__(self, terms: TermSum) -> None:
        self.start, self.stop = terms.words.start, terms.words.stop
        self.probs, self._terms = terms.probs(), terms

    @cached_property
    def orders(self) -> Ints:
        return self._terms.orders()
