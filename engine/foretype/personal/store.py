"""Keeps what is learned: on disk where that is wanted and possible, and otherwise in RAM."""

import atexit
import os
from collections.abc import Mapping
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path

import numpy as np

from foretype.errors import MemoryBusyError, PersonalMemoryError
from foretype.personal.counts import UserCounts
from foretype.personal.forgetting import forgotten_tokens, word_parts
from foretype.personal.learning import CountUpdate, Gram, PendingWords
from foretype.personal.memory import Memory
from foretype.personal.vocabulary import OpenVocabulary
from foretype.results import Progress, Report
from foretype.text.vocabulary import fold


class UserStore:
    def __init__(
        self, words: OpenVocabulary, path: str | os.PathLike[str] | None, private: bool
    ) -> None:
        self._words = words
        self.counts = UserCounts(words)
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
        self._blocked[memory] = memory.blocked()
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
        return any(
            memory.hash(fold(each)) in hashes
            for memory, hashes in self._blocked.items()
            if hashes
            for each in (text, *([] if " " in text else word_parts(text)))
        )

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
                    self.counts.drop(None)
                    self.counts.catch_up(memory)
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
            grams, written = update.allowed_grams(), update.spellings.written(self._in_model)
            admitted = self._pending.admit(grams)
            memory.add(admitted, written)
        self._count(memory, grams, written.forms)
        self.counts.changed({gram[:-1] for gram in admitted})

    def keep_new(self, sentences: Mapping[tuple[str, ...], int], report: Report) -> int:
        """Keeps each sentence as often as it occurs beyond the times that it was learned."""
        memory = self._memory
        update = CountUpdate(self._words.closed.tokenizer, self.is_blocked)
        learned, new = [], 0
        with memory.writing():
            self._refresh_blocked(memory)
            for done, (sentence, count) in enumerate(sentences.items()):
                if done % 2000 == 0:
                    report(Progress("Learning", done / len(sentences)))
                mark = memory.hash(" ".join(sentence))
                if (times := count - memory.times_learned(mark)) > 0:
                    update.add(list(sentence), times)
                    learned.append((mark, count))
                    new += times
            grams, written = update.allowed_grams(), update.spellings.written(self._in_model)
            memory.add(PendingWords(self._is_known).admit(grams), written, learned)
        self._count(memory, grams, written.forms)
        self.counts.drop(None)
        return new

    def _count(self, memory: Memory, grams: Mapping[Gram, int], forms: Mapping[str, str]) -> None:
        for token, form in forms.items():
            self._words.note_form(self._words.id_of(token), form)
        with suppress(PersonalMemoryError):  # reading the counts will meet it, and report it
            self.counts.catch_up(memory)
        counts = {self._words.id_of(gram[0]): n for gram, n in grams.items() if len(gram) == 1}
        self.counts.count(np.array(list(counts), np.intp), np.array(list(counts.values()), float))

    def forget(self, word: str) -> None:
        tokens = forgotten_tokens(word)
        self._memory.forget(word)
        self._refresh_blocked(self._memory)
        self._pending.discard(tokens)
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
