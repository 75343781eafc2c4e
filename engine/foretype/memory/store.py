"""A running program's memory: the database, and all that is held in RAM beside it.

There is one database at a time. It is the file where that is wanted and possible, and otherwise a
copy in RAM. `_refresh` is the one place where RAM catches up with it, and `_fail` takes each error.
"""

import atexit
import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import numpy as np

from foretype.errors import MemoryBusyError, MemoryDamagedError, PersonalMemoryError
from foretype.memory.counts import Answer, UserCounts
from foretype.memory.database import Memory
from foretype.memory.forgetting import Forgotten
from foretype.memory.learning import (
    SECRET,
    Counts,
    Grams,
    SecretFilter,
    Update,
    mark_of,
    well_formed,
)
from foretype.memory.phrases import PhraseBook, WrittenSentence, written_anew
from foretype.memory.vocabulary import OpenVocabulary
from foretype.mixture.caches import HISTORY
from foretype.neural.window import recent
from foretype.results import Progress, Report
from foretype.support.arrays import Ints
from foretype.text.tokenizers.base import END, START
from foretype.text.tokenizers.prose import is_word
from foretype.text.vocabulary import END_ID, START_ID

_SIGHTINGS = 3  # in separate runs, so that a slip made twice in a year does not become a word
_COMMIT_SECONDS = 2  # another program bars reading only while it commits


class UserStore:
    """Its caller lets one thread in at a time."""

    def __init__(
        self, words: OpenVocabulary, path: str | os.PathLike[str] | None, private: bool
    ) -> None:
        self._words, self._tokenizer = words, words.closed.tokenizer
        self._path = None if path is None else Path(path).expanduser()
        self._private = private
        self.problem: str | None = None  # why the file is not used
        self.counts = UserCounts(words, self._read)
        self.phrases = PhraseBook({})
        self.added: frozenset[str] = frozenset()  # the tokens that `add_words` was given
        self.lately_learned: Ints = np.zeros(0, np.intp)  # as `OpenVocabulary.encode` gives them
        self.lately_written = ""  # the same sentences, as text
        self._secrets = SecretFilter(self._tokenizer)
        self._held = Grams()  # the counts around new words that wait for another use
        self._unsaved: list[Counts] = []  # they met a busy file
        self._forgotten_in_ram: list[str] = []
        self._failure: PersonalMemoryError | None = None  # of the database in use
        self._revision: object = None  # of the database, when RAM last agreed with it
        self._last_erasure = 0
        self._copied: tuple[object, int] | None = None  # the file's state and its last erasure
        self._memory = self._open()
        self._forgotten = Forgotten(frozenset(), self._memory.hash)
        self._refresh_or_fail()
        self._memory.stop_waiting()

    # The database in use

    def _open(self) -> Memory:
        if self._path and self._tokenizer.name != "words":
            self.problem = "The memory needs a model with the words tokenizer, so it is not used."
            return Memory()
        if self._path and not self._private:
            try:
                return Memory(self._path)
            except PersonalMemoryError as error:
                self.problem = str(error)
        return self._copy()

    def _copy(self) -> Memory:
        """The file as a database in RAM, or an empty one if it can't be read."""
        state, copy = self._file_state(), Memory()
        try:
            if state:
                copy.close()
                copy = Memory(self._path, read_only=True)
            self._copied = state, max(copy.erasures(), default=0)
        except PersonalMemoryError as error:
            self.problem, self._copied = self.problem or str(error), None
            copy.close()
            copy = Memory()
        return copy

    def _file_state(self) -> tuple[int, int] | None:
        """Something that changes with the file, found without opening it."""
        with suppress(OSError):
            status = self._path and self._path.stat()
            return (status.st_mtime_ns, status.st_size) if status else None
        return None

    def _use(self, memory: Memory, last_erasure: int) -> None:
        """Goes on with a database in RAM, whose later erasures are still to be followed."""
        self._memory.close()
        self._memory, self._failure, self._revision = memory, None, None
        self._last_erasure = last_erasure
        for word in self._forgotten_in_ram:
            self._read(partial(Memory.forget, word=word))

    def _fail(self, error: PersonalMemoryError) -> None:
        """Notes an error for `notice_others`, since ids must not change during a query."""
        self._revision = None
        if not isinstance(error, MemoryBusyError):
            self._failure, self.problem = error, self.problem or str(error)

    def _read(self, query: Callable[[Memory], Answer]) -> Answer | None:
        try:
            return query(self._memory)
        except PersonalMemoryError as error:
            self._fail(error)
            return None

    def notice_others(self) -> bool:
        """Takes in what other programs have learned or erased, and says whether there was any."""
        if self._failure:
            can_copy = self._memory.on_disk and not isinstance(self._failure, MemoryDamagedError)
            self._copied = None
            memory = self._copy() if can_copy else Memory()
            self._use(memory, self._last_erasure if memory.path else 0)
        elif self._copied and self._path and self._copied[0] != self._file_state():
            self._follow_erasures(self._copied[1])
        elif self._revision is not None and not self._memory.on_disk:
            return False
        return self._refresh_or_fail()

    def _follow_erasures(self, seen: int) -> None:
        """Replaces a copy of the file, and what it has learned, if something was erased there."""
        copy = self._copy()
        if self._copied and self._copied[1] != seen:
            self._use(copy, seen)
        else:
            copy.close()

    def _refresh_or_fail(self) -> bool:
        changed = self._read(self._refresh)
        return self.notice_others() if self._failure and self._memory.path else bool(changed)

    def _refresh(self, memory: Memory) -> bool:
        """Makes RAM agree with the database, and says whether it did not."""
        if (revision := memory.revision()) == self._revision:
            return False
        if erasures := memory.erasures(after=self._last_erasure):
            self._drop(set(erasures.values()))
            self._last_erasure = max(erasures)
        # Trying the endings of every pair and triple would take an import many times as long.
        self._forgotten = Forgotten(
            memory.blocked(), memory.hash, lambda text: " " in text or self._in_model(text)
        )
        self.added = frozenset(memory.added())
        self.phrases = PhraseBook(memory.phrases())
        self.counts.load(memory)
        self.counts.add(self._held.words())
        self._revision = revision
        return True

    def _refresh_patiently(self, memory: Memory) -> None:
        with memory.waiting(_COMMIT_SECONDS):
            self._refresh(memory)

    def _drop(self, hashes: set[int | None]) -> None:
        """Erases from RAM what was erased from the database, so that it is never written back."""
        self.lately_learned, self.lately_written = self.lately_learned[:0], ""
        if None in hashes:
            self._held, self._unsaved = Grams(), []
        erased = Forgotten({mark for mark in hashes if mark is not None}, self._memory.hash)
        self._held = self._held.without(erased.reaches)
        forms, waiting = self.counts.waiting_forms, self._held.words()
        self.counts.waiting_forms = {token: forms[token] for token in forms.keys() & waiting}
        self._unsaved = [update.without(erased) for update in self._unsaved]

    # What may be offered

    @property
    def has_forgotten(self) -> bool:
        return bool(self._forgotten.hashes)

    def is_blocked(self, text: str) -> bool:
        """Whether a token, or two or three with spaces between, was forgotten."""
        return self.has_forgotten and self._forgotten.reaches(text) and text not in self.added

    def is_allowed(self, phrase: str) -> bool:
        """Whether a text, as it is written, holds nothing forgotten."""
        return not (self.has_forgotten and self._forgotten.is_in(phrase))

    def is_added(self, token: str) -> bool:
        return token in self.added

    # Learning

    def learn(self, text: str) -> int:
        """Keeps the sentences of a text, and says how many it kept."""
        # An earlier clearing must be known by now, or it would later be taken to cover this text.
        self._read(self._refresh_patiently)
        self.notice_others()
        sentences = list(self._secrets.sentences(text))
        update, ids = Update(self._tokenizer), []
        update.add_text(sentences, [True] * len(sentences))
        update.sentences.update(map(mark_of, sentences))
        for sentence in sentences:
            update.add_sentence(sentence.tokens)
            ids += [START_ID, *self._words.encode(sentence.tokens), END_ID]
        self.lately_learned = np.append(self.lately_learned, np.array(ids, np.intp))[-HISTORY:]
        lines = (self._tokenizer.write(list(each.tokens)) for each in sentences)
        if written := " ".join(lines).replace(SECRET, "…"):
            self.lately_written = recent(f"{self.lately_written}{written}\n")
        self._unsaved.append(update.counts(self._in_model))
        self._save(wait=False)
        return len(sentences)

    def _save(self, wait: bool = True) -> None:
        """Writes the updates in turn. If the file is busy, they wait for the next or the exit."""
        atexit.unregister(self._save)
        while self._unsaved:
            try:
                with self._memory.writing(wait):
                    self._refresh(self._memory)
                    if not self._unsaved:  # the memory was cleared
                        return
                    counts, held = self._write(self._unsaved[0])
            except MemoryBusyError:
                self._revision = None
                atexit.register(self._save)
                if wait:
                    raise
                return
            except PersonalMemoryError as error:
                if not self._memory.path:
                    raise
                self._fail(error)
                self.notice_others()
            else:
                del self._unsaved[0]
                self._count(counts, held)

    def _write(self, update: Counts) -> tuple[Counts, Grams]:
        """Adds an update in a transaction. Gives its allowed counts, and all that are now held."""
        memory, grams, spelling = self._memory, update.grams, update.spelling
        if self.has_forgotten:
            grams = grams.without(self.is_blocked)
        words, waiting = grams.words(), self._held.words().keys()
        # A word that the model lacks may be a slip or a secret, so it waits for a second use.
        # Its counts stay in RAM, and only a hash of it lasts from one run to the next.
        once = {
            t for t, n in words.items() if n == 1 and t not in waiting and not self._is_known(t)
        }
        for token, earlier in memory.tallies("sightings", once).items():
            is_name = spelling.forms.get(token, token) != token
            if is_name or earlier + 1 >= _SIGHTINGS:
                once.remove(token)
        joined = grams.copy()
        joined.update(self._held)
        spelling = spelling._replace(forms=self.counts.waiting_forms | spelling.forms)
        held = once | (waiting - words.keys())
        memory.add(joined.lacking(held), spelling)
        memory.tally("sightings", dict.fromkeys(once, 1))
        memory.tally("sentences", update.sentences)
        if memory.add_phrases(update.phrases, self.is_allowed):
            self.phrases = PhraseBook(memory.phrases())
        return update._replace(grams=grams, spelling=spelling), joined.holding(held)

    def _count(self, counts: Counts, held: Grams) -> None:
        """Brings RAM up to date after a transaction of our own, without reading everything."""
        self._held = held
        forms = counts.spelling.forms
        self.counts.waiting_forms = {token: forms[token] for token in forms.keys() & held.words()}
        self._read(self.counts.number_new_words)
        self.counts.add(counts.grams.words())

    def _in_model(self, token: str) -> bool:
        return self._words.closed.find(token) >= 0

    def _is_known(self, token: str) -> bool:
        return self._in_model(token) or not self._memory.on_disk or self._memory.has(token)

    def learn_new(self, texts: Sequence[Sequence[WrittenSentence]], report: Report) -> int:
        """Keeps each sentence as often as it occurs beyond the times that it was learned."""
        self._save()
        update, new = Update(self._tokenizer), 0
        with self._memory.writing():
            self._refresh(self._memory)
            marks = (mark_of(each) for text in texts for each in text)
            learned = Counter(self._memory.tallies("sentences", marks))
            for done, text in enumerate(texts):
                if done % 200 == 0:
                    report(Progress("Learning", done / len(texts)))
                new += self._add_new(update, text, learned)
            counts, held = self._write(update.counts(self._in_model))
        # A large source has thousands of words that it uses once, too many to wait in RAM.
        left_out = held.words().keys() & counts.grams.words().keys()
        stored = counts._replace(grams=counts.grams.lacking(left_out))
        self._count(stored, held.lacking(left_out))
        if left_out:
            report(Progress(_left_out([counts.spelling.forms.get(t, t) for t in left_out])))
        return new

    def _add_new(
        self, update: Update, text: Sequence[WrittenSentence], learned: Counter[str]
    ) -> int:
        """Adds a text's new sentences, and says how many. It uses up the counts in `learned`."""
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
        if old > 1 and self._memory.tallies("sentences", [mark_of(*text[:old])]):
            anew[:old] = [False] * old  # the text has grown since its beginning was learned
        update.add_text(text, anew)
        for sentence, is_known, is_anew in zip(text, known, anew, strict=True):
            if not is_known or (is_anew and self._has_waiting_name(sentence)):
                update.add_sentence(sentence.tokens)
        return known.count(False)

    def _has_waiting_name(self, sentence: WrittenSentence) -> bool:
        """Whether it is a greeting or a signature, with a word that is not stored yet."""
        words = self._tokenizer.normalise_all(list(sentence.tokens))
        return words[-1] not in ".?" and not all(map(self._is_known, filter(str.isalpha, words)))

    def add_words(self, entries: Iterable[str]) -> int:
        """Stores words or names at once, as they are spelled. Says how many words were new."""
        tokenizer, names = self._tokenizer, []
        for entry in entries:
            sentences = tokenizer.sentences(well_formed(entry))
            names.append(tuple(token.text for sentence in sentences for token in sentence))
        words = [word for name in names for word in name if is_word(word)]
        forms = {tokenizer.normalise(word): tokenizer.tidy(word) for word in words}
        self._save()
        with self._memory.writing():
            self._refresh(self._memory)
            new, update = forms.keys() - self.added, Update(tokenizer)
            for name in dict.fromkeys(filter(None, names)):
                tokens = tokenizer.normalise_all(list(name))
                for each in (tokens, *zip(tokens)):
                    self._memory.unblock(each)
                if not new.isdisjoint(tokens):
                    update.add_sentence(name)
            counts = update.counts(self._in_model, wanted=forms)
            # A name in a list begins and ends no sentence.
            self._memory.add(counts.grams.lacking({START, END}), counts.spelling)
            self._memory.mark_added(forms)
        self._reload()
        return len(new)

    # Forgetting

    def forget(self, word: str) -> None:
        self.notice_others()
        self._memory.forget(word)
        if not self._memory.on_disk:
            self._forgotten_in_ram.append(word)
        self._reload()
        if self._path and not self._private and not self._memory.on_disk:
            # Learning has fallen back to RAM, but the word must not stay on disk unannounced.
            with closing(Memory(self._path)) as stored:
                stored.forget(word)

    def allow(self, word: str) -> bool:
        was_forgotten = self._memory.allow(word)
        self._forgotten_in_ram = [each for each in self._forgotten_in_ram if each != word]
        self._reload()
        return was_forgotten

    def _reload(self) -> None:
        self._revision = None
        self._refresh_or_fail()

    def close(self) -> None:
        self._save()
        self._memory.close()


def _left_out(words: list[str]) -> str:
    count = "1 new word" if len(words) == 1 else f"{len(words):,} new words"
    return (
        f"Left out {count}, written only once: {', '.join(sorted(words)[:3])}"
        f"{', …' if len(words) > 3 else '.'} To add words, list them in a file, and run: "
        "foretype learn --words FILE"
    )
