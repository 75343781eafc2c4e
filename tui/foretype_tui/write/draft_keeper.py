"""Keeps the editor's draft up to date, and offers one that an earlier run left."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from foretype_tui import git_files
from foretype_tui.file import TextFile
from foretype_tui.widgets.dialogs import Choice, ChoiceDialog
from foretype_tui.write.drafts import DamagedDraft, Draft, RecoveredDraft
from foretype_tui.write.editor import Editor
from foretype_tui.write.hooks import Hooks


class DraftKeeper:
    def __init__(
        self, editor: Editor, hooks: Hooks, file: TextFile | None, *, enabled: bool
    ) -> None:
        self._editor, self._hooks, self._enabled = editor, hooks, enabled
        self._begin(file)
        self._kept_version = 0
        self._failed = False
        # One thread, so that a draft's writing and its removal happen in the order asked.
        self._disk = ThreadPoolExecutor(max_workers=1)

    def _begin(self, file: TextFile | None) -> None:
        self._path = file.path if file else None
        self._draft = Draft(self._path)

    def keep(self, modified: bool) -> None:
        document = self._editor.source
        if document.version != self._kept_version:
            self._kept_version, text = document.version, document.marked
            self._on_disk((lambda draft: draft.write(text)) if modified else Draft.remove)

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
        if (error := job.exception()) and not self._failed:
            self._failed = True
            self._hooks.say(f"No draft can be kept, so save often. {error}", "warning")

    async def offer(self) -> None:
        try:
            found = self._draft.adopt() if self._enabled else None
        except OSError as error:
            self._hooks.say(f"Drafts can't be read. {error}", "warning")
        except DamagedDraft as error:
            self._hooks.say(error, "warning")
            await self.offer()  # an older one may be whole
        else:
            if found:
                await self._ask_about(found)

    async def _ask_about(self, found: RecoveredDraft) -> None:
        editor = self._editor

        async def restore() -> None:
            editor.put(0, len(editor.text), found.text)
            editor.move_cursor(editor.source.location(len(editor.source.prose.rstrip("\n"))))

        async def discard() -> None:
            self._on_disk(Draft.remove)

        async def leave_for_later() -> None:
            self._on_disk(Draft.release)
            self._draft = Draft(self._path)

        # No letter discards: this question may meet keys that were meant for the editor.
        choices = [
            Choice("", "Restore it", restore),
            Choice("", "Discard it", discard),
            Choice("escape", "Ask me next time", leave_for_later),
        ]
        await self._hooks.ask(ChoiceDialog("A draft was found", self._describe(found), *choices))

    def _describe(self, found: RecoveredDraft) -> str:
        when = time.strftime("%d %b %H:%M", time.localtime(found.written))
        saved = set(self._editor.text.split("\n"))
        unsaved = "\n".join(line for line in found.text.split("\n") if line not in saved)
        start = " ".join((unsaved or found.text)[:500].split())
        message = f"Unsaved text from {when}:\n“{start[:100]}{'…' * (len(start) > 100)}”"
        message += "\nThe draft is damaged, but this text could be read." * found.damaged
        # Git writes its files anew for each run.
        if (path := self._path) and not git_files.is_awaited(path) and path.exists():
            newer = path.stat().st_mtime > found.written
            message += f"\n{path.name} has changed since then." * newer
        return message
