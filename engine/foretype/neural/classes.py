"""Turns the network's distribution over pieces into one over a vocabulary's words.

A word's first piece is its class, and the counts divide each class among its words:

    P(word | text) = P_network(class | text) × P_counts(word) / Σ P_counts(words of that class)

This is summed over the word's spellings with and without a capital. The network only moves
probability between words. Punctuation, `</s>` and `<unk>` keep what the counts gave them, and so do
numbers, which it spells a digit at a time.
"""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from foretype.errors import require
from foretype.lm.base import LanguageModel
from foretype.neural.linear import Matrix
from foretype.neural.pieces import MARKS, Pieces
from foretype.support.arrays import Flags, Floats, Ints
from foretype.text.case import capitalise
from foretype.text.vocabulary import FIRST_WORD

FEATURES = ("certainty", "the counts' certainty")  # each is the likeliest word's probability
_UNUSUAL_CASE = 0.1  # the weight of "london" or "Table" within its class


class WordProbs(NamedTuple):
    by_spelling: Floats  # two rows, without and with a capital, and a column for each id
    scale: float  # from a probability of the network's own to one of these
    features: tuple[float, float]


class WordClasses:
    def __init__(self, pieces: Pieces, model: LanguageModel) -> None:
        self._pieces, self._model = pieces, model
        vocabulary = model.vocabulary
        require(
            vocabulary.tokenizer.separator == " ",
            f"The neural part predicts words, and {model.name} is a model of characters.",
        )
        forms = vocabulary.forms.tolist()
        self.is_word = np.array([form[0].isalpha() for form in forms])
        self.is_word[:FIRST_WORD] = False
        capitalised = [*map(capitalise, forms)] if vocabulary.tokenizer.folds_case else forms
        self.spellings: tuple[list[str], list[str]] = vocabulary.tokens, capitalised
        usually_lower = np.array([form.islower() for form in forms])
        self._weights = np.where([usually_lower, ~usually_lower], 1, _UNUSUAL_CASE) * self.is_word
        self._first_pieces = cache(self._find_first_pieces)

    def _find_first_pieces(self, gap: str) -> tuple[Ints, Flags]:
        spelled = [gap + word for row in self.spellings for word in row]
        first, whole = self._pieces.first_of(spelled)
        return first.reshape(2, -1), whole.reshape(2, -1)

    def word_probs(self, piece_probs: Matrix, counted: Floats, gap: str) -> WordProbs:
        """`gap` is the space that goes before a word here, or nothing."""
        classes, _ = self._first_pieces(gap)
        counted = counted[: len(self.is_word)] * self.is_word
        weighted = self._weights * counted
        totals = self._class_totals(classes, weighted)
        scale = counted.sum() / (float(piece_probs[totals > 0].sum(dtype=float)) or 1.0)
        weighted *= _ratio(scale * piece_probs.astype(float), totals).take(classes)
        return WordProbs(weighted, float(scale), (weighted.max(), counted.max()))

    @cached_property
    def ends(self) -> Floats:
        """For each piece that may follow a word, the chance that no more letters are added."""
        classes, whole = self._first_pieces(" ")
        weighted = self._weights * self._model.next_distribution([]).over(range(len(self.is_word)))
        ends = _ratio(*(self._class_totals(classes, weighted * each) for each in (whole, True)))
        ends[[self._pieces.of_word(mark)[0] for mark in MARKS]] = 1
        return ends

    def _class_totals(self, classes: Ints, weights: Floats) -> Floats:
        return np.bincount(classes.ravel(), weights.ravel(), self._pieces.size).astype(float)


def _ratio(above: Floats, below: Floats) -> Floats:
    ratio: Floats = np.divide(above, below, out=np.zeros(len(below)), where=below > 0)
    return ratio
