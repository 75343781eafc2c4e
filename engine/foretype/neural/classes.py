"""Turns the network's distribution over pieces into one over a vocabulary's words.

A word's first piece is its class, and the counts divide each class among its words:

    P(word | text) = P_network(class | text) × P_counts(word) / Σ P_counts(words of that class)

This is summed over the word's spellings with and without a capital, and then `weighed` by the
counts, which know the user's habits. The network only moves probability between words. Marks,
`</s>` and `<unk>` keep what the counts gave them, and so do numbers, which it spells in digits.
"""

from functools import cache
from typing import NamedTuple, TypeVar

import numpy as np

from foretype.errors import require
from foretype.lm.base import LanguageModel
from foretype.neural.linear import Matrix
from foretype.neural.pieces import Pieces
from foretype.support.arrays import Flags, Floats, Ints, best
from foretype.text.case import capitalise
from foretype.text.vocabulary import END_ID, FIRST_WORD, START_ID, UNKNOWN_ID

_UNUSUAL_CASE = 0.1  # the weight of "london" or "Table" within its class
POWERS = 0.9, 0.26, -0.15  # from benchmarks/tune_neural.py
_RAREST = 1e-7  # stands for the probability of a word that the counts lack

Probs = TypeVar("Probs", float, Floats)


def weighed(neural: Probs, counted: Probs, unigrams: Probs) -> Probs:
    """A log-linear mix, which favours the words that the counts find likelier here than usual."""
    a, b, c = POWERS
    mixed: Probs = neural**a * (counted + _RAREST) ** b * (unigrams + _RAREST) ** c
    return mixed


class WordProbs(NamedTuple):
    probs: Floats  # for every id; they sum to 1
    by_spelling: Floats  # the network's own: a row without a capital, and a row with one
    scale: float  # from what `weighed` gives to `probs`


class WordClasses:
    """The first pieces of a model's words. The model is the one without the user's memory."""

    def __init__(self, pieces: Pieces, model: LanguageModel) -> None:
        self._pieces, vocabulary = pieces, model.vocabulary
        require(
            vocabulary.tokenizer.separator == " ",
            f"The neural part predicts words, and {model.name} is a model of characters.",
        )
        self.unigrams = model.with_fallback.next_distribution([]).over(range(vocabulary.size))
        forms = vocabulary.forms.tolist()
        self.is_word = np.array([form[0].isalpha() for form in forms])
        self.is_word[:FIRST_WORD] = False
        capitalised = [*map(capitalise, forms)] if vocabulary.tokenizer.folds_case else forms
        self._spellings = vocabulary.tokens, capitalised
        usually_lower = np.array([form.islower() for form in forms])
        self._weights = np.where([usually_lower, ~usually_lower], 1, _UNUSUAL_CASE)
        self._weights[:, [START_ID, END_ID]] = 0
        self._first_pieces = cache(self._find_first_pieces)
        # For each piece that may follow a word, the chance that no more letters are added.
        (classes, whole), usual = self._first_pieces(" "), self._weights * self.unigrams
        self.ends = _ratio(self._totals(classes, usual * whole), self._totals(classes, usual))

    def _find_first_pieces(self, gap: str) -> tuple[Ints, Flags]:
        spelled = [gap + word for row in self._spellings for word in row]
        spelled[UNKNOWN_ID] = gap + "0"  # most numbers are unknown to the counts
        first, whole = self._pieces.first_of(spelled)
        return first.reshape(2, -1), whole.reshape(2, -1)

    def word_probs(self, piece_probs: Matrix, counted: Floats, gap: str) -> WordProbs:
        """`gap` is the space that goes before a word here, or nothing."""
        classes, _ = self._first_pieces(gap)
        of_words = counted[: len(self.is_word)] * self.is_word
        # Numbers take their share of a class: a bare space begins them, but also ` ides`.
        by_spelling = self._weights * counted[: len(of_words)]
        by_spelling *= _ratio(piece_probs, self._totals(classes, by_spelling)).take(classes)
        by_spelling *= self.is_word
        mixed = weighed(by_spelling.sum(axis=0), of_words, self.unigrams)
        probs, scale = counted.copy(), float(of_words.sum() / (mixed.sum() or 1.0))
        np.copyto(probs[: len(mixed)], scale * mixed, where=self.is_word)
        return WordProbs(probs, by_spelling, scale)

    def likeliest(self, probs: Floats, span: range, count: int) -> dict[str, float]:
        """The leading spellings with their probabilities, from the columns of a span of ids."""
        places = (divmod(place, len(span)) for place in best(probs.ravel(), count))
        return {self._spellings[row][span[at]]: probs.item(row, at) for row, at in places}

    def _totals(self, classes: Ints, weights: Floats) -> Floats:
        return np.bincount(classes.ravel(), weights.ravel(), self._pieces.size).astype(float)


def _ratio(above: Floats | Matrix, below: Floats) -> Floats:
    ratio: Floats = np.divide(above, below, out=np.zeros(len(below)), where=below > 0)
    return ratio
