"""Unsaved text, kept on disk in case the app or its terminal dies.

Each app writes a draft of its own and holds a lock beside it. The system drops the lock however
the app ends, so a draft that can be locked has been abandoned.
"""

import json
import os
import time
import warnings
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property, partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from foretype.document.learning import mentions_credential
from foretype.document.marks import OTHER, Marked
from foretype.document.prose import kind_of
from foretype.paths import drafts_folder
from foretype.support.files import take_lock, write_atomically
from foretype_tui import git_files
from foretype_tui.app import ForetypeApp
from foretype_tui.file import TextFile
from foretype_tui.widgets.dialogs import Choice, ChoiceDialog
from foretype_tui.write.editor import Editor


class RecoveredDraft(NamedTuple):
    text: Marked
    written: float
    damaged: bool  # its marks were lost


class Draft:
    """The draft of one file, or of unnamed text. Methods raise OSError."""

    def __init__(self, file: Path | None) -> None:
        self._file = os.fsencode(os.path.realpath(file)) if file else b""
        self._lock: BinaryIO | None = None

    @cached_property
    def _prefix(self) -> str:
        import hashlib  # slow to import, and most starts find no draft

        return hashlib.sha256(self._file).hexdigest()[:16]

    @cached_property
    def _path(self) -> Path:
        return drafts_folder() / f"{self._prefix}-{os.urandom(6).hex()}.json"

    def adopt(self, warn: Callable[[str], None] = warnings.warn) -> RecoveredDraft | None:
        """Makes the newest abandoned draft of this file our own, and sets unreadable ones aside."""
        found = [p for p in drafts_folder().glob("*.json") if p.name.startswith(self._prefix)]
        for path in sorted(found, key=lambda path: path.stat().st_mtime, reverse=True):
            if (lock := take_lock(path.with_suffix(".lock"))) is None:
                continue
            if draft := _read(path):
                self._path, self._lock = path, lock
                return draft
            with lock:
                aside = path.replace(path.with_suffix(".damaged"))
            warn(f"A draft is damaged. What is left of it is in {aside}.")
        return None

    def write(self, text: Marked) -> None:
        if self._lock is None:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock = take_lock(self._path.with_suffix(".lock"))
        data = json.dumps({"text": text, "marks": text.marks}).encode()
        write_atomically(self._path, [data], private=True)

    def remove(self) -> None:
        if self._lock is not None:
            self._path.unlink(missing_ok=True)
            self.release()
            self._path.with_suffix(".lock").unlink(missing_ok=True)

    def release(self) -> None:
        """Leave the draft for a later run to offer."""
        if self._lock is not None:
            self._lock.close()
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


class DraftKeeper:
    """Keeps the editor's draft up to date, and offers one that an earlier run left."""

    def __init__(self, app: ForetypeApp, editor: Editor) -> None:
        self._app, self._editor, self._enabled = app, editor, app.live.storage.writes_user_data
        self._begin(app.file)
        self._kept_version = 0
        # One thread, so that a draft's writing and its removal happen in the order asked.
        self._disk = ThreadPoolExecutor(max_workers=1)

    def _begin(self, file: TextFile | None) -> None:
        self._path = file.path if file else None
        self._draft = Draft(self._path)

    def keep(self, modified: bool) -> None:
        document = self._editor.source
        if document.version != self._kept_version:
            self._kept_version, text = document.version, document.marked
            # An edit to settings is soon made again, where lost prose is not.
            path = self._path
            name = path.name if path and modified and kind_of(path, text=text) is None else ""
            if withheld := name and (name[0] == "." or mentions_credential(f"{name}\n{text}")):
                self._app.live.warn_once("This file may hold secrets, so no draft is kept.")
            wanted = modified and not withheld
            self._on_disk((lambda draft: draft.write(text)) if wanted else Draft.remove)

    def saved_as(self, file: TextFile) -> None:
        self._on_disk(Draft.remove)
        self._begin(file)

    def discard(self) -> None:
        """Removes the draft, and keeps no other."""
        self._on_disk(Draft.remove)
        self._enabled = False

    def close(self) -> None:
        self._on_disk(Draft.release)
        self._disk.shutdown()
        self._enabled = False

    def _on_disk(self, job: Callable[[Draft], None]) -> None:
        if self._enabled:
            self._disk.submit(job, self._draft).add_done_callback(self._report)

    def _report(self, job: Future[None]) -> None:
        if error := job.exception():
            reason = error.strerror if isinstance(error, OSError) else error
            self._app.live.warn_once(f"No draft can be kept, so save often. {reason}")

    async def offer(self) -> None:
        editor, warn = self._editor, self._app.live.warn
        try:
            if not (self._enabled and (found := self._draft.adopt(warn))):
                return
        except OSError as error:
            warn(f"Drafts can't be read. {error}")
            return

        def restore() -> None:
            editor.put(0, len(editor.text), found.text)
            editor.move_cursor(editor.source.location(len(editor.source.prose.rstrip("\n"))))

        def leave_for_later() -> None:
            self._on_disk(Draft.release)
            self._draft = Draft(self._path)

        # No letter discards: this question may meet keys that were meant for the editor.
        choices = [
            Choice("", "Restore it", restore),
            Choice("", "Discard it", partial(self._on_disk, Draft.remove)),
            Choice("escape", "Ask me next time", leave_for_later),
        ]
        await self._app.push_screen(
            ChoiceDialog("A draft was found", self._describe(found), *choices)
        )

    def _describe(self, found: RecoveredDraft) -> str:
        when = time.strftime("%d %b %H:%M", time.localtime(found.written))
        saved = set(self._editor.text.split("\n"))
        unsaved = "\n".join(line for line in found.text.split("\n") if line not in saved)
        start = " ".join((unsaved or found.text)[:500].split())
        message = f"Unsaved text from {when}:\n“{start[:100]}{'…' if start[100:] else ''}”"
        if found.damaged:
            message += "\nThe draft is damaged, but this text could be read."
        # Git writes its files anew for each run.
        lasts = (path := self._path) and not git_files.is_awaited(path) and path.exists()
        if path and lasts and path.stat().st_mtime > found.written:
            message += f"\n{path.name} has changed since then."
        return message
