"""Unsaved text, kept on disk in case the app or its terminal dies.

Each app writes a draft of its own and holds a lock beside it. The system drops the lock however
the app ends, so a draft that can be locked has been abandoned.
"""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import foretype
from foretype.document.marks import OTHER, Marked
from foretype.errors import Error
from foretype.paths import drafts_folder

if TYPE_CHECKING:
    from filelock import BaseFileLock


class DamagedDraft(Error):
    """A draft that can't be read. It has been set aside, so that it is reported once."""


@dataclass(frozen=True)
class RecoveredDraft:
    text: Marked
    written: float
    damaged: bool  # its marks were lost


class Draft:
    """The draft of one file, or of unnamed text. Methods raise OSError."""

    def __init__(self, file: Path | None) -> None:
        self._file = os.fsencode(os.path.realpath(file)) if file else b""
        self._lock: BaseFileLock | None = None

    @cached_property
    def _prefix(self) -> str:
        import hashlib  # slow to import, and most starts find no draft

        return hashlib.sha256(self._file).hexdigest()[:16]

    @cached_property
    def _path(self) -> Path:
        return drafts_folder() / f"{self._prefix}-{os.urandom(6).hex()}.json"

    def adopt(self) -> RecoveredDraft | None:
        """Make the newest abandoned draft of this file our own."""
        found = [
            path for path in drafts_folder().glob("*.json") if path.name.startswith(self._prefix)
        ]
        for path in sorted(found, key=lambda path: path.stat().st_mtime, reverse=True):
            if (lock := _lock(path)) is None:
                continue
            if (draft := _read(path)) is None:
                aside = path.replace(path.with_suffix(".damaged"))
                lock.release()
                raise DamagedDraft(f"A draft is damaged. What is left of it is in {aside}.")
            self._path, self._lock = path, lock
            return draft
        return None

    def write(self, text: Marked) -> None:
        if self._lock is None:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock = _lock(self._path)
        data = json.dumps({"text": text, "marks": text.marks}).encode()
        foretype.write_atomically(self._path, [data], private=True)

    def remove(self) -> None:
        if self._lock is not None:
            self._path.unlink(missing_ok=True)
            self.release()
            self._path.with_suffix(".lock").unlink(missing_ok=True)

    def release(self) -> None:
        """Leave the draft for a later run to offer."""
        if self._lock is not None:
            self._lock.release()
            self._lock = None


def _read(path: Path) -> RecoveredDraft | None:
    """None if not even the text can be read."""
    try:
        stored = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        return None
    written = path.stat().st_mtime
    match stored:
        case {"text": str(text), "marks": str(marks)} if Marked(text, marks).is_consistent():
            return RecoveredDraft(Marked(text, marks), written, damaged=False)
        case {"text": str(text)}:
            return RecoveredDraft(Marked.of(text, OTHER), written, damaged=True)
    return None


def _lock(draft: Path) -> BaseFileLock | None:
    """None when a running app holds it."""
    from filelock import FileLock, Timeout  # slow to import, and most starts find no draft

    # One thread takes the lock, and another may release it.
    lock = FileLock(draft.with_suffix(".lock"), mode=0o600, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return None
    return lock
