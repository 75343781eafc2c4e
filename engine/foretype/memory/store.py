"""Keeps what is learned: on disk where that is wanted and possible, and otherwise in RAM."""

import atexit
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path

import numpy as np

from foretype.errors import MemoryBusyError, PersonalMemoryError
from foretype.memory.counts import UserCounts
from foretype.memory.forgetting import (
    fold_any,
    forgotten_tokens,
    runs_in,
    underscored,
    word_parts,
)
from foretype.memory.grams import Grams
from foretype.memory.learning import CountUpdate, PendingWords, allowed_grams, mark_of
from foretype.memory.memory import Memory
from foretype.memory.phrasebook import PhraseBook
from foretype.memory.phrases import Sentence, written_anew
from foretype.memory.vocabulary import OpenVocabulary
from foretype.results import Progress, Report
from foretype.text.language import fold


class UserStore:
    def __init__(
        self, words: OpenVocabulary, path: str | os.PathLike[str] | None, private: bool
    ) -> None:
        self._words = words
        self.counts = UserCounts(words)
        self.phrases = PhraseBook()
        words.remembered = self.counts
        self._problem: str | None = None
        self._blocked: dict[Memory, set[int]] = {}
        self.is_blocked = lru_cache(maxsize=50_000)(self._is_blocked)
        self._pending = PendingWords(self._is_known)
        self._target: Memory | None = None
        self._path = None if private else path
        self._waiting: list[CountUpdate] = []
        self._revision = 0
        if path is not None and words.closed.tokenizer.name != "words":
            self._problem = "The memory needs a model with the words tokenizer, so it is not used."
        elif path is not None:
            self._target = None if private else self._try(path, read_only=False)
            if self._target is None and os.access(Path(path).expanduser(), os.F_OK):
                self._try(path, read_only=True)

    def _try(self, path: str | os.PathLike[str], read_only: bool) -> Memory | None:
        try:
            return self._open(Memory(path, read_only))
        except PersonalMemoryError as error:
            self._problem = self._problem or str(error)
            return None

    def _open(self, memory: Memory) -> Memory:
        self._revision = memory.revision()
        self._blocked[memory] = memory.blocked()
        self.phrases.read(memory)
        self.counts.open(memory)
        memory.stop_waiting()
        return memory

    @property
    def problem(self) -> str | None:
        return self._problem or (str(self.counts.failure) if self.counts.failure else None)

    @property
    def _memory(self) -> Memory:
        """Where new counts go."""
        if self._target is None or (self.problem and self._target.path):
            self._target = self._open(Memory())
        return self._target

    def _is_blocked(self, text: str) -> bool:
        if not any(self._blocked.values()):
            return False
        texts = [text] if " " in text else [text, *word_parts(text)]
        if " " not in text and not self._in_model(text):  # to forget `_the_` was to keep `the`
            texts += underscored(text)
        return any(
            memory.hash(folded) in hashes
            for memory, hashes in self._blocked.items()
            if hashes
            for each in texts
            for folded in {fold(each), fold_any(each)}
        )

    def is_allowed(self, phrase: str) -> bool:
        return not any(self._blocked.values()) or not any(map(self.is_blocked, runs_in(phrase)))

    def _in_model(self, token: str) -> bool:
        return self._words.closed.find(token) >= 0

    def _is_known(self, token: str) -> bool:
        memory = self._memory
        return self._in_model(token) or not memory.path or memory.has(token)

    def _refresh_blocked(self, memory: Memory) -> None:
        """Another app may have forgotten a word since this one started."""
        if (hashes := memory.blocked()) != self._blocked[memory]:
            self._blocked[memory] = hashes
            self.is_blocked.cache_clear()

    def notice_others(self) -> bool:
        """Takes in what another app has learned or forgotten, and says whether there was any."""
        memory, seen = self._target, self._revision
        if memory and memory.path:
            with suppress(PersonalMemoryError):  # reading the counts will meet it, and report it
                if (revision := memory.revision()) != seen:
                    self._refresh_blocked(memory)
                    self.counts.recount()
                    self._count_words(self._pending.words())
                    self.phrases.read(memory)
                    self._revision = revision
        return self._revision != seen

    def keep(self, *updates: CountUpdate, wait: bool = False) -> None:
        """An update that meets a busy memory waits for the next one, `close` or the exit."""
        atexit.unregister(self.keep)
        self._waiting += updates
        while self._waiting:
            memory = self._memory
            try:
                self._store(memory, self._waiting[0], wait)
                del self._waiting[0]
            except MemoryBusyError:
                if not wait:
                    atexit.register(self.keep, wait=True)
                return
            except PersonalMemoryError as error:
                if not memory.path:
                    raise
                self._problem = str(error)

    def _store(self, memory: Memory, update: CountUpdate, wait: bool) -> None:
        with memory.writing(wait):
            self._refresh_blocked(memory)
            grams, admitted, forms = self._write(memory, update, self._pending)
        self._count(memory, grams, forms)
        self.counts.changed(run[:-1] for run in admitted.runs())

    def _write(
        self, memory: Memory, update: CountUpdate, pending: PendingWords
    ) -> tuple[Grams, Grams, dict[str, str]]:
        """Returns the counts, those of them that were stored, and the words' forms."""
        spelled = update.spelled()
        grams = allowed_grams(spelled, self.is_blocked if any(self._blocked.values()) else None)
        written = spelled.written(self._words.closed.tokenizer, self._in_model)
        admitted = pending.admit(grams, written.forms, memory.sightings)
        memory.add(admitted, written)
        memory.sentences.add(update.sentences)
        if memory.phrases.add(update.phrases, self.is_allowed):
            self.phrases.read(memory)
        return grams, admitted, written.forms

    def keep_new(self, texts: Sequence[Sequence[Sentence]], report: Report) -> int:
        """Keeps each sentence as often as it occurs beyond the times that it was learned."""
        self.keep(wait=True)
        memory = self._memory
        update = CountUpdate(self._words.closed.tokenizer)
        with memory.writing():
            self._refresh_blocked(memory)
            marks = (mark_of(each) for text in texts for each in text)
            learned, new = Counter(memory.sentences.counts(marks)), 0
            for done, text in enumerate(texts):
                if done % 200 == 0:
                    report(Progress("Learning", done / len(texts)))
                new += self._add_new(update, text, learned)
            grams, _, forms = self._write(memory, update, PendingWords(self._is_known))
        self._count(memory, grams, forms)
        self.counts.drop(None)
        return new

    def _add_new(self, update: CountUpdate, text: Sequence[Sentence], learned: Counter[str]) -> int:
        """`learned` has the uses of each sentence that no text has yet accounted for."""
        known = []
        for mark in map(mark_of, text):
            known.append(is_known := learned[mark] > 0)
            if is_known:
                learned[mark] -= 1
            else:
                update.sentences[mark] += 1
        if all(known):
            return 0
        anew, old = written_anew(known), known.index(False)
        has_grown = old > 1 and self._memory.sentences.counts([mark_of(*text[:old])])
        if has_grown:  # its beginning was once learned as a whole text
            anew[:old] = [False] * old
        update.add_text(text, anew)
        for sentence, is_known, is_anew in zip(text, known, anew, strict=True):
            if not is_known or (is_anew and self._has_waiting_name(sentence)):
                update.add(sentence.tokens)
        return known.count(False)

    def _has_waiting_name(self, sentence: Sentence) -> bool:
        """Whether it is a greeting or a signature, with a word that is not stored yet."""
        words = self._words.closed.tokenizer.normalise_all(list(sentence.tokens))
        return words[-1] not in ".?" and not all(map(self._is_known, filter(str.isalpha, words)))

    def _count(self, memory: Memory, grams: Grams, forms: Mapping[str, str]) -> None:
        ids = self._words.ids_for(list(forms)).tolist()
        for word, form in zip(ids, forms.values(), strict=True):
            self._words.note_form(word, form)
        with suppress(PersonalMemoryError):  # reading the counts will meet it, and report it
            self.counts.catch_up(memory)
        self._count_words(grams.words())

    def _count_words(self, words: Mapping[str, int]) -> None:
        self.counts.count(self._words.ids_for(list(words)), np.array(list(words.values()), float))

    def forget(self, word: str) -> None:
        tokens = forgotten_tokens(word)
        self._memory.forget(word)
        self._refresh_blocked(self._memory)
        self._pending.discard(tokens)
        self.phrases.read(self._memory)
        self.counts.drop(self._words.id_of(tokens[0]) if len(tokens) == 1 else None)
        if self._path is not None and not self._memory.path:
            # Learning has fallen back to RAM, but the word must not stay on disk unannounced.
            with closing(Memory(self._path)) as stored:
                stored.forget(word)

    def allow(self, word: str) -> bool:
        allowed = self._memory.allow(word)
        self._refresh_blocked(self._memory)
        return allowed

    def close(self) -> None:
        self.keep(wait=True)
        for memory in self._blocked:
            memory.close()
