"""The memory's tables, format by format, and the step from an older format to the newest."""

import sqlite3

from foretype.memory.faults import expect

APPLICATION = 0x46545950  # "FTYP"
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
        "sightings": "(hash INTEGER PRIMARY KEY, count INTEGER NOT NULL)",
        "phrases": "(text TEXT PRIMARY KEY) WITHOUT ROWID",
    },
}
VERSION = max(_TABLES)
LEARNED_TABLES = [name for tables in _TABLES.values() for name in tables if name != "salt"]


def version_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _tables(formats: range) -> list[str]:
    return [f"TABLE {name} {rest}" for each in formats for name, rest in _TABLES[each].items()]


def check_tables(db: sqlite3.Connection) -> None:
    version = version_of(db)
    found = {sql for (sql,) in db.execute("SELECT sql FROM sqlite_master")}
    expect(version in _TABLES, "the format")
    expect(all(f"CREATE {table}" in found for table in _tables(range(1, version + 1))), "a table")


def upgrade(db: sqlite3.Connection) -> None:
    """Brings an empty or older memory to the newest format. Call it inside one transaction."""
    version = version_of(db)  # read under the lock, as another app may have been first
    for table in _tables(range(version + 1, VERSION + 1)):
        db.execute(f"CREATE {table}")
    if not version:
        db.execute("INSERT INTO salt VALUES (randomblob(16))")
        db.execute(f"PRAGMA application_id = {APPLICATION}")
    if version == 1:  # underscores around a word were part of it, and are now marks of their own
        db.execute(
            "UPDATE OR IGNORE words SET token = trim(token, '_'), form = trim(form, '_')"
            " WHERE trim(token, '_') NOT IN ('', token)"
        )
    db.execute(f"PRAGMA user_version = {max(version, VERSION)}")


def stand_in(db: sqlite3.Connection) -> None:
    """Gives an older memory its missing tables in RAM, empty, so that it is read as it lies."""
    for table in _tables(range(version_of(db) + 1, VERSION + 1)):
        db.execute(f"CREATE TEMP {table}")
