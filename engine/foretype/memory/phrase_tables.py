"""The memory's stock phrases, and its hashes of what is not yet written often enough to store."""

import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from foretype.memory.faults import expect, guarded
from foretype.memory.forgetting import is_reached
from foretype.memory.phrases import TIMES

_AT_ONCE = 500  # values in one query


class Tally:
    """A table of salted hashes and their counts. Use it inside `Memory.writing`."""

    def __init__(self, db: sqlite3.Connection, table: str, hashed: Callable[[str], int]) -> None:
        self._db, self._table, self._hashed = db, table, hashed

    def counts(self, texts: Iterable[str]) -> dict[str, int]:
        """Those of the texts that have been counted."""
        by_hash = {self._hashed(text): text for text in texts}
        hashes = sorted(by_hash)
        found: list[tuple[int, int]] = []
        for start in range(0, len(hashes), _AT_ONCE):
            some = hashes[start : start + _AT_ONCE]
            query = f"SELECT * FROM {self._table} WHERE hash IN ({','.join('?' * len(some))})"
            found += self._db.execute(query, some)
        expect(all(mark in by_hash and isinstance(n, int) for mark, n in found), "a count")
        return {by_hash[mark]: count for mark, count in found}

    def add(self, counts: Mapping[str, int]) -> None:
        self._db.executemany(
            f"INSERT INTO {self._table} VALUES (?, ?)"
            " ON CONFLICT (hash) DO UPDATE SET count = count + excluded.count",
            sorted((self._hashed(text), count) for text, count in counts.items()),
        )

    def remove(self, texts: Iterable[str]) -> None:
        hashes = [(self._hashed(text),) for text in texts]
        self._db.executemany(f"DELETE FROM {self._table} WHERE hash = ?", hashes)


class StoredPhrases:
    def __init__(self, db: sqlite3.Connection, path: Path | None, sightings: Tally) -> None:
        self._db, self._path, self._sightings = db, path, sightings

    def all(self) -> dict[str, int]:
        """A phrase is typed for the user, so one that no longer matches its hash is damage."""
        with guarded(self._path):
            texts = [text for (text,) in self._db.execute("SELECT text FROM phrases")]
            expect(all(isinstance(text, str) for text in texts), "a phrase")
            counts = self._sightings.counts(texts)
            expect(len(counts) == len(texts), "a phrase")
        return counts

    def add(self, uses: Mapping[str, int], is_allowed: Callable[[str], bool]) -> bool:
        """Counts uses, and says whether any is of a stock phrase. Call it while writing."""
        earlier = self._sightings.counts(uses)
        self._sightings.add(uses)
        due = (text for text, count in uses.items() if count + earlier.get(text, 0) >= TIMES)
        stock = [(text,) for text in due if is_allowed(text)]
        self._db.executemany("INSERT OR IGNORE INTO phrases VALUES (?)", stock)
        return bool(stock)

    def forget(self, tokens: Sequence[str]) -> None:
        doomed = [text for text in self.all() if is_reached(text, tokens)]
        self._db.executemany("DELETE FROM phrases WHERE text = ?", zip(doomed))
        self._sightings.remove(doomed)
