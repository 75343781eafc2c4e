"""What the personal model expects at one place in a text, and the words that may be offered."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from foretype.lm.distribution import TermSum
from foretype.memory.learning import SECRET
from foretype.memory.vocabulary import OpenVocabulary, ids_of
from foretype.query.completing import completes
from foretype.query.context import Kind
from foretype.support.arrays import Floats, Ints
from foretype.text.cursor import Cursor
from foretype.text.tokenizers.prose import is_word
from foretype.text.vocabulary import END_ID, FIRST_WORD, START_ID


class Candidate(NamedTuple):
    ids: tuple[int, ...]
    prob: float
    score: float  # the probability, scaled by the keys at stake
    kind: Kind = "word"


@dataclass
class Prediction:
    """What may come after one history. Each key of a word reuses it, and so does the next word."""

    history: Ints  # as written; see `OpenVocabulary.encode`
    probs: Floats
    terms: TermSum
    further: dict[int, "Prediction"] = field(default_factory=dict)
    forms: dict[int, str] = field(default_factory=dict)

    @cached_property
    def orders(self) -> Ints:
        return self.terms.orders()

    @cached_property
    def likeliest(self) -> int:
        return END_ID + int(self.probs[END_ID:].argmax())

    @cached_property
    def previous(self) -> int:
        return ids_of(self.history[-1:]).item() if len(self.history) else END_ID

    @property
    def opens_sentence(self) -> bool:
        return self.previous == START_ID

    def fits(self, history: Ints) -> bool:
        """Whether it holds for a history, which it then takes on with that one's capitals."""
        if len(history) != len(self.history):
            return False
        differences = history ^ self.history
        if ids_of(differences).any():
            return False
        if differences.any():
            self.history, self.forms = history, {}
        return True


class Predictions:
    """Reads predictions in the words of one text."""

    def __init__(
        self,
        words: OpenVocabulary,
        predict: Callable[[Ints], Prediction],
        is_blocked: Callable[[str], bool],
    ) -> None:
        self.words, self._predict, self.is_blocked = words, predict, is_blocked
        self._offerable = lru_cache(maxsize=None)(self._offerable_token)

    def after(self, prediction: Prediction, word: int) -> Prediction:
        if word not in prediction.further:
            prediction.further[word] = self._predict(np.append(prediction.history, word))
        return prediction.further[word]

    def form(self, prediction: Prediction, word: int) -> str:
        if word not in prediction.forms:
            prediction.forms[word] = self.words.form(word, prediction.history)
        return prediction.forms[word]

    def forms(self, prediction: Prediction, ids: tuple[int, ...]) -> list[str]:
        if len(ids) == 1:
            return [self.form(prediction, ids[0])]
        return self.words.forms(ids, prediction.history)

    def offered_token(self, word: int) -> str:
        """The token, unless it is a marker, bare punctuation or forgotten."""
        token = self._offerable(word)
        return "" if self.is_blocked(token) else token

    def _offerable_token(self, word: int) -> str:
        token = self.words.token(word)
        fit = is_word(token) if self.words.closed.tokenizer.prose else token != SECRET
        return token if fit and word >= FIRST_WORD else ""

    def completes(self, prediction: Prediction, cursor: Cursor, word: int) -> bool:
        typed = cursor.prefix
        if typed.istitle() and typed.isascii() and typed[0] != "I":  # Turkish lowers I otherwise
            typed = typed.lower()
        if self._offerable(word).startswith(typed):
            return True
        return completes(self.words.closed, cursor, self.form(prediction, word))

    def own_words(self, prediction: Prediction, prefix: str) -> list[int]:
        size = len(prediction.probs)
        return [word for word in self.words.own_with_prefix(prefix) if word < size]
