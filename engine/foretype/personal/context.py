"""How one text is read for a personal model: its new words, and the distribution at its end."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from foretype.errors import require_text
from foretype.manners.rule import manners_at
from foretype.memory.vocabulary import OpenVocabulary, ids_of
from foretype.mixture.caches import HISTORY
from foretype.personal.model import PersonalModel
from foretype.query.context import Context, Ranking
from foretype.results import Outlook
from foretype.suggest.prediction import Prediction, Predictions
from foretype.suggest.ranker import Ranker
from foretype.suggest.stock_phrases import stock_phrases
from foretype.support.arrays import Ints
from foretype.text.cursor import Cursor, read_cursor
from foretype.text.vocabulary import END_ID, START_ID

RECENT_CHARACTERS = 5 * HISTORY  # of earlier text, which the caches may draw on
_SENTENCE = 200  # tokens


class PersonalContext(Context):
    """Many share one `PersonalModel`, and reading changes nothing in it."""

    def __init__(self, personal: PersonalModel) -> None:
        super().__init__(personal.mixture)
        self._personal = personal
        self.remembered = personal.remembers
        self.head = ""  # the text last ranked, up to its half-typed word
        self._reset()

    def _reset(self) -> None:
        personal = self._personal
        self._revision = personal.revision
        self.words = OpenVocabulary(self.model, personal.words)
        self._predictions = Predictions(self.words, self._predict, personal.store.is_blocked)
        self._ranker = Ranker(self._predictions, personal.prefixes)
        self._latest: tuple[Cursor, Prediction] | None = None

    @contextmanager
    def current(self) -> Iterator[None]:
        with self._personal.lock:
            self._personal.revision += self._personal.store.notice_others()
            if self._revision != self._personal.revision:
                self._reset()
            yield

    @property
    def size(self) -> int:
        return self.words.size

    def encode(self, tokens: list[str]) -> list[int]:
        return self.words.encode(tokens)

    def context_ids(self, tokens: Iterable[str]) -> list[int]:
        return [self.words.id_of(self.tokenizer.normalise(token)) for token in tokens]

    def stream(self, before: str, ids: Sequence[int]) -> Ints:
        return ids_of(self._history(before, ids))

    def form(self, word: int) -> str:
        return self.words.form(word)

    def is_forgotten(self, word: int) -> bool:
        return self._personal.store.is_blocked(self.words.token(word))

    def counts_after(self, history: Ints) -> None:
        """No one text's counts would explain these probabilities."""

    def rank(self, text: str, k: int) -> Ranking:
        """Words, phrases and corrections."""
        cursor, prediction = self._at_end(text)
        manners = manners_at(self.vocabulary, text, cursor, self._personal.remembers)
        candidates = self._ranker.rank(prediction, cursor, k, manners)
        if not candidates and "-" in cursor.prefix:
            # A compound that no one has seen: complete its last word.
            start = text.rindex("-") + 1
            cursor = cursor._replace(start=start, prefix=text[start:])
            candidates = self._ranker.rank(prediction, cursor, k, manners) if cursor.prefix else []
        orders, store = prediction.orders, self._personal.store
        return Ranking(
            cursor,
            [
                (self._predictions.forms(prediction, ids), prob, orders.item(ids[0]), kind)
                for ids, prob, _, kind in candidates
            ],
            lambda: prediction.probs.item(END_ID),
            lambda: self._ranker.is_complete(prediction, cursor, candidates),
            stock_phrases(store, self.words, prediction, text, cursor, candidates, k),
        )

    def refine(self, text: str, k: int, on_outlook: Callable[[Outlook], None]) -> None:
        """Returns at once. If there is a neural part, its list follows from another thread."""
        if refine := self._personal.refine:
            refine(self, text, k, on_outlook)

    def prediction(self, text: str) -> Prediction:
        """The distribution that `rank` chooses from."""
        return self._at_end(text)[1]

    def _at_end(self, text: str) -> tuple[Cursor, Prediction]:
        require_text(text)
        seen = []
        if self._latest:
            cursor, earlier = self._latest
            # Another letter of the same word changes nothing but the prefix.
            prefix = text[len(self.head) :]
            after_word = self.head[-1:] == self.tokenizer.separator and self.head[-2:-1].isalpha()
            begun = self.head if after_word else cursor.prefix and self.head + cursor.prefix[0]
            if begun and prefix.isalpha() and text.startswith(begun):
                return cursor._replace(prefix=prefix), earlier
            seen = [earlier, *earlier.further.values()]
        cursor = read_cursor(self.tokenizer, text, _SENTENCE)
        opening = cursor.tokens[0].start if cursor.tokens else cursor.start
        sentence = [START_ID] * cursor.whole + self.words.encode(cursor.words())
        history = self._history(text[:opening], sentence)
        prediction = next((each for each in seen if each.fits(history)), None)
        prediction = prediction or self._predict(history)
        self.head, self._latest = text[: cursor.start], (cursor, prediction)
        return cursor, prediction

    def _history(self, before: str, then: Sequence[int]) -> Ints:
        """What was learned lately, then the text `before`, then some ids."""
        cut = max(len(before) - RECENT_CHARACTERS, 0)
        cut = max(before.find("\n", cut, cut + 2000), before.find(" ", cut)) if cut else 0
        read = self.words.read(before[max(cut, 0) :])
        earlier = np.concatenate([self._personal.store.lately_learned, *read])
        return np.concatenate([earlier[-HISTORY:], np.array(then, np.intp)])

    def _predict(self, history: Ints) -> Prediction:
        terms = self.model.next_distribution(ids_of(history)).terms(range(self.size))
        return Prediction(history, terms.probs(), terms)
