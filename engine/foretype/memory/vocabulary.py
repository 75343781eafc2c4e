"""The model's vocabulary, plus the user's own words under the ids that follow it."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Protocol

import numpy as np

from foretype.lm.base import LanguageModel
from foretype.memory.written import is_emphatic
from foretype.mixture.languages import word_list_share
from foretype.support.arrays import Floats, Ints
from foretype.text.case import is_evidence, is_heading, is_opening
from foretype.text.habits import with_apostrophe
from foretype.text.spelling import WIDEST
from foretype.text.tokenizers.base import as_text
from foretype.text.vocabulary import END_ID, START_ID, last_sentence

# A place in a long line where a sentence surely ends, whatever comes before and after.
_SURE_END = re.compile(r"(?<=[a-z]{4}[.!?]) (?=[A-Z])")
_ID_BITS = 32
_ID_MASK = (1 << _ID_BITS) - 1
_HABIT, _LATELY = 2, 100  # this many names or sentences in a row, among this many tokens
_LONG_LINE = 400
_NO_TEXT: Ints = np.zeros(0, np.intp)
_COMMON = 3e-5  # a word this likely takes the user's capitals only where they wrote them


def ids_of(written: Ints) -> Ints:
    return written & _ID_MASK


@lru_cache(maxsize=8)
def _last_ids(written: bytes) -> Sequence[int]:
    return last_sentence(ids_of(np.frombuffer(written, np.intp)).tolist())


class Remembered(Protocol):
    """What the memory knows of the user's spelling."""

    total: float

    def has(self, word: int) -> bool: ...
    def form(self, token: str) -> str | None: ...
    def form_after(self, previous: int, word: int) -> str | None: ...
    def apostrophe(self) -> str | None: ...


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
        self._forms: dict[int, str | None] = {}  # as learned
        self.remembered: Remembered | None = None
        self._first_spelling: int = len(parent._spellings) if parent else 0
        self._spellings: list[str] = [""]
        self._spelled_otherwise: set[int] = set()
        self._analysed = lru_cache(maxsize=None)(self._analyse)
        self._from_word_list = lru_cache(maxsize=None)(self._is_from_word_list)
        self._usual_form = lru_cache(maxsize=None)(self._read_usual_form)
        self._drops_capitals = lru_cache(maxsize=8)(self._read_capitals)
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

    def is_remembered(self, word: int) -> bool:
        return bool(self._root.remembered and self._root.remembered.has(word))

    def remembered_total(self) -> float:
        return self._root.remembered.total if self._root.remembered else 0.0

    def form(self, word: int, written: Ints | None = None) -> str:
        """How the user would write a word after the text `written`."""
        if not self.closed.tokenizer.folds_case:
            return self.token(word)
        form = self._cased(word, _NO_TEXT if written is None else written)
        if self._root.remembered and ("'" in form or "’" in form):
            return with_apostrophe(form, self._root.remembered.apostrophe())
        return form

    def forms(self, words: Sequence[int], written: Ints) -> list[str]:
        """`form` for each word of a phrase, after those before it."""
        return [
            self.form(word, np.append(written, words[:place]) if place else written)
            for place, word in enumerate(words)
        ]

    def _cased(self, word: int, written: Ints) -> str:
        """The user's spelling after the same word, then theirs anywhere, and then the model's.

        At each step, this text comes before the memory.
        """
        root, known = self._root, word < self.closed.size
        usual, varies = self._usual_form(word)
        respelled = word in self._spelled_otherwise or word in root._spelled_otherwise
        if usual.islower() and not (varies or respelled or self.is_remembered(word)):
            return usual  # no one has written it in any other way
        before = _last_ids(written[-WIDEST:].tobytes())
        modelled = self._modelled_form(before, word) or usual if varies else usual
        uses = _NO_TEXT
        if modelled != usual or respelled:
            uses = (ids_of(written) == word).nonzero()[0]
            uses = uses[written[uses] != word]
        if before and before[-1] != START_ID:
            if len(uses) and len(alike := uses[ids_of(written[uses - 1]) == before[-1]]):
                return self._spelling(int(written[alike[-1]]) >> _ID_BITS)
            if root.remembered and (form := root.remembered.form_after(before[-1], word)):
                return form
        if known and not modelled.islower() and self._drops_capitals(written[-_LATELY:].tobytes()):
            modelled = self.closed.tokenizer.language.lower(modelled)
        if known and root._unigrams.item(word) > _COMMON and not root._from_word_list(word):
            return modelled
        if len(uses):
            return self._spelling(int(written[uses[-1]]) >> _ID_BITS)
        return root._learned_form(word) or modelled

    def _read_usual_form(self, word: int) -> tuple[str, bool]:
        """Also whether the model spells it otherwise in some contexts."""
        if word >= self.closed.size:
            return self.token(word), False
        return self.closed.form(word), self.closed.speller.varies(self.token(word))

    def _modelled_form(self, before: Sequence[int], word: int) -> str | None:
        tokens = [self.token(each) for each in before if each != START_ID]
        return self.closed.speller.form(tokens, self.token(word))

    def _read_capitals(self, lately: bytes) -> bool:
        """Whether the user's latest names, or else their latest sentences, lacked capitals."""
        names, starts = [], []
        for previous, each in pairwise([END_ID, *np.frombuffer(lately, np.intp).tolist()]):
            word = each & _ID_MASK
            dropped = each > _ID_MASK and self._spelling(each >> _ID_BITS).islower()
            if previous == START_ID:
                starts.append(dropped)
            if each > _ID_MASK and word < self.closed.size:
                names += [dropped] * (self.closed.form(word) != self.closed.token(word))
        habit = [True] * _HABIT
        return names[-_HABIT:] == habit or (starts[-_HABIT:] == habit and all(names[-1:]))

    def _learned_form(self, word: int) -> str | None:
        if word not in self._forms and self.remembered and self.remembered.has(word):
            self._forms[word] = self.remembered.form(self.token(word))
        return self._forms.get(word)

    def _spelling(self, number: int) -> str:
        owner = self if number >= self._first_spelling else self._root
        return owner._spellings[number - owner._first_spelling]

    @cached_property
    def _unigrams(self) -> Floats:
        return self._model.next_distribution([]).over(range(self.closed.size))

    def _is_from_word_list(self, word: int) -> bool:
        """A word list has no capitals of its own, so the user's count for more than its guess."""
        return bool(word_list_share(self._model, np.array([word]))[-1] > 0.5)

    def note_form(self, word: int, form: str) -> None:
        self._forms[word] = form
        self._spelled_otherwise.add(word)

    def own_with_prefix(self, prefix: str) -> list[int]:
        fold = self.closed.fold
        if fresh := self._own[len(self._sorted) :]:
            self._sorted += [(fold(token), self._own_ids[token]) for token in fresh]
            self._sorted.sort()
        low = bisect_left(self._sorted, (fold(prefix),))
        high = bisect_left(self._sorted, (fold(prefix) + "\U0010ffff",), low)
        inherited = self._parent.own_with_prefix(prefix) if self._parent else []
        return inherited + [word for _, word in self._sorted[low:high]]

    def encode(self, spellings: Iterable[str]) -> list[int]:
        """A sentence as *written*: ids that carry a telling spelling in their high bits."""
        spellings = list(spellings)
        written, leading, heading = [], True, is_heading(spellings)
        for spelling in spellings:
            inside, first, in_heading, leading_next = self._analysed(spelling)
            written.append(min(first if leading else inside, in_heading if heading else inside))
            leading = leading_next
        return written

    def _analyse(self, spelling: str) -> tuple[int, int, int, bool]:
        """A word as written inside a sentence, at its start and in a heading; whether it opens."""
        tokenizer = self.closed.tokenizer
        word = self.id_of(as_text(tokenizer.normalise(spelling)))
        form = tokenizer.tidy(spelling)
        known = word < self.closed.size
        usual = self.closed.form(word) if known else self.token(word)
        if form != usual or self._root._learned_form(word) not in (None, form):
            self._spelled_otherwise.add(word)
        self._spellings.append(form)
        inside = word | (self._first_spelling + len(self._spellings) - 1) << _ID_BITS
        if known and is_emphatic(form):
            inside = word
        telling = known if form.islower() else is_evidence(form, leading=True)
        first = inside if telling else word
        in_heading = inside if form.islower() or not known else word
        return inside, first, in_heading, is_opening(spelling)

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
