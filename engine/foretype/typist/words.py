"""The model's vocabulary, plus the user's own words under the ids that follow it."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from foretype import capitals
from foretype.arrays import Ints
from foretype.lexicon import END_ID, START_ID, fold
from foretype.model import Model
from foretype.tokenizers.base import as_text

# A place in a long line where a sentence surely ends, whatever comes before and after.
_SURE_END = re.compile(r"(?<=[a-z]{4}[.!?]) (?=[A-Z])")
_LONG_LINE = 400
_COMMON = 3e-5  # a word this likely keeps the model's capitals, whatever a heading did to it


class Words:
    def __init__(self, model: Model) -> None:
        self.lexicon = model.lexicon
        self._model = model
        self._own: list[str] = []
        self._own_ids: dict[str, int] = {}
        self._sorted: list[tuple[str, int]] = []
        self._forms: dict[int, str] = {}
        self._analysed = lru_cache(maxsize=50_000)(self._analyse)
        self._is_common = lru_cache(maxsize=5000)(self._is_likely)
        self._paragraph_ids = lru_cache(maxsize=2048)(self._read_paragraph)
        self._line_ids = lru_cache(maxsize=4096)(self._read_line)

    def __len__(self) -> int:
        return self.lexicon.size + len(self._own)

    def id_of(self, token: str) -> int:
        """The id of a token as it is counted; a new one gets the next."""
        word = self.lexicon.find(token)
        if word < 0 and (word := self._own_ids.setdefault(token, len(self))) == len(self):
            self._own.append(token)
        return word

    def token(self, word: int) -> str:
        size = self.lexicon.size
        return self.lexicon.tokens[word] if word < size else self._own[word - size]

    def form(self, word: int) -> str:
        usual = self.lexicon.form(word) if word < self.lexicon.size else self.token(word)
        own = self._forms.get(word, usual)
        if own != usual and word < self.lexicon.size and self._is_common(word):
            return usual
        return own

    def _is_likely(self, word: int) -> bool:
        return bool(self._model.forecast([]).over(range(word, word + 1))[0] > _COMMON)

    def note_form(self, word: int, form: str) -> None:
        self._forms[word] = form

    def own_with_prefix(self, prefix: str) -> list[int]:
        if fresh := self._own[len(self._sorted) :]:
            self._sorted += [(fold(token), self._own_ids[token]) for token in fresh]
            self._sorted.sort()
        low = bisect_left(self._sorted, (fold(prefix),))
        high = bisect_left(self._sorted, (fold(prefix) + "\U0010ffff",), low)
        return [word for _, word in self._sorted[low:high]]

    def encode(self, spellings: Iterable[str]) -> list[int]:
        """The ids of the start of a sentence. It notes how the user writes each word."""
        ids, leading = [], True
        for spelling in spellings:
            word, form, telling_first, leading_next = self._analysed(spelling)
            if form and (telling_first or not leading):
                self._forms[word] = form
            ids.append(word)
            leading = leading_next
        return ids

    def _analyse(self, spelling: str) -> tuple[int, str, bool, bool]:
        tokenizer = self.lexicon.tokenizer
        form = tokenizer.tidy(spelling) if tokenizer.folds_case else ""
        telling_first = not spelling.islower() and capitals.is_evidence(form, leading=True)
        word = self.id_of(as_text(tokenizer.normalise(spelling)))
        return word, form, telling_first, capitals.is_opening(spelling)

    def read(self, text: str) -> Sequence[Ints]:
        """The ids of finished text. Paragraphs are remembered, so a long text is cheap to reread."""
        return [self._paragraph_ids(paragraph) for paragraph in text.split("\n\n") if paragraph]

    def _read_paragraph(self, paragraph: str) -> Ints:
        parts = []
        for line in self.lexicon.tokenizer.join_lines(paragraph).split("\n"):
            cut = self.lexicon.tokenizer.prose and len(line) > _LONG_LINE
            parts += map(self._line_ids, _SURE_END.split(line) if cut else [line])
        return np.concatenate(parts)

    def _read_line(self, line: str) -> Ints:
        ids = []
        for sentence in self.lexicon.tokenizer.joined_sentences(line):
            ids += [START_ID, *self.encode(token.text for token in sentence), END_ID]
        return np.array(ids, np.intp)
