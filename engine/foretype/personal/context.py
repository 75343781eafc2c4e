"""A model mixed with the user's memory, and how one text is read for it."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property, lru_cache
from threading import RLock
from typing import NamedTuple

import numpy as np

from foretype.lm.base import LanguageModel
from foretype.memory.counts import remembered
from foretype.memory.store import UserStore
from foretype.memory.vocabulary import OpenVocabulary
from foretype.mixture.caches import HISTORY
from foretype.mixture.gate import tuned_gate
from foretype.mixture.model import MAIN, Mixture, adapting, by_name
from foretype.query.context import Context, Spellings
from foretype.suggest.corrections import Corrections
from foretype.suggest.tuning import TUNING
from foretype.support.arrays import Floats, Ints
from foretype.text.case import is_emphatic, is_evidence, is_heading, is_opening
from foretype.text.vocabulary import END_ID, START_ID

_RECENT = 5 * HISTORY  # characters of earlier text, which the caches may draw on
_LONG_LINE = 400  # characters
# A place in a long line where a sentence surely ends, whatever comes before and after.
_SURE_END = re.compile(r"(?<=[a-z]{4}[.!?]) (?=[A-Z])")
_LONGEST_FORGOTTEN = 3  # tokens


class PersonalModel:
    """A model mixed with a memory. Only learning and forgetting change it."""

    def __init__(
        self, base: LanguageModel, memory: str | os.PathLike[str] | None, private: bool
    ) -> None:
        self.lock = RLock()
        self.revision = 0  # rises with every change, which voids what the contexts have cached
        self.words = OpenVocabulary(base)
        self.store = UserStore(self.words, memory, private)
        self.plain_context = Context(base)
        self.corrections = Corrections(self.plain_context)
        self.adapting = adapting(base)
        parts = {MAIN: self.adapting, **by_name(remembered(self.store.counts, base))}
        self.mixture = Mixture(base.name, base.vocabulary, parts, tuned_gate("memory"))

    def remembers(self, tokens: Sequence[str]) -> bool:
        """Whether the memory holds a word or, as far as its triples can tell, a phrase."""
        counts, ids = self.store.counts, [self.words.find(token) for token in tokens]
        if not all(map(counts.has, ids)):
            return False
        return all(
            ids[at] in counts.after(tuple(ids[max(at - 2, 0) : at]))[0] for at in range(1, len(ids))
        )


class Reading(NamedTuple):
    """Finished text as ids, and what it shows of its writer's capitals."""

    ids: Ints
    spellings: Spellings

    @classmethod
    def joined(cls, parts: Sequence["Reading"]) -> "Reading":
        spellings: dict[tuple[str, str], str] = {}
        for part in parts:
            spellings.update(part.spellings)
        return cls(np.concatenate([np.zeros(0, np.intp), *(part.ids for part in parts)]), spellings)


class PersonalContext(Context):
    """One text as a `PersonalModel` reads it. Many share that model, and none changes it.

    Without `memory`, the probabilities rest on the model and this text alone.
    """

    personal = True

    def __init__(self, personal: PersonalModel, memory: bool = True) -> None:
        super().__init__(personal.mixture if memory else personal.adapting)
        self._personal, self._memory, self.store = personal, memory, personal.store
        self.remembered, self.corrections = personal.remembers, personal.corrections
        self._reset()

    def _reset(self) -> None:
        self.revision = self._personal.revision
        self.words = OpenVocabulary(self.model, self._personal.words)
        self.token = cache(self.words.token)
        self._earlier = lru_cache(maxsize=2)(self.read)
        self._paragraph = lru_cache(maxsize=2048)(self._read_paragraph)
        self._line = lru_cache(maxsize=4096)(self._read_line)

    @contextmanager
    def current(self) -> Iterator[None]:
        personal = self._personal
        with personal.lock:
            if personal.store.notice_others():
                personal.revision += 1
            if self.revision != personal.revision:
                self._reset()
            yield

    @property
    def size(self) -> int:
        return self.words.size

    def find(self, token: str) -> int:
        return self.words.find(token)

    def form(self, word: int) -> str:
        if word < self.vocabulary.size:
            return self.vocabulary.form(word)
        return self.store.counts.form(word) or self.token(word)

    @cached_property
    def unigrams(self) -> Floats:
        return self._personal.plain_context.unigrams

    def encode(self, tokens: list[str]) -> list[int]:
        return self.words.encode(tokens)

    def context_ids(self, tokens: Iterable[str]) -> list[int]:
        return [self.words.id_of(self.tokenizer.normalise(token)) for token in tokens]

    def stream(self, before: str, ids: Sequence[int]) -> Ints:
        """What was learned lately, then the text `before`, then the ids."""
        earlier = self._earlier(_recent(before)).ids
        if self._memory:
            earlier = np.concatenate([self.store.lately_learned, earlier])
        return np.concatenate([earlier[-HISTORY:], np.array(ids, np.intp)])

    def counts_after(self, history: Ints) -> None:
        """Nothing, since no one text's counts would explain these probabilities."""

    def holds_forgotten(self, tokens: Sequence[str], before: Sequence[str] = ()) -> bool:
        if not self.store.has_forgotten:
            return False
        line = [*before, *tokens]
        return any(
            self.store.is_blocked(" ".join(line[start:end]))
            for end in range(len(before) + 1, len(line) + 1)
            for start in range(max(end - _LONGEST_FORGOTTEN, 0), end)
        )

    def is_misspelling(self, form: str, offered: bool = False) -> bool:
        token = self.tokenizer.normalise(form)
        if self.store.is_added(token):
            return False
        is_own = offered or self._personal.remembers([token])
        least = TUNING.to_withhold if is_own else TUNING.to_doubt
        return self.corrections.odds_of_a_slip(form) > least

    def own_words(self, prefix: str) -> list[int]:
        return self.words.own_with_prefix(prefix)

    def spellings_in(self, before: str, sentence: list[str]) -> Spellings:
        earlier = self._earlier(_recent(before)).spellings
        return {**earlier, **own} if (own := self._spellings(sentence)) else earlier

    def remembered_spelling(self, previous: str, word: int) -> str | None:
        if not previous:
            return self.store.counts.form(word)
        return self.store.counts.forms_after(self.find(previous)).get(self.token(word))

    def remembered_uses(self, words: Ints) -> Floats:
        counts = self.store.counts.counts  # empty, or else one for each of the model's words
        return counts.take(words) if len(counts) else super().remembered_uses(words)

    def own_apostrophe(self) -> str | None:
        return self.store.counts.apostrophe()

    def read(self, text: str) -> Reading:
        """Finished text. Its paragraphs and lines are kept, so rereading is cheap."""
        return Reading.joined([self._paragraph(each) for each in text.split("\n\n") if each])

    def _read_paragraph(self, paragraph: str) -> Reading:
        pieces: list[str] = []
        for line in self.tokenizer.join_lines(paragraph).split("\n"):
            is_long = self.tokenizer.prose and len(line) > _LONG_LINE
            pieces += _SURE_END.split(line) if is_long else [line]
        return Reading.joined([*map(self._line, pieces)])

    def _read_line(self, line: str) -> Reading:
        ids: list[int] = []
        spellings: dict[tuple[str, str], str] = {}
        for sentence in self.tokenizer.joined_sentences(line):
            written = [token.text for token in sentence]
            ids += [START_ID, *self.encode(written), END_ID]
            spellings |= self._spellings(written)
        return Reading(np.array(ids, np.intp), spellings)

    def _spellings(self, sentence: list[str]) -> dict[tuple[str, str], str]:
        """The capitals in a sentence that belong to a word, and not to its place or its stress."""
        found: dict[tuple[str, str], str] = {}
        tokenizer = self.tokenizer
        if not tokenizer.folds_case:
            return found
        previous, leading, heading = "", True, is_heading(sentence)
        for spelling, token in zip(sentence, tokenizer.normalise_all(sentence), strict=True):
            if spelling != token:
                form, known = tokenizer.tidy(spelling), self.vocabulary.find(token) >= 0
                if is_evidence(form, leading) and not (known and (heading or is_emphatic(form))):
                    found["", token] = found[previous, token] = form
            elif previous and self._may_have_capitals(token):
                found["", token] = found[previous, token] = token
            previous, leading = token, leading and is_opening(spelling)
        return found

    def _may_have_capitals(self, token: str) -> bool:
        vocabulary = self.vocabulary
        word = vocabulary.find(token)
        return word < 0 or vocabulary.form(word) != token or vocabulary.speller.varies(token)


def _recent(text: str) -> str:
    """The end of a text, from a line's start if one is near, so that few lines are read anew."""
    if (cut := len(text) - _RECENT) <= 0:
        return text
    return text[max(text.find("\n", cut, cut + 2000), text.find(" ", cut), 0) :]
