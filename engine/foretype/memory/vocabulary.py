"""The model's vocabulary, plus the user's own words under the ids that follow it."""

from bisect import bisect_left
from collections.abc import Iterable

import numpy as np

from foretype.lm.base import LanguageModel
from foretype.support.arrays import Ints
from foretype.text.tokenizers.base import as_text


class OpenVocabulary:
    """The words that the predictor has learned or, given that one as `parent`, a text's new words.

    A child numbers its words after its parent's, so it is void once the parent has grown.
    """

    def __init__(self, model: LanguageModel, parent: "OpenVocabulary | None" = None) -> None:
        self.closed = model.vocabulary
        self._parent = parent
        self._below = parent or self.closed
        self._first: int = self._below.size
        self._own: list[str] = []
        self._own_ids: dict[str, int] = {}
        self._sorted: list[tuple[str, int]] = []

    @property
    def size(self) -> int:
        return self._first + len(self._own)

    def find(self, token: str) -> int:
        """The id of a token as it is counted, or −1."""
        return self._own_ids.get(token) or self._below.find(token)

    def id_of(self, token: str) -> int:
        """As `find`, but a new token gets the next id."""
        word = self._below.find(token)
        return word if word >= 0 else self._own_id(token)

    def _own_id(self, token: str) -> int:
        new = self.size
        if (word := self._own_ids.setdefault(token, new)) == new:
            self._own.append(token)
        return word

    def ids_for(self, tokens: list[str]) -> Ints:
        """`id_of` for many different tokens."""
        ids = self.closed.find_all(tokens).astype(np.intp)
        strange = (ids < 0).nonzero()[0]
        ids[strange] = [self._own_id(tokens[place]) for place in strange.tolist()]
        return ids

    def encode(self, spellings: Iterable[str]) -> list[int]:
        """The ids of the tokens inside a sentence, as someone wrote them."""
        normalise = self.closed.tokenizer.normalise
        return [self.id_of(as_text(normalise(spelling))) for spelling in spellings]

    def token(self, word: int) -> str:
        return self._below.token(word) if word < self._first else self._own[word - self._first]

    def own_with_prefix(self, prefix: str) -> list[int]:
        """The ids beyond the model's whose words begin with a prefix."""
        fold = self.closed.fold
        if fresh := self._own[len(self._sorted) :]:
            self._sorted += [(fold(token), self._own_ids[token]) for token in fresh]
            self._sorted.sort()
        low = bisect_left(self._sorted, (folded := fold(prefix),))
        high = bisect_left(self._sorted, (folded + "\U0010ffff",), low)
        inherited = self._parent.own_with_prefix(prefix) if self._parent else []
        return inherited + [word for _, word in self._sorted[low:high]]
