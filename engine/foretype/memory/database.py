"""The personal memory's SQLite database: its tables, its errors and all of its SQL.

Nothing but SQLite may open the file. On POSIX, closing any descriptor of a file drops every lock
that the process holds on it, and another program would then write into a transaction.
"""

import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, Literal

import numpy as np

from foretype import paths
from foretype.errors import MemoryBusyError, MemoryDamagedError, PersonalMemoryError
from foretype.memory.forgetting import (
    Forgotten,
    fold_any,
    forgotten_tokens,
    hashed_spellings,
    phrase_grams,
    underscored,
    words_in,
)
from foretype.memory.learning import Grams, Spelling
from foretype.memory.phrases import STOCK_USES
from foretype.pipeline import cache
from foretype.support.arrays import Floats, Ints
from foretype.support.files import make_private_folder
from foretype.text.language import fold
from foretype.text.tokenizers.base import END, START

_APPLICATION = 0x46545950  # "FTYP"
# The tables that each format added. To add one, list it under the newest format if that is not
# released yet, or else under a new one. A released statement must not change by a character.
_TABLES = {
    1: {
        # Ids are never reused, so another running app can't mistake one word for another.
        "words": "(id INTEGER PRIMARY KEY AUTOINCREMENT, token TEXT NOT NULL UNIQUE,"
        " form TEXT, count INTEGER NOT NULL)",
        # A pair has 0 for `first`.
        "grams": "(first INTEGER, second INTEGER, word INTEGER, count INTEGER NOT NULL,"
        " PRIMARY KEY (first, second, word)) WITHOUT ROWID",
        "sentences": "(hash INTEGER PRIMARY KEY, count INTEGER NOT NULL)",
        "blocked": "(hash INTEGER PRIMARY KEY)",
        "salt": "(value BLOB NOT NULL)",
    },
    2: {
        # An empty `form` is the token itself. Rows with 0 for both ids count the apostrophes.
        "spellings": "(previous INTEGER, word INTEGER, form TEXT, votes INTEGER NOT NULL,"
        " PRIMARY KEY (previous, word, form)) WITHOUT ROWID",
        # Of phrases, and of words that wait for another use.
        "sightings": "(hash INTEGER PRIMARY KEY, count INTEGER NOT NULL)",
        "phrases": "(text TEXT PRIMARY KEY) WITHOUT ROWID",
    },
    3: {
        "added": "(word INTEGER PRIMARY KEY)",
        # Tells running programs what to drop from RAM, even once a block has been lifted.
        # A clearing has no hash.
        "erasures": "(id INTEGER PRIMARY KEY AUTOINCREMENT, hash INTEGER)",
    },
}
_FORMAT = max(_TABLES)

_WAIT_SECONDS = 30
_BRIEF_SECONDS = 0.05  # enough for another editor to store its sentences
_PAGES_CHECKED_AT_START = 512  # a larger memory is checked as it is read, to keep start-up quick
_ROWS_AT_ONCE = 200  # one statement for many rows takes half the time of one for each
_MOST_WORDS = 2**24
_ID = "(SELECT id FROM words WHERE token = ?)"
_LISTED = "(SELECT value FROM json_each(?))"
_FAILURES = OSError, sqlite3.DatabaseError, UnicodeDecodeError

Tally = Literal["sentences", "sightings"]


class Memory:
    """Counts of words, pairs and triples. With no path, they last as long as the object.

    A `read_only` memory is a copy of the file in RAM, so that no change reaches the file.
    """

    def __init__(self, path: str | os.PathLike[str] | None = None, read_only: bool = False) -> None:
        self.path = None if path is None else Path(path).expanduser()
        self.on_disk = path is not None and not read_only
        self._patience: float = _WAIT_SECONDS
        with self._explained():
            self._db = self._open_file() if self.on_disk else _connect(":memory:")
            try:
                if self.path and read_only:
                    self._copy(self.path)
                self._prepare()
            except BaseException:
                self._db.close()
                raise

    def _open_file(self) -> sqlite3.Connection:
        assert self.path
        make_private_folder(self.path.parent)
        if self.path.exists() and not os.access(self.path, os.W_OK):
            raise PermissionError("it is read-only")
        return _connect(self.path.absolute().as_uri())

    def _copy(self, path: Path) -> None:
        with closing(_connect(path.absolute().as_uri() + "?mode=ro")) as file:
            # A read waits only so long for a lock, where a backup would wait for ever.
            file.executescript("BEGIN; SELECT count(*) FROM sqlite_master")
            file.backup(self._db)

    def _prepare(self) -> None:
        # Deleted rows are overwritten. The default journal, unlike WAL, keeps no copy of them.
        self._db.execute("PRAGMA secure_delete = ON")
        self._db.execute("PRAGMA temp_store = MEMORY")
        self._db.execute("PRAGMA cache_spill = OFF")  # others can read until the very commit
        self._db.execute("PRAGMA cell_size_check = ON")
        if not self._one("SELECT count(*) FROM sqlite_master"):
            if self.path and self.on_disk:
                self.path.chmod(0o600)
            self._upgrade()
        # In one statement, since another program may be upgrading the file.
        application, version, tables = self._rows(
            "SELECT application_id, user_version, json_group_array(sql)"
            " FROM pragma_application_id, pragma_user_version, sqlite_master"
        )[0]
        self._expect(application == _APPLICATION and version > 0)
        if version > _FORMAT:
            raise PersonalMemoryError(f"The memory {self.path} needs a newer Foretype.")
        self._expect(set(_creations(1, version)).issubset(json.loads(tables)))
        self._salt: bytes = self._one("SELECT value FROM salt")
        self._expect(isinstance(self._salt, bytes) and len(self._salt) == 16)
        if self._one("PRAGMA page_count") <= _PAGES_CHECKED_AT_START:
            self.check()
        if version < _FORMAT:
            self._upgrade()

    def _upgrade(self) -> None:
        """Brings an empty or older memory to the newest format."""
        with self.writing():
            version = self._one("PRAGMA user_version")  # another program may have been first
            for statement in _creations(version + 1, _FORMAT):
                self._db.execute(statement)
            if not version:
                self._db.execute("INSERT INTO salt VALUES (randomblob(16))")
                self._db.execute(f"PRAGMA application_id = {_APPLICATION}")
            if version == 1:  # underscores around a word were part of it
                self._db.execute(
                    "UPDATE OR IGNORE words SET token = trim(token, '_'), form = trim(form, '_')"
                    " WHERE trim(token, '_') NOT IN ('', token)"
                )
            self._db.execute(f"PRAGMA user_version = {max(version, _FORMAT)}")

    def close(self) -> None:
        self._db.close()

    # Errors and locks

    def _error(self, cause: Exception | None = None) -> PersonalMemoryError:
        """Tells a busy memory, a damaged one and one that can't be reached apart, for the user."""
        code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_BUSY:
            message = f"Another program is writing to the memory {self.path}. Try again."
            return MemoryBusyError(message)
        # The queries are sound, so a plain SQL error can only come from the file.
        refused = isinstance(cause, sqlite3.OperationalError) and code > sqlite3.SQLITE_ERROR
        if refused or isinstance(cause, OSError | sqlite3.ProgrammingError):
            reason = getattr(cause, "strerror", None) or str(cause).rstrip(".")
            return PersonalMemoryError(f"Can't use the memory {self.path or 'in RAM'}: {reason}.")
        # SQLite's own message may quote the user's words, and any bytes among them.
        return MemoryDamagedError(
            f"The memory {self.path} is damaged, and was left as it is. "
            "To start afresh, run: foretype memory --clear"
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except _FAILURES as cause:
            raise self._error(cause) from cause

    def _expect(self, sound: bool) -> None:
        """Reports damage that SQLite, which has no checksums, does not notice."""
        if not sound:
            raise self._error()

    def check(self) -> None:
        """Reads the whole file, and raises if SQLite finds it unsound."""
        self._expect(self._one("PRAGMA integrity_check(1)") == "ok")

    def stop_waiting(self) -> None:
        """From now on only writing waits for another program, so that no key does."""
        self._patience = 0
        self._wait(0)

    def _wait(self, seconds: float) -> None:
        self._rows(f"PRAGMA busy_timeout = {int(seconds * 1000)}")

    @contextmanager
    def waiting(self, seconds: float = _WAIT_SECONDS) -> Iterator[None]:
        """Lets the queries inside wait this long for another program's lock."""
        self._wait(seconds)
        try:
            yield
        finally:
            self._wait(self._patience)

    @contextmanager
    def writing(self, wait: bool = True) -> Iterator[None]:
        """One transaction. Counts are only ever added to, so two apps at once lose nothing."""
        with self._explained():
            with self.waiting(_WAIT_SECONDS if wait else _BRIEF_SECONDS):
                self._db.execute("BEGIN IMMEDIATE")
            with self.waiting(), self._db:  # the commit waits for readers, who are quick
                yield

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Lets several queries see one state, whatever other programs write meanwhile."""
        self._rows("SAVEPOINT reading")
        try:
            yield
        finally:
            if self._db.in_transaction:  # an error may have ended it
                self._rows("RELEASE reading")

    # Reading

    def _rows(self, query: str, *values: object) -> list[Any]:
        try:  # this runs at every key, and `_explained` would cost as much as the query
            return self._db.execute(query, values).fetchall()
        except _FAILURES as cause:
            raise self._error(cause) from cause

    def _typed_rows(self, types: tuple[Any, ...], query: str, *values: object) -> list[Any]:
        """Rows of these types. A changed byte can turn a word into a number or a blob."""
        rows = self._rows(query, *values)
        self._expect(all(all(map(isinstance, row, types)) for row in rows))
        return rows

    def _one(self, query: str, *values: object) -> Any:
        rows = self._rows(query, *values)
        return rows[0][0] if rows else None

    def hash(self, text: str) -> int:
        import hashlib

        digest = hashlib.blake2b(text.encode(errors="replace"), digest_size=8, key=self._salt)
        return int.from_bytes(digest.digest(), signed=True)

    def revision(self) -> int:
        """A number that changes when another program writes."""
        return int(self._one("PRAGMA data_version"))

    def blocked(self) -> set[int]:
        return {mark for (mark,) in self._rows("SELECT hash FROM blocked")}

    def erasures(self, after: int = 0) -> dict[int, int | None]:
        """The hash that each later erasure reached, by its number, or None for a clearing."""
        query = "SELECT id, hash FROM erasures WHERE id > ?"
        return dict(self._typed_rows((int, int | None), query, after))

    def added(self) -> dict[str, str]:
        """The tokens that the user added, each with its spelling."""
        query = "SELECT token, coalesce(form, token) FROM added JOIN words ON id = word"
        return dict(self._typed_rows((str, str), query))

    def has(self, token: str) -> bool:
        return self._one("SELECT 1 FROM words WHERE token = ?", token) is not None

    def words_after(self, last_id: int) -> tuple[Ints, Floats, list[str]]:
        """The ids, counts and tokens of the later words."""
        # One row of long strings is read many times faster than a row for each word.
        [(ids, counts, lines, rows, sound)] = self._rows(
            "SELECT group_concat(id), group_concat(count), group_concat(token, char(10)), count(*),"
            " total(typeof(count) = 'integer' AND count >= 0 AND typeof(token) = 'text'"
            f" AND token != '' AND id BETWEEN 1 AND {_MOST_WORDS}) FROM words WHERE id > ?",
            last_id,
        )
        tokens = lines.split("\n") if lines else []
        self._expect(rows == sound == len(tokens) and "\0" not in (lines or ""))
        return *_arrays(ids, counts), tokens

    def following(self, context: Sequence[str]) -> tuple[Ints, Floats]:
        """The ids of the words after one or two tokens, and their counts."""
        first = _ID if len(context) == 2 else "0"
        [(ids, counts, rows, sound)] = self._rows(
            "SELECT group_concat(word), group_concat(count), count(*),"
            " total(typeof(word) = 'integer' AND typeof(count) = 'integer' AND count > 0"
            f" AND word BETWEEN 1 AND {_MOST_WORDS}) FROM grams"
            f" WHERE first = {first} AND second = {_ID}",
            *context,
        )
        self._expect(rows == sound)
        return _arrays(ids, counts)

    def form(self, token: str) -> str | None:
        """How the user writes a token inside a sentence."""
        rows = self._typed_rows((str | None,), "SELECT form FROM words WHERE token = ?", token)
        form: str | None = rows[0][0] if rows else None
        # A form that damage has made into another word must never be typed for the user.
        return form if form and fold_any(form) == fold_any(token) else None

    def spellings(self, previous: str) -> dict[str, dict[str, int]]:
        """The votes for each spelling of the tokens that have had a capital after another."""
        query = (
            "SELECT token, spellings.form, votes FROM spellings JOIN words ON id = word"
            f" WHERE previous = {_ID} AND word IN"
            f" (SELECT word FROM spellings WHERE previous = {_ID} AND form != '')"
        )
        found: dict[str, dict[str, int]] = {}
        for token, form, votes in self._typed_rows((str, str, int), query, previous, previous):
            if fold_any(form or token) == fold_any(token):
                found.setdefault(token, {})[form or token] = votes
        return found

    def apostrophes(self) -> dict[str, int]:
        """How often the user wrote each shape."""
        query = "SELECT form, votes FROM spellings WHERE previous = 0 AND word = 0"
        return {mark: n for mark, n in self._typed_rows((str, int), query) if mark in ("'", "’")}

    def tallies(self, table: Tally, texts: Iterable[str]) -> dict[str, int]:
        """The counts that a table holds under the hashes of these texts."""
        by_hash = {self.hash(text): text for text in texts}
        query = f"SELECT hash, count FROM {table} WHERE hash IN {_LISTED}"
        rows = self._typed_rows((int, int), query, json.dumps(list(by_hash)))
        self._expect(all(mark in by_hash for mark, _ in rows))
        return {by_hash[mark]: count for mark, count in rows}

    def phrases(self) -> dict[str, int]:
        """The stock phrases and their uses."""
        with self.reading():
            texts = [text for (text,) in self._typed_rows((str,), "SELECT text FROM phrases")]
            uses = self.tallies("sightings", texts)
        # A phrase is typed for the user, so one that no longer matches its hash is damage.
        self._expect(len(uses) == len(texts))
        return uses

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
        with self.reading():
            rows = self._typed_rows((int, str, str | None, int), "SELECT * FROM words")
            grams = self._typed_rows((int,) * 4, "SELECT * FROM grams ORDER BY count DESC")
            spelled = self._typed_rows(
                (int, int, str, int), "SELECT * FROM spellings WHERE word AND form != ''"
            )
            phrases = self.phrases()
        tokens = {number: token for number, token, _, _ in rows}
        self._expect(all(not n or n in tokens for row in grams for n in row[:3]))
        self._expect(all(row[0] in tokens for row in spelled))
        return {
            "words": {form or token: n for _, token, form, n in rows if token not in (START, END)},
            "added": sorted(self.added().values()),
            "ngrams": [
                {"tokens": [tokens[number] for number in gram if number], "count": count}
                for *gram, count in grams
            ],
            "spellings": [
                {"after": tokens[previous], "form": form, "votes": votes}
                for previous, _, form, votes in spelled
            ],
            "phrases": phrases,
            "forgotten": len(self.blocked()),
        }

    # Adding, which the caller does while `writing`

    def _insert(self, table: str, rows: Iterable[tuple[Any, ...]], conflict: str) -> None:
        """Adds rows, in the order that a B-tree takes fastest. `table` lists its columns."""
        row = f"({','.join('?' * (table.count(',') + 1))})"
        ordered = iter(sorted(rows))
        while some := list(islice(ordered, _ROWS_AT_ONCE)):
            statement = f"INSERT INTO {table} VALUES {','.join([row] * len(some))}"
            self._db.execute(f"{statement} ON CONFLICT {conflict}", [*chain.from_iterable(some)])

    def add(self, grams: Grams, spelling: Spelling) -> None:
        """Adds counts of one, two and three tokens, and their spellings."""
        tokens, words = list(dict.fromkeys(chain.from_iterable(grams))), grams.words()
        self._insert(
            "words (token, form, count)",
            [(token, spelling.forms.get(token), words.get(token, 0)) for token in tokens],
            "(token) DO UPDATE SET count = count + excluded.count,"
            " form = CASE WHEN id IN added THEN form ELSE coalesce(excluded.form, form) END",
        )
        query = "SELECT (SELECT id FROM words WHERE token = value) FROM json_each(?)"
        found = self._typed_rows((int,), query, json.dumps(tokens, ensure_ascii=False))
        ids = {"": 0} | {token: number for token, (number,) in zip(tokens, found, strict=True)}
        padded = ((("", "", *gram)[-3:], count) for gram, count in grams.items() if len(gram) > 1)
        self._insert(
            "grams (first, second, word, count)",
            [(ids[first], ids[second], ids[word], n) for (first, second, word), n in padded],
            "(first, second, word) DO UPDATE SET count = count + excluded.count",
        )
        # A spelling is stored only with its pair.
        votes = (each for each in spelling.votes.items() if each[0][:2] in grams)
        self._insert(
            "spellings (previous, word, form, votes)",
            [(ids[previous], ids[word], form, n) for (previous, word, form), n in votes]
            + [(0, 0, *pair) for pair in spelling.apostrophes.items()],
            "(previous, word, form) DO UPDATE SET votes = votes + excluded.votes",
        )

    def tally(self, table: Tally, counts: Mapping[str, int]) -> None:
        """Adds counts under the hashes of some texts."""
        self._insert(
            f"{table} (hash, count)",
            [(self.hash(text), count) for text, count in counts.items()],
            "(hash) DO UPDATE SET count = count + excluded.count",
        )

    def add_phrases(self, uses: Mapping[str, int], is_allowed: Callable[[str], bool]) -> bool:
        """Counts uses of phrases, and says whether any is of a stock phrase."""
        earlier = self.tallies("sightings", uses)
        self.tally("sightings", uses)
        due = (text for text, count in uses.items() if count + earlier.get(text, 0) >= STOCK_USES)
        stock = list(filter(is_allowed, due))
        self._insert("phrases (text)", zip(stock), "DO NOTHING")
        return bool(stock)

    def mark_added(self, forms: Mapping[str, str]) -> None:
        """Marks stored tokens as added by the user, and fixes their spellings."""
        self._db.executemany(
            "INSERT OR IGNORE INTO added SELECT id FROM words WHERE token = ?", zip(forms)
        )
        self._db.executemany(
            "UPDATE words SET form = ? WHERE token = ?", zip(forms.values(), forms, strict=True)
        )

    def unblock(self, tokens: Sequence[str]) -> bool:
        """Lifts the block on a word or a phrase, and says whether there was one."""
        texts = [*hashed_spellings(tokens), *underscored(fold(" ".join(tokens)))]
        marks = zip(map(self.hash, texts))
        return self._db.executemany("DELETE FROM blocked WHERE hash = ?", marks).rowcount > 0

    # Erasing

    def forget(self, word: str) -> None:
        """Erases a word with all its pairs and triples, or a phrase's own, and blocks it."""
        tokens = forgotten_tokens(word)
        marks = {self.hash(text) for text in hashed_spellings(tokens)}
        if self.on_disk:
            cache.forget()
        with self.writing():
            self._db.executemany("INSERT OR IGNORE INTO blocked VALUES (?)", zip(marks))
            self._db.executemany("INSERT INTO erasures (hash) VALUES (?)", zip(marks))
            phrases = list(filter(Forgotten(marks, self.hash).is_in, self.phrases()))
            self._db.executemany("DELETE FROM phrases WHERE text = ?", zip(phrases))
            sightings = map(self.hash, [*phrases, " ".join(tokens)])
            self._db.executemany("DELETE FROM sightings WHERE hash = ?", zip(sightings))
            self._delete_counts(tokens)
        self._rewrite()

    def _delete_counts(self, tokens: Sequence[str]) -> None:
        """Deletes the counts that hold these tokens in a row, each also inside a longer form."""
        holders: dict[str, list[int]] = {fold_any(token): [] for token in tokens}
        for number, token in self._typed_rows((int, str), "SELECT id, token FROM words"):
            for inner in holders.keys() & map(fold_any, words_in(token)):
                holders[inner].append(number)
        columns = "first", "second", "word"
        for gram in phrase_grams(tokens):
            ids = [json.dumps(holders[fold_any(token)]) for token in gram]
            for start in range(len(columns) - len(gram) + 1):
                tests = (f"{name} IN {_LISTED}" for name in columns[start : start + len(gram)])
                self._db.execute(f"DELETE FROM grams WHERE {' AND '.join(tests)}", ids)
            if len(gram) == 1:
                self._db.execute(f"DELETE FROM words WHERE id IN {_LISTED}", ids)
                self._db.execute(f"DELETE FROM added WHERE word IN {_LISTED}", ids)
        self._db.execute(
            "DELETE FROM spellings WHERE word AND NOT EXISTS (SELECT 1 FROM grams"
            " WHERE first = 0 AND second = previous AND grams.word = spellings.word)"
        )

    def allow(self, word: str) -> bool:
        """Lets a forgotten word be offered and learned again. Says whether it was forgotten."""
        with self.writing():
            return self.unblock(forgotten_tokens(word))

    def clear(self) -> None:
        with self.writing():
            for table in {name for tables in _TABLES.values() for name in tables} - {"salt"}:
                self._db.execute(f"DELETE FROM {table}")
            self._db.execute("INSERT INTO erasures (hash) VALUES (NULL)")
        self._rewrite()

    def _rewrite(self) -> None:
        """Removes the copies that moved rows left behind, which secure_delete does not reach."""
        with self.waiting():
            self._rows("VACUUM")


def erase() -> list[Path]:
    """Clears the memory, deletes drafts and cached models of the user's text, and lists them."""
    memory = paths.memory_file()
    erased = [memory] if memory.exists() else []
    doomed = [*paths.drafts_folder().glob("*"), *cache.personal_files()]
    try:
        if erased:
            # Emptied in place, so that a running app does not go on with a deleted file.
            with closing(Memory(memory)) as opened:
                opened.clear()
                opened.check()
    except MemoryBusyError:
        raise
    except PersonalMemoryError:  # damage can look like any other fault, such as a newer version
        doomed += memory.parent.glob(memory.name + "*")
    try:
        for path in doomed:
            path.unlink(missing_ok=True)
    except OSError as error:
        raise PersonalMemoryError(f"Can't erase {error.filename}: {error.strerror}.") from error
    return list(dict.fromkeys(erased + doomed))


def _connect(address: str) -> sqlite3.Connection:
    return sqlite3.connect(
        address, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=True
    )


def _creations(first: int, last: int) -> list[str]:
    """The statements that make the tables of these formats."""
    tables = (table for each in range(first, last + 1) for table in _TABLES[each].items())
    return [f"CREATE TABLE {name} {columns}" for name, columns in tables]


def _arrays(ids: str | None, counts: str | None) -> tuple[Ints, Floats]:
    return np.fromstring(ids or "", np.intp, sep=","), np.fromstring(counts or "", sep=",")
