"""The personal memory: counts of words, pairs and triples, in SQLite. See docs/privacy.md."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from foretype.errors import PersonalMemoryError
from foretype.memory import schema
from foretype.memory.adding import add_counts
from foretype.memory.faults import expect, guarded
from foretype.memory.forgetting import (
    fold_any,
    forgotten_tokens,
    phrase_grams,
    underscored,
    word_parts,
)
from foretype.memory.grams import Grams
from foretype.memory.phrase_tables import StoredPhrases, Tally
from foretype.memory.written import Written
from foretype.pipeline import cache
from foretype.support.files import make_private_folder
from foretype.text.language import fold
from foretype.text.tokenizers.base import END, START

_WAIT_SECONDS = 30
_BRIEF_SECONDS = 0.05  # enough for another editor to store its sentences
_PAGES_CHECKED_AT_START = 512  # a larger memory is checked as it is read, to keep start-up quick
_MOST_WORDS = 2**24
_ID = "(SELECT id FROM words WHERE token = ?)"


class Memory:
    """With no path, the counts last as long as the object."""

    def __init__(self, path: str | os.PathLike[str] | None = None, read_only: bool = False) -> None:
        self.path = None if path is None else Path(path).expanduser()
        self._patience: float = _WAIT_SECONDS
        with guarded(self.path):
            self._db = self._connect(read_only)
            try:
                self._prepare(read_only)
            except BaseException:
                self._db.close()
                raise
        self.sentences = Tally(self._db, "sentences", self.hash)
        self.sightings = Tally(self._db, "sightings", self.hash)  # of phrases, and of new words
        self.phrases = StoredPhrases(self._db, self.path, self.sightings)

    def _connect(self, read_only: bool) -> sqlite3.Connection:
        address = ":memory:"
        if self.path and not read_only:
            make_private_folder(self.path.parent)
            os.close(os.open(self.path, os.O_RDWR | os.O_CREAT, 0o600))
        if self.path:
            address = self.path.absolute().as_uri() + "?mode=ro" * read_only
        return sqlite3.connect(
            address, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=True
        )

    def _prepare(self, read_only: bool) -> None:
        # Deleted rows are overwritten. The default journal, unlike WAL, keeps no copy of them.
        self._db.execute("PRAGMA secure_delete = ON")
        self._db.execute("PRAGMA temp_store = MEMORY")
        self._db.execute("PRAGMA cache_spill = OFF")  # others can read until the very commit
        self._db.execute("PRAGMA cell_size_check = ON")
        if not read_only and not self._one("SELECT count(*) FROM sqlite_master"):
            with self.writing():
                schema.upgrade(self._db)
        if self._one("PRAGMA application_id") != schema.APPLICATION:
            raise sqlite3.DatabaseError("it is not a Foretype memory")
        if schema.version_of(self._db) > schema.VERSION:
            raise PersonalMemoryError(f"The memory {self.path} needs a newer Foretype.")
        schema.check_tables(self._db)
        self._salt: bytes = self._one("SELECT value FROM salt")
        expect(isinstance(self._salt, bytes) and len(self._salt) == 16, "the salt")
        if self._one("PRAGMA page_count") <= _PAGES_CHECKED_AT_START:
            self.check()
        if read_only:
            schema.stand_in(self._db)
        elif schema.version_of(self._db) < schema.VERSION:
            with self.writing():
                schema.upgrade(self._db)

    def check(self) -> None:
        """Reads the whole file, and raises if SQLite finds it unsound."""
        with guarded(self.path):
            expect(self._one("PRAGMA integrity_check(1)") == "ok", "a page")

    def stop_waiting(self) -> None:
        """From now on only writing waits for another program, so that no key does."""
        self._patience = 0
        self._wait(0)

    def _wait(self, seconds: float) -> None:
        self._db.execute(f"PRAGMA busy_timeout = {int(seconds * 1000)}")

    @contextmanager
    def _waiting(self, wait: bool = True) -> Iterator[None]:
        self._wait(_WAIT_SECONDS if wait else _BRIEF_SECONDS)
        try:
            yield
        finally:
            self._wait(self._patience)

    @contextmanager
    def writing(self, wait: bool = True) -> Iterator[None]:
        """One transaction. Counts are only ever added to, so two apps at once lose nothing."""
        with guarded(self.path):
            with self._waiting(wait):
                self._db.execute("BEGIN IMMEDIATE")
            with self._waiting(), self._db:  # the commit waits for readers, who are quick
                yield

    def _rows(self, query: str, *values: object) -> list[Any]:
        with guarded(self.path):
            return self._db.execute(query, values).fetchall()

    def _typed_rows(self, types: tuple[Any, ...], query: str, *values: object) -> list[Any]:
        """SQLite has no checksums, and a changed byte can turn a word into a number or a blob."""
        rows = self._rows(query, *values)
        with guarded(self.path):
            expect(all(all(map(isinstance, row, types)) for row in rows), "a row")
        return rows

    def _one(self, query: str, *values: object) -> Any:
        rows = self._rows(query, *values)
        return rows[0][0] if rows else None

    def hash(self, text: str) -> int:
        import hashlib

        digest = hashlib.blake2b(text.encode(errors="replace"), digest_size=8, key=self._salt)
        return int.from_bytes(digest.digest(), signed=True)

    def blocked(self) -> set[int]:
        return {row[0] for row in self._rows("SELECT hash FROM blocked")}

    def revision(self) -> int:
        """Changes when another program writes."""
        return int(self._one("PRAGMA data_version"))

    def has(self, token: str) -> bool:
        return self._one("SELECT 1 FROM words WHERE token = ?", token) is not None

    def words_after(self, last_id: int) -> tuple[str, str, str]:
        """The ids and counts (with commas) and the tokens (a line each) of the later words.

        One row of long strings is read many times faster than a row for each word.
        """
        [(ids, counts, tokens, rows, sound)] = self._rows(
            "SELECT group_concat(id), group_concat(count), group_concat(token, char(10)), count(*),"
            " total(typeof(count) = 'integer' AND count >= 0 AND typeof(token) = 'text'"
            f" AND token != '' AND id BETWEEN 1 AND {_MOST_WORDS}) FROM words WHERE id > ?",
            last_id,
        )
        with guarded(self.path):
            expect(rows == sound, "a word")
            expect(not rows or (tokens.count("\n") == rows - 1 and "\0" not in tokens), "a word")
        return ids or "", counts or "", tokens or ""

    def form(self, token: str) -> str | None:
        """How the user writes a token inside a sentence."""
        rows = self._typed_rows((str | None,), "SELECT form FROM words WHERE token = ?", token)
        form: str | None = rows[0][0] if rows else None
        # A form that damage has made into another word must never be typed for the user.
        return form if form and fold_any(form) == fold_any(token) else None

    def spellings(self, previous: str, token: str) -> dict[str, int]:
        """The votes for each way of writing a token after another."""
        query = f"SELECT form, votes FROM spellings WHERE previous = {_ID} AND word = {_ID}"
        rows = self._typed_rows((str, int), query, previous, token)
        return {
            form or token: votes
            for form, votes in rows
            if fold_any(form or token) == fold_any(token)
        }

    def apostrophes(self) -> dict[str, int]:
        """How often the user wrote each shape."""
        query = "SELECT form, votes FROM spellings WHERE previous = 0 AND word = 0"
        return {mark: n for mark, n in self._typed_rows((str, int), query) if mark in ("'", "’")}

    def following(self, context: Sequence[str]) -> tuple[str, str]:
        """The ids of the words after one or two tokens, and their counts, as lists with commas."""
        first = _ID if len(context) == 2 else "0"
        [(words, counts, rows, sound)] = self._rows(
            "SELECT group_concat(word), group_concat(count), count(*),"
            " total(typeof(word) = 'integer' AND typeof(count) = 'integer' AND count > 0"
            f" AND word BETWEEN 1 AND {_MOST_WORDS}) FROM grams"
            f" WHERE first = {first} AND second = {_ID}",
            *context,
        )
        with guarded(self.path):
            expect(rows == sound, "a count")
        return words or "", counts or ""

    def add(self, grams: Grams, written: Written) -> None:
        """Adds counts of one, two and three tokens. Call it while `writing`."""
        add_counts(self._db, grams, written)

    def forget(self, word: str) -> None:
        """Erases a word with all its pairs and triples, or a phrase's own, and blocks it."""
        tokens = forgotten_tokens(word)
        if self.path:
            cache.forget(tokens)
        with self.writing():
            self._db.executemany("INSERT OR IGNORE INTO blocked VALUES (?)", self._marks(tokens))
            self.phrases.forget(tokens)
            if len(tokens) == 1:
                self.sightings.remove(tokens)
                # The word may also be inside others: `Okonkwo's`, `Okonkwo-Smith`.
                for number, token in self._typed_rows((int, str), "SELECT id, token FROM words"):
                    if fold_any(tokens[0]) in map(fold_any, (token, *word_parts(token))):
                        self._db.execute(
                            "DELETE FROM grams WHERE ? IN (first, second, word)", (number,)
                        )
                        self._db.execute("DELETE FROM words WHERE id = ?", (number,))
            else:
                for gram in phrase_grams(tokens):
                    first = f"first = {_ID} AND second = {_ID}"
                    where = (
                        f"{first} AND word = {_ID}"
                        if len(gram) == 3
                        else f"({first}) OR (second = {_ID} AND word = {_ID})"
                    )
                    self._db.execute(
                        f"DELETE FROM grams WHERE {where}", (gram * 2)[: where.count("?")]
                    )
            self._db.execute(
                "DELETE FROM spellings WHERE word AND NOT EXISTS (SELECT 1 FROM grams"
                " WHERE first = 0 AND second = previous AND grams.word = spellings.word)"
            )
        # Moving rows between pages leaves old copies that secure_delete does not reach.
        with self._waiting():
            self._rows("VACUUM")

    def allow(self, word: str) -> bool:
        """Lets a forgotten word be offered and learned again. Says whether it was forgotten."""
        with self.writing():
            tokens = forgotten_tokens(word)
            marks = self._marks(tokens)
            marks += [(self.hash(each),) for each in underscored(fold(" ".join(tokens)))]
            return self._db.executemany("DELETE FROM blocked WHERE hash = ?", marks).rowcount > 0

    def _marks(self, tokens: Sequence[str]) -> list[tuple[int]]:
        texts = [" ".join(gram) for gram in (tokens, *phrase_grams(tokens))]
        return [(self.hash(text),) for text in {*map(fold, texts), *map(fold_any, texts)}]

    def clear(self) -> None:
        with self.writing():
            for table in schema.LEARNED_TABLES:
                self._db.execute(f"DELETE FROM {table}")
        with self._waiting():
            self._rows("VACUUM")

    def words(self, search: str = "") -> list[tuple[str, int]]:
        """The learned words that hold `search`, with their counts, commonest first."""
        rows = self._typed_rows(
            (str, int), "SELECT coalesce(form, token), count FROM words ORDER BY count DESC, token"
        )
        return [
            (word, n)
            for word, n in rows
            if word[:1].isalnum() and fold_any(search) in fold_any(word)
        ]

    def export(self) -> dict[str, Any]:
        """Everything readable that the memory holds, ready for JSON."""
        rows = self._typed_rows(
            (int, str, str | None, int), "SELECT id, token, form, count FROM words"
        )
        tokens = {number: token for number, token, _, _ in rows}
        grams = self._typed_rows((int,) * 4, "SELECT * FROM grams ORDER BY count DESC")
        spelled = self._typed_rows(
            (int, int, str, int), "SELECT * FROM spellings WHERE word AND form != ''"
        )
        with guarded(self.path):
            expect(all(not n or n in tokens for row in grams for n in row[:3]), "a word's id")
            expect(all(row[0] in tokens for row in spelled), "a word's id")
        return {
            "words": {form or token: n for _, token, form, n in rows if token not in (START, END)},
            "ngrams": [
                {"tokens": [tokens[number] for number in gram if number], "count": count}
                for *gram, count in grams
            ],
            "spellings": [
                {"after": tokens[previous], "form": form, "votes": votes}
                for previous, _, form, votes in spelled
            ],
            "phrases": self.phrases.all(),
            "forgotten": len(self.blocked()),
        }

    def close(self) -> None:
        self._db.close()
