"""The model's vocabulary, plus the user's own words under the ids that follow it."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from foretype import capitals
from foretype.arrays import Floats, Ints
from foretype.lexicon import END_ID, START_ID, fold
from foretype.model import Model
from foretype.tokenizers.base import as_text

# A place in a long line where a sentence surely ends, whatever comes before and after.
_SURE_END = re.compile(r"(?<=[a-z]{4}[.!?]) (?=[A-Z])")
_ID_BITS = 32
_LONG_LINE = 400
_COMMON = 3e-5  # a word this likely keeps the model's capitals, whatever a heading did to it


def ids_of(written: Ints) -> Ints:
    return written & ((1 << _ID_BITS) - 1)


class OpenVocabulary:
    def __init__(self, model: Model) -> None:
        self.lexicon = model.lexicon
        self._model = model
        self._own: list[str] = []
        self._own_ids: dict[str, int] = {}
        self._sorted: list[tuple[str, int]] = []
        self._forms: dict[int, str] = {}  # as learned
        self.remembered_form: Callable[[str], str | None] = lambda token: None
        self._spellings = [""]
        self._spelled_otherwise: set[int] = set()
        self._analysed = lru_cache(maxsize=None)(self._analyse)
        self._paragraph_ids = lru_cache(maxsize=2048)(self._read_paragraph)
        self._line_ids = lru_cache(maxsize=4096)(self._read_line)

    def __len__(self) -> int:
        return self.lexicon.size + len(self._own)

    def id_of(self, token: str) -> int:
        """The id of a token as it is counted; a new one gets the next."""
        word = self.lexicon.find(token)
        return word if word >= 0 else self._own_id(token)

    def find(self, token: str) -> int:
        """The id of a token as it is counted, or −1."""
        return self._own_ids.get(token) or self.lexicon.find(token)

    def _own_id(self, token: str) -> int:
        new = self.lexicon.size + len(self._own)
        if (word := self._own_ids.setdefault(token, new)) == new:
            self._own.append(token)
        return word

    def ids_for(self, tokens: list[str]) -> Ints:
        """`id_of` for many different tokens."""
        ids = self.lexicon.find_all(tokens).astype(np.intp)
        strange = (ids < 0).nonzero()[0]
        ids[strange] = [self._own_id(tokens[place]) for place in strange.tolist()]
        return ids

    def token(self, word: int) -> str:
        size = self.lexicon.size
        return self.lexicon.token(word) if word < size else self._own[word - size]

    def form(self, word: int, written: Ints | None = None) -> str:
        """As the user last wrote it inside a sentence, in `written` or before; else as is usual."""
        known = word < self.lexicon.size
        usual = self.lexicon.form(word) if known else self.token(word)
        if not self.lexicon.tokenizer.folds_case or (known and self._unigrams.item(word) > _COMMON):
            return usual
        if written is not None and word in self._spelled_otherwise:
            uses = written[ids_of(written) == word]
            uses = uses[uses != word]
            if len(uses):
                return self._spellings[int(uses[-1]) >> _ID_BITS]
        if word not in self._forms:
            self._forms[word] = self.remembered_form(self.token(word)) or usual
        return self._forms[word]

    @cached_property
    def _unigrams(self) -> Floats:
        return self._model.forecast([]).over(range(self.lexicon.size))

    def note_form(self, word: int, form: str) -> None:
        self._forms[word] = form
        self._spelled_otherwise.add(word)

    def own_with_prefix(self, prefix: str) -> list[int]:
        if fresh := self._own[len(self._sorted) :]:
            self._sorted += [(fold(token), self._own_ids[token]) for token in fresh]
            self._sorted.sort()
        low = bisect_left(self._sorted, (fold(prefix),))
        high = bisect_left(self._sorted, (fold(prefix) + "\U0010ffff",), low)
        return [word for _, word in self._sorted[low:high]]

    def encode(self, spellings: Iterable[str]) -> list[int]:
        """A sentence as *written*: ids that carry a telling spelling in their high bits."""
        written, leading = [], True
        for spelling in spellings:
            inside, first, leading_next = self._analysed(spelling)
            written.append(first if leading else inside)
            leading = leading_next
        return written

    def _analyse(self, spelling: str) -> tuple[int, int, bool]:
        tokenizer = self.lexicon.tokenizer
        word = self.id_of(as_text(tokenizer.normalise(spelling)))
        form = tokenizer.tidy(spelling)
        if form != self.form(word):
            self._spelled_otherwise.add(word)
        self._spellings.append(form)
        inside = word | (len(self._spellings) - 1) << _ID_BITS
        telling_first = not spelling.islower() and capitals.is_evidence(form, leading=True)
        return inside, inside if telling_first else word, capitals.is_opening(spelling)

    def read(self, text: str) -> Sequence[Ints]:
        """Finished text, as written. Paragraphs are remembered, so rereading is cheap."""
        return [self._paragraph_ids(paragraph) for paragraph in text.split("\n\n") if paragraph]

    def _read_paragraph(self, paragraph: str) -> Ints:
        parts: list[Ints] = []
        for line in self.lexicon.tokenizer.join_lines(paragraph).split("\n"):
            cut = self.lexicon.tokenizer.prose and len(line) > _LONG_LINE
            parts += map(self._line_ids, _SURE_END.split(line) if cut else [line])
        return np.concatenate(parts)

    def _read_line(self, line: str) -> Ints:
        ids = []
        for sentence in self.lexicon.tokenizer.joined_sentences(line):
            ids += [START_ID, *self.encode(token.text for token in sentence), END_ID]
        return np.array(ids, np.intp)
