"""The model's vocabulary, plus the user's own words under the ids that follow it."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from foretype.lm.base import LanguageModel
from foretype.support.arrays import Floats, Ints
from foretype.text.case import is_evidence, is_opening
from foretype.text.tokenizers.base import as_text
from foretype.text.vocabulary import END_ID, START_ID, fold

# A place in a long line where a sentence surely ends, whatever comes before and after.
_SURE_END = re.compile(r"(?<=[a-z]{4}[.!?]) (?=[A-Z])")
_ID_BITS = 32
_LONG_LINE = 400
_COMMON = 3e-5  # a word this likely keeps the model's capitals, whatever a heading did to it


def ids_of(written: Ints) -> Ints:
    return written & ((1 << _ID_BITS) - 1)


class OpenVocabulary:
    """The words that the predictor has learned or, given that one as `parent`, a text's new words.

    A child numbers its words after its parent's, so it is void once the parent has grown.
    """

    def __init__(self, model: LanguageModel, parent: "OpenVocabulary | None" = None) -> None:
        self.closed = model.vocabulary
        self._model, self._parent = model, parent
        self._root: OpenVocabulary = parent or self
        self._below = parent or self.closed
        self._first: int = self._below.size
        self._own: list[str] = []
        self._own_ids: dict[str, int] = {}
        self._sorted: list[tuple[str, int]] = []
        self._forms: dict[int, str] = {}  # as learned
        self.remembered_form: Callable[[str], str | None] = lambda token: None
        self._first_spelling: int = len(parent._spellings) if parent else 0
        self._spellings: list[str] = [""]
        self._spelled_otherwise: set[int] = set()
        self._analysed = lru_cache(maxsize=None)(self._analyse)
        self._paragraph_ids = lru_cache(maxsize=2048)(self._read_paragraph)
        self._line_ids = lru_cache(maxsize=4096)(self._read_line)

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

    def token(self, word: int) -> str:
        return self._below.token(word) if word < self._first else self._own[word - self._first]

    def form(self, word: int, written: Ints | None = None) -> str:
        """As the user last wrote it inside a sentence, in `written` or before; else as is usual."""
        root, known = self._root, word < self.closed.size
        usual = self.closed.form(word) if known else self.token(word)
        if not self.closed.tokenizer.folds_case or (known and root._unigrams.item(word) > _COMMON):
            return usual
        varies = word in self._spelled_otherwise or word in root._spelled_otherwise
        if written is not None and varies:
            uses = written[ids_of(written) == word]
            uses = uses[uses != word]
            if len(uses):
                return self._spelling(int(uses[-1]) >> _ID_BITS)
        if word >= root.size:
            return usual
        if word not in root._forms:
            root._forms[word] = root.remembered_form(self.token(word)) or usual
        return root._forms[word]

    def _spelling(self, number: int) -> str:
        owner = self if number >= self._first_spelling else self._root
        return owner._spellings[number - owner._first_spelling]

    @cached_property
    def _unigrams(self) -> Floats:
        return self._model.next_distribution([]).over(range(self.closed.size))

    def note_form(self, word: int, form: str) -> None:
        self._forms[word] = form
        self._spelled_otherwise.add(word)

    def own_with_prefix(self, prefix: str) -> list[int]:
        if fresh := self._own[len(self._sorted) :]:
            self._sorted += [(fold(token), self._own_ids[token]) for token in fresh]
            self._sorted.sort()
        low = bisect_left(self._sorted, (fold(prefix),))
        high = bisect_left(self._sorted, (fold(prefix) + "\U0010ffff",), low)
        inherited = self._parent.own_with_prefix(prefix) if self._parent else []
        return inherited + [word for _, word in self._sorted[low:high]]

    def encode(self, spellings: Iterable[str]) -> list[int]:
        """A sentence as *written*: ids that carry a telling spelling in their high bits."""
        written, leading = [], True
        for spelling in spellings:
            inside, first, leading_next = self._analysed(spelling)
            written.append(first if leading else inside)
            leading = leading_next
        return written

    def _analyse(self, spelling: str) -> tuple[int, int, bool]:
        tokenizer = self.closed.tokenizer
        word = self.id_of(as_text(tokenizer.normalise(spelling)))
        form = tokenizer.tidy(spelling)
        if form != self.form(word):
            self._spelled_otherwise.add(word)
        self._spellings.append(form)
        inside = word | (self._first_spelling + len(self._spellings) - 1) << _ID_BITS
        telling_first = not spelling.islower() and is_evidence(form, leading=True)
        return inside, inside if telling_first else word, is_opening(spelling)

    def read(self, text: str) -> Sequence[Ints]:
        """Finished text, as written. Paragraphs are remembered, so rereading is cheap."""
        return [self._paragraph_ids(paragraph) for paragraph in text.split("\n\n") if paragraph]

    def _read_paragraph(self, paragraph: str) -> Ints:
        parts: list[Ints] = []
        for line in self.closed.tokenizer.join_lines(paragraph).split("\n"):
            cut = self.closed.tokenizer.prose and len(line) > _LONG_LINE
            parts += map(self._line_ids, _SURE_END.split(line) if cut else [line])
        return np.concatenate(parts)

    def _read_line(self, line: str) -> Ints:
        ids = []
        for sentence in self.closed.tokenizer.joined_sentences(line):
            ids += [START_ID, *self.encode(token.text for token in sentence), END_ID]
        return np.array(ids, np.intp)
