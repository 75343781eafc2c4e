"""How one text is read for a model. Each query is written once, against this."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Literal, NamedTuple

import numpy as np

from foretype.lm.base import LanguageModel
from foretype.lm.distribution import Distribution
from foretype.manners.rule import MOST_WITHHELD, Remembered, manners_at
from foretype.query.completing import completes, is_acronym
from foretype.results import Suggestion
from foretype.support.arrays import Floats, Ints, best
from foretype.text.cursor import Cursor, read_cursor
from foretype.text.spelling import WIDEST
from foretype.text.vocabulary import END_ID, START_ID, UNKNOWN_ID, Vocabulary, known, last_sentence

Kind = Literal["word", "phrase", "correction"]
_ROUNDING = 1e-9


class Ranking(NamedTuple):
    """What to offer at the end of a text. The functions are for callers that need more."""

    cursor: Cursor
    choices: list[tuple[Sequence[str], float, int, Kind]]  # tokens, probability, order, kind
    end_prob: Callable[[], float]
    is_complete: Callable[[], bool]
    whole_phrases: Sequence[tuple[int, Suggestion]] = ()  # already written, each with its place


class Context:
    """This one has a closed vocabulary, and earlier sentences mean nothing to it.

    `personal.context` has the other, which adds the text's new words and the user's memory.
    """

    remembered: Remembered | None = None  # what the user's memory holds

    def __init__(self, model: LanguageModel) -> None:
        self.model = model
        self.vocabulary = model.vocabulary
        self.tokenizer = model.vocabulary.tokenizer
        self._last: tuple[object, Distribution, list[str]] | None = None

    def current(self) -> AbstractContextManager[object]:
        """Every query runs inside this."""
        return nullcontext()

    @property
    def size(self) -> int:
        """How many ids can have a probability."""
        return self.vocabulary.size

    def encode(self, tokens: list[str]) -> list[int]:
        """The tokens inside a sentence. A word that the model lacks gets an id beyond its own."""
        return [self.size if word < 0 else word for word in self.vocabulary.encode(tokens)]

    def context_ids(self, tokens: Iterable[str]) -> list[int]:
        """A context as a caller lists it, in which markers stand for themselves."""
        return last_sentence([max(self.vocabulary.id_of(token), UNKNOWN_ID) for token in tokens])

    def stream(self, before: str, ids: Sequence[int]) -> Ints:
        """What the model is to read: as much of the text `before` as matters, then the ids."""
        return known(np.array(ids, np.intp), self.size)

    def form(self, word: int) -> str:
        return self.vocabulary.form(word)

    def is_forgotten(self, word: int) -> bool:
        return False

    def counts_after(self, history: Ints) -> dict[int, int] | None:
        return self.model.counts.after(history.tolist())

    def rank(self, text: str, k: int) -> Ranking:
        """The likeliest words that begin with the half-typed one."""
        vocabulary = self.vocabulary
        cursor = read_cursor(self.tokenizer, text, self.model.context_length)
        manners = manners_at(vocabulary, text, cursor)
        distribution, before = self._after(cursor)
        span = vocabulary.span(cursor.prefix)
        terms = distribution.terms(span)
        probs, orders = terms.probs(), terms.orders()

        forms: dict[int, str] = {}

        def is_offered(place: int) -> bool:
            if not manners.allows([vocabulary.token(span[place])], cursor.prefix):
                return False
            forms[place] = vocabulary.form_after(before, span[place])
            return completes(vocabulary, cursor, forms[place])

        def prob_of(word: int) -> float:
            return float(distribution.over(range(word, word + 1))[0])

        def is_complete() -> bool:
            typed = vocabulary.id_of(cursor.prefix) if cursor.prefix else -1
            prob = prob_of(typed) * (1 + _ROUNDING) if typed > END_ID else 0.0
            likelier = prob > 0 and all(probs.item(place) <= prob for place in places)
            return likelier or (not places and is_acronym(vocabulary, cursor))

        places = _best_offered(probs, k, is_offered, vocabulary.polite)
        return Ranking(
            cursor,
            [([forms[at]], probs.item(at), orders.item(at), "word") for at in places],
            lambda: prob_of(END_ID),
            is_complete,
        )

    def _after(self, cursor: Cursor) -> tuple[Distribution, list[str]]:
        """What may come next, and the tokens that decide its spelling. A word's keys share them."""
        key, last = (cursor.whole, cursor.words()), self._last
        if last is None or last[0] != key:
            history = history_at(self.vocabulary, cursor)
            before = [self.vocabulary.token(word) for word in history[-WIDEST:] if word != START_ID]
            last = self._last = key, self.model.with_fallback.next_distribution(history), before
        return last[1:]


def history_at(vocabulary: Vocabulary, cursor: Cursor) -> list[int]:
    ids = [max(found, UNKNOWN_ID) for found in vocabulary.encode(cursor.words())]
    return [START_ID, *ids] if cursor.whole else ids


def _best_offered(
    probs: Floats, k: int, is_offered: Callable[[int], bool], polite: bool
) -> list[int]:
    """The places of the k greatest probabilities, among those that may be offered."""
    wanted = k
    while True:
        places = best(probs, wanted)
        offered = [place for place in places if is_offered(place)]
        if len(offered) >= k or len(places) < wanted or (polite and wanted > k + MOST_WITHHELD):
            return offered[:k]
        wanted *= 3
