"""Tells a busy memory, a damaged one and one that can't be reached apart, for the user."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from foretype.errors import MemoryBusyError, MemoryDamagedError, PersonalMemoryError


@contextmanager
def guarded(path: Path | None) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.DatabaseError, UnicodeDecodeError) as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_BUSY:
            message = f"Another program is writing to the memory {path}. Try again."
            raise MemoryBusyError(message) from error
        # The queries are sound, so a plain SQL error can only come from the file.
        operational = isinstance(error, sqlite3.OperationalError)
        if isinstance(error, OSError) or (operational and code > sqlite3.SQLITE_ERROR):
            reason = getattr(error, "strerror", None) or error
            raise PersonalMemoryError(f"Can't use the memory {path}: {reason}.") from error
        # SQLite's own message may quote the user's words, and any bytes among them.
        raise MemoryDamagedError(
            f"The memory {path} is damaged, and was left as it is. "
            "To start afresh, run: foretype memory --clear"
        ) from error


def expect(sound: bool, what: str) -> None:
    """Inside `guarded`, reports damage that SQLite itself does not notice."""
    if not sound:
        raise sqlite3.DatabaseError(f"{what} has changed")
