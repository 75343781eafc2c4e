"""Holds sampling to the manners of a model that has them."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from foretype.manners.rule import Manners, OwnWriting, manners_after
from foretype.sampling.drawn import Drawn
from foretype.support.arrays import Flags
from foretype.text.vocabulary import Vocabulary


class PoliteSampling:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.ask_for([])

    def ask_for(self, texts: Iterable[str]) -> None:
        """A prompt and the words to include count as the user's own writing."""
        self._written = OwnWriting(self._vocabulary, "\0".join(texts))

    def _after(self, ids: Sequence[int]) -> Manners:
        tokens = [self._vocabulary.token(word) for word in ids]
        return manners_after(self._written, tokens)

    def refused(self, ids: Sequence[int], words: Iterable[int]) -> list[int]:
        """Those of the words that may not follow the ids."""
        if not self._vocabulary.polite:
            return []
        manners = self._after(ids)
        return [word for word in words if not manners.allows([self._vocabulary.token(word)])]

    def allows(self, ids: Sequence[int], drawn: Drawn) -> Flags:
        """Checks whole endings, which may have been drawn in bulk or backward."""
        if not self._vocabulary.polite:
            return np.ones(len(drawn), bool)
        tokens = self._vocabulary.forms.take(drawn.words, mode="clip").tolist()
        manners, edges = self._after(ids), pairwise([0, *drawn.lengths.cumsum().tolist()])
        return np.fromiter((manners.allows_sample(tokens[start:end]) for start, end in edges), bool)
